// What the keys do. Letters work anywhere but in a field, and arrows in the table.
import { one } from "./dom.js";
import { PREDICATES } from "./review_controls.js";
import { VERDICTS } from "./verdicts.js";

export function listenToKeys(explorer) {
  const { controls, table } = explorer;
  const covered = () => explorer.narrow && one("#rule").matches(".open");
  const rest = () => (covered() ? one("#rule").focus() : table.focus());
  const move = (rows) => () => {
    explorer.moveTo(explorer.place + (rows.call?.() ?? rows));
    rest();
  };
  const judge = (verdict) => () => {
    controls.judge(verdict);
    move(1)();
  };
  const anywhere = {
    "/": () => {
      if (covered()) explorer.closeRule();
      one("#search").select();
    },
    f: () => one("#toggle-filters").click(),
    z: () => controls.undo(),
    s: () => controls.save(),
    Escape: () => explorer.closeRule(),
  };
  const onRule = {
    j: move(1),
    k: move(-1),
    ...Object.fromEntries(Object.entries(VERDICTS).map(([verdict, { key }]) => [key, judge(verdict)])),
    ...Object.fromEntries(PREDICATES.map((predicate, number) => [number + 1, () => controls.relate(predicate)])),
    x: () => controls.judge(""),
    c: () => {
      explorer.openRule();
      one("#comment").focus();
    },
  };
  const inTable = {
    ArrowDown: move(1),
    ArrowUp: move(-1),
    PageDown: move(() => table.pageSize),
    PageUp: move(() => -table.pageSize),
    End: move(Infinity),
    Home: move(-Infinity),
    ArrowRight: () => explorer.unfold([explorer.chosen], true),
    ArrowLeft: () => explorer.unfold([explorer.chosen], false),
  };

  function actionsAt(target) {
    if (target.matches("#search")) return { Enter: rest, ArrowDown: rest, Escape: rest };
    if (target.matches("#comment")) return { Enter: rest, Escape: rest };
    if (target.matches("input:not([type=checkbox]), select")) return { Escape: rest };
    return { ...anywhere, ...(explorer.chosen !== undefined && onRule), ...(table.body.contains(target) && inTable) };
  }

  document.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const action = actionsAt(event.target)[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
}
