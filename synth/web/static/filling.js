// Asks for the target column as the user types, and shows what comes back: the cells, the rule and
// the questions. The filled cells stay until others replace them. The draft's `rules` is how many
// answers to bring back after a reload.
import { writeColumn } from "./clipboard.js";
import { byId, complain, copies, download, element, once } from "./dom.js";
import { advance, draft, save } from "./drafts.js";
import * as grid from "./grid.js";
import * as questions from "./questions.js";
import * as results from "./results.js";
import * as summary from "./summary.js";
import * as table from "./table.js";

const TYPING_PAUSE = 350;
const NOTHING = { columns: [], values: {}, doubtful: {}, failed: [], odd: [], skipped: [], copied: {}, rule: null };

let filled = NOTHING, failed = new Set();
let basis = null; // the draft as it was when `filled` was asked for
let pause, pending = false, lastTyped = null;

const isOpen = (row) => !table.cell(row, draft.target).trim();
const open = (rows) => rows.map(Number).filter(isOpen);

// The filled cells that no typed cell has replaced, by row.
export const values = () => Object.fromEntries(Object.entries(filled.values).filter(([row]) => isOpen(row)));

grid.on.look = (row) => {
  if (draft.exceptions.includes(row)) return { state: "exception", note: "An exception: the rule does not learn from it." };
  if (!isOpen(row)) return filled.odd.includes(row) ? { state: "odd", note: "The rule for the other rows gives something else. Check this cell." } : {};
  if (failed.has(row)) return { state: "failed", note: "The rule gives nothing for this row. Type its value." };
  const [value, others] = [filled.values[row], filled.doubtful[row]];
  if (value === undefined) return {};
  if (!others) return { value, state: "filled" };
  const note = others.length ? "Another rule fits your examples too." : "This row is unlike your examples.";
  return { value, others, note, state: "doubtful" };
};

grid.on.type = (row, column, text) => {
  table.setCell(row, column, text);
  if (column === draft.target) lastTyped = row;
  changed();
};

grid.on.retitle = (column, title) => {
  draft.header = draft.header.with(column, title);
  byId("target").options[column].text = title;
  changed();
};

grid.on.enter = () => pending && fill(true);

function changed() {
  save({ rules: 1 });
  results.outdate();
  questions.outdate();
  setBusy(true);
  pending = true;
  clearTimeout(pause);
  pause = setTimeout(fill, TYPING_PAUSE);
}

// For another draft. The filled cells stay if it has the same table and column.
export function reset() {
  clearTimeout(pause);
  pending = false;
  lastTyped = null;
  if (basis?.source.id !== draft.source.id || basis.target !== draft.target) [filled, failed] = [NOTHING, new Set()];
}

// Only if `reveals` may a mistake scroll the table, since that would not do in the middle of a word.
export function fill(reveals = false) {
  clearTimeout(pause);
  pending = false;
  const hasExample = Array.from({ length: draft.length }).some((_, row) => !isOpen(row));
  if (!hasExample && !draft.rule) {
    results.clear();
    questions.hide();
    return show(NOTHING);
  }
  setBusy(true);
  const asked = { ...draft, edits: structuredClone(draft.edits) };
  let differences = [];
  results.search(table.described(), draft.rules, {
    filled(result) {
      [basis, differences] = [asked, []];
      show(result);
    },
    found: ({ length }) => length > draft.rules && save({ rules: length }),
    use: ({ rule }) => advance({ rules: 1, rule: { name: "the rule that you chose", text: rule, column: draft.header[draft.target] } }),
    difference: (each) => differences.push(question(each)),
    done: () => questions.show(differences, "Your examples leave this open. Pick the right value."),
    stopped: () => basis === asked || keepOld(),
    refused: (error) => refuse(error, reveals),
  });
}

// `cells` are the inputs, by column. With no `row` they are made up, and an answer adds them to the table.
function question({ row, cells, outputs }) {
  const label = row === null ? "A new row" : `Row ${table.rowNumber(row)}`;
  const answer = (output) => {
    const at = row ?? table.rows().length;
    if (row === null) for (const [column, text] of Object.entries(cells)) grid.put(at, Number(column), text);
    if (output === undefined) return grid.focus(at, draft.target, "center");
    grid.accept(at, output);
    grid.reveal(at, draft.target);
  };
  return {
    label,
    call: [element("small", {}, label), Object.values(cells).join(" · ")],
    choices: outputs.map((output) => ({ output: output || table.EMPTY, choose: () => answer(output) })),
    other: () => answer(),
  };
}

function show(result, isOld = false) {
  [filled, failed] = [result, new Set(result.failed)];
  byId("table-mode").classList.toggle("old", isOld);
  complain();
  grid.blame([]);
  grid.markInputs(filled.columns);
  setBusy(false);
  const marked = { doubtful: open(Object.keys(filled.doubtful)), failed: open(filled.failed), odd: filled.odd };
  summary.show(filled === NOTHING ? null : open(Object.keys(filled.values)).length, isOld, filled.skipped, marked);
}

// No new cells are coming. The earlier ones stay, marked as old, unless their row has changed since.
function keepOld() {
  if (filled === NOTHING) return show(NOTHING);
  const isSame = (row) => draft.header.every((_, at) => table.cell(row, at) === table.cell(row, at, basis));
  const same = (cells) => Object.fromEntries(Object.entries(cells).filter(([row]) => isSame(row)));
  const { values, doubtful, failed, copied } = filled;
  show({ ...filled, values: same(values), doubtful: same(doubtful), failed: failed.filter(isSame), odd: [], copied: same(copied), rule: null }, true);
}

function refuse({ reason, message, cells = [], unexplained }, reveals) {
  keepOld();
  questions.hide();
  grid.blame(cells);
  const actions = {};
  for (const [row, column] of cells.slice(-2)) actions[`Go to row ${table.rowNumber(row)}`] = () => grid.focus(row, column, "center");
  // A cell that no rule explains may be right all the same.
  const blamed = cells.filter(([, column]) => column === draft.target).map(([row]) => row);
  const odd = blamed.length && !blamed.includes(lastTyped) ? blamed.at(-1) : lastTyped;
  if (unexplained && odd !== null && !isOpen(odd) && (blamed.length || filled !== NOTHING)) {
    actions[`Keep row ${table.rowNumber(odd)} as an exception`] = () => advance({ exceptions: [...draft.exceptions, odd] });
  }
  if (reason === "offline" || reason === "refused") actions["Try again"] = () => fill(true);
  complain(message.replace("with --encoding", "under “Reads as”"), actions);
  if (!reveals) return;
  byId("complaint").scrollIntoView({ block: "nearest" });
  if (cells.length) grid.reveal(...cells.at(-1), "center");
}

function setBusy(busy) {
  byId("summary").ariaBusy = busy;
  byId("download").disabled = byId("copy-column").disabled = busy || table.isBlank();
  byId("download-rule").disabled = busy || !filled.rule;
}

// Line for line with the table as it came, so that it can be pasted beside it.
copies(byId("copy-column"), () => {
  const { header, top = header ? 0 : 1 } = draft.source;
  const lines = header ? [draft.header[draft.target]] : [];
  for (const row of table.rows().keys()) {
    const text = isOpen(row) ? filled.values[row] : table.cell(row, draft.target);
    lines[table.rowNumber(row) - top] = filled.copied[row] ?? text;
  }
  return writeColumn(Array.from(lines, (line) => line ?? ""));
});

byId("download-rule").onclick = once(() => download(`${draft.header[draft.target]}.rule`, new Blob([filled.rule])));
