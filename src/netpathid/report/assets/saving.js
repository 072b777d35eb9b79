// A table's rows as files.

function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
}

function cellsOf(columns, records) {
  const titles = columns.flatMap((column) => [column.title, ...Object.keys(column.also)]);
  const cells = (row) =>
    columns.flatMap((column) => [column.value, ...Object.values(column.also)].map((own) => own(row)));
  return [titles, ...records.map(cells)];
}

/** An apostrophe goes before text that a spreadsheet would run as a formula. */
function saveText(name, lines) {
  const quoted = (text) => `"${text.replace(/^\s*[=+\-@]|^[\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const line = (cells) => cells.map((cell) => (typeof cell === "string" ? quoted(cell) : cell)).join();
  save(`${name}.csv`, `\ufeff${lines.map(line).join("\r\n")}\r\n`);
}

/** The library's own export guesses each cell's type from its look. Here 007 and 1E5 stay as they are. */
async function saveWorkbook(name, lines) {
  const base = "http://schemas.openxmlformats.org";
  const [main, related] = [`${base}/spreadsheetml/2006/main`, `${base}/officeDocument/2006/relationships`];
  const relation = (type, target) =>
    `<Relationships xmlns="${base}/package/2006/relationships"><Relationship Id="a" Type="${related}/${type}" Target="${target}"/></Relationships>`;
  const part = (path, type) =>
    `<Override PartName="/xl/${path}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  const text = (value) => DataTable.util.escapeHtml(String(value ?? "").replace(/[\x00-\x1f]/g, " "));
  const cell = (value) =>
    typeof value === "number"
      ? `<c><v>${value}</v></c>`
      : `<c t="inlineStr"><is><t xml:space="preserve">${text(value)}</t></is></c>`;
  const zip = new (DataTable.Buttons.jszip())()
    .file(
      "[Content_Types].xml",
      `<Types xmlns="${base}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${part("workbook", "sheet.main")}${part("sheet", "worksheet")}</Types>`,
    )
    .file("_rels/.rels", relation("officeDocument", "xl/workbook.xml"))
    .file("xl/_rels/workbook.xml.rels", relation("worksheet", "sheet.xml"))
    .file(
      "xl/workbook.xml",
      `<workbook xmlns="${main}" xmlns:r="${related}"><sheets><sheet name="rows" sheetId="1" r:id="a"/></sheets></workbook>`,
    )
    .file(
      "xl/sheet.xml",
      `<worksheet xmlns="${main}"><sheetData>${lines.map((own) => `<row>${own.map(cell).join("")}</row>`).join("")}</sheetData></worksheet>`,
    );
  save(`${name}.xlsx`, await zip.generateAsync({ type: "blob" }));
}
