// The reader's own question: its box, its completions and its answer.

const HELP = [
  [
    "Genes",
    "TP53 counts its driver events. Add a kind (TP53 deleted), a class (truncating, missense, in-frame, nonsense, frameshift, splice), a variant (KRAS G12C), a codon (KRAS G12) or wild-type. A fusion is EML4::ALK.",
  ],
  ["Unknown significance", "TP53 VUS finds those changes alone, and TP53 any finds every change."],
  [
    "Others",
    "A process (RTK-RAS), a recurrent arm (8q gain), hypermutated, module M1, a cohort, or a group of a compared column (SEX = Female).",
  ],
  ["Joining", "and, or, not and brackets. Among sets who is counted: AR among SAMPLE_TYPE = Metastasis."],
];
const MOST_OTHERS = 8;

const scopeOf = (tree, cohort) =>
  cohort && !termsIn(tree).some((own) => own.name === "cohort") ? [cohort] : assayedCohorts;

/** A question's `tree`, its `scope` and its patients' commonest `others`, with their tables open; or its `confusion`. */
async function understand(text, cohort) {
  try {
    const tree = text.trim() ? parse(text) : EVERYONE;
    const scope = scopeOf(tree, cohort);
    await prepare([tree], scope);
    for (const term of termsIn(tree).filter((own) => own.variant)) {
      const occurs = (names) => names.some((own) => patientsOf(own).changes(term).length);
      if (occurs(scope)) continue;
      await prepare([term], assayedCohorts);
      if (!occurs(assayedCohorts)) throw noSuchVariant(text, term);
    }
    const named = new Set(termsIn(tree).flatMap(({ name, value }) => [name, value]));
    const others = commonestGenes(answer(tree, scope))
      .filter((gene) => !named.has(gene))
      .slice(0, MOST_OTHERS)
      .map((gene) => geneTerm(gene));
    await prepare(others, scope);
    return { tree, scope, others };
  } catch (confusion) {
    if (!(confusion instanceof Confusion)) throw confusion;
    const { word = "" } = confusion;
    if (isVariant(word)) await load(geneScope(cohort), PATIENT_TABLES);
    const named = genesWithVariant(word, cohort).slice(0, MOST_OTHERS);
    confusion.suggestions.unshift(...named.map((gene) => text.replace(word, () => `${gene} ${word}`)));
    return { confusion };
  }
}

/** Why a variant may have carriers whom its name does not find, as in answers.py. */
function limitOfName({ name, kind, variant }, scope) {
  if (kind !== "mutation" || !variant) return "";
  if (/^ex(on|\d)/i.test(variant))
    return `The tables know no exons: ${name} ${variant} can only be the name of a hot spot, such as in-frame changes there or skipping, and counts no other change in the exon.`;
  const [, codon] = variant.toUpperCase().match(/^(?:P\.)?([A-Z]\d+)\D/) ?? [];
  return codon && variantsOf(name, scope).includes(codon)
    ? `Where the files give no protein change, a variant is named only by its codon: ask for ${name} ${codon}.`
    : "";
}

function noSuchVariant(text, term) {
  const { role, name, value, kind, variant } = term;
  const instead = (words) => text.replace(new RegExp(`(?<![\\w])${literal(variant)}(?![\\w])`), () => words);
  const nobody = `No patient in this study has`;
  if (role === "fusion")
    return new Confusion(`${nobody} a fusion of ${name} and ${value}.`, [`${name} fusion`, `${value} fusion`]);
  if (kind === "fusion")
    return new Confusion(
      `${nobody} a fusion of ${name} and ${variant}. Join two genes with “and” or “or”.`,
      [`and ${variant}`, `or ${variant}`].map(instead),
    );
  const like = (own) => Number(own.slice(0, 3) === variant.slice(0, 3).toUpperCase());
  const named = variantsOf(name, assayedCohorts).sort((a, b) => like(b) - like(a));
  const shaped = /^(p\.)?[a-z]\d+[a-z*_]?(fs.*)?$|^exon|^itd$/i.test(variant);
  const mutated = assayedCohorts.flatMap((own) => patientsOf(own).changes(geneTerm(name, { kind })));
  const unnamed = shaped && mutated.some((own) => !own.detail.includes("p."));
  const limit = limitOfName(term, assayedCohorts) || (unnamed && "Some have no protein change in the tables.");
  const absent = shaped
    ? `${nobody} a variant of ${name} that the files call “${variant}”.`
    : `“${variant}” was not understood, as a name or as a variant of ${name}.`;
  const problem = limit ? `No variant of ${name} is named “${variant}” here. ${limit}` : absent;
  return new Confusion(problem, [...(shaped ? [] : similarTo(variant)), ...named].slice(0, 8).map(instead));
}

