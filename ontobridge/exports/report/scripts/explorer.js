// Holds what is filtered and which rule is chosen, and keeps the table and the panel in step with that.
import { addressed, addressOf } from "./address.js";
import { showRule } from "./detail.js";
import { notify, one, write } from "./dom.js";
import { Filters } from "./filters.js";
import { Listing } from "./listing.js";
import { counted } from "./numbers.js";
import { ObjectLists } from "./objects.js";
import { Review } from "./review.js";
import { ReviewControls } from "./review_controls.js";
import { Rules } from "./rules.js";
import { Search } from "./search.js";
import { Table } from "./table.js";

export class Explorer {
  /** The chosen row of the listing. */
  place = 0;

  constructor(data) {
    this.rules = new Rules(data);
    this.objects = ObjectLists.ofPage();
    this.listing = new Listing(this.rules);
    this.review = new Review(this.rules, data.review, () => {
      this.table.drawVerdicts();
      this.controls.changed();
    });
    this.controls = new ReviewControls(this.review, (rule) => rule === undefined || this.choose(rule));
    this.table = new Table(this, (key, sign) => {
      this.listing.sortBy(key, sign);
      this.moveTo(0);
    });
    this.filters = new Filters(this.rules, (rule) => this.review.of(rule).verdict, {
      onFilter: () => this.filter(),
      onColumns: () => {
        this.table.drawHeadings();
        this.table.draw(this.place);
      },
    });
    this.#applyFilters();
    this.#show(0);
    this.controls.count();
  }

  get chosen() {
    return this.listing.rows[this.place]?.rule;
  }

  /** In a narrow window the rule lies over the table, instead of beside it. */
  get narrow() {
    return getComputedStyle(one("#rule")).position === "fixed";
  }

  filter() {
    this.#applyFilters();
    this.moveTo(0);
  }

  moveTo(place) {
    this.#show(place);
    if (this.chosen !== undefined) history.replaceState(null, "", addressOf(this.rules.ids(this.chosen)));
  }

  /** Its finding is unfolded, and filters that hide it are cleared. */
  choose(rule) {
    if (!this.listing.rules.includes(rule)) {
      this.filters.clear();
      one("#search").value = "";
      this.#applyFilters();
    }
    if (this.listing.placeOf(rule) < 0) this.listing.unfold([rule], true);
    this.moveTo(this.listing.placeOf(rule));
  }

  /** The chosen rule stays chosen, or its leader if it is folded away. */
  unfold(rules, unfolded) {
    const { chosen, listing } = this;
    listing.unfold(rules, unfolded);
    this.moveTo(Math.max(listing.placeOf(chosen), listing.placeOf(listing.leaderOf(chosen))));
  }

  openRule() {
    one("#rule").classList.add("open");
    if (this.narrow) one("#rule").focus();
    else this.table.focus();
  }

  closeRule() {
    one("#rule").classList.remove("open");
    this.table.focus();
  }

  followAddress() {
    const { rule, wanted } = addressed(this.rules) ?? {};
    if (rule < 0) notify(`This report has no ${this.rules.noun} ${wanted}.`);
    if (!(rule >= 0)) return;
    this.choose(rule);
    this.openRule();
  }

  #applyFilters() {
    const tests = this.filters.tests();
    this.search = new Search(one("#search").value, this.rules, this.objects);
    const kept = this.rules.everyRule.filter((rule) => tests.every((test) => test(rule)) && this.search.keeps(rule));
    this.listing.keep(kept);
    const findings = this.listing.groups ? ` in ${counted(this.listing.findings.length, "finding")}` : "";
    write(one("#kept"), counted(kept.length, this.rules.noun) + findings);
  }

  #show(place) {
    this.place = Math.max(0, Math.min(place, this.listing.rows.length - 1));
    this.table.draw(this.place);
    one("#unfold").hidden = !this.listing.groups;
    one("#unfold").textContent = this.listing.anyUnfolded ? "Fold all" : "Unfold all";
    one("#rule").hidden = this.chosen === undefined;
    this.controls.show(this.chosen);
    if (this.chosen !== undefined) showRule(this, this.chosen);
  }
}
