// A view for each analysis, of one cohort or of all.

const PEAK_NOTE =
  "“Any gain or loss” counts shallow and arm-level changes too, so it is larger than the share who are amplified or deleted.";
const GROUP_NOTE =
  "Each group against the rest. The adjusted odds ratio allows for each patient's passengers or, for an arm, aneuploidy.";
const WITHHELD_NOTE =
  "This anonymous report withholds comparisons that would show each altered patient's group, so one that is missing may differ.";
const HAZARD_NOTE =
  "A hazard ratio above 1 means earlier events in altered patients (for a pathway, per standard deviation of its score). An association is no proof of cause.";
const PAIR = "cohort event_a event_b kind overlap expected p q";
const MODULE = ["cohort module", LESIONS, "covered q pathway"];

const TABS = [
  { view: "genes", title: "Drivers", needs: () => has("drivers"), show: driversView },
  { view: "ask", title: "Patients", needs: () => assayedCohorts.length > 0, show: askView },
  { view: "compare", title: "Side by side", needs: () => many, show: compareView },
  { view: "groups", title: "Groups", needs: () => has("contrasts") || study.withholds, show: groupsView },
  {
    view: "outcomes",
    title: "Outcomes",
    needs: () => has("survival_associations") || has("survival"),
    show: outcomesView,
  },
  { view: "tcga", title: "Beside TCGA", needs: () => has("similar_cancers"), show: tcgaView },
  { view: "modules", title: "Modules", needs: () => has("events"), show: modulesView },
  { view: "pathways", title: "Pathways", needs: () => has("pathways") || has("comparison"), show: pathwaysView },
  { view: "peaks", title: "Copy number", needs: () => has("peaks") || has("arms"), show: peaksView },
  { view: "validation", title: "Validation", needs: () => summary("validation"), show: validationView },
  { view: "audit", title: "What was left out", needs: () => true, show: auditView },
  { view: "methods", title: "Methods", needs: () => true, show: methodsView },
];

const byP = (records) => records.sort((a, b) => (a.p ?? 2) - (b.p ?? 2));

/** The top of an analysis' view, with its summary for the cohort. */
function opening(about) {
  const { view, cohort } = here;
  const said = given([
    summary(view, cohort, ["peaks", "outcomes"].includes(view)),
    view === "peaks" && summary("arms", cohort),
  ]);
  const lead = said.length || !cohort ? said : `Nothing of this kind was tested in ${cohort}.`;
  return heading(
    [where(cohort) || (many && "All cohorts")],
    TABS.find((own) => own.view === view).title,
    lead,
    remark(about),
  );
}

/** Further tables, each made when it is opened. */
function further(...entries) {
  const fold = ([title, name, wanted, columns]) =>
    has(name) && folded(name, title, () => listing(name, wanted, columns) ?? remark("There are none."));
  return card("More", "", entries.map(fold));
}

function driversView({ cohort }) {
  const columns = "cohort gene alteration assayed known q support";
  return [
    opening("A known gene was favoured beforehand, so finding it confirms and does not discover."),
    !cohort && pictures("driver_map"),
    card(
      "Driver genes",
      "Only driver events count. Each row is of the patients assayed for that kind of alteration.",
      listing("drivers", { cohort, driver: true }, columns),
    ),
    has("drivers") &&
      card(
        "",
        "",
        folded("near", "Genes with some support that are not called", () =>
          table("others", rows("drivers", { cohort, driver: false }), columns, "drivers"),
        ),
      ),
  ];
}

function groupsView({ cohort }) {
  const block = ([column, tests], index) => {
    const groups = unique(tests.map((own) => `${own.cohort} ${own.group}`));
    // Of two groups, each row has its mirror.
    const shown = groups.length === 2 ? tests.filter((own) => own.group === tests[0].group) : tests;
    const title = column === "cohort" ? "Against the other cohorts" : `By ${column}`;
    return [
      pictures("contrasts", cohort, column),
      card(
        title,
        shown.some((own) => column === "cohort" && !own.rest_question) &&
          "Where cohorts have unlike data, a row counts only the kinds of alteration that both sides assayed.",
        table(
          `contrasts${index || ""}`,
          byP(shown),
          `feature kind cohort ${column === "cohort" ? "" : "group"} ${CONTRAST}`,
          "contrasts",
        ),
      ),
    ];
  };
  const columns = [...groupBy(rows("contrasts", { cohort }), "column")].sort(
    ([a], [b]) => (a === "cohort") - (b === "cohort"),
  );
  return [opening(GROUP_NOTE), study.withholds && remark(WITHHELD_NOTE), columns.map(block)];
}

