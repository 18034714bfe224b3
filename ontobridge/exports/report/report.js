"use strict";
// Users' text reaches the page only as text nodes and attribute values, never as markup.

const ANCESTORS_SHOWN = 50;
const COLOURS = 8;
const SHAPES = new Set(["svg", "path", "line", "circle"]);
const HEADINGS = new Map([
  ["score", "Score"], ["n_ab", "Both"], ["n_a", "A"], ["n_b", "B"],
  ["log10_p_value", "p-value"], ["p_value", "p-value"], ["q_value", "q-value"],
]);

const one = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const collator = new Intl.Collator("en", { numeric: true });
const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
const rounded = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 }).format;

function make(tag, attributes, ...children) {
  const element = SHAPES.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function power(log10) {
  if (!Number.isFinite(log10) || Math.abs(log10) <= 3) return figure(10 ** log10);
  const [digits, carry] = (10 ** (log10 - Math.floor(log10))).toExponential(1).split("e");
  return `${digits}e${Math.floor(log10) + Number(carry)}`;
}

function figure(value) {
  if (Number.isNaN(value)) return "n/a";
  const size = Math.abs(value);
  if (size && size < 0.001) return value.toExponential(1);
  return size >= 1000 || Number.isInteger(value) ? grouped(value) : rounded(value);
}

// Sorting

/** Undefined values come last in both directions, and ties keep their order. */
function sorted(items, key, sign) {
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b));
  return items
    .map((item) => [key(item), item])
    .sort(([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || sign * compare(a, b))
    .map(([, item]) => item);
}

function onSort(heading, firstSign, sort) {
  heading.querySelector("button").addEventListener("click", () => {
    const sign = { ascending: -1, descending: 1 }[heading.getAttribute("aria-sort")] ?? firstSign;
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    sort(sign);
  });
}

function makeSortable(table) {
  const rows = [...table.tBodies[0].rows];
  all("thead tr:last-child th", table).forEach((heading, column) => {
    const numeric = heading.matches(".number");
    const key = ({ cells }) => (numeric ? Number(cells[column].dataset.value) : cells[column].textContent);
    onSort(heading, numeric ? -1 : 1, (sign) => table.tBodies[0].append(...sorted(rows, key, sign)));
  });
}

// The curves of a benchmark

function linkCurves(rows) {
  const colours = new Map();
  const curves = (row) => all(`.chart .${row.dataset.curve}`);
  const raise = (row) => curves(row).forEach((curve) => curve.parentNode.append(curve));

  function tick(row) {
    const ticked = row.querySelector("input").checked;
    const taken = [...colours.values()];
    const free = [...Array(COLOURS).keys()].find((colour) => !taken.includes(colour));
    const colour = colours.get(row) ?? free ?? colours.size % COLOURS;
    for (const element of [row, ...curves(row)]) element.classList.toggle(`colour-${colour}`, ticked);
    if (ticked) colours.set(row, colour);
    else colours.delete(row);
    [...colours.keys()].reverse().forEach(raise);
    const sample = () => make("svg", { "aria-hidden": true }, make("path", { d: "M0 4h24" }));
    one("#legend").replaceChildren(...[...colours].map(([method, number]) =>
      make("li", { class: `colour-${number}` }, sample(), method.cells[0].textContent)));
  }

  for (const row of rows) {
    const point = (on) => curves(row).forEach((curve) => curve.classList.toggle("pointed", on));
    row.onchange = () => tick(row);
    for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, () => point(true));
    for (const event of ["pointerleave", "focusout"]) row.addEventListener(event, () => point(false));
    if (row.querySelector("input").checked) tick(row);
  }
}

// A concept in its hierarchy

const nameOf = (side, concept) => side.labels[concept] || side.ids[concept];

function nameAndId(side, concept) {
  const [name, id] = [nameOf(side, concept), side.ids[concept]];
  return name === id ? [name] : [name, " ", make("span", { class: "id" }, id)];
}

