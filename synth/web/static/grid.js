// Draws the table, and moves about in it. Rows are drawn in blocks, and only while they are near the
// part that shows, so a long table costs no more than a short one. Cells wrap, and so differ in height.
import { button, byId, element, once } from "./dom.js";
import { draft } from "./drafts.js";
import * as table from "./table.js";

const BLOCK = 20; // rows
const ROW_HEIGHT = 37; // pixels, of a block's rows until it is first drawn
const SHORTEST = 8, LONGEST = 30; // a column's least width, in characters

const frame = byId("grid");
const body = byId("body");
const drawn = new Set();

// `on` is what others do about the user's acts. `look(row)` says how a target cell shows.
export const on = { type: null, enter: null, retitle: null, removeRow: null, removeColumn: null, look: null };
let blamed = [];

const watcher = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => (isIntersecting ? draw : erase)(target)),
  { root: frame, rootMargin: "400px" },
);

const cellElement = (role, column, ...children) =>
  element("div", { role, className: column === draft.target ? "cell target" : "cell" }, ...children);
const remover = (label, act) => button({ className: "remove", tabIndex: -1, ariaLabel: label, title: label, onclick: once(act) }, "×");

export function redraw() {
  const sample = Array.from({ length: Math.min(draft.length, 5 * BLOCK) }, (_, row) => row);
  const widths = draft.header.map((title, column) => {
    const lengths = [title.length + 2, ...sample.map((row) => table.cell(row, column).length)];
    const width = Math.min(LONGEST, Math.max(column === draft.target ? 2 * SHORTEST : SHORTEST, ...lengths));
    return `minmax(min(${width + 4}ch, ${column === draft.target ? 44 : 34}vw), 1fr)`;
  });
  const digits = String(table.rowNumber(table.height() - 1)).length;
  frame.style.setProperty("--columns", `${Math.max(digits, 2) + 2}ch ${widths.join(" ")}`);
  frame.ariaRowCount = table.height() + 1;
  const titles = draft.header.map(drawTitle);
  byId("titles").replaceChildren(element("div", { role: "columnheader", className: "number-of", ariaLabel: "Row" }), ...titles);
  watcher.disconnect();
  drawn.clear();
  body.replaceChildren();
  blamed = [];
  grow();
  if (body.firstChild) draw(body.firstChild);
  if (frame.source !== draft.source.id) frame.scrollTo(0, 0);
  frame.source = draft.source.id;
}

function drawTitle(value, column) {
  const { file, header } = draft.source;
  const readOnly = Boolean(file) && column < header.length;
  const field = element("input", { value, readOnly, title: value, ariaLabel: `Title of column ${column + 1}` });
  field.oninput = () => on.retitle(column, field.value);
  const isRemovable = !file && column !== draft.target && draft.header.length > 2;
  return cellElement("columnheader", column, field, isRemovable ? remover(`Remove ${value}`, () => on.removeColumn(column)) : "");
}

// Adds the rows that the table has gained.
function grow() {
  while (body.childElementCount * BLOCK < table.height()) {
    const block = element("div", { role: "rowgroup", top: body.childElementCount * BLOCK });
    block.style.height = `${Math.min(BLOCK, table.height() - block.top) * ROW_HEIGHT}px`;
    watcher.observe(body.appendChild(block));
  }
  drawn.forEach(draw);
}

function draw(block) {
  for (let row = block.top + block.childElementCount; row < Math.min(block.top + BLOCK, table.height()); row++) {
    paint(block.appendChild(drawRow(row)));
  }
  block.style.height = "";
  drawn.add(block);
}

function erase(block) {
  if (!drawn.has(block) || block.contains(document.activeElement) || !block.offsetHeight) return;
  block.style.height = `${block.getBoundingClientRect().height}px`;
  block.replaceChildren();
  drawn.delete(block);
}

function drawRow(row) {
  const number = table.rowNumber(row);
  const cells = draft.header.map((_, column) => {
    const text = element("div", { className: "text" }, element("textarea", { rows: 1, row, column }));
    return cellElement("gridcell", column, text);
  });
  const remove = draft.source.file ? "" : remover(`Remove row ${number}`, () => on.removeRow(row));
  const heading = element("div", { role: "rowheader", className: "number-of" }, element("span", {}, number), remove);
  return element("div", { role: "row", ariaRowIndex: row + 2 }, heading, ...cells);
}

// Brings a row's cells up to date. One that is being typed in is left as it is.
function paint(line) {
  for (const field of line.querySelectorAll("textarea")) {
    const { row, column } = field;
    const look = column === draft.target && !field.isEdited ? on.look(row) : {};
    const { value = table.cell(row, column), state = "", others = [], note = "" } = look;
    if (field.value !== value && !field.isEdited) {
      field.value = value;
      if (field === document.activeElement) field.select();
    }
    field.parentNode.dataset.value = field.value;
    field.ariaLabel = `${draft.header[column]}, row ${table.rowNumber(row)}`;
    field.ariaInvalid = blamed.some(([r, c]) => r === row && c === column) || null;
    field.title = note;
    if (column !== draft.target) continue;
    field.placeholder = state === "failed" ? "no value" : row || draft.rule ? "" : "type the result";
    offer(field, state, others);
  }
}

