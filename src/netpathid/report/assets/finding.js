// The view of a finding, or of any process that has a share; and that of a module.

/** A finding's one share in each cohort, whether or not it stands out there. */
function findingAcrossCohorts(name, everywhere) {
  const lone = everywhere.find((own) => own.source === "driver" && !own.candidate);
  const shares = rows("shares", { kind: lone ? "gene" : "finding", feature: lone?.genes ?? name });
  const records = cohorts.flatMap((cohort) => {
    const [found, share] = [everywhere, shares].map((own) => own.find((each) => each.cohort === cohort));
    const lacking = !found && study.unsequenced.includes(cohort);
    const counts = lacking ? {} : { n_altered: (found ?? share)?.n_altered, n_patients: (found ?? share)?.n_patients };
    const note = study.unsequenced.includes(cohort) ? "no mutation data" : "";
    return found || share
      ? { ...found, ...counts, cohort, stands: Boolean(found), note, question: lone?.genes ?? about("finding", name) }
      : [];
  });
  const columns = [
    cohortColumn("finding", name),
    "altered",
    { key: "stands", title: "A finding", value: (row) => (row.stands ? "yes" : "no") },
    "genes note",
  ];
  return card(
    "In each cohort",
    "",
    table(
      "cohorts",
      records.sort((a, b) => findingShare(b) - findingShare(a)),
      columns,
      "findings",
    ),
  );
}

/** A row for each of its genes, with that gene's own share and the ways in which it is altered. */
function membersTable(genes, hits, cohort) {
  const [patients, tested] = [patientsOf(cohort), groupBy(rows("drivers", { cohort, driver: true }), "gene")];
  const records = genes.map((gene) => {
    const own = hits.filter((hit) => hit.gene === gene);
    const seen = patients.changesWith("gene", gene).filter((change) => change.evidence);
    const kind = unique([...own, ...seen].map((each) => each.kind)).join();
    const support = (tested.get(gene) ?? []).map((each) => each.support).join("; ");
    const share = patients.length ? answer(geneTerm(gene), [cohort]) : undefined;
    return {
      cohort,
      gene,
      kind,
      share,
      known: own[0]?.known,
      support,
      place: own[0]?.member === false ? "next to the set" : "",
    };
  });
  const share = ({ share }) => share?.fit / share?.of || 0;
  const columns = [
    "gene",
    answerColumn("Patients", "share"),
    "alteration",
    records.some((own) => own.known === false) && "known",
    "place",
    { key: "support", title: "Beyond chance" },
  ];
  return table(
    "genes",
    records.sort((a, b) => share(b) - share(a)),
    columns,
    "drivers",
  );
}

function findingView({ name, cohort }) {
  const [everywhere, shares] = [rows("findings", { name }), rows("shares", { kind: "finding", feature: name })];
  if (!everywhere.length && !shares.length)
    return rows("pathway_members", { pathway: name }).length ? pathwayView(here) : missing("finding");
  const finding = everywhere.find((own) => own.cohort === cohort);
  const { source = "core", candidate, genes: lone } = finding ?? everywhere[0] ?? {};
  if (cohort && !finding && source === "driver") return geneView({ name: lone, cohort });
  const set =
    rows("pathway_members", { collection: source, pathway: name }).length > 0 &&
    link("pathway", name, cohort, "See its gene set and network test.", { collection: source });
  const kind = [candidate ? "Candidate" : finding || !cohort ? "Finding" : "Process", where(cohort)];
  const across = many && findingAcrossCohorts(name, everywhere);
  const spread = `It is a finding in ${everywhere.length || "none"} of the ${cohorts.length} cohorts. `;
  if (!cohort) return [heading(kind, name, spread, set), across];
  const term = source === "driver" ? geneTerm(lone) : { role: "finding", name };
  const [found, patients] = [answer(term, [cohort]), patientsOf(cohort)];
  const counted = found.of > 0 && finding?.n_patients !== 0;
  const hits = finding ? rows("finding_genes", { cohort, finding: finding.finding }) : [];
  const members = patients.genesOf(term);
  const altered = commonestGenes(answer(EVERYONE, [cohort])).filter((gene) => members.includes(gene));
  const verdict = finding
    ? [
        withGenes(capital(finding.support), cohort),
        finding.known || finding.q === null ? ". " : ` (q = ${decimal(finding.q)}). `,
      ]
    : `It does not stand out from chance in ${cohort}. `;
  const lead = [
    counted && make("p.answer", "Driver events in ", shareIn(found), " of the patients assayed."),
    make("p", verdict, set),
    lackingNote(cohort),
    candidate && remark(CANDIDATE_NOTE),
  ];
  const shown = altered.slice(0, MOST_GENES).map((gene) => geneTerm(gene));
  const lookalikes = rows("pathways", { cohort, finding: name, pathway: (own) => own !== name });
  const others = members.filter((gene) => !altered.includes(gene));
  return [
    heading(kind, name, lead),
    card(
      "Genes",
      "",
      membersTable(unique([...hits.map((hit) => hit.gene), ...altered]), hits, cohort),
      others.length > 0 && remark("With no driver event here: ", geneLinks(others.join(), cohort)),
    ),
    counted && source === "driver" && lollipop(lone, cohort),
    counted && oncoplot(name, source === "driver" ? shown : [term, ...shown], [cohort]),
    pictures("finding_network", cohort, name),
    counted && [relations(term.role, term.name, cohort), patientCards(found)],
    card(
      "Pathways that it accounts for",
      "These gene sets are called too, but tell the same story.",
      table("pathways", lookalikes, "pathway collection size q top_gene"),
    ),
    across,
  ];
}

