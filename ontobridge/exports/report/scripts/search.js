// A search keeps the rules that have each of its words, in a concept or in an object.

export class Search {
  constructor(text, rules, objects) {
    Object.assign(this, { rules, objects });
    this.words = text.toLowerCase().split(/\s+/).filter(Boolean).map((word) => ({
      concepts: rules.sides.map((side) => side.texts.map((concept) => concept.includes(word))),
      objects: objects?.named(word),
    }));
  }

  keeps(rule) {
    return this.words.every((word) => this.#inConcepts(word, rule) || this.objects?.holds(rule, word.objects));
  }

  /** The objects of a kind that a rule was found by: those with a word that its concepts lack. */
  found(rule, kind) {
    const words = this.words.filter((word) => word.objects && !this.#inConcepts(word, rule));
    if (!words.length) return [];
    const hits = (object) => words.filter((word) => word.objects[object]).length;
    const named = this.objects.inOrder(this.objects.list(rule, kind).filter(hits));
    const whole = named.filter((object) => hits(object) === words.length);
    return whole.length ? whole : named;
  }

  #inConcepts(word, rule) {
    return this.rules.sides.some((side, end) => word.concepts[end][side.ofRule[rule]]);
  }
}