// The buttons that make a filled value, or another reading, an example.
function offer(field, state, others) {
  const box = field.closest(".cell");
  const offered = JSON.stringify([state, state && field.value, others]);
  if (box.offered === offered) return;
  Object.assign(box, { offered, className: `cell target ${state}` });
  while (box.children[1]) box.children[1].remove();
  if (state !== "filled" && state !== "doubtful") return;
  const choice = (value, properties, ...children) =>
    button({ tabIndex: -1, onclick: once(() => accept(field.row, value)), ...properties }, ...children);
  const ariaLabel = `Accept row ${table.rowNumber(field.row)}`;
  box.append(
    choice(field.value, { className: "accept", ariaLabel, title: "This is right: use it as an example" }, "✓"),
    ...others.map((other) => choice(other, { className: "other" }, element("small", {}, "or "), other)),
  );
}

export const repaint = () => drawn.forEach((block) => [...block.children].forEach(paint));

export function blame(cells) {
  blamed = cells;
  repaint();
}

// Marks the columns that the rule reads. If they are others than before, the last is brought into sight.
export function markInputs(columns) {
  const titles = [...byId("titles").querySelectorAll(".cell")];
  const last = titles[Math.max(...columns)];
  if (last && !last.matches(".read") && !frame.querySelector(".cell:not(.target):focus-within")) {
    const hidden = last.getBoundingClientRect().right - titles[draft.target].getBoundingClientRect().left;
    if (hidden > 0 && Math.max(...columns) < draft.target) frame.scrollLeft += hidden;
  }
  titles.forEach((title, column) => title.classList.toggle("read", columns.includes(column)));
}

// As if it were typed.
export function put(row, column, text) {
  on.type(row, column, text);
  grow();
  repaint();
}

export function accept(row, value) {
  put(row, draft.target, value || table.EMPTY);
  on.enter();
}

// Scrolls to a cell, and gives its field.
export function reveal(row, column, block = "nearest") {
  if (row < 0 || row >= table.height() || !(column in draft.header)) return null;
  const at = Math.floor(row / BLOCK);
  for (const near of [at - 1, at, at + 1]) if (body.children[near]) draw(body.children[near]);
  const field = body.children[at].children[row % BLOCK].querySelectorAll("textarea")[column];
  const line = field.closest("[role=row]");
  if (block === "center") frame.scrollTop += line.getBoundingClientRect().top - frame.getBoundingClientRect().top - frame.clientHeight / 2;
  field.closest(".cell").scrollIntoView({ block: "nearest", inline: "nearest" });
  return field;
}

export function focus(row, column, block) {
  const field = reveal(row, column, block);
  field?.focus({ preventScroll: true });
  field?.select();
}

body.oninput = ({ target: field }) => {
  field.isEdited = true;
  put(field.row, field.column, field.value);
};

body.addEventListener("focusout", ({ target: field }) => {
  field.isEdited = false;
  if (field.matches("textarea")) paint(field.closest("[role=row]"));
});

// As in a spreadsheet, typing in a cell that was just reached replaces it.
body.addEventListener("focusin", ({ target }) => target.select?.());
body.onmousedown = (event) => {
  if (!event.target.matches(":is(.filled, .doubtful) textarea:not(:focus)")) return;
  event.preventDefault();
  event.target.focus();
};

body.onkeydown = (event) => {
  const { key, target: field } = event;
  if (event.isComposing || !field.matches("textarea")) return;
  const { row, column, value, selectionStart, selectionEnd } = field;
  const isWhole = !field.isEdited && selectionEnd - selectionStart === value.length;
  const isLine = !value.includes("\n") || isWhole;
  const moves = {
    ArrowUp: isLine && [row - 1, column],
    ArrowDown: isLine && [row + 1, column],
    ArrowLeft: (isWhole || !selectionEnd) && [row, column - 1],
    ArrowRight: (isWhole || selectionStart === value.length) && [row, column + 1],
    Enter: [row + 1, column],
  };
  if (!moves[key] || event.shiftKey || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "Enter") return;
    field.closest(".cell").querySelector(".accept")?.click();
  } else if (key === "Enter") on.enter();
  event.preventDefault();
  let [down, across] = moves[key];
  // After an output, a row with no inputs yet is begun at its first cell.
  if (key === "Enter" && draft.header.every((_, at) => !table.cell(down, at))) across = 0;
  focus(down, across);
};
