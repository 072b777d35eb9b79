// The first screen of a study of many cohorts, and two of them side by side.

const FINDING_CALLS =
  "Common: half of the cohorts have it as a finding in a tenth of their patients. Specific: a cohort has it in a fifth of its patients, and three times as often as three quarters of the others do.";

const overview = ({ cohort }) => [cohort ? cohortView(cohort) : studyView(), chanceCard()];

function cohortsCard() {
  const findings = groupBy(rows("findings", { candidate: false }), "cohort");
  const records = cohorts.map((cohort) => {
    const found = findings.get(cohort) ?? [];
    const said = found
      .slice(0, 3)
      .map((own) => `${own.name} (${split(own.genes).slice(0, 2).join(", ")})`)
      .join("; ");
    return {
      cohort,
      size: study.patients[cohort] || null,
      findings: has("findings") ? found.length : null,
      said: said || partOf(cohort).summaries[0]?.lines[0].text,
      first: found.slice(0, 3),
    };
  });
  const top = (own) =>
    make(
      "span",
      link("finding", own.name, own.cohort),
      " ",
      own.n_patients > 0 &&
        tally(own.n_altered, own.n_patients, findingQuestion(own), own.cohort, make("b", percent(findingShare(own)))),
      " ",
      own.source !== "driver" && make("small", geneLinks(split(own.genes).slice(0, 2).join(), own.cohort)),
    );
  const said = (_, { cohort, first }) => [
    first.length ? make("span.tops", first.map(top)) : summary(partOf(cohort).summaries[0].key, cohort, false),
    study.unsequenced.includes(cohort) && make("small", "No mutation data"),
  ];
  const size = (size, { cohort }) =>
    assayedCohorts.includes(cohort) ? link("ask", "", cohort, whole(size)) : whole(size);
  const columns = [
    cohortColumn("cohort"),
    { key: "size", title: "Patients", cell: size },
    "findings",
    { title: "What stands out", key: "said", cell: said },
  ];
  return card("Cohorts", "", table("cohorts", records, columns));
}

function candidatesCard() {
  const candidates = rows("findings", { candidate: true }).map((own) => ({ ...own, question: findingQuestion(own) }));
  const columns = ["name", cohortColumn("cohort"), "altered genes", { key: "support", title: "Evidence" }, "q"];
  if (candidates.length)
    return card(
      "Candidates",
      `${CANDIDATE_NOTE} Each one's page has its pictures.`,
      table("candidates", candidates, columns, "findings"),
    );
  const sought = has("findings") && study.hasKnownGenes && assayedCohorts.length > 0;
  return (
    sought &&
    card("Candidates", "", remark("There are none: in no cohort does anything outside our known genes stand out."))
  );
}

function studyView() {
  const total = Object.values(study.patients).reduce((all, own) => all + own, 0);
  const size = total > 0 && count(total, "patient");
  const asked = size && assayedCohorts.length === cohorts.length ? link("ask", "", "", size) : size;
  const widespread = [...groupBy(rows("findings"), "name").values()].sort((a, b) => b.length - a.length).slice(0, 5);
  const lead = summary("shared")
    ? [summary("shared"), remark(FINDING_CALLS)]
    : summary("pathways") && [summary("pathways"), remark(pathwayCalls())];
  return [
    heading([count(cohorts.length, "cohort"), asked, study.paper && "methods as published"], study.title, lead),
    warnings(),
    cohorts.length > 4 &&
      card(
        "The most widespread findings",
        "",
        widespread.length > 0 && make("ol.findings", widespread.map(widespreadRow)),
      ),
    candidatesCard(),
    cohortsCard(),
    pictures("finding_map"),
    card("Every finding", FINDING_CALLS, listing("shared_findings", {}, "name call specific_cohorts found_in")),
  ];
}

function widespreadRow(findings) {
  const [{ name }] = findings;
  const highest = findings.filter((own) => own.n_patients).sort((a, b) => findingShare(b) - findingShare(a));
  const place = (own) =>
    make(
      "span.gene",
      link("finding", name, own.cohort, own.cohort),
      " ",
      tally(own.n_altered, own.n_patients, findingQuestion(own), own.cohort, percent(findingShare(own))),
      make(
        "small",
        cancerOf(own.cohort) && ` ${cancerOf(own.cohort)},`,
        " via ",
        geneLinks(split(own.genes)[0], own.cohort),
      ),
    );
  const size = [
    make("b", findings.length),
    bar(findings.length / cohorts.length),
    make("small", `of ${cohorts.length} cohorts`),
  ];
  return make(
    "li.finding",
    make("h3", link("finding", name)),
    make("div.size", make("span", size)),
    make("div.genes", highest.slice(0, 4).map(place)),
  );
}

