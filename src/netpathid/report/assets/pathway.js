// A gene set's view.

function pathwayVerdict(test, tests, cohort) {
  if (!cohort)
    return tests.length
      ? `Disrupted in ${tests.filter((own) => own.disrupted).length} of the ${tests.length} cohorts tested.`
      : "";
  if (!test)
    return `It was not tested on the network in ${cohort}, as it is too small or too large, or has no altered locus to go by.`;
  const without = test.p_without_top !== null && `; without it, p = ${decimal(test.p_without_top)}`;
  const own = !test.finding && rows("findings", { cohort, name: test.pathway }).length > 0;
  return [
    make("b", `${test.disrupted ? "Disrupted" : "Not called"} in ${cohort}`),
    ` by the network test (p = ${decimal(test.p)}, q = ${decimal(test.q)}).`,
    test.top_gene && [
      " The locus of ",
      link("gene", test.top_gene, cohort),
      ` gives ${percent(test.top_share)} of its score`,
      without,
      ".",
    ],
    test.finding && [" The finding ", link("finding", test.finding, cohort), " accounts for it."],
    own && [" It is a ", link("finding", test.pathway, cohort, "finding"), " through its drivers."],
  ];
}

function pathwayView({ name: pathway, cohort }) {
  const named = { pathway, collection: setting("collection") || undefined };
  // A module is set against whole collections, which hold sets that the network test cannot take.
  const [members, compared, enriched] = ["pathway_members", "comparison", "module_pathways"].map((name) =>
    rows(name, named),
  );
  const [first] = [...members, ...compared, ...enriched];
  if (!first) return missing("pathway");
  const key = { pathway, collection: first.collection };
  const [tests, cells] = [rows("pathways", key), groupBy(rows("pathway_map", key), "cohort")];
  const test = tests.find((own) => own.cohort === cohort);
  const z = cells.get(cohort)?.[0].z;
  const genes = new Set(split(members[0]?.genes));
  const shares = rows("gene_shares", { cohort, ...key }).sort((a, b) => b.share - a.share);
  const each = (tests.length ? tests : rows("pathway_map", key)).map((own) => ({
    ...own,
    z: cells.get(own.cohort)?.[0].z,
  }));
  const [{ call = "none", specific_cohorts } = {}] = compared;
  return [
    heading(
      ["Pathway", key.collection, where(cohort)],
      pathway,
      make(
        "p",
        (has("pathways") || !compared.length) && pathwayVerdict(test, tests, cohort),
        z != null && ` On the map, z = ${z.toFixed(1)}.`,
      ),
      call !== "none" && [
        make(
          "p",
          `It is ${call}`,
          call === "specific" ? [" to ", cohortLinks(specific_cohorts)] : " to the cohorts",
          ".",
        ),
        remark(pathwayCalls()),
      ],
    ),
    test && [
      card(
        "Its drivers",
        "",
        listing("drivers", { cohort, driver: true, gene: (own) => genes.has(own) }, "gene alteration assayed known"),
      ),
      card(
        "Why it scored",
        "A neighbour is no member, and acts through the network.",
        table("gene_shares", shares, "gene direction role share"),
      ),
      outcomeOf("pathway", pathway, cohort),
    ],
    card("Modules with genes in it", "", listing("module_pathways", { cohort, ...key }, "cohort module genes q")),
    pictures("network", "", pathway),
    each.length > 1 &&
      card(
        "In each cohort",
        "",
        table(
          "cohorts",
          each,
          [
            cohortColumn("pathway", pathway, { collection: key.collection }),
            "disrupted q z top_gene top_share finding",
          ],
          "pathways",
        ),
      ),
    genes.size > 0 &&
      card(
        count(genes.size, "member"),
        "Those that are on the network.",
        make("p", geneLinks(members[0].genes, cohort)),
      ),
  ];
}
