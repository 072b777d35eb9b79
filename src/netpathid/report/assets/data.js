// The study and its tables, as page.py and payload.py pack them.

const study = JSON.parse(document.getElementById("study").textContent);
const cohorts = study.parts.slice(1).map((part) => part.cohort);
for (const part of study.parts)
  part.pictures = part.pictures.map(([kind, subject, name, names]) => ({ kind, subject, name, names }));
const many = cohorts.length > 1;
const packed = new Map([...document.querySelectorAll("script[data-name]")].map((own) => [own.dataset.name, own]));
const [tables, loading] = [new Map(), new Map()];

/** A cohort's part of the page or, without one, the study's. */
const partNumber = (cohort) => study.parts.findIndex((part) => part.cohort === (cohort ?? ""));
const partOf = (cohort) => study.parts[partNumber(cohort)] ?? { summaries: [], pictures: [], oncoplot: [] };

/** Gzip in base 64, as a response to read from. */
function unpack(name, type = "text/plain") {
  const text = atob(packed.get(name).textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

/** A column's values are `levels[codes[row]]`. Its levels are the slow part, so they are read when first used. */
class Column {
  #levels;

  constructor(meaning, codes, text) {
    Object.assign(this, { meaning, codes, text });
  }

  get levels() {
    return (this.#levels ??= JSON.parse(new TextDecoder().decode(this.text)));
  }

  at(row) {
    return this.levels[this.codes[row]];
  }
}

function readTable(buffer) {
  const bytes = new Uint8Array(buffer);
  let at = bytes.indexOf(10) + 1;
  const [length, described] = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  const columns = new Map();
  for (const [title, meaning, width, rising, size] of described) {
    const codes = new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[width](
      buffer.slice(at, (at += length * width)),
    );
    if (rising) for (let row = 1; row < length; row++) codes[row] += codes[row - 1];
    columns.set(title, new Column(meaning, codes, bytes.subarray(at, (at += size))));
  }
  return { length, columns };
}

/** Open the tables of these cohorts: all, or those that are named. The cohort "" stands for the study. */
function load(wanted, names) {
  const prefixes = wanted.map((cohort) => `${partNumber(cohort)}/table/`);
  const fits = (key) => prefixes.some((own) => key.startsWith(own)) && (!names || names.includes(key.split("/")[2]));
  const open = async (key) => tables.set(key, readTable(await unpack(key).arrayBuffer()));
  return Promise.all([...packed.keys()].filter(fits).map((key) => cached(loading, key, open)));
}

function stored(name, cohort) {
  const key = `${partNumber(cohort)}/table/${name}`;
  if (packed.has(key) && !tables.has(key)) throw new Error(`${key} is not open`);
  return tables.get(key) ?? { length: 0, columns: new Map() };
}

const has = (name) => stored(name).length > 0;
const distinct = (name, column, cohort) => stored(name, cohort).columns.get(column)?.levels ?? [];
const rows = (name, wanted) => select(stored(name), wanted, {});
const rowsOf = (cohort, name, wanted) => select(stored(name, cohort), wanted, { cohort });

/** The rows that hold these values, or pass these tests. An undefined value asks for nothing. */
function select({ length, columns }, wanted = {}, shared) {
  const tests = Object.entries(wanted)
    .filter(([, value]) => length && value !== undefined)
    .map(([title, value]) => {
      const { codes, levels } = columns.get(title) ?? { codes: [], levels: [] };
      return { codes, passes: levels.map((level) => (typeof value === "function" ? value(level) : level === value)) };
    });
  const found = [];
  scan: for (let row = 0; row < length; row++) {
    for (const { codes, passes } of tests) if (!passes[codes[row]]) continue scan;
    const record = { ...shared };
    for (const [title, column] of columns) record[title] = column.at(row);
    found.push(record);
  }
  return found;
}

const unique = (values) => [...new Set(values)];
const split = (cell) => (cell ? cell.split(",") : []);
const sum = (records, key) => records.reduce((total, record) => total + record[key], 0);
/** A test for a list in a cell. */
const holding = (item) => (cell) => cell === item || (cell.includes(item) && split(cell).includes(item));

function cached(store, key, make) {
  if (!store.has(key)) store.set(key, make(key));
  return store.get(key);
}

function groupBy(records, key) {
  const groups = new Map();
  for (const record of records)
    cached(groups, typeof key === "function" ? key(record) : record[key], () => []).push(record);
  return groups;
}