/** The nearest ancestors, each after its parents, then the concept; and how many are left out. */
function ancestry(side, concept) {
  const above = new Set([concept]);
  for (const lower of above) side.parents[lower].forEach((parent) => above.add(parent));
  const waiting = new Set([...above].slice(0, ANCESTORS_SHOWN + 1));
  const order = [];
  const visit = (next) => {
    if (!waiting.delete(next)) return;
    side.parents[next].forEach(visit);
    order.push(next);
  };
  visit(concept);
  return [order, above.size - order.length];
}

/** As in a commit graph, each concept holds a lane from its row down to that of its last child. */
function layOut(rows) {
  const lastChild = new Map(rows.flatMap((row) => row.parents.map((parent) => [parent, row])));
  const lanes = [];
  for (const row of rows) {
    row.from = row.parents.map((parent) => lanes.indexOf(parent));
    for (const lane of row.from) if (lastChild.get(lanes[lane]) === row) lanes[lane] = null;
    row.passing = [...lanes.keys()].filter((lane) => lanes[lane] !== null);
    const inherited = row.kind === "child" ? [] : row.from.filter((lane) => lanes[lane] === null);
    const free = [...lanes, null].findIndex((held, lane) => held === null && !row.from.includes(lane));
    row.lane = inherited.length ? Math.min(...inherited) : free;
    row.continues = lastChild.has(row.concept);
    lanes[row.lane] = row.continues ? row.concept : null;
  }
  return lanes.length;
}

function drawRow(side, row, x) {
  const [own, y] = [x(row.lane), 12];
  const down = (at, y1) => make("line", { x1: at, x2: at, y1, y2: "100%" });
  const drawing = make("svg", { "aria-hidden": true },
    ...row.passing.map((lane) => down(x(lane), 0)),
    ...row.from.map((lane) => make("path", { d: `M${x(lane)} 0Q${x(lane)} ${y} ${own} ${y}` })),
    row.broken ? make("path", { class: "broken", d: `M${own} 0V${y}` }) : "",
    row.continues ? down(own, y) : "",
    make("circle", { cx: own, cy: y, r: 3.5 }));
  const spoken = (text) => make("span", { class: "spoken" }, text);
  const parents = row.parents.map((parent) => nameOf(side, parent)).join(" and ");
  const words = row.kind === "own" ? nameAndId(side, row.concept) : [nameOf(side, row.concept)];
  const name = make("span", { title: side.ids[row.concept] }, ...words, spoken(parents && `, under ${parents}`));
  const objects = side.sizes?.[row.concept];
  const size = side.sizes && make("span", { class: "size" }, grouped(objects), spoken(objects === 1 ? " object" : " objects"));
  return make("li", { class: row.kind, "aria-current": row.kind === "own" }, drawing, name, size ?? "");
}

function drawLineage(side, concept, childrenShown) {
  const [order, hidden] = ancestry(side, concept);
  const children = [...side.parents.keys()].filter((child) => side.parents[child].includes(concept));
  const largest = sorted(children, (child) => side.sizes?.[child] ?? 0, -1).slice(0, childrenShown);
  const rows = order.map((next) => {
    const parents = side.parents[next].filter((parent) => order.includes(parent));
    const broken = parents.length < side.parents[next].length;
    return { concept: next, parents, broken, kind: next === concept ? "own" : "ancestor" };
  });
  rows.push(...largest.map((child) => ({ concept: child, parents: [concept], kind: "child" })));
  const lanes = layOut(rows);
  const x = (lane) => 10 + lane * Math.min(11, 80 / lanes);
  const list = make("ol", {}, ...rows.map((row) => drawRow(side, row, x)));
  list.style.setProperty("--gutter", `${x(lanes - 1) + 12}px`);
  const more = (count, single, several) =>
    count ? make("p", { class: "quiet" }, `${grouped(count)} more ${count > 1 ? several : single}`) : "";
  const others = side.childCounts[concept] - largest.length;
  return [more(hidden, "ancestor", "ancestors"), list, more(others, "child", "children")];
}

