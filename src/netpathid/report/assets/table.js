// Tables. DataTables sorts and pages them; their filter, order and page are kept in the address.

const PAGE_LENGTH = 15;
let DataTable;

/** A column's `value` is what is sorted, filtered and saved, so it is in the words that its `cell` shows. */
function describeColumn(given, source) {
  const column = typeof given === "string" ? { key: given, ...COLUMNS[given] } : given;
  const plain = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : value);
  return {
    title: capital((typeof given === "string" ? given : "").replaceAll("_", " ")),
    meaning: stored(source).columns.get(column.key)?.meaning,
    value: (row) => plain(row[column.key]),
    cell: (value) => (typeof value === "number" ? decimal(value) : value),
    also: {},
    ...column,
  };
}

/** A table of records, or nothing if there are none. Columns that are empty throughout are left out. */
function table(key, records, wanted, source = key) {
  if (!records.length) return null;
  const filled = (value) => value != null && value !== "";
  const oneCohort = (column) => ["cohort", "dataset"].includes(column.key) && !column.always && (!many || here.cohort);
  const columns = given([wanted].flat().map((own) => (typeof own === "string" ? own.split(" ") : own)))
    .map((own) => describeColumn(own, source))
    .filter((column) => !oneCohort(column) && (column.keep || records.some((row) => filled(column.value(row)))));
  const header = ({ title, meaning }) => make("th", { title: meaning, scope: "col" }, title);
  const node = make("table", make("thead", make("tr", columns.map(header))));
  const [tools, filtered] = [make("div.tools"), make("p.filtered")];
  const holder = make("div.table", { "data-table": key }, tools, filtered, node);
  const [by, direction] = setting(`${key}.sort`).split("-");
  const page = Math.max(0, Math.min(setting(`${key}.page`) - 1 || 0, Math.ceil(records.length / PAGE_LENGTH) - 1));
  const long = records.length > PAGE_LENGTH;
  const grid = new DataTable(node, {
    data: records,
    columns: columns.map((column) => {
      const example = column.keep ? records[0] : records.find((row) => filled(column.value(row)));
      const numeric = column.left || typeof column.value(example) === "number";
      // The library reads what it is given to filter or measure as HTML, so it is given none of it.
      const render = (_, use, row) => {
        if (use === "sort") return column.value(row) ?? (numeric ? NaN : "");
        if (use !== "display") return "";
        const value = column.value(row);
        return make("span", filled(value) ? column.cell(value, row) : column.blank?.(row));
      };
      const createdCell = (cell) => (cell.dataset.label = column.title);
      const className = numeric && !column.left ? "number" : "";
      return { data: null, searchable: false, render, createdCell, className, type: numeric ? "measure" : "name" };
    }),
    autoWidth: false,
    order: columns[by] ? [[Number(by), direction === "desc" ? "desc" : "asc"]] : [],
    pageLength: PAGE_LENGTH,
    displayStart: page * PAGE_LENGTH,
    search: { search: matcher(setting(`${key}.find`), columns) },
    layout: {
      topStart: null,
      topEnd: null,
      bottomStart: long && "info",
      bottomEnd: long && { paging: { firstLast: false, buttons: 5 } },
    },
    language: {
      info: "_START_ to _END_ of _TOTAL_",
      infoEmpty: "",
      zeroRecords: "No row matches.",
      paginate: { previous: "Previous", next: "Next" },
    },
  });
  const sayFilter = () => {
    const [text, { recordsDisplay }] = [filter.value.trim(), grid.page.info()];
    filtered.textContent = text && `Filtered by “${text}”: ${outOf(recordsDisplay, records.length)} rows.`;
  };
  grid.on("draw", () => {
    if (printing) return;
    sayFilter();
    const [find, sort] = [filter.value.trim(), grid.order()[0]];
    const state = { find, sort: sort?.[1] && sort.join("-"), page: grid.page() && grid.page() + 1 };
    // Each further letter of a word replaces the last step, so that Back undoes the whole word.
    const typing = find && setting(`${key}.find`) && find !== setting(`${key}.find`);
    remember(Object.fromEntries(Object.entries(state).map(([name, value]) => [`${key}.${name}`, value])), typing);
  });
  const filter = make("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the rows" });
  filter.value = setting(`${key}.find`);
  sayFilter();
  filter.oninput = () => grid.search(matcher(filter.value, columns)).draw();
  const saving = (write) => () =>
    write(given([key, here.cohort]).join("_"), cellsOf(columns, grid.rows({ search: "applied" }).data().toArray()));
  tools.append(
    // Words cannot tell "TP53 deleted" from "TP53 mutated, PTEN deleted", so patients are found by questions.
    records.length > 7 && !records[0].patients?.status ? filter : "",
    make("button", { onclick: saving(saveText) }, "Save CSV"),
    make("button", { onclick: saving(saveWorkbook) }, "Save for Excel"),
  );
  grids.push(grid);
  return holder;
}

/** A stored table's rows that hold these values. */
const listing = (name, wanted, columns) => table(name, rows(name, wanted), columns);

/** A test for rows that show every word. A gene's symbol must stand alone, so that MYC does not find MYCN. */
function matcher(text, columns) {
  const patterns = given(text.split(/\s+/)).map((word) => {
    const { role, name } = wordOf(word) ?? {};
    const alone = `(?<![a-z0-9])(${literal(word)}|${literal(name ?? word)})(?![a-z0-9])`;
    // Many a gene's alias is also the start of a word.
    const symbol = role === "gene" && (/\d/.test(word) || name.toLowerCase() === word.toLowerCase());
    return new RegExp(symbol ? alone : role === "gene" ? `${literal(word)}|${alone}` : literal(word), "i");
  });
  const shown = (row) =>
    columns.flatMap((column) => [column.value(row), ...Object.values(column.also).map((own) => own(row))]);
  return (_, row) => patterns.every((own) => shown(row).some((value) => typeof value === "string" && own.test(value)));
}

async function loadLibrary() {
  DataTable = (await import(URL.createObjectURL(await unpack("library", "text/javascript").blob()))).default;
  // Names sort with 2 before 10, and missing numbers come last either way.
  const { compare } = new Intl.Collator("en", { numeric: true });
  const measures = (sign) => (a, b) => isNaN(a) - isNaN(b) || sign * (a - b) || 0;
  DataTable.type("name", { order: { asc: compare, desc: (a, b) => compare(b, a) } });
  DataTable.type("measure", { order: { asc: measures(1), desc: measures(-1) } });
}
