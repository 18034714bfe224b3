// The objects behind each rule, and its exceptions. They are read when they are first needed.
import { dataOf, one } from "./dom.js";
import { grouped } from "./numbers.js";
import { collator } from "./sorting.js";

export const [SHARED, EXCEPTIONS] = [0, 1];

export class ObjectLists {
  #data;
  #names;

  /** Null for a page that names no objects. */
  static ofPage() {
    return one("#object-data") && new ObjectLists();
  }

  get data() {
    if (!this.#data) {
      const { most, totals } = (this.#data = dataOf("#object-data"));
      const starts = (this.#data.starts = new Uint32Array(totals.length + 1));
      totals.forEach((total, row) => (starts[row + 1] = starts[row] + Math.min(total, most)));
    }
    return this.#data;
  }

  id(object) {
    return this.data.ids[object];
  }

  name(object) {
    return this.data.labels[object] || this.id(object);
  }

  /** How many a rule has of a kind, listed or not. */
  total(rule, kind) {
    return this.data.totals[2 * rule + kind];
  }

  list(rule, kind) {
    const { members, starts } = this.data;
    return members.slice(starts[2 * rule + kind], starts[2 * rule + kind + 1]);
  }

  inOrder(objects) {
    return objects.sort((a, b) => collator.compare(this.name(a), this.name(b)));
  }

  /** Their names in one text, which says if there are more. */
  text(rule, kind) {
    const names = this.inOrder(this.list(rule, kind)).map((object) => this.name(object));
    const more = this.total(rule, kind) - names.length;
    return [...names, ...(more ? [`and ${grouped(more)} more`] : [])].join("; ");
  }

  /** Flag the objects with this very id or name, or else those with a word that starts so. */
  named(word) {
    this.#names ??= this.data.ids.map((id, object) => [id.toLowerCase(), this.name(object).toLowerCase()]);
    const flagged = (test) => Uint8Array.from(this.#names, test);
    const exact = flagged(([id, name]) => name === word || id === word || id.endsWith(`:${word}`));
    const inside = ` ${word}`;
    return exact.includes(1) ? exact : flagged(([, name]) => name.startsWith(word) || name.includes(inside));
  }

  /** Whether a flagged object is behind a rule, or is an exception to it. */
  holds(rule, flags) {
    const { members, starts } = this.data;
    for (let place = starts[2 * rule]; place < starts[2 * rule + 2]; place++) if (flags[members[place]]) return true;
    return false;
  }
}
