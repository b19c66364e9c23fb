// The draft's table. Its `source` holds the rows as they were opened or pasted. Over those lie `kept`,
// the filled cells of columns that were finished earlier, and `edits`, the cells typed since. Both are
// by column and then row. `target` is the column to fill, and `exceptions` are the rows whose typed
// cell there is no example.
import { draft, newId } from "./drafts.js";

export const MAX_ROWS = 100_000;
export const MAX_COLUMNS = 500;
export const EMPTY = "<empty>"; // typed into a cell, it says that the cell should be empty
const LEAST_ROWS = 4;

export const cell = (row, column, { edits, kept, source } = draft) =>
  edits[column]?.[row] ?? kept[column]?.[row] ?? source.rows[row]?.[column] ?? "";

export const rowNumber = (row) => draft.source.numbers?.[row] ?? row + 1;
export const isBlank = () => !draft.source.file && !rows().length;

// Unless it is a file's, the table ends in an empty row for typing in.
export const height = () => (draft.source.file ? draft.length : Math.min(MAX_ROWS, Math.max(LEAST_ROWS, draft.length + 1)));

export function setCell(row, column, text) {
  (draft.edits[column] ??= {})[row] = text;
  draft.length = Math.max(draft.length, row + 1);
  if (column === draft.target && !text) draft.exceptions = draft.exceptions.filter((each) => each !== row);
}

// Every row up to the last that holds anything.
export function rows() {
  const all = Array.from({ length: draft.length }, (_, row) => draft.header.map((_, column) => cell(row, column)));
  return all.slice(0, all.findLastIndex((cells) => cells.some(Boolean)) + 1);
}

export function freshTitle(header, stem = "Output") {
  let title = stem;
  for (let number = 2; header.includes(title); number++) title = `${stem} ${number}`;
  return title;
}

// The column that someone has begun to fill: typed at the top, and empty below. Otherwise a new one.
function begun(rows, width) {
  const below = rows.length > LEAST_ROWS ? rows.slice(0, -1) : rows; // the last may hold totals
  for (let column = width - 1; column >= 0 && width > 1; column--) {
    const gap = below.findIndex((cells) => !cells[column]?.trim());
    if (gap >= 0 && below.slice(gap).every((cells) => !cells[column]?.trim())) return column;
  }
  const empty = rows.filter((cells) => !cells[width - 1]?.trim()).length;
  return width > 1 && 2 * empty >= rows.length ? width - 1 : width;
}

// The fields of a draft that holds these rows. `more` goes into its source.
export function holding(rows, header = null, target = null, more = {}) {
  const width = header?.length ?? rows.reduce((most, cells) => Math.max(most, cells.length), 1);
  target ??= begun(rows, width);
  const inputs = Math.max(width, target + 1) - 1;
  const title = (_, at) => (at === target ? "Output" : inputs > 1 ? `Input ${at + (at < target)}` : "Input");
  const titles = header ? [...header] : Array.from({ length: inputs + 1 }, title);
  if (target === titles.length) titles.push(freshTitle(titles));
  const source = { id: newId(), rows, header, ...more };
  return { mode: "table", source, header: titles, target, length: rows.length, edits: {}, kept: {}, exceptions: [], rules: 1 };
}

export const blank = () => ({ ...holding([], null, 1), rule: null });

// The same table with other rows or columns. It keeps in mind whether it came with a header.
export const reshaped = (rows, header, target) => holding(rows, header, target, { header: draft.source.header && header });

// The table as a request describes it. `filled` holds further cells of the target, by row.
export function described(filled = {}) {
  const { source, header, target: column, exceptions, rule } = draft;
  const edits = {};
  for (const layer of [source.file ? draft.kept : {}, source.file ? draft.edits : {}, { [column]: filled }]) {
    for (const [at, cells] of Object.entries(layer)) edits[at] = { ...edits[at], ...cells };
  }
  return { ...(source.file ? { file: source.file } : { rows: rows() }), header, column, edits, exceptions, rule: rule?.text };
}
