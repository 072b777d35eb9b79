// The pictures that there are too many of to store: each gene's variants, and each feature's survival curves.
// They follow figures/lollipop.py and figures/survival.py, in points from the top left corner.

const [INK, MUTED, RULE, PALE, ACCENT] = ["#1d2330", "#5d6675", "#b4bac5", "#e6e8ed", "#54399b"];
const FONT = "Arial,Helvetica,Liberation Sans,sans-serif";
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `65px ${FONT}`;
const widthOf = (text) => ruler.measureText(text).width / 10;
const scaleOf = (high, start, end) => (value) => start + (value * (end - start)) / (high || 1);
const point = (x, y) => `${x.toFixed(2)} ${y.toFixed(2)}`;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) if (value != null) node.setAttribute(name, value);
  node.append(...given(children));
  return node;
}

/** Round values from 0. */
function ticksTo(high, most) {
  const unit = 10 ** Math.floor(Math.log10(high / most));
  const step = [1, 2, 5, 10].map((times) => times * unit).find((own) => own >= (0.999 * high) / most);
  return Array.from({ length: Math.floor(high / step + 1.001) }, (_, index) => index * step);
}

class Sheet {
  constructor(title, subtitle, width) {
    Object.assign(this, { title, width, marks: [], height: 0 });
    let [line, y] = ["", 6];
    for (const word of subtitle.split(" ")) {
      if (widthOf(`${line} ${word}`) > width - 8) [line, y] = [(this.text(4, y, line, { fill: MUTED }), ""), y + 8];
      line += `${word} `;
    }
    this.text(4, y, line, { fill: MUTED });
    this.top = y + 9;
  }

  /** A line of text that is centred on y, and cut to any `room`. */
  text(x, y, text, { room = Infinity, href, tip, ...style } = {}) {
    let shown = text;
    while (shown.length > 2 && widthOf(shown) > room) shown = `${shown.slice(0, -2)}…`;
    const node = shape("text", { x, y: y + 2.3, "font-size": 6.5, fill: INK, ...style }, shown);
    this.marks.push(href ? shape("a", { href }, shape("title", {}, tip ?? text), node) : node);
    this.height = Math.max(this.height, y + 8);
  }

  path(d, style, tip) {
    if (d) this.marks.push(shape("path", { d, ...style }, tip && shape("title", {}, tip)));
  }

  line(d, stroke = MUTED, width = 0.5) {
    this.path(d, { stroke, fill: "none", "stroke-width": width });
  }

  symbol(x, y, size, fill, form = "square", tip) {
    const outlines = {
      dot: `m${-size} 0a${size} ${size} 0 1 0 0 -0.01`,
      diamond: `m0 ${-1.25 * size}l${1.25 * size} ${1.25 * size}l${-1.25 * size} ${1.25 * size}l${-1.25 * size} ${-1.25 * size}`,
      square: `m${-size} ${-size}h${2 * size}v${2 * size}h${-2 * size}`,
      line: `m${-size} -0.3h${2 * size}v0.6h${-2 * size}`,
    };
    this.path(`M${point(x, y)}${outlines[form]}z`, { fill }, tip);
  }

  /** Both axes, from their scales, ticks and labels. */
  axes([across, columns, below], [up, levels, beside, said = whole]) {
    const [left, base, middle] = [across(0), up(0), (up(0) + up(levels.at(-1))) / 2];
    this.line(`M${point(left, up(levels.at(-1)))}V${base}H${this.width - 14}`);
    for (const at of columns) {
      this.line(`M${point(across(at), base)}v2.5`);
      this.text(across(at), base + 7.5, decimal(at), { "text-anchor": "middle" });
    }
    for (const at of levels) {
      this.line(`M${point(left, up(at))}h-2.5`);
      this.text(left - 4, up(at), said(at), { "text-anchor": "end" });
    }
    this.text((left + this.width - 14) / 2, base + 17, below, { "text-anchor": "middle" });
    this.text(left - 28, middle, beside, { "text-anchor": "middle", transform: `rotate(-90 ${left - 28} ${middle})` });
  }

  /** A legend below all else, from labels, colours and symbols. */
  key(entries, left = 4) {
    let [x, y] = [left, this.height + 2];
    for (const [label, colour, form] of entries.filter(Boolean)) {
      const width = Math.min(150, widthOf(label)) + (colour ? 8 : 0);
      if (x > left && x + width > this.width - 4) [x, y] = [left, y + 9];
      if (colour) this.symbol(x + 2.7, y, 2.5, colour, form);
      this.text(x + (colour ? 8 : 0), y, label, { room: 150, fill: colour ? INK : MUTED });
      x += width + 8;
    }
  }

  finish(names = 0) {
    const [width, height] = [Math.round(this.width), Math.round(this.height + HEADING)];
    this.text(4, -5, this.title, { "font-size": 8.5, "font-weight": "bold", room: (width - 8) / 1.45 });
    const size = { width: `${width}pt`, height: `${height}pt`, viewBox: `0 ${-HEADING} ${width} ${height}` };
    const paper = shape("rect", { y: -HEADING, width, height, fill: "#fff" });
    return { svg: shape("svg", { ...size, "font-family": FONT, "aria-label": this.title }, paper, this.marks), names };
  }
}