// One rule

function cellText({ name, numeric, values }, rule) {
  if (!numeric) return values[rule];
  return name === "log10_p_value" ? power(values[rule]) : figure(values[rule]);
}

function showRule({ sides, columns, childrenShown }, rule) {
  const value = (name) => columns.find((c) => c.name === name && c.numeric)?.values[rule];
  const counts = ["n_ab", "n_a", "n_b", "n"];
  const [ab, a, b, n] = counts.map(value);
  const counted = [ab, a, b, n].every(Number.isFinite);
  const [left, right] = sides.map((side, number) =>
    make("span", { class: `side-${number}` }, nameOf(side, side.ofRule[rule])));
  const share = (part, whole) => `${figure((100 * part) / whole)}%`;

  one("#rule").hidden = false;
  one("#rule-number").textContent = `Rule ${grouped(value("rank") || rule + 1)}`;
  one("#rule-name").replaceChildren(left, " → ", right);
  one("#rule-reading").hidden = one("#cells").hidden = !counted;
  one("#rule-reading").textContent = `B holds for ${share(ab, a)} of the objects with A `
    + `(${grouped(ab)} of ${grouped(a)}), and for ${share(b, n)} of all objects.`;
  const cells = [ab, a - ab, a, b - ab, n - a - b + ab, n - a, b, n - b, n];
  all("#cells tbody td").forEach((cell, place) => (cell.textContent = grouped(cells[place])));
  const figures = columns
    .filter(({ name }) => name !== "rank" && !(counted && counts.includes(name)))
    .map((column) => [HEADINGS.get(column.name) ?? column.name, cellText(column, rule)]);
  if (counted) figures.push(["Both, by chance", figure((a * b) / n)]);
  one("#figures").replaceChildren(...figures.flatMap(([name, text]) => [make("dt", {}, name), make("dd", {}, text)]));
  all(".lineage > div").forEach((place, number) => {
    place.replaceChildren(...drawLineage(sides[number], sides[number].ofRule[rule], childrenShown));
    place.scrollTop = place.querySelector(".own").offsetTop;
  });
}

// The table of rules

function tableColumns({ sides, columns }) {
  const ranks = columns.find(({ name, numeric }) => name === "rank" && numeric)?.values;
  const rank = (rule) => ranks?.[rule] || rule + 1;
  const link = (rule) => [make("a", { href: `#rule-${rule + 1}`, tabindex: -1 }, grouped(rank(rule)))];
  return [
    { heading: "Rank", kind: "number", sign: 1, key: rank, content: link },
    ...sides.map((side, number) => ({
      heading: ["Antecedent A", "Consequent B"][number], kind: "concept", sign: 1,
      key: (rule) => nameOf(side, side.ofRule[rule]),
      content: (rule) => nameAndId(side, side.ofRule[rule]),
    })),
    ...columns.filter(({ name }) => name !== "rank" && name !== "n").map((column) => ({
      heading: HEADINGS.get(column.name) ?? column.name,
      kind: column.numeric ? "number" : "",
      sign: column.numeric && !/[pq]_value$/.test(column.name) ? -1 : 1,
      key: (rule) => column.values[rule],
      content: (rule) => [cellText(column, rule)],
    })),
  ];
}

