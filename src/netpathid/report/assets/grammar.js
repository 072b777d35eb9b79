// From a question's text to its tree and back, as questions/grammar.py does, with the words of words.py.
// A tree is a term, or an array of an operator and its trees.

const MOST_TOKENS = 200;
const tokensOf = (text) => text.match(/[()=]|[^\s()="“”]+/g) ?? [];
const keyOf = (text) => (/[^\w-]/.test(text) ? tokensOf(text).join(" ") : text).toLowerCase();
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const termsIn = (tree) => (Array.isArray(tree) ? tree.slice(1).flatMap(termsIn) : [tree]);
const geneTerm = (name, more) => ({ role: "gene", name, ...more });
const pairPattern = (a, b) => `(^|,)(${literal(a)}::${literal(b)}|${literal(b)}::${literal(a)}),`;
let vocabulary;

/** The row of each phrase in the table `words`. */
function phrases() {
  if (vocabulary) return vocabulary;
  const { length, columns } = stored("words");
  vocabulary = new Map();
  for (let row = length - 1; row >= 0; row--) vocabulary.set(keyOf(columns.get("phrase").at(row)), row);
  return vocabulary;
}

function wordAt(row) {
  const [phrase, role, name, value] = [...stored("words").columns.values()].map((column) => column.at(row));
  return { phrase, role, name: name || phrase, value };
}

const wordOf = (text) => (phrases().has(keyOf(text)) ? wordAt(phrases().get(keyOf(text))) : undefined);
const isGene = (word) => wordOf(word)?.role === "gene" && wordOf(word).name === word;

/** What was not understood, with the questions that may have been meant. */
class Confusion extends Error {
  constructor(message, suggestions = []) {
    super(message);
    this.suggestions = suggestions;
  }
}

/** A name that ends in a digit is a codon, and stands for all its alleles; W288fs, for all its shifts. */
function allele(variant) {
  const bare = variant.replace(/^p\./i, "");
  const end = /\d$/.test(bare) ? "\\D" : ",";
  const name = /^[A-Z]\d+fs$/i.test(bare) ? `${bare.slice(0, -2)}[A-Z]?fs` : literal(bare) + end;
  return { kind: "mutation", variant, pattern: `(,|p\\.)${name}` };
}

class Parser {
  constructor(text) {
    this.all = tokensOf(text);
    this.tokens = [...this.all];
  }

  question() {
    if (this.tokens.length > MOST_TOKENS) throw new Confusion(`A question may have ${MOST_TOKENS} words at most.`);
    const parts = [this.either()];
    while (this.take("among")) parts.push(this.either());
    if (this.tokens.length) throw this.confusion("“and”, “or” or “among”");
    return parts.length > 1 ? ["among", ...parts] : parts[0];
  }

  /** The longest phrase that is known. */
  peek(prefix = "") {
    for (let size = this.tokens.length; size > 0; size--) {
      const row = phrases().get((prefix + this.tokens.slice(0, size).join(" ")).toLowerCase());
      if (row !== undefined) return { size, ...wordAt(row) };
    }
    return { role: "", name: "" };
  }

  take(...roles) {
    const { size, ...word } = this.peek();
    return roles.includes(word.role) && this.tokens.splice(0, size) && word;
  }

  either() {
    const parts = [this.both()];
    while (this.take("or")) parts.push(this.both());
    return parts.length > 1 ? ["or", ...parts] : parts[0];
  }

  both() {
    const parts = [this.single()];
    while (this.take("and") || this.peek().role === "not") parts.push(this.single());
    return parts.length > 1 ? ["and", ...parts] : parts[0];
  }

  single() {
    if (this.take("not")) return ["not", this.single()];
    if (this.take("filler")) return this.single();
    if (this.take("(")) {
      const inside = this.either();
      if (!this.take(")")) throw this.confusion("a closing bracket");
      return inside;
    }
    const hyphenated = this.take("variant");
    if (hyphenated) this.tokens.unshift(hyphenated.name, ...tokensOf(hyphenated.value));
    const named = this.take("trait", "gene", "finding") || this.fusion();
    if (named) return named.role === "trait" ? named : this.qualified((this.subject = named));
    // As in "KRAS G12C or G12D", the last gene is meant again.
    const [before, term] = [this.tokens.length, this.subject && this.qualified(this.subject)];
    if (this.tokens.length === before) throw this.confusion("a gene, finding, arm or group");
    return term;
  }

  fusion() {
    const ends = (this.tokens[0] ?? "").split(/::|-+/).map(wordOf);
    if (ends.length !== 2 || ends.some((end) => end?.role !== "gene")) return null;
    const [name, value] = ends.map((end) => end.name);
    const pattern = pairPattern(name, value);
    return { role: "fusion", name, value, kind: "fusion", variant: this.tokens.shift(), pattern };
  }

  qualified(term) {
    let wild = false;
    while (this.tokens.length) {
      const { role, name, value } = this.peek();
      let changes = { kind: { kind: name }, scope: { scope: name }, wild: { kind: value || term.kind }, filler: {} }[
        role
      ];
      const named = role === "gene" || (!role && this.tokens[0].toLowerCase().match(study.looks.variant));
      const listed = this.peek(`${term.name}-`);
      if ((named || listed.role === "variant") && term.role === "gene" && !term.pattern)
        changes = listed.role === "variant" ? allele(listed.value) : this.variant(term.name, name);
      else if (role === "effect" && !term.pattern) changes = { kind: "mutation", effect: name, pattern: value };
      if (!changes) break;
      // "EGFR exon 19 deletion" must not be read as a deletion of the gene that is also a mutation.
      if (term.kind && (changes.kind ?? term.kind) !== term.kind) break;
      if (changes.variant) this.tokens.splice(0, tokensOf(changes.variant).length);
      else this.take(role);
      wild ||= role === "wild";
      term = { ...term, ...changes };
    }
    return wild ? ["not", { ...term, wild: !term.kind }] : term;
  }

  /** The next word as a partner in a fusion, or else as an allele. */
  variant(gene, partner) {
    const variant = this.tokens.slice(0, this.tokens[0].toLowerCase() === "exon" ? 2 : 1).join(" ");
    if (variant.toLowerCase() === partner.toLowerCase())
      return { kind: "fusion", variant, pattern: pairPattern(gene, partner) };
    return allele(variant);
  }

  confusion(expected) {
    const [word, ...rest] = this.tokens;
    if (!word) return new Confusion(`The question ends where ${expected} should come.`);
    const [before, { role, size }] = [this.all.slice(0, -this.tokens.length), this.peek()];
    const between = ["gene", "finding", "trait"].includes(role) ? ["and", "or"].map((join) => [join, word]) : [];
    // As in "EGFR-mutant", "KRAS, STK11" or "KRAS with STK11".
    const apart = [" and ", " or "].map((join) =>
      word
        .replace(/[-:]/g, " ")
        .replace(/[,;/+&]|^with$/gi, join)
        .trim(),
    );
    const instead = size ? between : [...apart, ...similarTo(word)].map((own) => [own]);
    const repairs = unique([...instead, []].map((own) => [...before, ...own, ...rest].join(" ")));
    const problem = size ? `stands where ${expected} should come` : "was not understood";
    return Object.assign(new Confusion(`“${word}” ${problem}.`, repairs), { word });
  }
}

const parse = (text) => new Parser(text).question();
const effectNamed = (name) => study.looks.effects.find((own) => own.name === name);

/** A few phrases that start with a word or, if it may have `slipped`, hold it or nearly are it. Other names of genes are left out. */
function similarTo(word, slipped = true) {
  const [key, found] = [keyOf(word), [[], []]];
  const letters = (text) => [...text].sort().join("");
  const lessOne = (text) => [...text].map((_, at) => text.slice(0, at) + text.slice(at + 1));
  const [sorted, shorter] = [letters(key), new Set([key, ...lessOne(key)])];
  const slips = (own) =>
    key.length > 3 && Math.abs(own.length - key.length) < 2 && [own, ...lessOne(own)].some((each) => shorter.has(each));
  const inUse = new Set(distinct("shares", "feature"));
  for (const [own, row] of phrases()) {
    if (!(own.startsWith(key) || (slipped && (own.includes(` ${key}`) || slips(own))))) continue;
    const { phrase, role, name } = wordAt(row);
    const prominent = role !== "gene" || inUse.has(name);
    if (role === "trait" || phrase === name) found[prominent ? 0 : 1].push(phrase);
  }
  const swapped = (own) => Number(letters(keyOf(own)) === sorted);
  return found.flatMap((own) => own.reverse().sort((a, b) => swapped(b) - swapped(a))).slice(0, 8);
}

/** The question for a gene, finding, allele or arm, as `about` in links.py. */
const about = (kind, name) => (kind === "finding" && /^[A-Z\d]+$/.test(name) ? `${name} process` : name);

function traitInWords({ name, value }) {
  const [, noun, which] = name.match(/^(\S+) ?(.*)$/s);
  const said = {
    all: "all patients",
    cohort: `cohort = ${value}`,
    group: `${which} = ${value}`,
    arm: `${which} ${value}`,
  };
  return noun === "assay" ? `assayed for ${which}` : (said[noun] ?? name);
}

/** A tree as the plainest question that gives it. */
function inWords(tree, inside) {
  if (!Array.isArray(tree)) {
    const { role, name, value, variant, effect, kind, scope } = tree;
    if (role === "trait") return traitInWords(tree);
    const named = variant?.replace(/^(?:p\.)?([a-z]\d+[a-z]?)$/i, (_, own) => own.toUpperCase());
    const what = role !== "fusion" && (named ?? effect ?? (kind && verbOf(kind)));
    return given([role === "fusion" ? `${name}::${value}` : about(role, name), what, scope]).join(" ");
  }
  const [operator, ...parts] = tree;
  const text = parts.map((part) => inWords(part, operator !== "among")).join(` ${operator} `);
  if (parts[0].wild) return `${text} wild-type`;
  return operator === "not" ? `not ${text}` : inside ? `(${text})` : text;
}

/** A question, limited to those who fit another. */
const within = (tree, group) => (group ? ["among", tree, ...(group[0] === "among" ? group.slice(1) : [group])] : tree);