/** A module's lesions are drawn as they were tested, which as published is by any change. */
function lesionRow(lesion) {
  const { cohort, event, gene, altered, assayed } = lesion;
  const cells = new Map(rowsOf(cohort, "lesions", { event }).map((own) => [own.place, own.alteration]));
  const change = (kind) => ({ gene: event, kind, detail: "", variant: "", evidence: "a lesion of the module" });
  const status = ({ place }) => (cells.get(place) === "not assayed" ? NaN : Number(cells.has(place)));
  return {
    label: event,
    href: gene ? link("gene", gene, cohort).hash : null,
    shared: { fit: altered, of: assayed, tree: lesionQuestion(event, cohort) ? geneTerm(event) : null },
    status,
    changesAt: (column) => (status(column) ? split(cells.get(column.place)).map(change) : []),
  };
}

function moduleView({ name: module, cohort }) {
  const [found] = cohort ? rows("modules", { cohort, module }) : [];
  if (!found) return missing("module");
  const [key, kinds] = [{ cohort, module }, groupBy(rows("events", { cohort }), "event")];
  const lesions = rows("module_events", key).map((own) => ({ ...kinds.get(own.event)?.[0], ...own }));
  const covered = answer({ role: "trait", name: `module ${module}`, value: "altered" }, [cohort]);
  const share = covered.of ? shareIn(covered) : outOf(found.coverage, found.patients);
  const chance = `If they were independent, ${whole(Math.round(found.expected))} would have one or more${found.q === null ? "" : ` (q = ${decimal(found.q)})`}.`;
  const everyone = those(covered, (value) => value >= 0);
  const genes = lesions.filter((own) => lesionQuestion(own.event, cohort)).map((own) => geneTerm(own.event));
  return [
    heading(
      [`Module ${module}`, where(cohort)],
      lesions.map((own) => own.event).join(" · "),
      make("p.answer", "These alterations tend to avoid each other. One or more is in ", share, " of the patients."),
      make("p", chance),
    ),
    everyone.length
      ? gridFigure(`module ${module}`, lesions.slice(0, 50).map(lesionRow), everyone, [cohort])
      : pictures("oncoprint", cohort, module),
    card("Lesions", "", table("lesions", lesions, "event alteration lesion p genes", "module_events")),
    outcomeOf("module", module, cohort),
    card("Patients", "", patientTable("patients", those(covered), genes)),
    card(
      "Clinical labels",
      "",
      listing("module_labels", key, "label value fraction other_fraction q"),
      study.anonymous && remark("An anonymous report withholds any tests of a module against clinical columns."),
    ),
    card("Pathways that hold its genes", "", listing("module_pathways", key, "pathway collection genes q")),
    pictures("module", cohort, module),
  ];
}