/** The texts to which the last word may lead. */
function completions(text, cohort) {
  const [, before, word] = text.match(/^(.*?)([^\s()]*)$/s);
  const last = wordOf(tokensOf(before).at(-1) ?? "");
  const open = (cohort ? [cohort] : assayedCohorts).filter(
    (own) => tables.has(`${partNumber(own)}/table/changes`) && opened.has(own),
  );
  const kinds = unique(distinct("drivers", "kind")).map(verbOf);
  const after =
    last?.role === "gene"
      ? [...kinds, ...variantsOf(last.name, open).slice(0, 20), "truncating", "missense", "VUS", "any"]
      : [];
  const starts = (own, start) => own.toLowerCase().startsWith(start.toLowerCase());
  const joins =
    last && !["and", "or", "not", "among", "("].includes(last.role) ? ["and", "or", "and not", "among"] : [];
  const found = [...after, ...joins].filter((own) => starts(own, word)).map((own) => before + own);
  // A name may have several words, so every ending of the text is tried.
  for (const { index } of joins.length && !word ? [] : text.matchAll(/(?<![^\s(])[^\s(]/g)) {
    const start = text.slice(index);
    if (start.length > 1 && start.length < 60 && !(index === before.length && joins.length))
      found.push(...similarTo(start, false).map((own) => text.slice(0, index) + own));
  }
  return unique(found).slice(0, 12);
}

function offerCompletions(input) {
  const list = document.getElementById("completions");
  input.setAttribute("list", list.id);
  input.addEventListener("input", () =>
    list.replaceChildren(...completions(input.value, here.cohort).map((value) => make("option", { value }))),
  );
  return input;
}

/** Questions from the study's own results. */
function examples(cohort) {
  const [[first, second], [usual]] = [
    unique(rows("drivers", { cohort, driver: true }).map((own) => own.gene)),
    rows("finding_genes", { cohort, carriers: Boolean }),
  ];
  const [group] = rows("words", {
    role: "trait",
    phrase: (own) => study.compared.some((column) => own.startsWith(`${column} = `)),
  });
  const asked = [
    second && `${first} and not ${second}`,
    usual && `${usual.gene} ${usual.variant}`,
    first && `${first} VUS`,
    first && group && `${first} among ${group.phrase}`,
  ];
  return given(asked).map((text) => link("ask", text, cohort));
}

function questionBox(text, cohort) {
  const input = make("input", {
    "aria-label": "Your question",
    placeholder: "Genes, variants, findings or groups",
    autocomplete: "off",
    spellcheck: "false",
    autocapitalize: "off",
    value: text,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = link("ask", input.value.trim(), cohort).hash;
  };
  const help = () =>
    make(
      "dl.also",
      HELP.map(([title, words]) => [make("dt", title), make("dd", words)]),
    );
  const tries = examples(cohort);
  return make(
    "section.asking",
    make("form", { onsubmit }, offerCompletions(input), make("button", "Ask")),
    tries.length > 0 && remark("Such as ", joined(tries, " · ")),
    folded("help", "How to ask", help),
  );
}

/** What the count leaves out or takes for granted. */
function caveats(found) {
  const { tree, scope, apart, parts } = found;
  const [terms, wider] = [termsIn(tree), answer(widened(tree), scope)];
  const renamed = terms.filter((own) => own.role === "gene" && own.phrase && own.phrase !== own.name);
  const processes = terms.filter((own) => own.role === "finding").map((own) => own.name);
  const lacking = unique(terms.map((own) => own.kind)).filter(
    (kind) => kind && !parts.some((own) => own.patients.kinds.has(kind)),
  );
  const partners = terms.filter((term) => parts.some((own) => own.patients.asPartner(term).length));
  return [
    unique(partners.map((own) => own.name)).map((gene) =>
      remark(`${gene} counts as either partner of a driver fusion here. In shares, a fusion may count for the other gene.`),
    ),
    given(unique(terms.map((term) => limitOfName(term, scope)))).map((own) => make("p", own)),
    wider.fit !== found.fit &&
      make("p", "That counts driver events. With changes of unknown significance too, it is ", shareIn(wider), "."),
    lacking.length > 0 &&
      make("p", `There are no data that could show a gene to be ${lacking.map(verbOf).join(" or ")}.`),
    apart.length > 0 &&
      make("p", `${apart.map((own) => own.cohort).join(", ")}: not counted, for lack of mutation data.`),
    unique(renamed.map((own) => `${own.phrase} is another name of ${own.name}.`)).map((own) => remark(own)),
    unique(processes).map((name) => {
      const [namesake] = rows("words", { role: "gene", phrase: name.toUpperCase() }).map(
        (own) => own.name || own.phrase,
      );
      const gene = namesake && [" The gene is ", link("ask", namesake, here.cohort), "."];
      return remark(link("finding", name, here.cohort), " is read as the process, with all its genes.", gene);
    }),
  ];
}

/** A row for each of these patients, with their changes in some terms, their other driver events and their groups. */
function patientTable(key, found, terms = []) {
  const indexes = new Map();
  const asked = ({ patients, place }) => {
    const all = () => terms.flatMap((term) => patients.changes(term).filter((own) => counts(term, own)));
    return cached(indexes, patients, () => groupBy(all(), "place")).get(place) ?? [];
  };
  const others = (row) => {
    const named = new Set(asked(row).map((own) => own.row));
    return row.patients.changesWith("place", row.place).filter((own) => own.evidence && !named.has(own.row));
  };
  const said = (own) => changeInWords(own) + (own.evidence ? "" : " (VUS)");
  const distinctly = (changes) => [...new Map(changes.map((own) => [said(own), own])).values()];
  const marked = (own, row) => {
    const node = mark(own.kind, own.evidence, link("gene", own.gene, row.cohort, said(own)));
    return Object.assign(node, { title: own.evidence || "Of unknown significance" });
  };
  const changes = (title, of) => ({
    title,
    keep: true,
    value: (row) => distinctly(of(row)).map(said).join("; "),
    cell: (_, row) =>
      joined(
        distinctly(of(row)).map((own) => marked(own, row)),
        " ",
      ),
  });
  const column = (title, name, more) => ({ title, value: ({ patients, place }) => patients.at(name, place), ...more });
  const hypermutated = ({ patients, place }) => patients.at("hypermutated", place);
  const named = terms.some((own) => own.role !== "trait");
  const columns = [
    column("Patient", "patient", { cell: (name, row) => link("patient", name, row.cohort) }),
    found.at(-1)?.cohort !== found[0]?.cohort && { ...COLUMNS.cohort, key: "cohort", title: "Cohort", always: true },
    named && changes("Asked for", asked),
    changes(named ? "Other driver events" : "Driver events", others),
    column("Variants per Mb", "per_megabase", {
      cell: (rate, row) => [hypermutated(row) === "yes" && [tag("hypermutated"), " "], decimal(rate)],
      also: { Hypermutated: hypermutated },
    }),
    column("Genome altered", "burden copy number", { cell: percent }),
    ...study.compared.map((name) => column(name, `group ${name}`)),
  ];
  return table(key, found, columns);
}

/** Those who fit, and apart from them those who fit as far as is known, but lack an assay. */
function patientCards(found, note) {
  const [terms, { tree, parts }] = [termsIn(found.tree), found];
  const partly = ({ patients, status }) =>
    patients.status(tree, true).map((value, place) => (isNaN(status[place]) ? value : 0));
  const uncounted = those({ parts: parts.map((own) => ({ ...own, status: partly(own) })) });
  const title = `${count(uncounted.length, "more patient fits", "more patients fit")}, but without every assay, and so in no share`;
  return card(
    "Patients",
    note,
    patientTable("patients", those(found), terms),
    uncounted.length > 0 && folded("uncounted", title, () => patientTable("uncounted", uncounted, terms)),
  );
}

/** An answer's share in each cohort. One without mutation data is not said to have none. */
function cohortsTable(found, view, name, more = []) {
  const record = (own, apart) => ({
    cohort: own.cohort,
    share: apart ? { why: "no mutation data" } : { ...own, tree: found.tree },
  });
  const records = [
    ...found.parts.filter((own) => own.of).map((own) => record(own)),
    ...found.apart.map((own) => record(own, true)),
  ];
  const share = ({ share }) => share.fit / share.of || 0;
  return table(
    "cohorts",
    records.sort((a, b) => share(b) - share(a)),
    [cohortColumn(view, name), answerColumn("Patients", "share"), ...more],
  );
}

/** The oncoplot shows all changes of a term's genes, and of the traits only the arms. */
function rowsFor(term) {
  const { role, name, value } = term;
  if (role === "trait") return name.startsWith("arm ") ? [term] : [];
  return role === "fusion" ? [geneTerm(name), geneTerm(value)] : [{ role, name }];
}

function askView({ name, cohort, asked: { tree, scope, others, confusion } }) {
  const box = questionBox(name, cohort);
  if (confusion) {
    const meant = confusion.suggestions.filter(isQuestion).map((text) => link("ask", text, cohort));
    const lead = [
      make("p", { role: "alert" }, confusion.message),
      meant.length > 0 && make("p", "Did you mean ", joined(meant, " · "), "?"),
      remark(
        "Of the whole arms, only those that recur can be asked for; of the clinical columns, only those that were compared: ",
        study.compared.join(", ") || "none",
        ".",
      ),
    ];
    return [heading(["Not answered", where(cohort)], name, lead), box];
  }
  const [found, text, single] = [answer(tree, scope), inWords(tree), scope.length === 1 && scope[0]];
  const place = ["Question", single ? where(single) : "All cohorts"];
  if (tree === EVERYONE || tree.name === "all") {
    const lead = make(
      "p.answer",
      make("b", capital(count(found.of, "patient"))),
      ", with their driver events. A patient's page has their other changes too.",
    );
    const each = single ? patientTable("patients", those(found)) : cohortsTable(found, "ask", "");
    return [heading(place, "Patients", lead), box, card("", "", each)];
  }
  const lead = found.of
    ? [make("b", outOf(found.fit, found.of)), ` patients who were assayed for this (${percent(found.fit / found.of)}).`]
    : "This cannot be counted: no patient here was assayed for all of it.";
  const named = new Map(
    termsIn(tree)
      .flatMap(rowsFor)
      .map((own) => [inWords(own), own]),
  ).values();
  const rest = others.length > 0 ? [{ role: "heading", name: "Commonest others" }, ...others] : [];
  const kind = tree.name?.startsWith?.("arm ") ? "arm" : tree.role === "gene" && tree.variant && "variant";
  return [
    heading(place, text, make("p.answer", lead), caveats(found)),
    box,
    !single && card("In each cohort", "", cohortsTable(found, "ask", text)),
    oncoplot(text, [...named, ...rest], scope, tree),
    patientCards(found),
    single && kind && relations(kind, text, single),
  ];
}

function isQuestion(text) {
  try {
    return Boolean(parse(text));
  } catch (confusion) {
    if (confusion instanceof Confusion) return false;
    throw confusion;
  }
}
