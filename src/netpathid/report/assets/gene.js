// A gene's view, and what groups, outcomes and TCGA say of any feature.

const CONTRAST = "altered rest odds_ratio plain_odds_ratio q counted";
const MOST_VARIANTS = 7;

function relations(kind, feature, cohort) {
  const groups = listing(
    "contrasts",
    { cohort, kind, feature, column: (own) => own !== "cohort" },
    `column group ${CONTRAST}`,
  );
  return [
    card("By group", GROUP_NOTE, groups, study.withholds && remark(WITHHELD_NOTE)),
    outcomeOf(kind, feature, cohort),
    card("Beside TCGA", "", listing("tcga_shares", { cohort, kind, feature }, "type altered tcga all_types_share q")),
  ];
}

/** The test and the curves, or why there are none. */
function outcomeOf(kind, name, cohort) {
  const [test] = rows("survival_associations", { dataset: cohort, kind, name, p: (p) => p !== null });
  if (!test) {
    const why = rows("survival_associations", { dataset: cohort }).length
      ? "it was not tested, as too few of the patients with an outcome have it, or too few lack it."
      : "they need a clinical table with outcomes, and enough events.";
    return kind !== "pathway" && card("Outcome", "", remark(`There are no survival curves: ${why}`));
  }
  const who = kind === "pathway" ? "Patients with a higher score" : "Altered patients";
  const differs = test.hazard_ratio ? `${who} did ${test.hazard_ratio > 1 ? "worse" : "better"}` : "Outcome differs";
  const verdict = test.q <= 0.05 ? differs : "No clear link to outcome";
  const limits = [test.lower, test.upper].map(decimal).join(" to ");
  const facts = given([
    test.hazard_ratio
      ? `hazard ratio ${decimal(test.hazard_ratio)}${kind === "pathway" ? " per standard deviation" : ""} (${limits})`
      : "no finite hazard ratio",
    `q = ${decimal(test.q)}`,
    `${test.events === null ? "" : `${count(test.events, "event")} in `}${count(test.patients, "patient")} with an outcome`,
    test.adjusted_for && `adjusted for ${split(test.adjusted_for).join(", ")}`,
  ]).join("; ");
  const through = test.explained_by &&
    test.explained_by !== name && [" ", link("gene", test.explained_by, cohort), " accounts for it."];
  const drawn = curves(test, capital(facts));
  const why = study.anonymous
    ? "their steps are patients, and this report is anonymous"
    : kind === "pathway"
      ? "a score does not divide the patients in two"
      : "these results were saved without them";
  return [
    card(
      "Outcome",
      "",
      make("p", make("b", verdict), `: ${facts}.`, through),
      !drawn && remark(`There are no survival curves: ${why}.`),
    ),
    drawn,
  ];
}

/** Both of a gene's figures: ours, and the one that counts every change. */
function geneVerdict(gene, scope) {
  const [drivers, all] = [geneTerm(gene), geneTerm(gene, { scope: "any" })].map((term) => answer(term, scope));
  if (!drivers.of) return make("p.answer", "It was not assayed: it is on none of the panels.");
  if (!all.fit) return make("p.answer", `No change was seen in the ${count(all.of, "patient")} who were assayed.`);
  const judged = scope.some((cohort) => patientsOf(cohort).judges(gene));
  const first = judged
    ? ["Driver events in ", shareIn(drivers), " of the patients assayed."]
    : "It is no known cancer gene, so none of its changes counts as a driver event.";
  const second =
    all.fit > drivers.fit
      ? [judged ? "With changes of unknown significance too, it is " : "It has some change in ", shareIn(all), "."]
      : "Changes of unknown significance add no patient.";
  return [make("p.answer", first), make("p", second)];
}

function kindsTable(gene, cohort) {
  const tested = rows("drivers", { cohort, gene });
  const kinds = unique([...patientsOf(cohort).kinds.keys(), ...tested.map((own) => own.kind)]);
  const records = kinds.map((kind) => ({
    ...tested.find((own) => own.kind === kind),
    kind,
    drivers: answer(geneTerm(gene, { kind }), [cohort]),
    all: answer(geneTerm(gene, { kind, scope: "any" }), [cohort]),
  }));
  const shown = records.filter((own) => own.all.fit || own.support);
  return table(
    "kinds",
    shown,
    ["alteration", answerColumn("Driver events", "drivers"), answerColumn("Any change", "all"), "driver q support"],
    "drivers",
  );
}

/** The commonest alleles and partners. Each is counted by its own question. */
function variantsTable(gene, cohort) {
  const asked = variantsOf(gene, [cohort])
    .slice(0, MOST_VARIANTS)
    .map((name) => `${gene} ${name}`)
    .filter(isQuestion)
    .map(parse);
  const records = asked
    .filter((term) => term.variant)
    .map((term) => {
      const changes = patientsOf(cohort).changes(term);
      const alone = changes.filter((own) => namesOf(own).length === 1);
      const evidence = unique(
        (alone.length ? alone : changes).map((own) => own.evidence || "of unknown significance"),
      ).join("; ");
      return {
        variant: `${term.kind === "fusion" ? "with " : ""}${term.variant}`,
        carriers: answer(term, [cohort]),
        evidence,
      };
    });
  const shown = records.filter((own) => own.carriers.fit > 1).sort((a, b) => b.carriers.fit - a.carriers.fit);
  return table("variants", shown, ["variant", answerColumn("Patients", "carriers"), "evidence"]);
}

