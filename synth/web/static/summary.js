// The counts under the table, and the buttons that step through its marked rows.
import { byId, figure } from "./dom.js";
import { draft } from "./drafts.js";
import * as grid from "./grid.js";
import * as table from "./table.js";

const NAMED_ROWS = 3;

let cursor = -1; // the row that last had the focus
byId("body").addEventListener("focusin", ({ target }) => (cursor = target.row ?? cursor));

// `count` is of the filled cells, or null if none was asked for. `marked` has rows in order, by their mark.
export function show(count, isOld, skipped, marked) {
  const named = skipped.slice(0, NAMED_ROWS).map(table.rowNumber).join(", ") + (skipped.length > NAMED_ROWS ? ", …" : "");
  byId("filled-count").textContent =
    count === null ? "" : `${figure(count)} filled${isOld ? " before your last change" : ""}${named && `; left alone: row ${named}`}`;
  const go = (row) => grid.focus(row, draft.target, "center");
  for (const [name, rows] of Object.entries(marked)) {
    const [label, previous, next] = byId(name).children;
    byId(name).hidden = !rows.length;
    label.textContent = `${figure(rows.length)} ${name}`;
    previous.onclick = () => go(rows.findLast((row) => row < cursor) ?? rows.at(-1));
    next.onclick = () => go(rows.find((row) => row > cursor) ?? rows[0]);
  }
}
