// The verdicts on the rules of this page, and their way to and from a file.
import { expand, fromSssom, prefixesOf, toSssom } from "./sssom.js";
import { iriOf, keyOf, Verdicts } from "./verdicts.js";

const INVERSES = { broadMatch: "narrowMatch", narrowMatch: "broadMatch" };

export const curieOf = ({ prefix, local }) => `${prefix}:${local}`;

export class Review {
  #byKey;
  reviewer = "";

  constructor(rules, terms, onChange) {
    Object.assign(this, { rules, terms, prefixes: prefixesOf(terms.header), stated: new Map(terms.stated) });
    this.curies = [terms.curies.left, terms.curies.right].map((curies) => new Map(Object.entries(curies)));
    const status = rules.column("status")?.values ?? [];
    const accepted = rules.everyRule.filter((rule) => status[rule] === "known")
      .map((rule) => ({ ends: this.#endsOf(rule), verdict: "accepted", predicate: this.#proposed(rule) }));
    const rejected = terms.rejected.map((link) => ({
      ends: [this.#end(0, link.antecedent, link.antecedent_label), this.#end(1, link.consequent, link.consequent_label)],
      verdict: "rejected", predicate: this.predicate(link.predicate),
    }));
    this.verdicts = new Verdicts(terms.key, [...rejected, ...accepted], onChange);
  }

  /** From a CURIE or an IRI. One that the page cannot spell out gives way to the default. */
  predicate(text, prefixes = this.prefixes) {
    const spellings = [prefixes, this.prefixes].map((known) => expand(text ?? "", known));
    return spellings.find(({ namespace }) => namespace) ?? expand(this.terms.predicate, this.prefixes);
  }

  of(rule) {
    const ends = this.#endsOf(rule);
    const { verdict = "", predicate = this.#proposed(rule), ...rest } = this.verdicts.get(keyOf(ends)) ?? {};
    return { comment: "", ...rest, ends, verdict, predicate };
  }

  /** A comment makes a link unsure until it has another verdict, so that it is saved. */
  change(rule, changes, step) {
    const today = new Date().toLocaleDateString("sv"); // Sweden writes dates as ISO does.
    const entry = { ...this.of(rule), ...changes, reviewer: this.reviewer, date: today, typed: Date.now() };
    if (entry.comment.trim()) entry.verdict ||= "unsure";
    this.verdicts.put([entry], step);
  }

  clear(entries) {
    this.verdicts.put(entries.map(({ ends }) => ({ ends, verdict: "" })));
  }

  /** The rule that a verdict is about, if the page has it. */
  ruleOf(key) {
    this.#byKey ??= new Map(this.rules.everyRule.map((rule) => [keyOf(this.#endsOf(rule)), rule]));
    return this.#byKey.get(key);
  }

  /** In the order of the page, and then those on other links. */
  toFile() {
    const place = ({ ends }) => this.ruleOf(keyOf(ends)) ?? this.rules.everyRule.length;
    const entries = this.verdicts.entries.sort((a, b) => place(a) - place(b) || (keyOf(a.ends) < keyOf(b.ends) ? -1 : 1));
    return toSssom(entries, this.terms.header);
  }

  /** Add a file's verdicts to those that there are. Returns counts of what became of its rows. */
  load(file) {
    const { prefixes, rows } = fromSssom(file);
    const spellings = this.#spellings();
    const tally = { loaded: 0, changed: 0, turned: 0, proposed: 0, unclear: 0, unknown: 0, repeated: 0 };
    const entries = new Map();
    for (const { ids, labels, ...row } of rows) {
      const own = (end, id) => spellings[end].get(iriOf(expand(id, prefixes))) ?? spellings[end].get(id);
      const known = (pair) => pair.filter((id, end) => own(end, id)).length;
      const turned = known(ids) === 0 && known([ids[1], ids[0]]) > 0;
      const ends = (turned ? [1, 0] : [0, 1]).map((from, end) =>
        ({ ...(own(end, ids[from]) ?? expand(ids[from], prefixes)), label: labels[from] }));
      if (!row.verdict || ends.some(({ namespace }) => !namespace)) {
        tally[row.verdict ? "unknown" : row.verdict === null ? "unclear" : "proposed"]++;
        continue;
      }
      const predicate = this.predicate(row.predicate, prefixes);
      if (turned) predicate.local = INVERSES[predicate.local] ?? predicate.local;
      const [entry, earlier] = [{ ...row, ends, predicate }, entries.get(keyOf(ends))];
      tally.turned += turned;
      tally.repeated += Boolean(earlier);
      entries.set(keyOf(ends), earlier ? prevailing(earlier, entry) : entry);
    }
    for (const [key, { verdict }] of entries) tally.changed += ![verdict, ""].includes(this.verdicts.get(key)?.verdict ?? "");
    if (entries.size) this.verdicts.put([...entries.values()]);
    return { ...tally, loaded: entries.size };
  }

  /** For each side, the ends that the page has, by id, by CURIE and by IRI. */
  #spellings() {
    return this.curies.map((curies, side) => new Map([...curies].flatMap(([id, curie]) => {
      const end = this.#end(side, id);
      return [id, curie, iriOf(end)].map((spelling) => [spelling, end]);
    })));
  }

  #end(side, id, label) {
    return { ...expand(this.curies[side].get(id) ?? id, this.prefixes), label };
  }

  #endsOf(rule) {
    const labels = this.rules.labels(rule);
    return this.rules.ids(rule).map((id, side) => this.#end(side, id, labels[side]));
  }

  #proposed(rule) {
    return this.predicate(this.stated.get(this.rules.column("predicate")?.values[rule]));
  }
}

/** Of two rows on one link, a doubt outweighs the claim that it is about, but no other claim. */
function prevailing(earlier, later) {
  const [claim, doubt] = earlier.verdict === "accepted" ? [earlier, later] : [later, earlier];
  if (claim.verdict !== "accepted" || doubt.verdict === "accepted") return later;
  return iriOf(claim.predicate) === iriOf(doubt.predicate) ? doubt : claim;
}
