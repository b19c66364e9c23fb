// Changes to the table's shape: pasting, adding and removing, and choosing the column to fill.
// Each makes a new draft, so each can be undone.
import { hasHeader, isLikelyCsv, mayBeCsv, readCells } from "./clipboard.js";
import { byId, complain, counted, element, figure, once } from "./dom.js";
import { advance, draft } from "./drafts.js";
import * as files from "./files.js";
import * as filling from "./filling.js";
import * as grid from "./grid.js";
import * as table from "./table.js";

// `options` are pairs of a value and its text. With no choice to make, the menu is hidden.
function offer(id, options, chosen) {
  byId(id).replaceChildren(...options.map(([value, text]) => element("option", { value, text, selected: value === chosen })));
  byId(id).parentNode.hidden = options.length < 2;
}

export function show() {
  const { file, sheets = [], encodings = {} } = draft.source;
  const titles = draft.header.map((title, at) => title || `Column ${at + 1}`);
  offer("target", [...[...titles, "+ New column"].entries()], draft.target);
  offer("sheet", sheets.map((name) => [name, name]), file?.sheet);
  offer("encoding", [...(file?.encoding ? [] : [["", "not sure"]]), ...Object.entries(encodings)], file?.encoding);
  byId("add-input").hidden = Boolean(file);
  byId("following").hidden = !draft.rule;
  byId("following").firstElementChild.textContent = `Filled by ${draft.rule?.name}.`;
  grid.redraw();
}

// The filled cells stay if the user worked on their column. Otherwise it may only have been a wrong guess.
byId("target").onchange = ({ target: { value } }) => {
  const [left, target, finished] = [draft.target, Number(value), filling.values()];
  const header = target < draft.header.length ? draft.header : [...draft.header, table.freshTitle(draft.header)];
  const change = (keeps) => {
    const kept = { ...draft.kept, [left]: keeps ? finished : {}, [target]: {} };
    const done = `The filled cells of ${header[left]} are ${keeps ? "kept" : "empty again"}.`;
    const other = { [keeps ? "Empty them" : "Keep them"]: () => change(!keeps) };
    advance({ header, target, kept, exceptions: [], rule: null, rules: 1 }, Object.keys(finished).length ? done : "", other);
    grid.reveal(0, target);
  };
  change(Boolean(draft.edits[left] || draft.rule));
};

byId("add-input").onclick = () => {
  const { header, target } = draft;
  const rows = table.rows().map((cells) => cells.toSpliced(target, 0, ""));
  advance(table.reshaped(rows, header.toSpliced(target, 0, table.freshTitle(header, "Input")), target + 1));
  grid.focus(0, target);
};

byId("clear").onclick = once(() => {
  if (!table.isBlank() || draft.rule) advance(table.blank(), "Cleared.");
  grid.focus(0, 0);
});

byId("learn").onclick = () => advance({ rule: null });

grid.on.removeRow = (row) => {
  advance(table.reshaped(table.rows().toSpliced(row, 1), draft.header, draft.target), `Removed row ${row + 1}.`);
  grid.focus(Math.min(row, table.height() - 1), 0, "center");
};

grid.on.removeColumn = (column) => {
  const { header, target } = draft;
  const rows = table.rows().map((cells) => cells.toSpliced(column, 1));
  advance(table.reshaped(rows, header.toSpliced(column, 1), target - (column < target)), `Removed ${header[column]}.`);
};

const widthOf = (rows) => rows.reduce((most, cells) => Math.max(most, cells.length), 0);

function fits(height, width) {
  const { file } = draft.source;
  const [rows, columns] = file ? [draft.length, draft.header.length] : [table.MAX_ROWS, table.MAX_COLUMNS];
  if (height <= rows && width <= columns) return true;
  const advice = file ? "Press Clear first to paste a new table." : "Use the command synth fill for a larger one.";
  complain(`These cells do not fit: the table holds ${figure(rows)} rows and ${figure(columns)} columns. ${advice}`);
  return false;
}

// Into an empty table, cells come as a table of their own. What has to be guessed is one click to undo.
function pasteTable(cells, actions, isTitled = hasHeader(cells)) {
  const width = widthOf(cells);
  if (!fits(cells.length - isTitled, width)) return;
  const header = isTitled ? Array.from({ length: width }, (_, at) => cells[0][at] ?? "") : null;
  const rows = cells.slice(Number(isTitled));
  const other = { [isTitled ? "There is no header" : "Row 1 is a header"]: () => pasteTable(cells, actions, !isTitled) };
  const done = `Pasted ${counted(rows.length, "row")}${isTitled ? " and a header" : ""}.`;
  advance({ ...table.holding(rows, header), rule: null }, done, { ...actions, ...(cells.length > 1 ? other : {}) });
  grid.focus(Math.max(0, rows.findIndex((row) => !row[draft.target])), draft.target);
}

function pasteAt(cells, top, left) {
  const width = left + widthOf(cells);
  if (!fits(top + cells.length, width)) return;
  const [header, edits] = [[...draft.header], structuredClone(draft.edits)];
  while (header.length < width) header.push(table.freshTitle(header, "Input"));
  cells.forEach((row, down) => row.forEach((text, across) => ((edits[left + across] ??= {})[top + down] = text)));
  advance({ header, edits, length: Math.max(draft.length, top + cells.length) }, `Pasted ${counted(cells.length, "row")}.`);
  grid.focus(top, left, "center");
}

document.onpaste = (event) => {
  const { target: field, clipboardData: data } = event;
  const isCell = field.row !== undefined;
  if (draft.mode !== "table" || (!isCell && field.matches?.("input:not([type=radio]), textarea"))) return;
  const [text, html] = [data.getData("text/plain"), data.getData("text/html")];
  if (!html.includes("<table") && data.files.length) {
    event.preventDefault();
    return files.open(data.files[0]);
  }
  const cells = readCells(text, html);
  const isOne = cells.length === 1 && cells[0].length === 1;
  if (!text) return;
  event.preventDefault();
  if (isOne && isCell) return document.execCommand("insertText", false, cells[0][0]);
  const { row = 0, column = 0 } = field;
  if (isCell && (row || column || draft.rule || !table.isBlank())) return pasteAt(cells, row, column);
  const asCsv = () => files.open(new File([text], "pasted.csv"), { "Keep as one column": asCells });
  const asCells = () => pasteTable(cells, mayBeCsv(cells) ? { "Split into columns": asCsv } : {});
  (isLikelyCsv(cells) && !html.includes("<table") ? asCsv : asCells)();
};
