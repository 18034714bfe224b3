// Which rules are listed, in what order, and which findings are unfolded.
import { sorted } from "./sorting.js";

export class Listing {
  #unfolded = new Set();
  #order = (rules) => rules;
  #kept = [];
  /** The rules of each finding that pass the filters, led by the best of them. */
  findings = [];
  /** What the table shows, over all its pages: `{ rule, followers, unfolded }` or `{ rule, follows }`. */
  rows = [];

  constructor(rules) {
    this.groups = rules.column("group")?.values;
  }

  keep(rules) {
    this.#kept = rules;
    this.#gather();
  }

  sortBy(key, sign) {
    this.#order = (items, ruleOf = (rule) => rule) => sorted(items, (item) => key(ruleOf(item)), sign);
    this.#gather();
  }

  /** Every rule that passes the filters, folded or not. */
  get rules() {
    return this.findings.flat();
  }

  get anyUnfolded() {
    return this.rows.length > this.findings.length;
  }

  unfold(rules, unfolded) {
    for (const rule of rules) this.#unfolded[unfolded ? "add" : "delete"](this.#findingOf(rule));
    this.#spread();
  }

  leaderOf(rule) {
    return this.findings.find(([leader]) => this.#findingOf(leader) === this.#findingOf(rule))?.[0];
  }

  placeOf(rule) {
    return this.rows.findIndex((row) => row.rule === rule);
  }

  #findingOf(rule) {
    const group = this.groups?.[rule];
    return group || group === 0 ? `${group}` : rule;
  }

  #gather() {
    const members = new Map();
    for (const rule of this.#kept) {
      const finding = this.#findingOf(rule);
      members.get(finding)?.push(rule) ?? members.set(finding, [rule]);
    }
    this.findings = this.#order([...members.values()], ([leader]) => leader);
    this.#spread();
  }

  #spread() {
    this.rows = [];
    for (const finding of this.findings) {
      const followers = finding.length - 1;
      const unfolded = followers > 0 && this.#unfolded.has(this.#findingOf(finding[0]));
      this.rows.push({ rule: finding[0], followers, unfolded });
      if (unfolded) for (const rule of finding.slice(1)) this.rows.push({ rule, follows: true });
    }
  }
}