function exploreRules(data) {
  for (const column of data.columns) {
    column.values = column.values.map((value) => (column.numeric ? Number(value ?? NaN) : value ?? ""));
  }
  const [columns, body, search] = [tableColumns(data), one("#rules tbody"), one("#search")];
  const everything = [...data.sides[0].ofRule.keys()];
  const texts = data.sides.map(({ ids, labels }) => ids.map((id, c) => `${labels[c]} ${id}`.toLowerCase()));
  const pageSize = () => Number(one("#page-size").value);
  // The cursor is a place in `matches`. Its page is drawn, and its row is the table's tab stop.
  let [ordered, matches, cursor, chosen] = [everything, everything, 0, 0];

  function moveTo(place) {
    cursor = Math.max(0, Math.min(place, matches.length - 1));
    const start = cursor - (cursor % pageSize());
    const page = matches.slice(start, start + pageSize());
    body.replaceChildren(...page.map((rule) =>
      make("tr", {}, ...columns.map(({ kind, content }) => make("td", { class: kind }, ...content(rule))))));
    const links = all("a", body);
    links[cursor - start]?.setAttribute("tabindex", 0);
    links[page.indexOf(chosen)]?.setAttribute("aria-current", true);
    const range = `${grouped(start + 1)}–${grouped(start + page.length)} of ${grouped(matches.length)}`;
    const status = page.length ? range : "No rules";
    if (one("#status").textContent !== status) one("#status").textContent = status;
    one("#previous").ariaDisabled = start === 0;
    one("#next").ariaDisabled = start + pageSize() >= matches.length;
  }
  const focusRow = () => body.querySelector("[tabindex='0']")?.focus();

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (rule, word) => data.sides.some((side, n) => texts[n][side.ofRule[rule]].includes(word));
    matches = ordered.filter((rule) => words.every((word) => has(rule, word)));
    moveTo(0);
  }

  function choose(rule) {
    chosen = rule;
    if (!matches.includes(rule)) [search.value, matches] = ["", ordered];
    moveTo(matches.indexOf(rule));
    showRule(data, rule);
  }

  /** In a narrow window the rule lies below the table, instead of beside it. */
  function revealRule() {
    if (getComputedStyle(one("#rule")).position === "sticky") return focusRow();
    one("#rule").focus({ preventScroll: true });
    one("#rule").scrollIntoView();
  }

  function followAddress() {
    const rule = /^#rule-(\d+)$/.exec(location.hash)?.[1] - 1;
    if (!(rule in everything)) return;
    choose(rule);
    revealRule();
  }

  for (const { heading, kind, sign, key } of columns) {
    const cell = make("th", { scope: "col", class: kind }, make("button", { type: "button" }, heading));
    one("#rules thead tr").append(cell);
    onSort(cell, sign, (direction) => {
      ordered = sorted(everything, key, direction);
      filter();
    });
  }
  body.onclick = (event) => {
    const link = event.target.closest("tr")?.querySelector("a");
    const selectingText = event.detail && !getSelection().isCollapsed && body.contains(getSelection().anchorNode);
    if (!link || selectingText || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    choose(link.hash.split("-")[1] - 1);
    history.replaceState(null, "", link.hash);
    revealRule();
  };
  body.onkeydown = (event) => {
    const page = pageSize();
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    if (!(event.key in steps)) return;
    event.preventDefault();
    moveTo(cursor + steps[event.key]);
    focusRow();
  };
  document.onkeydown = (event) => {
    const searching = event.target === search;
    if (event.key === "/" && !searching) search.select();
    else if (searching ? ["ArrowDown", "Enter"].includes(event.key) : event.key === "Escape") focusRow();
    else return;
    event.preventDefault();
  };
  for (const [id, pages] of [["#previous", -1], ["#next", 1]]) {
    const turn = () => moveTo((Math.floor(cursor / pageSize()) + pages) * pageSize());
    one(id).onclick = () => one(id).ariaDisabled === "true" || turn();
  }
  search.oninput = filter;
  one("#page-size").onchange = () => moveTo(cursor);
  window.onhashchange = followAddress;
  one("#rules th").setAttribute("aria-sort", "ascending");
  if (everything.length) choose(0);
  else moveTo(0);
  followAddress();
}

all("table.sortable").forEach(makeSortable);
linkCurves(all("[data-curve]"));
if (one("#data")) exploreRules(JSON.parse(one("#data").textContent));