function geneInCohort(gene, cohort) {
  const all = answer(geneTerm(gene, { scope: "any" }), [cohort]);
  const others = commonestGenes(answer(EVERYONE, [cohort]))
    .filter((own) => own !== gene)
    .slice(0, 5);
  const pairs = ["event_a", "event_b"].flatMap((side) => rows("pairs", { cohort, [side]: gene, q: (q) => q <= 0.05 }));
  const findings = rows("findings", { cohort, genes: holding(gene) }).map((own) => ({
    ...own,
    question: findingQuestion(own),
  }));
  return [
    card("Alterations", "", kindsTable(gene, cohort)),
    lollipop(gene, cohort),
    card("The variants and partners that recur most", "", variantsTable(gene, cohort)),
    all.fit > 0 && [
      oncoplot(
        gene,
        [gene, ...others].map((own) => geneTerm(own)),
        [cohort],
      ),
      relations("gene", gene, cohort),
    ],
    card("Findings", "", table("findings", findings, "name altered genes")),
    patientCards(all, "Those with any change of it."),
    card("What it avoids or accompanies", "", table("pairs", byP(pairs), PAIR)),
    card("Modules", "", listing("modules", { cohort, genes: holding(gene) }, MODULE)),
  ];
}

function geneAcrossCohorts(gene) {
  const [drivers, all] = [geneTerm(gene), geneTerm(gene, { scope: "any" })].map((term) => answer(term, assayedCohorts));
  const records = [...drivers.parts, ...drivers.apart].map(({ cohort }) => {
    const why = !drivers.parts.some((own) => own.cohort === cohort) && { why: "no mutation data" };
    const called = rows("drivers", { cohort, gene, driver: true }).map((own) => own.kind);
    return {
      cohort,
      drivers: why || answer(drivers.tree, [cohort]),
      all: why || answer(all.tree, [cohort]),
      called: verbs(called.join()),
    };
  });
  const share = ({ fit, of }) => fit / of || 0;
  records.sort((a, b) => share(b.drivers) - share(a.drivers) || share(b.all) - share(a.all));
  const columns = [
    cohortColumn("gene", gene),
    answerColumn("Driver events", "drivers"),
    answerColumn("Any change", "all"),
    { key: "called", title: "Beyond chance" },
  ];
  return card("In each cohort", "Open a cohort for its pictures and patients.", table("cohorts", records, columns));
}

const geneScope = (cohort) => assayedCohorts.filter((own) => !cohort || own === cohort);

function geneView({ name, cohort }) {
  const word = wordOf(name);
  // A gene of the study may share its name with a word of the questions, or another gene's in other case.
  const gene = rows("words", { role: "gene", phrase: name, name: "" }).length
    ? name
    : word?.role === "gene" && word.name;
  if (!gene)
    return missing(
      "gene",
      similarTo(name)
        .filter(isGene)
        .map((own) => link("gene", own, cohort)),
    );
  const [scope, tested] = [geneScope(cohort), rows("drivers", { gene })];
  const [{ role, known } = {}] = tested;
  const called = unique(tested.filter((own) => own.driver).map((own) => own.cohort));
  const chance = cohort
    ? `It is ${called.includes(cohort) ? "" : "not "}altered beyond chance in ${cohort}.`
    : `It is altered beyond chance in ${called.length || "none"} of the ${cohorts.length} cohorts.`;
  const scores = rows("genes", { cohort, gene }).map(
    (own) => `By its score it is ${own.direction} in ${own.cohort}, with a weight of ${decimal(own.seed)}.`,
  );
  const lead = [
    scope.length
      ? geneVerdict(gene, scope)
      : !scores.length && make("p", "These results do not say who is altered in it."),
    scope.length > 0 &&
      has("drivers") &&
      !summary("tumours", cohort) &&
      make("p", chance, " ", many && cohort && link("gene", gene, "", "See every cohort.")),
    scores.map((own) => make("p", own)),
    lackingNote(cohort),
    gene.toLowerCase() !== name.toLowerCase() && remark(`${name} is another name of ${gene}.`),
  ];
  const peaks = [
    ...rows("peaks", { cohort, target: holding(gene) }),
    ...rows("peaks", { cohort, genes: holding(gene), target: (own) => !holding(gene)(own) }),
  ];
  const sets = new Set(rows("pathway_members", { genes: holding(gene) }).map((own) => own.pathway));
  const pathways = () =>
    (cohort &&
      listing("pathways", { cohort, pathway: (own) => sets.has(own) }, "pathway collection disrupted q finding")) ||
    listing("pathway_members", { genes: holding(gene) }, "pathway collection");
  const kind = known ? `Known ${{ oncogene: role, suppressor: "tumour suppressor" }[role] ?? "cancer gene"}` : "Gene";
  return [
    heading([kind, where(cohort)], gene, lead),
    scope.length > 0 && (cohort ? geneInCohort(gene, cohort) : geneAcrossCohorts(gene)),
    card(
      "Peaks that hold it or aim at it",
      PEAK_NOTE,
      table("peaks", peaks, "cohort cytoband direction frequency q target flag n_genes"),
    ),
    card("", "", sets.size > 0 && folded("sets", `In ${count(sets.size, "pathway")}`, pathways)),
  ];
}
