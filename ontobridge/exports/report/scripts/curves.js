// The curves of a benchmark follow the rows of its table.
import { all, make, one } from "./dom.js";

const COLOURS = 8;

export function linkCurves(rows) {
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
