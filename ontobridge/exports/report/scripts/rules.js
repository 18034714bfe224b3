// The rules of a page, or the links of its mapping. A rule is its row number, from 0.
import { make } from "./dom.js";
import { styled } from "./numbers.js";

/** One end of every rule, and the hierarchy around those concepts. */
class Side {
  #children;
  #texts;

  constructor(data) {
    Object.assign(this, data, { definitions: new Map(Object.entries(data.definitions)) });
  }

  /** An IRI without a label goes by its last part. */
  name(concept) {
    return this.labels[concept] || this.ids[concept].replace(/^https?:\/\/.*[#/](?=[^#/]+$)/, "");
  }

  nameAndId(concept) {
    const [name, id] = [this.name(concept), this.ids[concept]];
    return name === id ? [name] : [name, " ", make("span", { class: "id" }, id)];
  }

  /** What a search looks in, for each concept. */
  get texts() {
    return (this.#texts ??= this.ids.map((id, concept) => `${this.labels[concept]} ${id}`.toLowerCase()));
  }

  children(concept) {
    if (!this.#children) {
      this.#children = this.ids.map(() => []);
      this.parents.forEach((parents, child) => parents.forEach((parent) => this.#children[parent].push(child)));
    }
    return this.#children[concept];
  }

  branch(roots) {
    const below = new Set(roots);
    for (const upper of below) this.children(upper).forEach((child) => below.add(child));
    return below;
  }
}

class Column {
  constructor(data) {
    Object.assign(this, data);
    this.values = data.values.map((value) => (data.numeric ? Number(value ?? NaN) : value ?? ""));
    this.smallIsBest = ["chance", "log10"].includes(this.style) || ["rank", "group"].includes(this.name);
  }

  text(rule) {
    return this.numeric ? styled(this.values[rule], this.style) : this.worded(this.values[rule]);
  }

  worded(value) {
    if (this.name === "predicate") return value.replace(/^skos:(\w+)Match$/, "$1");
    return ["evidence", "basis"].includes(this.name) ? value.replaceAll("+", ", ") : value;
  }
}

export class Rules {
  #byName;

  constructor({ noun, sides, columns, sources }) {
    Object.assign(this, { noun, sources });
    this.sides = sides.map((side) => new Side(side));
    this.columns = columns.map((column) => new Column(column));
    this.everyRule = [...this.sides[0].ofRule.keys()];
    this.#byName = new Map(this.columns.map((column) => [column.name, column]));
  }

  column(name) {
    return this.#byName.get(name);
  }

  /** NaN where the table lacks it. */
  number(name, rule) {
    return this.column(name)?.numeric ? this.column(name).values[rule] : NaN;
  }

  rank(rule) {
    return this.number("rank", rule) || rule + 1;
  }

  ids(rule) {
    return this.sides.map((side) => side.ids[side.ofRule[rule]]);
  }

  labels(rule) {
    return this.sides.map((side) => side.labels[side.ofRule[rule]]);
  }

  /** The rule between two ids, or -1. */
  find(ids) {
    const concepts = this.sides.map((side, end) => side.ids.indexOf(ids[end]));
    return this.everyRule.findIndex((rule) => this.sides.every((side, end) => side.ofRule[rule] === concepts[end]));
  }
}
