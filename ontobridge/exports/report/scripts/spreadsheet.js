// Saves the rules that pass the filters, in their order, as a table for a spreadsheet.
import { joinCells, looksLikeFormula } from "./delimited.js";
import { download } from "./dom.js";
import { EXCEPTIONS, SHARED } from "./objects.js";
import { curieOf } from "./review.js";
import { toWorkbook, WORKBOOK_TYPE } from "./workbook.js";

/** The names of the columns, and then a row for each rule. */
function shownRows({ rules, listing, objects, review }) {
  const columns = [
    ["rank", (rule) => rules.rank(rule)],
    ...["antecedent", "consequent"].flatMap((name, end) =>
      [[name, (rule) => rules.ids(rule)[end]], [`${name}_label`, (rule) => rules.labels(rule)[end]]]),
    ...rules.columns.filter(({ name }) => name !== "rank").flatMap(({ name, style, values }) => [
      ...(style === "log10" ? [["p_value", (rule) => Number((10 ** values[rule]).toPrecision(9))]] : []),
      [name, (rule) => (Number.isNaN(values[rule]) ? "" : values[rule])],
    ]),
    ...(objects ? [["objects", SHARED], ["exceptions", EXCEPTIONS]] : [])
      .map(([name, kind]) => [name, (rule) => objects.text(rule, kind)]),
  ];
  const verdictCells = ({ verdict, predicate, comment }) => [verdict, verdict && curieOf(predicate), comment];
  return [
    [...columns.map(([name]) => name), "verdict", "verdict_predicate", "verdict_comment"],
    ...listing.rules.map((rule) => [...columns.map(([, cell]) => cell(rule)), ...verdictCells(review.of(rule))]),
  ];
}

export function saveWorkbook(view) {
  download("-shown.xlsx", toWorkbook(shownRows(view)), WORKBOOK_TYPE);
}

/** CSV cannot mark a text, so one that would be a formula starts with an apostrophe. */
export function saveCsv(view) {
  const guarded = (cell) => {
    const text = String(cell);
    if (Number.isFinite(cell)) return text;
    // Where Excel splits at semicolons, a cell may start after any of them, or after a line break.
    return text.split(/(?<=[;\n\r\t])/).map((part) => (looksLikeFormula(part) ? `'${part}` : part)).join("");
  };
  const lines = shownRows(view).map((cells) => `${joinCells(cells.map(guarded), ",")}\r\n`);
  download("-shown.csv", ["\ufeff", ...lines], "text/csv"); // Without the mark, Excel misreads UTF-8.
}
