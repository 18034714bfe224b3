// The form for a verdict on the chosen rule, and the bar that counts, saves and loads verdicts.
import { looksLikeFormula } from "./delimited.js";
import { all, download, make, notify, one, write } from "./dom.js";
import { counted, grouped } from "./numbers.js";
import { curieOf } from "./review.js";
import { keyOf, VERDICTS } from "./verdicts.js";

const READINGS = new Map([
  ["skos:exactMatch", "exact: A is the same as B"],
  ["skos:closeMatch", "close: A is nearly B"],
  ["skos:broadMatch", "broad: B is broader than A"],
  ["skos:narrowMatch", "narrow: B is narrower than A"],
  ["skos:relatedMatch", "related: A goes with B"],
]);
export const PREDICATES = [...READINGS.keys()];

export class ReviewControls {
  #rule;
  #typing = {};
  #saved = true;

  constructor(review, onUndo) {
    Object.assign(this, { review, onUndo });
    for (const choice of all("#verdict [data-verdict]")) choice.onclick = () => this.judge(choice.dataset.verdict);
    one("#predicate").onchange = ({ target }) => this.relate(target.value);
    one("#comment").onfocus = () => (this.#typing = {});
    one("#comment").oninput = ({ target }) => review.change(this.#rule, { comment: target.value }, this.#typing);
    one("#reviewer").oninput = ({ target }) => (review.reviewer = target.value.trim());
    review.reviewer = one("#reviewer").value = lastReviewer(review.verdicts.entries);
    one("#undo").onclick = () => this.undo();
    one("#save-verdicts").onclick = () => this.save();
    one("#forget-verdicts").onclick = () => this.#forget();
    one("#load-verdicts").onclick = () => one("#verdict-file").click();
    one("#verdict-file").onchange = async ({ target }) => {
      if (target.files.length) await this.#load(target.files[0]);
      target.value = "";
    };
    window.addEventListener("beforeunload", (event) => review.verdicts.unkept && !this.#saved && event.preventDefault());
  }

  /** No verdict takes back the one that there is, with its comment. */
  judge(verdict, rule = this.#rule) {
    if (verdict) this.review.change(rule, { verdict });
    else this.review.clear([this.review.of(rule)]);
  }

  relate(curie) {
    this.review.change(this.#rule, { predicate: this.review.predicate(curie) });
  }

  undo() {
    const keys = this.review.verdicts.undo();
    notify("");
    if (keys.length === 1) this.onUndo(this.review.ruleOf(keys[0]));
  }

  changed() {
    this.#saved = false;
    this.show(this.#rule);
    this.count();
  }

  show(rule) {
    if (rule !== this.#rule) this.#typing = {};
    if ((this.#rule = rule) === undefined) return;
    const { verdict, predicate, comment } = this.review.of(rule);
    for (const choice of all("#verdict [aria-pressed]")) choice.ariaPressed = choice.dataset.verdict === verdict;
    const offered = [...new Set([...PREDICATES, curieOf(predicate)])];
    if (offered.join() !== [...one("#predicate").options].map(({ value }) => value).join()) {
      one("#predicate").replaceChildren(...offered.map((value) => make("option", { value }, READINGS.get(value) ?? value)));
    }
    one("#predicate").value = curieOf(predicate);
    if (one("#comment").value !== comment) one("#comment").value = comment;
  }

  count() {
    const { rules, verdicts } = this.review;
    const { entries } = verdicts;
    const elsewhere = entries.filter(({ ends }) => this.review.ruleOf(keyOf(ends)) === undefined).length;
    const kinds = Object.keys(VERDICTS).map((kind) => `${grouped(entries.filter(({ verdict }) => verdict === kind).length)} ${kind}`);
    write(one("#reviewed"), `${grouped(entries.length - elsewhere)} of ${grouped(rules.everyRule.length)} reviewed`);
    const others = elsewhere ? `, with ${counted(elsewhere, "link")} that this report lacks` : "";
    write(one("#tally"), entries.length ? kinds.join(", ") + others : "");
    one("#unkept").hidden = !verdicts.unkept;
    one("#undo").disabled = !verdicts.canUndo;
    one("#save-verdicts").disabled = one("#forget-verdicts").disabled = !entries.length;
  }

  save() {
    const { entries } = this.review.verdicts;
    if (!entries.length) return;
    download("-reviewed.sssom.tsv", [this.review.toFile()], "text/tab-separated-values");
    this.#saved = true;
    const texts = entries.flatMap(({ ends, comment, reviewer }) => [comment, reviewer, ...ends.map(({ label }) => label)]);
    const formula = texts.find((text) => looksLikeFormula(text ?? ""));
    const warning = ` It is for programs: a spreadsheet would take “${formula}” for a formula. For one, save the table.`;
    notify(`Saved ${counted(entries.length, "verdict")} as SSSOM.${formula ? warning : ""}`);
  }

  #forget() {
    const { entries } = this.review.verdicts;
    this.review.clear(entries);
    notify(`Cleared ${counted(entries.length, "verdict")}. Undo brings them back, until you leave this page.`);
  }

  async #load(file) {
    try {
      const { loaded, changed, turned, proposed, unclear, unknown, repeated } = this.review.load(await file.text());
      notify([
        `Loaded ${counted(loaded, "verdict")} from ${file.name}.`,
        changed && `That changed ${grouped(changed)} of yours, which Undo brings back.`,
        turned && `Turned round: ${counted(turned, "row")} from right to left.`,
        proposed && `Left out: ${counted(proposed, "row")} that a program proposed and nobody judged.`,
        unclear && `Left out: ${counted(unclear, "row")} whose predicate_modifier is other than Not, or whose reviewer_agreement is no number from −1 to 1.`,
        unknown && `Left out: ${counted(unknown, "row")} with an id that neither this report nor the file's curie_map explains.`,
        repeated && `Left out: ${counted(repeated, "row")} on a link that another row has.`,
      ].filter(Boolean).join(" "));
    } catch (error) {
      notify(`${file.name} was not loaded: ${error.message}. Choose a file from “Save verdicts”.`);
    }
  }
}

/** The name on the latest verdict that was made here, and not loaded from a colleague's file. */
function lastReviewer(entries) {
  return entries.filter(({ typed }) => typed).sort((a, b) => b.typed - a.typed)[0]?.reviewer ?? "";
}
