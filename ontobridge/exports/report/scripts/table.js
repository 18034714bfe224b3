// The table of rules. Only the page with the chosen rule is drawn.
import { addressOf } from "./address.js";
import { all, button, make, one, write } from "./dom.js";
import { counted, grouped } from "./numbers.js";
import { EXCEPTIONS, SHARED } from "./objects.js";
import { onSort } from "./sorting.js";
import { VERDICTS } from "./verdicts.js";

const HITS_NAMED = 3;

export class Table {
  #sortedBy = { name: "rank", sign: 1 };
  #rows = [];

  /** `view` has the page's `rules`, `objects`, `listing`, `search` and `review`. */
  constructor(view, onOrder) {
    Object.assign(this, { view, onOrder, body: one("#rules tbody") });
    this.drawHeadings();
  }

  get pageSize() {
    return Number(one("#page-size").value);
  }

  drawHeadings() {
    this.columns = this.#columns();
    one("#rules thead tr").replaceChildren(...this.columns.map(({ name, heading, meaning, kind, sign, key }) => {
      const cell = make("th", { scope: "col", class: kind, title: meaning ?? "" }, button({}, heading));
      if (name === this.#sortedBy.name) cell.ariaSort = this.#sortedBy.sign > 0 ? "ascending" : "descending";
      onSort(cell, sign, (direction) => {
        this.#sortedBy = { name, sign: direction };
        this.onOrder(key, direction);
      });
      return cell;
    }));
    this.#rows = [];
  }

  /** Show the page that holds this place of the listing, and mark its row. */
  draw(place) {
    const { rows } = this.view.listing;
    const start = place - (place % this.pageSize);
    const page = rows.slice(start, start + this.pageSize);
    const hadFocus = this.body.contains(document.activeElement);
    if (page.length !== this.#rows.length || page.some((row, number) => row !== this.#rows[number])) {
      this.body.replaceChildren(...(this.#rows = page).map((row) => this.#row(row)));
      this.drawVerdicts();
    }
    all("a", this.body).forEach((link, number) => {
      link.tabIndex = number === place - start ? 0 : -1;
      link.ariaCurrent = number === place - start ? "true" : null;
    });
    if (hadFocus) this.focus();
    const range = `${grouped(start + 1)}–${grouped(start + page.length)} of ${grouped(rows.length)}`;
    write(one("#status"), page.length ? range : `No ${this.view.rules.noun}s`);
    one("#previous").ariaDisabled = start === 0;
    one("#next").ariaDisabled = start + this.pageSize >= rows.length;
  }

  drawVerdicts() {
    for (const row of this.body.rows) {
      const { verdict } = this.view.review.of(Number(row.dataset.rule));
      row.dataset.judged = verdict;
      for (const choice of all("[data-verdict]", row)) choice.ariaPressed = choice.dataset.verdict === verdict;
    }
  }

  focus() {
    one("[aria-current]", this.body)?.focus();
  }

  #row(row) {
    const cells = this.columns.map(({ kind, heading, content }) =>
      make("td", { class: kind, "data-heading": heading }, ...content(row.rule, row)));
    return make("tr", { class: row.follows ? "follows" : "", "data-rule": row.rule }, ...cells);
  }

  #columns() {
    const { rules, review } = this.view;
    const link = (rule) => [make("a", { href: addressOf(rules.ids(rule)) }, grouped(rules.rank(rule)))];
    const verdicts = () => Object.entries(VERDICTS).map(([verdict, { action, sign }]) =>
      button({ "data-verdict": verdict, "aria-label": action, title: action, tabindex: -1 }, sign));
    return [
      { name: "rank", heading: "Rank", kind: "number rank", sign: 1, key: (rule) => rules.rank(rule), content: link },
      ...rules.sides.map((side, end) => ({
        name: end, heading: ["Antecedent A", "Consequent B"][end], kind: `concept end-${end}`, sign: 1,
        key: (rule) => side.name(side.ofRule[rule]),
        content: (rule, row) => [...side.nameAndId(side.ofRule[rule]), end ? this.#hits(rule) : this.#fold(row)],
      })),
      ...rules.columns.filter(({ shown }) => shown).map((column) => ({
        name: column.name, heading: column.heading, meaning: column.meaning,
        kind: column.numeric ? "figure number" : column.name === "predicate" ? "figure" : "figure words",
        sign: column.numeric && !column.smallIsBest ? -1 : 1,
        key: (rule) => column.values[rule],
        content: (rule) => [column.text(rule)],
      })),
      {
        name: "verdict", heading: "Verdict", kind: "verdicts", sign: 1, content: verdicts,
        key: (rule) => review.of(rule).verdict || "~",
      },
    ];
  }

  #fold({ followers, unfolded }) {
    if (!followers) return "";
    return button({ class: "fold", "aria-expanded": unfolded, tabindex: -1 }, counted(followers, "similar rule"));
  }

  /** Why a search found a rule, where its concepts do not show it. */
  #hits(rule) {
    const { search, objects } = this.view;
    const notes = [[SHARED, "has"], [EXCEPTIONS, "exception:"]].flatMap(([kind, words]) => {
      const names = search.found(rule, kind).map((object) => objects.name(object));
      const named = names.slice(0, HITS_NAMED).join(", ") + (names.length > HITS_NAMED ? ", …" : "");
      return names.length ? [`${words} ${named}`] : [];
    });
    return notes.length ? make("mark", { class: "hits" }, notes.join("; ")) : "";
  }
}
