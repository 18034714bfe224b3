// Delimited text, quoted as RFC 4180 has it.

export const looksLikeFormula = (text) => /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text);

export function joinCells(cells, separator) {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  return cells.map((text) => (/["\r\n]/.test(text) || text.includes(separator) ? quoted(text) : text)).join(separator);
}

/** The rows of a text. A quote that does not enclose a whole cell is a character like any other. */
export function splitCells(text, separator) {
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\n]*))(${separator}|\\n|$)`, "gy");
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(cell)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (!end) break;
    if (end === "\n") rows.push([]);
  }
  return rows;
}
