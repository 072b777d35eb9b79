// The oncoplot of any rows and patients, as figures/grid.py draws it.

const MOST_GENES = 32;

/** A row for a term, with its share of those who fit `group`. */
function termRow(term, scope, group) {
  if (term.role === "heading") return { label: term.name, heading: true };
  const { role, name, value } = term;
  const row = { label: role === "finding" ? name : inWords(term), shared: answer(within(term, group), scope) };
  row.href = link(role === "trait" ? "ask" : role, row.label, scope.length === 1 && scope[0]).hash;
  row.status = ({ patients, place }) => patients.status(term)[place];
  if (role !== "gene")
    return { ...row, heading: role === "finding", colour: colourOf(value) ?? (role === "finding" ? ACCENT : INK) };
  const changes = new Map();
  const changesAt = ({ patients, place }) =>
    cached(changes, patients, () => groupBy(patients.changes(term), "place")).get(place) ?? [];
  return { ...row, changesAt };
}

/** The places in `study.looks.cells` of the looks of some changes. */
function looksOf(changes) {
  const nameOf = ({ detail, kind }) => (detail.match(`^(${effectNamed("truncating").pattern})`) ? "truncating" : kind);
  const lookOf = (own) =>
    study.looks.cells.findIndex(({ name, driver }) => name === nameOf(own) && driver === Boolean(own.evidence));
  return changes.map(lookOf);
}

/** An oncoplot of some terms, in everyone or in those who fit a group. */
function oncoplot(subject, terms, scope, group) {
  const everyone = answer(group ?? EVERYONE, scope);
  const marked =
    answer(within(HYPERMUTATED, group), scope).fit > 0 && !terms.some((own) => own.name === "hypermutated");
  const listed = [...(marked ? [HYPERMUTATED] : []), ...terms].map((term) => termRow(term, scope, group));
  return terms.length > 0 && everyone.fit > 0 && gridFigure(subject, listed, those(everyone), scope);
}

function gridFigure(subject, listed, everyone, scope) {
  const [most, cohort] = [study.looks.mostColumns, scope.length === 1 ? scope[0] : "All cohorts"];
  const sampled = everyone.length > most;
  const shown = sampled
    ? Array.from({ length: most }, (_, at) => everyone[Math.floor((at * everyone.length) / most)])
    : everyone;
  const subtitle = `${sampled ? `An even sample of ${whole(most)} of ` : ""}${count(everyone.length, "patient")}; shares count driver events only`;
  const draw = (width) => drawGrid(new Sheet(`${cohort}: ${subject}`, subtitle, width), listed, shown, scope);
  return figure("oncoplot", `oncoplot_${cohort}_${subject}`, draw);
}

/** Each column with its rows' `status` and `looks`, sorted by group and by its assays, and then into a staircase. */
function sortedColumns(listed, shown, band) {
  const columns = shown.map((own) => {
    const status = listed.map((row) => row.status?.(own));
    const looks = listed.map((row) => looksOf(row.changesAt?.(own) ?? []));
    const stairs = listed.map((row, at) => (row.changesAt && status[at] === 1 ? "0" : "1"));
    const tops = looks.map((each) => String.fromCharCode(90 - Math.max(-1, ...each)));
    const lacking = [...own.patients.kinds.values()].map((data) =>
      Number(own.patients.at(`panel ${data}`, own.place) === null),
    );
    const key = [own.patients.at(band, own.place) ?? "\uffff", "\n", lacking, stairs, tops].flat().join("");
    return { ...own, status, looks, key };
  });
  return columns.sort((a, b) => (a.key > b.key) - (a.key < b.key));
}