function comparedPair({ cohort }) {
  const first = cohort ?? cohorts[0];
  return [first, cohorts.includes(setting("with")) ? setting("with") : cohorts.find((own) => own !== first)];
}

/** Each of these genes or findings with its one share in both cohorts, the largest differences first. */
function sideBySide(kind, found, pair) {
  const uneven = pair.filter((cohort) => study.unsequenced.includes(cohort)).length === 1;
  const records = [...groupBy(found, "feature")].map(([feature, own]) => {
    const term = own[0].source === "driver" ? geneTerm(own[0].genes) : { role: kind, name: feature };
    const side = (cohort) => {
      const stands = own.some((each) => each.cohort === cohort);
      if (!stands && uneven && study.unsequenced.includes(cohort)) return { why: "no mutation data" };
      // A new gene has driver events only where it was found.
      if (!stands && !own[0].known) return { why: "not counted" };
      return { ...answer(term, [cohort]), why: stands ? "found" : "not assayed" };
    };
    return {
      kind,
      feature,
      0: side(pair[0]),
      1: side(pair[1]),
      stands: unique(own.map((each) => each.cohort)).join(", "),
    };
  });
  const gap = (row) => Math.abs(row[0].fit / row[0].of - row[1].fit / row[1].of) || 0;
  const sides = pair.map((cohort, index) => ({ ...answerColumn(cohort, index), keep: true }));
  return table(
    `${kind}s`,
    records.sort((a, b) => gap(b) - gap(a)),
    ["feature", ...sides, { key: "stands", title: "Stands out in" }],
  );
}

function compareView() {
  const pair = comparedPair(here);
  const [first, second] = pair;
  const choices = cohorts.map(cohortChoice);
  const go = (cohort, other) => (location.hash = address("compare", "", { cohort, with: other }));
  const inPair = (name, wanted) => rows(name, { cohort: (own) => pair.includes(own), ...wanted });
  const called = new Set(inPair("pathways", { disrupted: true }).map((own) => own.pathway));
  const tests = groupBy(
    inPair("pathways", { pathway: (own) => called.has(own) }),
    (own) => `${own.collection} ${own.pathway}`,
  );
  const pathways = [...tests.values()].map((own) => ({ ...own[0], own }));
  const q = (cohort) => ({
    title: `q in ${cohort}`,
    value: (row) => row.own.find((each) => each.cohort === cohort)?.q,
  });
  const tested = has("contrasts") && [
    cohorts.length > 2 ? " For tests of each against all the others, see " : " For tests, see ",
    link("groups", "", first, "Groups"),
    ".",
  ];
  const sets = () => table("pathways", pathways, ["pathway collection", ...pair.map(q)]);
  return [
    heading(
      ["Side by side"],
      `${first} and ${second}`,
      has("drivers") && "The largest differences come first.",
      tested,
      pair.map(lackingNote),
    ),
    make(
      "div.choosers",
      chooser("First", choices, first, (own) => go(own, second)),
      chooser("Second", choices, second, (own) => go(first, own)),
    ),
    card(
      "Findings",
      "",
      sideBySide(
        "finding",
        inPair("findings").map((own) => ({ ...own, feature: own.name })),
        pair,
      ),
    ),
    card(
      "Driver genes",
      "",
      sideBySide(
        "gene",
        inPair("drivers", { driver: true }).map((own) => ({ ...own, feature: own.gene })),
        pair,
      ),
    ),
    card("", "", pathways.length > 0 && folded("sets", "Pathways that are disrupted in either", sets)),
    !has("findings") &&
      pair.map((cohort) =>
        card(
          cohort,
          "",
          partOf(cohort).summaries.map((own) => summary(own.key, cohort)),
        ),
      ),
  ];
}

const cohortChoice = (cohort) => [cohort, given([cohort, cancerOf(cohort)]).join(": ")];