/** The patients with a variant at each codon, or why there is no such picture. */
function lollipop(gene, cohort) {
  const changes = patientsOf(cohort).changes(geneTerm(gene, { kind: "mutation" }));
  const variants = changes.flatMap(({ detail, evidence, place }) =>
    detail.split(",").map((own) => {
      const [, residue = "", codon] = own.match(study.looks.codon) ?? [];
      const effect = study.looks.effects.find(({ pattern }) => own.match(pattern));
      return { residue, codon: effect && Number(codon), effect, driver: Number(Boolean(evidence)), place };
    }),
  );
  const placed = variants.filter((own) => own.codon);
  if (!placed.length) {
    const why = patientsOf(cohort).judges(gene)
      ? "the files give none of its variants a protein change."
      : "protein changes are kept only for known and newly found genes.";
    return changes.length > 0 && card(TITLES.lollipop, "", remark(`This cannot be drawn: ${why}`));
  }
  const heads = [...groupBy(placed, (own) => `${own.codon} ${own.effect.name} ${own.driver}`).values()]
    .map((own) => ({ ...own[0], patients: unique(own.map((each) => each.place)).length }))
    .sort((a, b) => a.driver - b.driver);
  const codons = [...groupBy(heads, "codon").values()].sort((a, b) => sum(b, "patients") - sum(a, "patients"));
  const lacking = variants.length - placed.length;
  const subtitle = `${count(sum(heads, "patients"), "variant")} at ${count(codons.length, "codon")}${lacking ? `; ${whole(lacking)} more have no protein change` : ""}`;
  const draw = (width) => {
    const sheet = new Sheet(`${cohort}: mutations in ${gene}`, subtitle, width);
    const most = (key, least) => heads.reduce((high, own) => Math.max(high, own[key]), least);
    const [tallest, end] = [
      most("patients", 5),
      1.02 * most("codon", rowsOf(cohort, "proteins", { gene })[0]?.codons ?? 0),
    ];
    const [across, up, taken] = [scaleOf(end, 42, width - 14), scaleOf(tallest, sheet.top + 85, sheet.top + 15), []];
    sheet.line(heads.map((own) => `M${point(across(own.codon), up(0))}V${up(own.patients)}`).join(""), RULE);
    for (const { codon, residue, effect, driver, patients } of heads) {
      const tip = `${residue}${codon}, ${effect.name}${driver ? "" : " of unknown significance"}: ${count(patients, "patient")}`;
      sheet.symbol(
        across(codon),
        up(patients),
        1.5 + (1.4 * patients) / tallest,
        effect.colours[driver],
        effect.shape,
        tip,
      );
    }
    for (const own of codons.slice(0, 8).filter((own) => sum(own, "patients") >= Math.max(3, tallest / 8))) {
      const [x, y] = [across(own[0].codon), up(Math.max(...own.map((each) => each.patients))) - 8];
      if (taken.some((other) => Math.abs(other.x - x) < 20 && Math.abs(other.y - y) < 8)) continue;
      taken.push({ x, y });
      const name = `${own.find((each) => each.residue)?.residue ?? ""}${own[0].codon}`;
      const href = own.some((each) => each.residue) ? link("ask", `${gene} ${name}`, cohort).hash : null;
      sheet.text(x, y, name, { "text-anchor": "middle", href });
    }
    sheet.axes([across, ticksTo(end, width / 55), "Codon"], [up, ticksTo(tallest, 5), "Patients"]);
    const effects = unique(heads.map((own) => own.effect)).map((own) => [own.name, own.colours[1], own.shape]);
    sheet.key([...effects, !heads[0].driver && ["paler: unknown significance"]], 42);
    return sheet.finish();
  };
  return figure("lollipop", `lollipop_${cohort}_${gene}`, draw);
}

/** Kaplan-Meier curves of those with and without a feature, over the numbers at risk. */
function curves({ dataset: cohort, kind, name }, subtitle) {
  const steps = rowsOf(cohort, "association_curves", { kind, name });
  const [{ endpoint, time_unit } = {}] = rows("survival_endpoints", { dataset: cohort });
  const draw = () => {
    const sheet = new Sheet(`${cohort}: ${name}`, subtitle, 252);
    const end = Math.max(...steps.map((own) => own.time)) || 1;
    const [across, up, times] = [scaleOf(end, 56, 236), scaleOf(1, sheet.top + 125, sheet.top + 4), ticksTo(end, 7)];
    const beside = `${endpoint && endpoint.length < 12 ? `${endpoint}, share` : "Share"} without event`;
    sheet.axes([across, times, time_unit ? `Time (${time_unit})` : "Time"], [up, ticksTo(1, 5), beside, percent]);
    sheet.text(4, up(0) + 20, "At risk", { fill: MUTED });
    [...groupBy(steps, "group")].forEach(([group, own], number) => {
      const [colour, y] = [number ? "#99a0ac" : ACCENT, up(0) + 29 + 9 * number];
      const corners = (key) =>
        own.flatMap((step, at) =>
          [own[at - 1] ?? step, step].map((level) => point(across(step.time), up(level[key] ?? level.survival))),
        );
      sheet.path(`M${[...corners("lower"), ...corners("upper").reverse()].join("L")}z`, {
        fill: colour,
        opacity: 0.13,
      });
      sheet.line(`M${corners("survival").join("L")}M4 ${y}h6`, colour, 1.1);
      sheet.text(12, y, group);
      for (const time of times) {
        const followed = own.find((step) => step.time >= time * 0.9995)?.at_risk ?? 0;
        sheet.text(across(time), y, String(followed), { "text-anchor": "middle" });
      }
    });
    return sheet.finish();
  };
  return steps.length > 0 && figure("outcome_curves", `outcome_curves_${cohort}_${name}`, draw);
}