function drawGrid(sheet, listed, shown, scope) {
  const filled = (title) => shown.some(({ patients, place }) => patients.at(title, place) !== null);
  const bands = given([scope.length > 1 && "cohort", study.compared.map((column) => `group ${column}`)]).filter(filled);
  const columns = sortedColumns(listed, shown, bands[0]);
  const valuesOf = (title) => columns.map(({ patients, place }) => patients.at(title, place));
  const labels = [...listed.map((row) => row.label), ...bands, "Genome altered"];
  const room = Math.min(1.1 * Math.max(...labels.map(widthOf)), 0.26 * sheet.width);
  const [left, end] = [room + 8, { "text-anchor": "end", room }];
  const right = Math.min(sheet.width - 28, left + 12 * columns.length);
  const [across, pitch] = [scaleOf(columns.length, left, right), listed.length > 14 ? 8.5 : 12];
  // A rectangle for each run of patients, so that a thousand cost little more than ten.
  const runs = (marked, y, depth, fill) => {
    const edges = [...marked, false].flatMap((own, at) => (own === (marked[at - 1] ?? false) ? [] : [across(at)]));
    const box = (x, at) =>
      at % 2 ? `H${x.toFixed(2)}v${depth}H${edges[at - 1].toFixed(2)}z` : `M${point(x, y - depth / 2)}`;
    sheet.path(edges.map(box).join(""), { fill });
  };
  let y = sheet.top;
  for (const [data, label, height, said] of [
    ["mutations", "Mutations (log)", Math.log1p, whole],
    ["copy number", "Genome altered", Number, percent],
  ].filter(([data]) => filled(`burden ${data}`))) {
    const values = valuesOf(`burden ${data}`);
    const up = scaleOf(height(Math.max(...values)), y + 15, y);
    const bars = values.map((own, at) => `V${up(height(own)).toFixed(1)}H${across(at + 1).toFixed(2)}`);
    sheet.path(`M${point(left, y + 15)}${bars.join("")}V${y + 15}z`, { fill: RULE });
    sheet.text(left - 4, y + 9, label, { ...end, fill: MUTED });
    sheet.text(right + 2, y + 2, said(Math.max(...values)), { fill: MUTED, "font-size": 6 });
    y += 18;
  }
  const top = y;
  const keys = bands.map((band) => {
    const [values, label] = [valuesOf(band), band.replace("group ", "")];
    // A group keeps its colour in every picture.
    const all = unique(given(scope.map((cohort) => distinct("patients", band, cohort)))).sort();
    const coloured = all.map((name, code) => [name, study.looks.groups[code % study.looks.groups.length]]);
    const entries = coloured.filter(([name]) => values.includes(name));
    for (const [name, colour] of entries)
      runs(
        values.map((own) => own === name),
        y + 3,
        6,
        colour,
      );
    sheet.text(left - 4, y + 3, label, end);
    y += 8;
    return [[label], ...entries];
  });
  const ends = listed.map((row, at) => {
    y += pitch + (row.heading ? 4 : 0);
    const [level, depth, weight] = [
      y - pitch / 2,
      (pitch - 1.3) * (row.colour ? 0.55 : 1),
      row.heading ? "bold" : null,
    ];
    sheet.text(left - 4, level, row.label, {
      ...end,
      href: row.href,
      "font-weight": weight,
      "font-style": row.changesAt && "italic",
    });
    if (!row.status) return y;
    const { tree, fit, of } = row.shared;
    const counted = {
      href: tree && link("ask", inWords(tree), scope.length === 1 && scope[0]).hash,
      tip: `${outOf(fit, of)} patients`,
    };
    if (of && columns.length > 1)
      sheet.text(right + 24, level, percent(fit / of), { "text-anchor": "end", "font-weight": weight, ...counted });
    runs(
      columns.map((own) => own.status[at] >= 0),
      level,
      depth,
      PALE,
    );
    runs(
      columns.map((own) => isNaN(own.status[at])),
      level,
      0.6,
      RULE,
    );
    if (row.colour)
      runs(
        columns.map((own) => own.status[at] === 1),
        level,
        depth,
        row.colour,
      );
    for (const look of unique(columns.flatMap((own) => own.looks[at])).sort((a, b) => a - b)) {
      const { height, colour } = study.looks.cells[look];
      runs(
        columns.map((own) => own.looks[at].includes(look)),
        level,
        depth * height,
        colour,
      );
    }
    return y;
  });
  const step = across(1) - left;
  if (step > 2)
    sheet.line(columns.map((_, at) => `M${point(across(at), top)}V${y}`).join(""), "#fff", Math.min(1, step / 6));
  const used = unique(columns.flatMap((own) => own.looks.flat())).map((look) => study.looks.cells[look]);
  const named = study.looks.cells.filter(({ name, driver }) => driver && used.some((own) => own.name === name));
  const indent = sheet.width > 450 ? left : 4;
  sheet.height = y + 3;
  sheet.key(
    [
      ...named.map(({ label, colour }) => [label, colour]),
      used.some((own) => !own.driver) && ["paler: unknown significance"],
      columns.some((own) => own.status.includes(NaN)) && ["not assayed", RULE, "line"],
    ],
    indent,
  );
  for (const entries of keys) sheet.key(entries, indent);
  const drawn = sheet.finish(left - 2);
  drawn.svg.append(
    pointerLink({ x: left, y: sheet.top, width: right - left, height: y - sheet.top }, columns, listed, ends, bands),
  );
  return drawn;
}

/** One link over all the cells, which leads to the patient under the pointer. A link for each would be slow. */
function pointerLink(box, columns, listed, ends, bands) {
  const area = shape("rect", { ...box, "fill-opacity": 0 });
  const node = shape("a", { tabindex: -1 }, area);
  const aim = (column, row) => {
    const { patients, place, cohort } = column;
    const name = patients.at("patient", place);
    const changes = (row?.changesAt?.(column) ?? []).map(
      (own) => `${changeInWords(own)}: ${own.evidence || "unknown significance"}`,
    );
    node.setAttribute("href", link("patient", name, cohort).hash);
    node.setAttribute(
      "aria-label",
      [given([name, bands.map((band) => patients.at(band, place))]).join("; "), ...changes].join("\n"),
    );
  };
  for (const type of ["pointermove", "pointerdown"])
    node.addEventListener(type, (event) => {
      const { x, y, width, height } = area.getBoundingClientRect();
      const [at, level] = [
        Math.floor((columns.length * (event.clientX - x)) / width),
        box.y + (box.height * (event.clientY - y)) / height,
      ];
      aim(columns[Math.max(0, Math.min(at, columns.length - 1))], listed[ends.findIndex((own) => own > level)]);
      showTip({ target: node, currentTarget: node.parentNode, clientX: event.clientX, clientY: event.clientY });
    });
  aim(columns[0]);
  return node;
}
