// Who fits a question, as questions/patients.py and answers.py find them.

const PATIENT_TABLES = ["patients", "kinds", "panels", "counted", "changes"];
const EVERYONE = { role: "trait", name: "all", value: "yes" };
const HYPERMUTATED = { role: "trait", name: "hypermutated", value: "yes" };
const opened = new Map();
const patientsOf = (cohort) => cached(opened, cohort, () => new Patients(cohort));
const assayedCohorts = cohorts.filter((cohort) => packed.has(`${partNumber(cohort)}/table/patients`));

/** A row of a cohort's `changes`. Only driver events have evidence. */
class Change {
  constructor(columns, row) {
    this.columns = columns;
    this.row = row;
  }

  static {
    for (const title of ["gene", "kind", "place", "detail", "variant", "evidence"]) {
      const get = function () {
        return this.columns.get(title).at(this.row);
      };
      Object.defineProperty(this.prototype, title, { get });
    }
  }
}

/** One cohort. A patient is known by their place, and a status has 1, 0 or NaN for each place. */
class Patients {
  #statuses = new WeakMap();
  #rowsBy = new Map();

  constructor(cohort) {
    const { length, columns } = stored("patients", cohort);
    const lists = (name, key) => new Map(rowsOf(cohort, name).map((own) => [key(own), own]));
    Object.assign(this, { cohort, length, columns, profiles: columns.get("profile")?.codes ?? [] });
    this.kinds = new Map(rowsOf(cohort, "kinds").map(({ kind, data }) => [kind, data]));
    this.panels = lists("panels", (own) => `${own.data} ${own.panel}`);
    this.counted = lists("counted", (own) => `${own.kind} ${own.feature}`);
    this.examples = distinct("patients", "profile", cohort).map((_, profile) => this.profiles.indexOf(profile));
  }

  at(title, place) {
    return this.columns.get(title)?.at(place) ?? null;
  }

  /** The changes that have this gene, kind or place. */
  changesWith(title, value) {
    const { length, columns } = stored("changes", this.cohort);
    const index = cached(this.#rowsBy, title, () => {
      const { codes, levels } = columns.get(title) ?? { levels: [] };
      const lists = levels.map(() => []);
      for (let row = 0; row < length; row++) lists[codes[row]].push(row);
      return new Map(levels.map((level, code) => [level, lists[code]]));
    });
    return (index.get(value) ?? []).map((row) => new Change(columns, row));
  }

  /** Whether its changes were judged. Of other genes only the kinds of change were saved. */
  judges(gene) {
    return distinct("changes", "gene", this.cohort).includes(gene);
  }

  genesOf({ role, name, value }) {
    if (role === "finding") return split(this.counted.get(`finding ${name}`)?.genes);
    return { gene: [name], fusion: [name, value] }[role] ?? [];
  }

  /** Driver fusions that count for the other gene, if a gene is asked to be rearranged or wild-type. */
  asPartner({ role, name, kind, wild }) {
    if (role !== "gene" || !(wild || kind === "fusion")) return [];
    return this.changesWith("kind", "fusion").filter((own) => own.evidence && holding(name)(own.variant));
  }

  /** A term's changes, drivers or not. */
  changes(term) {
    let found = this.genesOf(term).flatMap((gene) => this.changesWith("gene", gene));
    if (term.role === "gene" && !found.length) {
      const blank = { gene: term.name, detail: "", variant: "", evidence: "" };
      const each = ({ kind, patients }) => split(patients).map((place) => ({ ...blank, kind, place: Number(place) }));
      found = rowsOf(this.cohort, "altered_genes", { genes: holding(term.name) }).flatMap(each);
    }
    const pattern = term.pattern && new RegExp(term.pattern, "i");
    return [...found, ...this.asPartner(term)].filter(
      (own) => (!term.kind || own.kind === term.kind) && (!pattern || pattern.test(`${own.detail},${own.variant},`)),
    );
  }

  /** For each profile, whether it could show this kind of alteration in any of the genes. */
  sees(genes, kind) {
    const data = this.kinds.get(kind);
    return this.examples.map((place) => {
      const panel = this.at(`panel ${data}`, place);
      return (
        panel === "" ||
        (panel !== null && genes.some((gene) => holding(gene)(this.panels.get(`${data} ${panel}`).genes)))
      );
    });
  }

  /** For each profile, whether it counts. A gene without driver events has no share, and needs one assay. */
  assayed(term) {
    const [genes, share] = [this.genesOf(term), this.counted.get(`${term.role} ${term.name}`)];
    const inShare = (profile) => share?.profiles[profile] === "1";
    // A panel shows the partners of its genes.
    const shown = unique([...genes, ...this.asPartner(term).map((own) => own.gene)]);
    if (term.kind)
      return this.sees(shown, term.kind).map((seen, profile) => seen && (term.role !== "finding" || inShare(profile)));
    // Nobody is wild-type who was not sequenced.
    if (term.wild && term.role === "gene" && !this.kinds.has("altered"))
      return this.sees(genes, "mutation").map((seen, profile) => seen && (!share || inShare(profile)));
    if (share || term.role === "finding") return this.examples.map((_, profile) => inShare(profile));
    return this.sees(genes, this.kinds.has("mutation") ? "mutation" : [...this.kinds.keys()][0]);
  }

  /** A patient counts only if assayed for every part. `leniently`, a part that was not is a half instead. */
  status(tree, leniently = false) {
    const work = () => (Array.isArray(tree) ? this.#joined(tree, leniently) : this.#ofTerm(tree, leniently));
    return leniently ? work() : cached(this.#statuses, tree, work);
  }

  #joined([operator, ...trees], leniently) {
    const [first, ...others] = trees.map((tree) => this.status(tree, leniently));
    const join = { and: Math.min, or: Math.max, among: (own, group) => (group === 1 ? own : NaN) }[operator];
    const status = operator === "not" ? first.map((own) => 1 - own) : first.slice();
    for (const other of others)
      for (let place = 0; place < this.length; place++) status[place] = join(status[place], other[place]);
    return status;
  }

  #ofTerm(term, leniently) {
    const [status, unknown] = [new Float32Array(this.length), leniently ? 0.5 : NaN];
    const fill = (codes, values) => {
      for (let place = 0; place < codes.length; place++) status[place] = values[codes[place]];
    };
    if (term.role === "trait") {
      const { codes, levels } = this.columns.get(term.name) ?? { codes: new Uint8Array(this.length), levels: [null] };
      fill(
        codes,
        levels.map((level) => (level === null ? unknown : Number(level === term.value))),
      );
      return status;
    }
    fill(
      this.profiles,
      this.assayed(term).map((seen) => (seen ? 0 : unknown)),
    );
    for (const { place } of this.changes(term).filter((own) => counts(term, own)))
      status[place] = Math.max(status[place], 1);
    return status;
  }
}

