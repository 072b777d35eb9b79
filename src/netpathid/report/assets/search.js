// The box at the top, which takes a name or a question.

function missing(what, similar = []) {
  return heading(
    ["Not found"],
    here.name || here.view,
    make("p", `This report has no such ${what}. `, link("", "", "", "Go to the first page.")),
    similar.length > 0 && make("p", "Did you mean ", joined(similar, " · "), "?"),
  );
}

/** All that a text could name. Those that it names exactly come first, and a gene is only ever found so. */
function matches(text, cohort) {
  const [lower, word, found] = [text.toLowerCase(), wordOf(text), []];
  const add = (kind, node, exact = node.textContent.toLowerCase() === lower) =>
    found.push({ kind, name: node.textContent, href: node.hash, exact });
  const fits = matcher(text, [{ value: (name) => name, also: {} }]);
  const holds = (name) => fits("", name);
  const symbol = word?.role === "gene" && word.name.toLowerCase() === lower;
  if (symbol) add("gene", link("gene", word.name, cohort));
  for (const [name, label] of cohorts.map(cohortChoice).filter(([, label]) => holds(label)))
    add("cohort", link("cohort", name, "", label), [name.toLowerCase(), cancerOf(name)].includes(lower));
  const processes = rows("shares", { kind: "finding", feature: holds }).map((own) => own.feature);
  for (const name of unique([...distinct("findings", "name").filter(holds), ...processes]))
    add("finding", link("finding", name, cohort));
  for (const own of cohorts.filter((own) => tables.has(`${partNumber(own)}/table/samples`))) {
    const named = (name) => name.toLowerCase().includes(lower);
    const people = ["patient", "sample"].flatMap((column) => rowsOf(own, "samples", { [column]: named }));
    for (const [patient, each] of groupBy(
      people.filter((row) => row.patient),
      "patient",
    )) {
      const exact = each.some((row) => [row.patient, row.sample].some((name) => name.toLowerCase() === lower));
      found.push({
        kind: "patient",
        name: many ? `${patient} (${own})` : patient,
        href: address("patient", patient, { cohort: many && own }),
        exact,
      });
    }
  }
  if (word?.role === "gene" && !symbol) add("gene", link("gene", text, cohort, word.name), true);
  for (const own of rows("modules", { cohort, module: holds }))
    add(
      "module",
      link("module", own.module, own.cohort, `${own.module} (${own.cohort})`),
      own.module.toLowerCase() === lower,
    );
  for (const own of unique(
    rows("peaks", { cohort, cytoband: (band) => band.startsWith(lower) }).map((row) => row.cohort),
  ))
    add("peaks", link("peaks", "", own, `${text} in ${own}`, { "peaks.find": text }));
  for (const gene of genesWithVariant(text, cohort)) add("variant", link("ask", `${gene} ${text}`, cohort));
  for (const { pathway, collection } of rows("pathway_members", { pathway: holds }))
    add("pathway", link("pathway", pathway, cohort, pathway, { collection }));
  return found.sort((a, b) => b.exact - a.exact);
}

const isVariant = (text) => /^(p\.)?[a-z]\d+([a-z*]|fs.*|_.*|del.*|dup)?$/i.test(text);

/** The genes that have a variant of this name or at this codon, the commonest first. */
function genesWithVariant(text, cohort) {
  if (!isVariant(text)) return [];
  const pattern = new RegExp(allele(text).pattern, "i");
  const fits = (cell) => pattern.test(`,${cell},`);
  const found = geneScope(cohort).flatMap((own) =>
    ["detail", "variant"].flatMap((column) => rowsOf(own, "changes", { [column]: fits })),
  );
  return [...groupBy(found, "gene")].sort((a, b) => b[1].length - a[1].length).map(([gene]) => gene);
}

/** A gene's own symbol or a question of several words is no patient's name, so no cohort need be opened for it. */
async function prepareSearch(text, cohort) {
  if (!isGene(text.toUpperCase()) && !(tokensOf(text).length > 1 && isQuestion(text))) await load(cohorts, ["samples"]);
  if (isVariant(text)) await load(geneScope(cohort), PATIENT_TABLES);
}

/** A cohort or patient may share its name with a gene, and then the reader chooses. */
async function bestMatch(text, cohort) {
  await prepareSearch(text, cohort);
  const found = matches(text, cohort);
  const exact = found.filter((own) => own.exact);
  const rivals = exact.slice(1).some((own) => ["cohort", "patient", "module"].includes(own.kind));
  if (exact.length && !rivals) return exact[0].href;
  const asks =
    assayedCohorts.length > 0 && !exact.length && (isQuestion(text) || (!found.length && tokensOf(text).length > 1));
  return link(asks ? "ask" : "search", text, cohort).hash;
}

function searchView({ name, cohort }) {
  const found = matches(name, cohort);
  const named = { key: "name", title: "Name", cell: (label, { href }) => make("a", { href }, label) };
  const similar = found.length ? [] : similarTo(name).map((own) => link(isGene(own) ? "gene" : "ask", own, cohort));
  const verdict = found.length
    ? `${capital(count(found.length, "match", "matches"))}.`
    : `“${name}” was not understood: no gene has this symbol, and no variant, finding, pathway, cohort or patient has this name.`;
  return [
    heading(
      ["Search"],
      name,
      make("p", verdict),
      similar.length > 0 && make("p", "Did you mean ", joined(similar, " · "), "?"),
    ),
    card("", "", table("matches", found, [named, "kind"])),
  ];
}
