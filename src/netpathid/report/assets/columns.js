// How a column is shown, wherever it is. Any other is its value under its name.

const owner = (row) => row.cohort ?? row.dataset;
const linked = (view) => (name, row) => link(view, name, owner(row));
const cohortLinks = (cell) => joined(split(cell).map((name) => link("cohort", name)));
const pathwayLink = (name, row) => link("pathway", name, owner(row), name, { collection: row.collection });
const featureLink = (name, row) => (row.kind === "pathway" ? pathwayLink : linked(row.kind ?? "finding"))(name, row);
const lesionLink = (name, row) => (isGene(name) ? link("gene", name, row.cohort) : name);
const fraction = (share) => make("span.share", bar(share), make("b", percent(share)));
const verbs = (kinds) => split(kinds).map(verbOf).join(", ");
const FEATURES = { finding: "process", variant: "allele" };

/** A detail as people say it: "missense R175H" for "Missense_Mutation p.R175H". */
function detailInWords(detail) {
  const plain = (own) =>
    own.replace(/^[A-Z][a-z]+(_\w+)?(?= p\.|$)/, (name) =>
      name.replace("_Mutation", "").replaceAll("_", " ").toLowerCase(),
    );
  return split(detail)
    .map((own) => plain(own).replace(" p.", " "))
    .join(", ");
}

/** As in "KRAS G12C", "TMPRSS2::ERG" or "PTEN deleted". */
function changeInWords(change) {
  const { gene, kind, detail } = change;
  if (detail.includes("::")) return detail.replaceAll(",", ", ");
  return `${gene} ${given(namesOf(change)).join(", ") || (kind === "mutation" && detailInWords(detail)) || verbOf(kind)}`;
}

/** A lesion's question, if it is a gene whose one share it has. As published, any change counts instead. */
function lesionQuestion(event, cohort) {
  const [[lesion], [share]] = [
    rows("events", { cohort, event }),
    rows("shares", { cohort, kind: "gene", feature: event }),
  ];
  return share && lesion?.altered === share.n_altered && lesion.assayed === share.n_patients && event;
}

function someGenes(cell, row) {
  const genes = split(cell);
  const shown = geneLinks(genes.slice(0, genes.length > 9 ? 6 : 9).join(), owner(row));
  const more = { onclick: ({ target }) => target.parentNode.replaceChildren(...geneLinks(cell, owner(row))) };
  return [shown, genes.length > 9 && [" ", make("button", more, `and ${whole(genes.length - 6)} more`)]];
}

/** A column of so many patients out of so many, who are those of a row's question. */
function shareOf(title, part, all, question = () => "") {
  const label = (share, row) => [fraction(share), " ", make("small", `${whole(row[part])}/${whole(row[all])}`)];
  return {
    title,
    value: (row) => (row[all] ? row[part] / row[all] : null),
    cell: (share, row) => tally(row[part], row[all], question(row), owner(row), label(share, row)),
    also: { [`${title}: count`]: (row) => row[part], [`${title}: out of`]: (row) => row[all] },
    left: true,
  };
}

/** The same for the answer that each row holds under a key. */
function answerColumn(title, key) {
  const column = shareOf(title, "fit", "of", ({ tree }) => inWords(tree));
  const on = (use) => (row) => use(row[key] ?? {});
  return {
    ...column,
    value: on(column.value),
    cell: (share, row) => column.cell(share, { ...row[key], cohort: row[key].cohort ?? row[key].scope[0] }),
    also: Object.fromEntries(Object.entries(column.also).map(([name, use]) => [name, on(use)])),
    blank: (row) => make("small", row[key]?.why ?? "not assayed"),
  };
}

function ratio(title, key) {
  const limits = (row) => row.lower != null && row.upper != null && `(${decimal(row.lower)} to ${decimal(row.upper)})`;
  const also = { "Lower limit": (row) => row.lower, "Upper limit": (row) => row.upper };
  return { title, key, cell: (value, row) => [decimal(value), " ", make("small", limits(row))], also };
}

