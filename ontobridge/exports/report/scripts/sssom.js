// Verdicts as SSSOM. A rejected link is a negated row, and an unsure one has a reviewer's agreement of 0.
import { joinCells, splitCells } from "./delimited.js";

const [CURATION, REVIEW] = ["semapv:ManualMappingCuration", "semapv:MappingReview"];
const BY_A_PROGRAM = /^semapv:(?!Unspecified).*(Matching|Chaining|Inversion|Reasoning)$/;
const SLOTS = [
  "subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label",
  "mapping_justification", "author_label", "reviewer_label", "mapping_date", "reviewer_agreement", "comment",
];
const CURIE_MAP = /^#\s?curie_map:.*\n((?:#\s{2,}.*\n)*)/m;

/** The `curie_map` of a header. */
export function prefixesOf(header) {
  const lines = (CURIE_MAP.exec(header)?.[1] ?? "").matchAll(/^#\s+["']?([^\s:"']+)["']?:\s+["']?([^\s"]*[^\s"'])/gm);
  return new Map([...lines].map(([, prefix, namespace]) => [prefix, namespace]));
}

/** A CURIE or an IRI as an end without its label. It has no namespace if no prefix fits. */
export function expand(text, prefixes) {
  const [, prefix, local] = /^([^:]*):(.*)$/s.exec(text) ?? [];
  if (prefixes.has(prefix)) return { prefix, namespace: prefixes.get(prefix), local };
  const [name, namespace] = [...prefixes].find(([, start]) => text.startsWith(start)) ?? [];
  return namespace ? { prefix: name, namespace, local: text.slice(namespace.length) } : { prefix, local };
}

/** The header gains the prefixes of verdicts on links that the page does not have. */
export function toSssom(entries, header) {
  const prefixes = prefixesOf(header);
  const added = [];
  const curie = ({ prefix, namespace, local }) => {
    let name = prefix;
    for (let number = 2; (prefixes.get(name) ?? namespace) !== namespace; number++) name = `${prefix}_${number}`;
    if (!prefixes.has(name)) added.push(`#  ${JSON.stringify(name)}: ${JSON.stringify(namespace)}\n`);
    prefixes.set(name, namespace);
    return `${name}:${local}`;
  };
  const rows = entries.map(({ ends: [subject, object], verdict, predicate, comment, reviewer, date }) => {
    const unsure = verdict === "unsure";
    const row = {
      subject_id: curie(subject), subject_label: subject.label,
      predicate_id: curie(predicate), predicate_modifier: verdict === "rejected" ? "Not" : "",
      object_id: curie(object), object_label: object.label,
      mapping_justification: unsure ? REVIEW : CURATION,
      // The schema wants a reviewer beside an agreement.
      ...(unsure ? { reviewer_agreement: "0", reviewer_label: reviewer || "unspecified" } : { author_label: reviewer }),
      mapping_date: date, comment,
    };
    return SLOTS.map((slot) => (row[slot] ?? "").replace(/[\t\r\n]+/g, " ").trim());
  });
  const table = [SLOTS, ...rows].map((cells) => `${joinCells(cells, "\t")}\n`).join("");
  return header.replace(CURIE_MAP, (block) => block + added.join("")) + table;
}

/** `{ prefixes, rows }`. The `verdict` of a row is empty if a program made it, and null if it cannot be told. */
export function fromSssom(file) {
  const lines = file.split(/\r\n?|\n/);
  const start = lines.findIndex((line) => /subject_id/i.test(line) && /object_id/i.test(line) && !/^"?#/.test(line));
  if (start < 0) throw new Error("it has no columns subject_id and object_id, so it is not SSSOM");
  const separator = /[\t,;]/.exec(lines[start])?.[0] ?? "\t";
  const cellsOf = (part) => splitCells(part.join("\n"), separator);
  // A spreadsheet pads the lines of the header with empty cells, and may quote them.
  const header = cellsOf(lines.slice(0, start)).map((cells) => `${cells[0]}\n`).join("");
  const [names, ...body] = cellsOf(lines.slice(start)).map((cells) => cells.map((cell) => cell.trim()));
  const rows = body.filter((cells) => cells.some(Boolean) && !cells[0].startsWith("#")).map((cells) => {
    const slot = (wanted) => cells[names.findIndex((name) => name.toLowerCase() === wanted)] ?? "";
    return {
      ids: [slot("subject_id"), slot("object_id")], labels: [slot("subject_label"), slot("object_label")],
      predicate: slot("predicate_id"), verdict: verdictIn(slot), comment: slot("comment"),
      reviewer: (slot("reviewer_label") || slot("author_label")).replace(/^unspecified$/, ""),
      date: /^\d{4}-\d\d-\d\d$/.exec(slot("mapping_date"))?.[0],
    };
  });
  return { prefixes: prefixesOf(header), rows };
}

function verdictIn(slot) {
  const [stated, modifier] = [slot("reviewer_agreement"), slot("predicate_modifier")];
  const [agreement, negated] = [stated ? Number(stated.replace(",", ".")) : NaN, modifier.toLowerCase() === "not"];
  if ((modifier && !negated) || (stated && !(Math.abs(agreement) <= 1))) return null;
  if (agreement === 0 || (negated && agreement < 0)) return "unsure";
  if (negated || agreement < 0) return "rejected";
  return agreement > 0 || !BY_A_PROGRAM.test(slot("mapping_justification")) ? "accepted" : "";
}
