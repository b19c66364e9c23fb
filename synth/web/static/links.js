// A query in an address. It stands after the #, which browsers send to no server.
import * as table from "./table.js";

export function toLink({ mode, text, rows, header, column }) {
  if (mode === "text") return `#${new URLSearchParams({ text })}`;
  const titled = header ? { header: JSON.stringify(header), column } : {};
  return `#${new URLSearchParams({ rows: JSON.stringify(rows), ...titled })}`;
}

// The fields of a draft, or null if the link holds no query. Throws if it is damaged.
export function fromLink(link) {
  const fields = new URLSearchParams(link.slice(1));
  if (fields.has("text")) return { mode: "text", text: fields.get("text"), asked: fields.get("text") };
  if (!fields.has("rows")) return null;
  const rows = JSON.parse(fields.get("rows")).map((row) => row.map(String));
  const header = JSON.parse(fields.get("header"))?.map(String);
  const width = header?.length ?? rows.reduce((most, row) => Math.max(most, row.length), 2);
  const column = Number(fields.get("column") ?? width - 1);
  if (!Number.isInteger(column) || column < 0 || column >= width) throw new RangeError("no such column");
  return { ...table.holding(rows, header, column), rule: null };
}