function outcomesView({ cohort }) {
  const key = { dataset: cohort };
  const name = { ...COLUMNS.name, key: "name", title: "Name" };
  const columns = [
    "dataset",
    name,
    "kind hazard_ratio q",
    { key: "patients", title: "With an outcome" },
    "events explained_by",
  ];
  const associations = (title, kind) =>
    table(title, byP(rows("survival_associations", { ...key, kind })), columns, "survival_associations");
  const scored = distinct("survival_associations", "kind").includes("pathway");
  return [
    opening(HAZARD_NOTE),
    cohort && pictures("outcomes", cohort),
    card(
      "Each gene, process, allele, arm and module",
      "Open a name for its survival curves.",
      associations("alterations", (kind) => kind !== "pathway"),
    ),
    cohort && pictures("kaplan_meier expression hazard_ratios", cohort),
    card(
      "Expression signature",
      "",
      listing("survival", { ...key, df: (df) => df !== 0 }, "dataset test statistic p patients events"),
    ),
    scored &&
      card(
        "",
        "",
        folded("scores", "Each patient's pathway scores against outcome", () => associations("pathways", "pathway")),
      ),
    further(
      ["Median survival", "survival_groups", key, "dataset group patients events median lower upper"],
      ["Cox models", "hazard_ratios", key, "dataset model variable level reference hazard_ratio p note"],
      [
        "The number of groups",
        "subgroup_stability",
        key,
        "dataset groups stability separation gap_p smallest distinct chosen",
      ],
      ["Each patient's group", "subgroups", key, "dataset patient group"],
    ),
  ];
}

function tcgaView({ cohort }) {
  const types = ["cohort rank type", { key: "name", title: "Cancer" }, "distance near"];
  return [
    opening("TCGA's driver events were judged by the same rules, in the genes and assays that both sides have."),
    cohort && pictures("tcga", cohort),
    cohort &&
      card(
        "Genes and processes",
        "",
        table("tcga_shares", byP(rows("tcga_shares", { cohort })), "feature kind altered tcga all_types_share q"),
      ),
    card(
      "The nearest types",
      "The distance runs from 0, for the same shares, to 1, for nothing in common. Only a near type is worth a comparison.",
      listing("similar_cancers", { cohort, rank: (rank) => rank <= (cohort ? 5 : 1) }, types),
    ),
  ];
}

function modulesView({ cohort }) {
  const key = { cohort };
  return [
    opening("Alterations that seldom meet in one patient may do the same job, or may mark different subtypes."),
    card("", "", listing("modules", key, MODULE)),
    further(
      ["Pairs that avoid or accompany each other", "pairs", key, PAIR],
      ["The lesions that were tested", "events", key, "cohort event alteration lesion genes"],
      ["Links to expression", "expression_links", key, "cohort event gene effect p q linked"],
      ["Your sets", "set_tests", key, ["cohort set", LESIONS, "coverage expected p q"]],
    ),
  ];
}

function pathwayCalls() {
  const { comparison_rule, common_share } = new Map(study.settings).get("comparison") ?? {};
  if (!common_share) return "";
  const [most, ranks] = [`at least ${100 * common_share}% of the cohorts`, comparison_rule === "ranks"];
  return ranks
    ? `Common: among the top pathways of ${most}. Specific: disrupted in very few of them.`
    : `Common: the evidence shows it to be disrupted in ${most}. Specific: its evidence is clearly stronger in some cohorts than in the typical other one.`;
}

function pathwaysView({ cohort }) {
  const about =
    "Every gene set is tested on the network, with no prior knowledge. Sets overlap, so a few genes can call hundreds.";
  if (cohort) {
    const tests = listing("pathways", { cohort }, "pathway collection disrupted q finding top_gene top_share size");
    return [opening(about), pictures("pathways", cohort), card("Every pathway", "", tests)];
  }
  const mapped = partOf()
    .pictures.filter((own) => own.kind === "map")
    .map((own) => [own.subject, own.subject]);
  const collection = setting("collection") || mapped[0]?.[0];
  const choose = (collection) => (location.hash = address("pathways", "", { collection }));
  const called = (call, columns) =>
    card(
      `${capital(call)} pathways`,
      "In all collections.",
      table(call, byP(rows("comparison", { call })), `pathway collection ${columns}`, "comparison"),
    );
  const every = () => listing("comparison", { collection }, "pathway call n_disrupted q specific_cohorts");
  return [
    opening([about, " ", pathwayCalls()]),
    called("common", "n_disrupted q"),
    called("specific", "specific_cohorts q"),
    mapped.length > 1 && make("div.choosers", chooser("Collection", mapped, collection, choose)),
    pictures("map", "", collection),
    card("Every pathway of the collection", "", every()),
    pictures("co_disruption", "", collection),
  ];
}

function peaksView({ cohort }) {
  const place = {
    title: "Place",
    value: (row) => `${row.chrom}:${row.wide_start}-${row.wide_end}`,
    cell: (text) => make("small", text),
  };
  const asked = (share, { cohort, arm, direction }) =>
    isQuestion(`${arm} ${direction}`) && assayedCohorts.includes(cohort)
      ? link("ask", `${arm} ${direction}`, cohort, fraction(share))
      : fraction(share);
  const carriers = { key: "frequency", title: "Patients", cell: asked, left: true };
  return [
    opening("Places that are gained or lost in more patients than chance would explain."),
    pictures(cohort ? "genome" : "peak_map", cohort),
    card(
      "Peaks",
      PEAK_NOTE,
      listing("peaks", { cohort }, ["cohort cytoband direction frequency q target flag genes", place]),
    ),
    card(
      "Whole arms",
      "Those that are significant.",
      listing("arms", { cohort, significant: true }, ["cohort arm direction", carriers, "q"]),
    ),
  ];
}
