// Tables that sort by a click on a heading.
import { all } from "./dom.js";

export const collator = new Intl.Collator("en", { numeric: true });

/** Undefined values come last in both directions, and ties keep their order. */
export function sorted(items, key, sign) {
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b));
  return items
    .map((item) => [key(item), item])
    .sort(([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || sign * compare(a, b))
    .map(([, item]) => item);
}

export function onSort(heading, firstSign, sort) {
  heading.querySelector("button").addEventListener("click", () => {
    const sign = { ascending: -1, descending: 1 }[heading.getAttribute("aria-sort")] ?? firstSign;
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    sort(sign);
  });
}

export function makeSortable(table) {
  const rows = [...table.tBodies[0].rows];
  all("thead tr:last-child th", table).forEach((heading, column) => {
    const numeric = heading.matches(".number");
    const key = ({ cells }) => (numeric ? Number(cells[column].dataset.value) : cells[column].textContent);
    onSort(heading, numeric ? -1 : 1, (sign) => table.tBodies[0].append(...sorted(rows, key, sign)));
  });
}
