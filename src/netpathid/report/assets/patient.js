// A patient's view: all that the study holds on them.

/** The cohort that an address means, which need not name it. */
const cohortHolding = (patient, cohort) =>
  cohort ?? cohorts.find((own) => distinct("samples", "patient", own).includes(patient));

function assaysInWords(patients, place) {
  return unique(patients.kinds.values()).map((data) => {
    const [panel, burden, rate] = [`panel ${data}`, `burden ${data}`, "per_megabase"].map((title) =>
      patients.at(title, place),
    );
    if (panel === null) return `No data on ${data}.`;
    const seen =
      data === "mutations"
        ? `${count(burden, "protein-changing variant")}${rate ? `, ${decimal(rate)} per megabase` : ""}`
        : burden === null
          ? "assayed"
          : `${percent(burden)} of the genome gained or lost`;
    return `${capital(data)}${panel && ` (panel: ${panel})`}: ${seen}.`;
  });
}

function patientView({ name: patient, cohort: named }) {
  const cohort = cohortHolding(patient, named);
  const samples = cohort ? rowsOf(cohort, "samples", { patient }) : [];
  const patients = cohort && patientsOf(cohort);
  const place = cohort ? distinct("patients", "patient", cohort).indexOf(patient) : -1;
  if (!samples.length && place < 0) return missing("patient");
  const traits = (noun) =>
    (place < 0 ? [] : [...patients.columns.keys()].filter((title) => title.startsWith(`${noun} `)))
      .map((name) => ({ name, value: patients.at(name, place) }))
      .filter(({ value }) => value !== null && (noun === "group" || !["none", "unaltered"].includes(value)))
      .map((trait) => link("ask", traitInWords(trait), cohort));
  const hits = rowsOf(cohort, "changes", { place });
  const drivers = hits.filter((own) => own.evidence);
  const shares = groupBy(rows("shares", { cohort, kind: "gene" }), "feature");
  const inCohort = (hit) => ({ ...shares.get(hit.gene)?.[0], ...hit, question: hit.gene });
  const through = ({ feature, genes, ...share }) => ({
    ...share,
    feature,
    genes: split(genes)
      .filter((gene) => drivers.some((own) => own.gene === gene))
      .join(),
  });
  const processes = rows("shares", { cohort, kind: "finding", genes: (own) => own.includes(",") })
    .map(through)
    .filter((own) => own.genes);
  const subgroups = rows("subgroups", { dataset: cohort, patient }).map((own) => `Expression group ${own.group}`);
  const lead = place >= 0 && [
    make(
      "p",
      make("b", capital(count(drivers.length, "driver event"))),
      `, and ${count(hits.length - drivers.length, "change")} of unknown significance in known genes. `,
      patients.at("hypermutated", place) === "yes" && tag("hypermutated"),
    ),
    make("p", assaysInWords(patients, place).join(" ")),
  ];
  const altered = { ...COLUMNS.altered, title: "In the cohort" };
  return [
    heading(["Patient", where(cohort), ...traits("group"), ...subgroups], patient, lead),
    card(
      "Driver events",
      "",
      table(
        "alterations",
        drivers.map(inCohort).sort((a, b) => b.n_altered - a.n_altered),
        ["gene alteration detail evidence", altered],
      ),
    ),
    card(
      "Of unknown significance",
      "These are in no share. Changes outside the known genes are not listed here: ask for such a gene by name.",
      table(
        "unknown",
        hits.filter((own) => !own.evidence),
        "gene alteration detail",
      ),
    ),
    card(
      "Processes",
      "",
      table("findings", processes, ["feature", { ...COLUMNS.genes, key: "genes", title: "Through" }, altered]),
    ),
    card(
      "Whole arms",
      "Of those that recur in the cohort.",
      traits("arm").length > 0 && make("p", joined(traits("arm"))),
    ),
    card("Modules", "", traits("module").length > 0 && make("p", joined(traits("module")))),
    card("Samples", "", table("samples", samples, "sample input used reason")),
  ];
}
