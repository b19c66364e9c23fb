// The grid of examples. Each row holds the inputs, then the output.
import { button, byId, element } from "./dom.js";

export const BLANK = [[], [], []];
const MAX_ROWS = 5000;

const head = byId("grid").tHead.rows[0];
const body = byId("grid").tBodies[0];
const fieldsOf = (row) => [...row.querySelectorAll("input")];
const cellsIn = (row) => fieldsOf(row).map((field) => field.value);

export const read = () => [...body.rows].map(cellsIn);
export const field = (row, column) => (body.rows[row] ? fieldsOf(body.rows[row]).at(column) : undefined);

// Rows that are there already are kept, since drawing thousands takes a second.
export function write(rows) {
  const width = Math.max(2, ...rows.map((row) => row.length));
  const labels = Array.from({ length: width - 1 }, (_, at) => (width > 2 ? `Input ${at + 1}` : "Input"));
  if (head.querySelectorAll("th").length !== width) drawHead(labels);
  const wanted = rows.length ? rows : [[]];
  for (const row of [...body.rows].slice(wanted.length)) row.remove();
  const drawn = [...body.rows];
  for (const [index, cells] of wanted.entries()) {
    const row = drawn[index] ?? body.appendChild(drawRow(index, [...labels, "Output"]));
    for (const [at, field] of fieldsOf(row).entries()) {
      if (field.value !== (cells[at] ?? "")) field.value = cells[at] ?? "";
    }
  }
  fill({});
}

// Takes the place of a row that waits with the same inputs, or else of an empty one.
export function add(cells) {
  const rows = read();
  const waits = (row) => !row.at(-1) && row.slice(0, -1).every((cell, at) => cell === cells[at]);
  const places = [rows.findIndex(waits), rows.findIndex((row) => !row.some(Boolean)), rows.length];
  const index = places.find((place) => place >= 0);
  rows[index] = cells;
  write(rows);
  return field(index, -1);
}

// Shows what the best answer gives for the rows that have no output.
export function fill(outputs) {
  for (const output of body.querySelectorAll(".filled")) {
    Object.assign(output, { placeholder: " ", className: "output" });
  }
  for (const [index, placeholder] of Object.entries(outputs)) {
    Object.assign(field(index, -1), { placeholder, className: "output filled" });
  }
}

function drawHead(labels) {
  const titles = labels.map((label, at) =>
    element("th", {}, label, labels.length > 1 ? remover(`Remove ${label}`, () => removeInput(at)) : ""),
  );
  const [number, arrow, remove] = ["number-of", "arrow", "remove"].map((className) => element("td", { className }));
  head.replaceChildren(number, ...titles, arrow, element("th", {}, "Output"), remove);
  body.replaceChildren();
}

function drawRow(index, labels) {
  const fields = labels.map((label) => element("input", { placeholder: " ", ariaLabel: `${label}, row ${index + 1}` }));
  fields.at(-1).className = "output";
  const boxes = fields.map((each) => element("td", {}, each));
  boxes.splice(-1, 0, element("td", { className: "arrow", ariaHidden: "true" }, "→"));
  const remove = element("td", { className: "remove" }, remover(`Remove row ${index + 1}`, () => removeRow(index)));
  return element("tr", {}, element("td", { className: "number-of" }), ...boxes, remove);
}

const remover = (label, onclick) => button({ className: "quiet", ariaLabel: label, title: label, onclick }, "×");

function change(rows, row, column) {
  write(rows);
  body.dispatchEvent(new Event("input", { bubbles: true }));
  field(Math.min(row, body.rows.length - 1), column).focus();
}

const addRow = () => change([...read(), []], Infinity, 0);
const removeRow = (index) => change(read().toSpliced(index, 1), index, 0);
const removeInput = (at) => change(read().map((row) => row.toSpliced(at, 1)), 0, 0);
const placeOf = (input) => [input.closest("tr").sectionRowIndex, fieldsOf(input.closest("tr")).indexOf(input)];

byId("add-row").onclick = addRow;
byId("add-input").onclick = () => change(read().map((row) => row.toSpliced(-1, 0, "")), 0, -2);
byId("clear").onclick = () => change(BLANK, 0, 0);

body.oninput = () => fill({});

body.onkeydown = (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  const [row, column] = placeOf(event.target);
  if (row + step === body.rows.length && cellsIn(body.rows[row]).some(Boolean)) addRow();
  else field(row + step, column)?.focus();
};

// A spreadsheet copies tabs between cells, and quotes a cell that holds a tab or a line break.
const CELL = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/gy;

function readPasted(text) {
  const rows = [[]];
  for (const [whole, quoted, , separator] of text.replace(/\r\n?/g, "\n").replace(/\n$/, "").matchAll(CELL)) {
    const typed = whole.slice(0, whole.length - separator.length);
    rows.at(-1).push(/[\t\n"]/.test(quoted ?? "") ? JSON.stringify(quoted.replaceAll('""', '"')) : typed);
    if (!separator) break;
    if (separator === "\n") rows.push([]);
  }
  return rows;
}

body.onpaste = (event) => {
  const text = event.clipboardData.getData("text/plain");
  if (!/[\t\r\n]./s.test(text.replace(/\r\n$/, "")) || !event.target.matches("input")) return;
  event.preventDefault();
  const [top, left] = placeOf(event.target);
  const pasted = readPasted(text);
  if (top + pasted.length > MAX_ROWS) {
    byId("complaint").textContent = `The grid holds ${MAX_ROWS.toLocaleString("en")} rows. Use synth fill for a longer table.`;
    return;
  }
  const width = Math.max(...pasted.map((cells) => left + cells.length));
  const extra = (row) => Array(Math.max(0, width - row.length)).fill("");
  const rows = read().map((row) => row.toSpliced(-1, 0, ...extra(row)));
  for (const [down, cells] of pasted.entries()) {
    (rows[top + down] ??= rows[0].map(() => "")).splice(left, cells.length, ...cells);
  }
  change(rows, top, left);
};
