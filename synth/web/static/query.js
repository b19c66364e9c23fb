// The query, as {rows} or {text}: in the form, in a link, and with its mistakes marked.
import { byId, element } from "./dom.js";
import * as grid from "./grid.js";

const form = byId("query");
const text = byId("text");
const mode = form.elements.mode;

export const read = () => (mode.value === "rows" ? { rows: grid.read() } : { text: text.value });

export function write(query) {
  mode.value = query.rows ? "rows" : "text";
  if (query.rows) grid.write(query.rows);
  else text.value = query.text;
  refresh();
}

export const focus = () => (mode.value === "rows" ? grid.field(0, 0) : text).focus();

// The query stands after the #, which browsers send to no server.
export const toLink = ({ rows, text }) =>
  `#${new URLSearchParams(rows ? { rows: JSON.stringify(rows) } : { text })}`;

export function fromLink(link) {
  const fields = new URLSearchParams(link.slice(1));
  if (fields.has("text")) return { text: fields.get("text") };
  if (!fields.has("rows")) return null;
  return { rows: JSON.parse(fields.get("rows")).map((row) => row.map(String)) };
}

// Adds an example to the query that it is about, and gives the field in which it ends.
export function extend(asked, predicate, { row, clause }) {
  if (asked.rows) return grid.add(row);
  write({ text: `${predicate}\n&& ${clause}` });
  return text;
}

export function complain({ message, position, cell }) {
  byId("complaint").textContent = message;
  const culprit = cell ? grid.field(...cell) : position != null && text;
  if (!culprit) return;
  culprit.setAttribute("aria-invalid", "true");
  culprit.focus();
  if (cell) return;
  const before = [...text.value].slice(0, position).join(""); // the server counts code points
  const rest = text.value.slice(before.length);
  const [word] = rest.match(/^("(\\.|[^"\\])*"|[\p{L}\p{N}_']+|[-!#$%&*+./<=>?@^|~:]+|.|)/u);
  byId("mirror").replaceChildren(before, element("mark", {}, word || " "), rest.slice(word.length));
  text.setSelectionRange(before.length, before.length);
}

export function refresh() {
  byId("rows-mode").hidden = mode.value !== "rows";
  byId("text-mode").hidden = mode.value !== "text";
  byId("mirror").textContent = text.value;
  byId("complaint").textContent = "";
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
}

form.oninput = refresh;

text.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