/** Whoever names a variant wants its carriers, whatever we make of it. */
const counts = ({ scope, variant }, { evidence }) =>
  scope === "VUS" ? !evidence : Boolean(scope || variant || evidence);

/** Open what these trees need of these cohorts. */
async function prepare(trees, scope) {
  await load(scope, PATIENT_TABLES);
  const genes = trees
    .flatMap(termsIn)
    .flatMap(rowsFor)
    .filter((term) => term.role === "gene");
  await load(
    scope.filter((cohort) => genes.some(({ name }) => !patientsOf(cohort).judges(name))),
    ["altered_genes"],
  );
}

/** Each cohort's `status`, and so many who `fit` `of` so many. One that would seem to have no mutations is `apart`. */
function answer(tree, scope) {
  const each = scope.map((cohort) => {
    const patients = patientsOf(cohort);
    const status = patients.status(tree);
    let [fit, of] = [0, 0];
    for (let place = 0; place < status.length; place++) {
      if (status[place] === 1) fit++;
      if (status[place] >= 0) of++;
    }
    return { cohort, fit, of, patients, status, sequenced: patients.kinds.has("mutation") };
  });
  const anyKind = termsIn(tree).some((term) => term.role !== "trait" && !term.kind);
  const uneven = anyKind && each.some((own) => own.sequenced && own.of);
  const [parts, apart] = [true, false].map((kept) => each.filter((own) => (own.sequenced || !uneven) === kept));
  return { tree, scope, parts, apart, fit: sum(parts, "fit"), of: sum(parts, "of") };
}

/** The `patients` and `place` of each who has this status. */
function those({ parts }, test = (value) => value === 1) {
  const found = [];
  for (const { cohort, patients, status } of parts)
    status.forEach((value, place) => test(value) && found.push({ cohort, patients, place }));
  return found;
}

/** The same question, with changes of unknown significance too. */
function widened(tree) {
  if (!Array.isArray(tree))
    return tree.role === "trait" || tree.scope || tree.variant ? tree : { ...tree, scope: "any" };
  return tree.map((part, index) => (index === 0 || (tree[0] === "among" && index > 1) ? part : widened(part)));
}

/** A change's alleles or partners. */
const namesOf = ({ detail, variant }) => (variant ? split(variant) : (detail.match(/(?<=p\.)[^,]+/g) ?? []));

/** The names of a gene's variants, the commonest first. */
function variantsOf(gene, scope) {
  const names = scope.flatMap((cohort) => patientsOf(cohort).changesWith("gene", gene).flatMap(namesOf));
  return [...groupBy(given(names), String)].sort((a, b) => b[1].length - a[1].length).map(([name]) => name);
}

/** The genes in which those who fit most often have a driver event. */
function commonestGenes({ parts }) {
  const totals = new Map();
  for (const { cohort, status } of parts) {
    const { length, columns } = stored("changes", cohort);
    if (!length) continue;
    const [gene, place, evidence] = ["gene", "place", "evidence"].map((title) => columns.get(title));
    const [places, blank, own] = [place.levels, evidence.levels.indexOf(""), gene.levels.map(() => 0)];
    for (let row = 0; row < length; row++)
      if (evidence.codes[row] !== blank && status[places[place.codes[row]]] === 1) own[gene.codes[row]]++;
    gene.levels.forEach((name, code) => own[code] && totals.set(name, own[code] + (totals.get(name) ?? 0)));
  }
  return [...totals].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}
