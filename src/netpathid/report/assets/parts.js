// What the views are made of. Users' text only ever enters the page as text nodes.

/** An element such as `p.muted`. Children that are false, null or empty are left out. */
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...given(children));
  return node;
}

const given = (parts) => [parts].flat(Infinity).filter((part) => part || part === 0);
const joined = (parts, between = ", ") =>
  parts.filter(Boolean).flatMap((part, index) => (index ? [between, part] : [part]));

// Words and numbers

const whole = new Intl.NumberFormat("en").format;
const count = (number, noun, plural = `${noun}s`) => `${number ? whole(number) : "no"} ${number === 1 ? noun : plural}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const kindNamed = (kind) => Object.hasOwn(study.looks.kinds, kind) && study.looks.kinds[kind];
const verbOf = (kind) => kindNamed(kind).verb ?? kind;
const colourOf = (kind) => kindNamed({ up: "gain", down: "loss" }[kind] ?? kind).colour;

function decimal(value) {
  if (value == null) return "unknown";
  if (value !== 0 && Math.abs(value) < 0.001) return value.toExponential(1);
  if (Number.isInteger(value) || Math.abs(value) >= 100) return whole(Math.round(value));
  return String(Number(value.toPrecision(Math.abs(value) < 1 ? 2 : 3)));
}

/** As `percent` in wording.py, where a half goes to the even side. */
function percent(share) {
  const [edge, hundreds] = [Math.min(share, 1 - share), 100 * share];
  if (edge >= 0.0005 && edge < 0.01) return `${hundreds.toFixed(1)}%`;
  return `${hundreds % 1 === 0.5 ? 2 * Math.round(hundreds / 2) : Math.round(hundreds)}%`;
}

// Links

function address(view, name = "", settings = {}) {
  const query = new URLSearchParams(Object.entries(settings).filter(([, value]) => value)).toString();
  return `#${view}${name && `/${encodeURIComponent(name)}`}${query && `?${query}`}`;
}

/** An allele or an arm has no view but its question. */
function link(view, name, cohort, label = name, settings = {}) {
  const href = address(["variant", "arm"].includes(view) ? "ask" : view, name, {
    cohort: many && view !== "cohort" && cohort,
    ...settings,
  });
  return make("a", { href }, label);
}

const geneLinks = (cell, cohort) => joined(split(cell).map((gene) => link("gene", gene, cohort)));
const cancerOf = (cohort) => Object.hasOwn(study.cancers, cohort) && study.cancers[cohort];
const where = (cohort) => many && cohort && [link("cohort", cohort), cancerOf(cohort) && ` ${cancerOf(cohort)}`];
const outOf = (part, all) => `${whole(part)} of ${whole(all)}`;

/** A count of patients, as a link to them if a question finds them. */
function tally(part, all, question, cohort, label = outOf(part, all)) {
  const node = question && all > 0 ? link("ask", question, cohort, label) : make("span", label);
  node.className = "count";
  node.title = `${outOf(part, all)} patients`;
  return node;
}

/** The same for an answer, as in "35% (156 of 448)". */
function shareIn({ tree, scope, fit, of }) {
  const label = [make("b", percent(fit / of)), ` (${outOf(fit, of)})`];
  return tally(fit, of, inWords(tree), scope.length === 1 && scope[0], label);
}

/** Text with a link on each word that is exactly a gene's symbol. */
function withGenes(text, cohort) {
  const words = text.split(/(?<![\w.-])([A-Z][\w-]+)/);
  const linked = (word, index) => index % 2 && isGene(word) && !cohorts.includes(word);
  return words.map((word, index) => (linked(word, index) ? link("gene", word, cohort) : word));
}

/** A line of summary.py, with a link on each thing that it names, in turn. */
function sentence({ text, links, detail }, cohort) {
  const parts = [];
  for (const [view, name, label = name] of links) {
    const at = label ? text.indexOf(label) : -1;
    if (at < 0 || (view === "pair" && !name.split(" and ").every((own) => lesionQuestion(own, cohort)))) continue;
    parts.push(withGenes(text.slice(0, at), cohort), link(view === "pair" ? "ask" : view, name, cohort, label));
    text = text.slice(at + label.length);
  }
  return make(detail ? "p.detail" : "p", parts, withGenes(text, cohort));
}

/** What was found by one analysis; nothing if it was not done. */
function summary(key, cohort, details = true) {
  const { lines } = partOf(cohort).summaries.find((own) => own.key === key) ?? {};
  return lines?.filter((line) => details || !line.detail).map((line) => sentence(line, cohort));
}

// Blocks

function heading(kind, name, ...lead) {
  return make("div.heading", make("p.kind", joined(kind, " · ")), make("h1", name), make("div.lead", lead));
}

/** A titled block; nothing if it would be empty. */
function card(title, note, ...content) {
  const body = given(content);
  return body.length > 0 && make("section", title && make("h2", title), note && make("p.muted", note), body);
}

const remark = (...text) => make("p.muted", text);

/** A block that is closed, and not even made, until it is asked for or printed. The address remembers it. */
function folded(key, title, fill) {
  const node = make("details", { open: Boolean(setting(key)) }, make("summary", title));
  node.fill = () => node.children.length === 1 && node.append(...given(fill()));
  node.ontoggle = () => {
    if (node.open) node.fill();
    if (node.isConnected && !printing) remember({ [key]: node.open && "open" }, true);
  };
  if (node.open) node.fill();
  return node;
}

const bar = (share) => make("span.bar", make("i", { style: `width: ${100 * share}%` }));
const tag = (text) => make("span.tag", text);

/** Words after a square of their kind's colour, which is paler where their significance is unknown. */
function mark(kind, driver, ...words) {
  return make(driver ? "span.mark" : "span.mark.unknown", { style: `--colour: ${colourOf(kind) ?? "#98a0ad"}` }, words);
}

function chooser(label, choices, chosen, onchange) {
  const option = ([value, text]) => make("option", { value, selected: value === chosen }, text);
  const menu = make("select", { "data-focus": label, onchange: () => onchange(menu.value) }, choices.map(option));
  return make("label", make("span", label), menu);
}
