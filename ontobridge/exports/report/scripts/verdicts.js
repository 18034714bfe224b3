// Verdicts, kept in the browser's storage. Each has its own item, so two tabs never undo each other.
//
// An entry is `{ ends, verdict, predicate, comment, reviewer, date }`. An end, like a predicate, is
// `{ prefix, namespace, local, label }`: it holds all that SSSOM needs, even in another report.

export const VERDICTS = {
  accepted: { action: "Accept", sign: "✓", key: "a" },
  rejected: { action: "Reject", sign: "✕", key: "r" },
  unsure: { action: "Unsure", sign: "?", key: "u" },
};

export const iriOf = ({ namespace, local }) => namespace + local;
export const keyOf = (ends) => ends.map(iriOf).join(" ");

export class Verdicts {
  #given;
  #own = new Map();
  #prefix;
  #steps = [];
  /** Whether the browser has refused to keep something. */
  unkept = false;

  /** `given` are the verdicts that the mapping was made with. */
  constructor(key, given, onChange) {
    this.#prefix = `ontobridge/${key}/`;
    this.#given = new Map(given.map((entry) => [keyOf(entry.ends), entry]));
    this.onChange = onChange;
    this.#inStorage((storage) => Object.entries(storage).forEach(([name, text]) => this.#take(name, text)));
    window.addEventListener("storage", ({ key: name, newValue }) => {
      if (name === null) this.#own.clear();
      else this.#take(name, newValue);
      onChange();
    });
  }

  /** A given verdict wins over an own one that was made without knowing of it. */
  get(key) {
    const [own, given] = [this.#own.get(key), this.#given.get(key)];
    return own && (!given || [own.verdict, own.overrides].includes(given.verdict)) ? own : given;
  }

  /** Those with a verdict, since a predicate may be chosen before one. */
  get entries() {
    const keys = new Set([...this.#given.keys(), ...this.#own.keys()]);
    return [...keys].map((key) => this.get(key)).filter(({ verdict }) => verdict);
  }

  /** Changes with the same `step` are undone together. */
  put(entries, step = {}) {
    if (this.#steps.at(-1)?.step !== step) this.#steps.push({ step, before: new Map() });
    const { before } = this.#steps.at(-1);
    for (const entry of entries) {
      const key = keyOf(entry.ends);
      if (!before.has(key)) before.set(key, this.#own.get(key));
      const overrides = this.#given.get(key)?.verdict;
      this.#set(key, entry.verdict || entry.predicate || overrides ? { ...entry, overrides } : undefined);
    }
    this.onChange();
  }

  /** Returns the keys that it changed. */
  undo() {
    const before = this.#steps.pop()?.before ?? new Map();
    before.forEach((entry, key) => this.#set(key, entry));
    this.onChange();
    return [...before.keys()];
  }

  get canUndo() {
    return this.#steps.length > 0;
  }

  #set(key, entry) {
    if (entry) this.#own.set(key, entry);
    else this.#own.delete(key);
    const name = this.#prefix + key;
    this.#inStorage((storage) => (entry ? storage.setItem(name, JSON.stringify(entry)) : storage.removeItem(name)));
  }

  #take(name, text) {
    if (!name.startsWith(this.#prefix)) return;
    const key = name.slice(this.#prefix.length);
    if (text) this.#own.set(key, JSON.parse(text));
    else this.#own.delete(key);
  }

  /** Storage may be forbidden, or full. */
  #inStorage(use) {
    try {
      use(localStorage);
    } catch {
      this.unkept = true;
    }
  }
}