/** A row's cohort with its cancer, leading to a view of it. */
function cohortColumn(view, name, settings) {
  const cell = (cohort) => [
    link(view, view === "cohort" ? cohort : name, cohort, cohort, settings),
    " ",
    make("small", cancerOf(cohort)),
  ];
  const also = Object.keys(study.cancers).length ? { Cancer: (row) => cancerOf(row.cohort) || "" } : {};
  return { key: "cohort", title: "Cohort", always: true, cell, also };
}

const LESIONS = {
  key: "events",
  title: "Lesions",
  cell: (cell, row) => joined(split(cell).map((own) => lesionLink(own, row))),
};

const COLUMNS = {
  cohort: { cell: linked("cohort") },
  dataset: { title: "Cohort", cell: linked("cohort") },
  gene: { cell: linked("gene") },
  top_gene: { title: "Mainly through", cell: linked("gene") },
  explained_by: { cell: someGenes },
  genes: { cell: someGenes },
  target: { cell: someGenes },
  patient: { cell: linked("patient") },
  module: { cell: linked("module") },
  pathway: { cell: pathwayLink },
  finding: { cell: linked("finding") },
  name: { title: "Finding", cell: featureLink },
  feature: { title: "Name", cell: featureLink },
  kind: { value: (row) => FEATURES[row.kind] ?? row.kind },
  event: { title: "Lesion", cell: lesionLink },
  event_a: { title: "Lesion", cell: lesionLink },
  event_b: { title: "Other lesion", cell: lesionLink },
  detail: {
    value: (row) =>
      unique([detailInWords(row.detail), ...split(row.variant).filter((own) => !row.detail.includes(own))]).join(", "),
  },
  evidence: { title: "Why it counts" },
  pathways: { title: "Core pathways", value: (row) => split(row.pathways).join(", ") },
  found_in: { cell: cohortLinks },
  specific_cohorts: { title: "Specific to", cell: cohortLinks },
  call: { value: (row) => row.call.replace("none", "") },
  alteration: {
    key: "kind",
    value: (row) => verbs(row.kind),
    cell: (_, row) =>
      joined(
        split(row.kind).map((kind) => mark(kind, row.evidence !== "", verbOf(kind))),
        " ",
      ),
  },
  known: {
    title: "Gene is",
    value: (row) => (study.hasKnownGenes && row.known != null ? (row.known ? "known" : "not known") : null),
  },
  driver: { title: "Beyond chance" },
  assayed: shareOf("Patients", "n_altered", "n_assayed", (row) => `${row.gene} ${verbOf(row.kind)}`),
  altered: shareOf(
    "Patients",
    "n_altered",
    "n_patients",
    (row) => row.question ?? about(row.kind ?? "finding", row.feature ?? row.name),
  ),
  covered: shareOf("Patients", "coverage", "patients", (row) => `module ${row.module}`),
  lesion: shareOf("Patients", "altered", "assayed", (row) => lesionQuestion(row.event, row.cohort)),
  overlap: {
    title: "Both",
    cell: (both, { event_a, event_b, cohort }) =>
      [event_a, event_b].every((own) => lesionQuestion(own, cohort))
        ? link("ask", `${event_a} and ${event_b}`, cohort, whole(both))
        : whole(both),
  },
  rest: shareOf("The rest", "rest_altered", "rest_patients", (row) => row.rest_question),
  counted: {
    title: "Counted",
    value: (row) => (row.rest_question || row.column !== "cohort" ? null : verbs(row.counted)),
  },
  tcga: shareOf("In TCGA", "tcga_altered", "tcga_patients"),
  odds_ratio: ratio("Adjusted odds ratio", "odds_ratio"),
  plain_odds_ratio: { title: "Plain odds ratio" },
  hazard_ratio: ratio("Hazard ratio", "hazard_ratio"),
  frequency: { title: "Any gain or loss", cell: fraction, left: true },
  all_types_share: { title: "All TCGA", cell: percent },
  top_share: { title: "Its part", cell: percent },
  share: { title: "Part of the score", cell: fraction, left: true },
  n_genes: { title: "Genes" },
  fraction: { title: "Altered", cell: percent },
  other_fraction: { title: "Of the others", cell: percent },
  n_disrupted: { title: "Cohorts disrupted" },
  p: { title: "p" },
  q: { title: "q" },
  z: { title: "z on the map", cell: (z) => z.toFixed(1) },
};
