// The first screen of a cohort.

const FIRST_GENES = 6;
// Beside a gene's usual way, that of a patient or two would only lengthen the line.
const RARE = 0.01;
const CANDIDATE_NOTE = "These lie outside our known genes. That need not be unpublished, and each must be confirmed.";
const findingShare = (finding) => (finding.n_patients ? finding.n_altered / finding.n_patients : null);
/** A finding that is one gene is asked for as that gene. */
const findingQuestion = ({ name, source, genes }) => (source === "driver" ? genes : about("finding", name));

function warnings(cohort) {
  const notes = rows("notes", { level: "warning", cohort: (own) => !many || !cohort || !own || own === cohort });
  const own = [...groupBy(notes, "text")];
  const item = ([text, each]) =>
    make(
      "li",
      make("b", each.length > 4 ? count(each.length, "input") : each.map((note) => note.about).join(", ")),
      `: ${text}`,
    );
  const rest =
    own.length > 2 &&
    folded("warnings", count(own.length - 2, "more warning"), () => make("ul", own.slice(2).map(item)));
  return own.length > 0 && make("aside", { "aria-label": "Warnings" }, make("ul", own.slice(0, 2).map(item)), rest);
}

/** A gene with the ways in which it is altered, and any allele or partner that most of its patients have. */
function geneChip([gene, hits]) {
  const way = ({ cohort, kind, n_altered, n_assayed, variant, carriers }) => {
    const share =
      n_assayed > 0 && tally(n_altered, n_assayed, `${gene} ${verbOf(kind)}`, cohort, percent(n_altered / n_assayed));
    const usual =
      carriers > 0 &&
      link("ask", `${gene} ${variant}`, cohort, `(often ${kind === "fusion" ? "with " : ""}${variant})`);
    return mark(kind, true, joined([verbOf(kind), share, usual && make("small", usual)], " "));
  };
  const shown = hits.filter((hit, index) => !index || hit.n_altered >= RARE * hit.n_assayed);
  return make("span.gene", link("gene", gene, hits[0].cohort), " ", joined(shown.map(way), " "));
}

function findingRow(finding) {
  const { cohort, name, n_altered, n_patients, candidate, support, q } = finding;
  const genes = [...groupBy(rows("finding_genes", { cohort, finding: finding.finding }), "gene")];
  const first = genes.length > FIRST_GENES + 1 ? FIRST_GENES : genes.length;
  const share = findingShare(finding);
  const evidence = `${capital(support)}${candidate && q !== null ? ` (q = ${decimal(q)})` : ""}`;
  const size = share !== null && [make("b", percent(share)), bar(share), make("small", outOf(n_altered, n_patients))];
  return make(
    "li.finding",
    make("div", make("h3", link("finding", name, cohort)), make("small", withGenes(evidence, cohort))),
    size && make("div.size", tally(n_altered, n_patients, findingQuestion(finding), cohort, size)),
    make(
      "div.genes",
      genes.slice(0, first).map(geneChip),
      first < genes.length && link("finding", name, cohort, `${genes.length - first} more`),
    ),
  );
}

/** What a sceptic would look at first: a group's network, a gene's variants, or else its patients. */
function evidencePicture({ cohort, name, genes }) {
  const [network] = pictures("finding_network", cohort, name);
  const mutated = split(genes).length === 1 && lollipop(genes, cohort);
  return (
    network ||
    mutated ||
    oncoplot(
      name,
      split(genes).map((gene) => geneTerm(gene)),
      [cohort],
    )
  );
}

function findingCards(cohort) {
  const [usual, candidates] = [false, true].map((candidate) => rows("findings", { cohort, candidate }));
  const list = (findings) => findings.length > 0 && make("ol.findings", findings.map(findingRow));
  const first = usual.length > 10 ? 8 : 10;
  const rest =
    usual.length > first &&
    folded("more", `${usual.length - first} more, in fewer patients`, () => list(usual.slice(first)));
  const sought = study.hasKnownGenes && summary("findings", cohort) && assayedCohorts.includes(cohort);
  return [
    card(
      usual.every((own) => own.known) ? "Known cancer processes and genes" : "Findings",
      "",
      list(usual.slice(0, first)),
      rest,
    ),
    candidates.length > 0
      ? card(
          "Candidates",
          CANDIDATE_NOTE,
          candidates.map((own) => [list([own]), evidencePicture(own)]),
        )
      : sought && card("Candidates", "", remark("There are none: nothing outside our known genes stands out.")),
  ];
}

function cohortView(cohort) {
  const [first, ...others] = partOf(cohort).summaries.filter((own) => own.key !== "candidates");
  const [found, patients] = [rows("findings", { cohort }).length > 0, patientsOf(cohort)];
  const data = unique(patients.kinds.values()).map((name) => {
    // The sentence on the findings has these numbers.
    if (found) return name;
    const { fit, of } = answer({ role: "trait", name: `assay ${name}`, value: "yes" }, [cohort]);
    return [tally(fit, of, `assayed for ${name}`, cohort, whole(fit)), ` with ${name}`];
  });
  const size = count(study.patients[cohort], "patient");
  const line = ({ key, title }) => {
    const view = { arms: "peaks" }[key] ?? key;
    return [
      make("dt", TABS.some((own) => own.view === view && own.needs()) ? link(view, "", cohort, title) : title),
      make("dd", summary(key, cohort, !found)),
    ];
  };
  const lead = first
    ? summary(first.key, cohort, !["findings", "tumours"].includes(first.key))
    : "Nothing could be tested.";
  const facts = [study.patients[cohort] > 0 && (patients.length ? link("ask", "", cohort, size) : size), ...data];
  const title = many ? given([cohort, cancerOf(cohort)]).join(": ") : study.title;
  const terms = partOf(cohort).oncoplot.map(([role, name, value]) => ({ role, name, value }));
  return [
    heading([...facts, study.paper && "methods as published"], title, lead, lackingNote(cohort)),
    warnings(cohort),
    findingCards(cohort),
    first?.key === "tumours" &&
      card("Altered cancer genes", "Those that TCGA's tumours alter most often come first.", tumourTable(patients)),
    patients.length > 0 && oncoplot("who is altered", terms, [cohort]),
    card(found ? "Also in this cohort" : "", "", others.length > 0 && make("dl.also", others.map(line))),
    !found &&
      pictures(
        { peaks: "genome", arms: "genome", pathways: "pathways", outcomes: "kaplan_meier" }[first?.key] ?? "",
        cohort,
      ),
  ];
}

const lackingNote = (cohort) =>
  study.unsequenced.includes(cohort) && make("p", `${cohort} has no mutation data, so its shares leave mutations out.`);

/** Too few tumours for any test: what each has, beside how common that is. */
function tumourTable(patients) {
  const { cohort } = patients;
  const usual = groupBy(rows("tcga_shares", { cohort, kind: "gene" }), "feature");
  const named = (hit) => ({
    tcga_altered: 0,
    ...usual.get(hit.gene)?.[0],
    ...hit,
    patient: patients.at("patient", hit.place),
  });
  const hits = rowsOf(cohort, "changes", { evidence: Boolean }).map(named);
  hits.sort((a, b) => b.tcga_altered - a.tcga_altered);
  return table(
    "alterations",
    hits,
    given([patients.length > 1 && "patient", "gene alteration detail evidence pathways tcga"]),
  );
}
