// Cells as spreadsheets put them on the clipboard, and take them from it: a tab between cells, and
// quotes around a cell that holds a tab or a line break. Any other quote is part of its cell.

const CELL = /(?:"((?:[^"]|"")*)"|[^\t\n]*)(\t|\n|$)/gy;
const HEADER_EVIDENCE = 50; // rows

const isRectangle = (rows) => rows.every((cells) => cells.length === rows[0].length);

function unquoted(text) {
  const rows = [[]];
  for (const [whole, quoted, separator] of text.matchAll(CELL)) {
    const typed = whole.slice(0, whole.length - separator.length);
    rows.at(-1).push(/[\t\n"]/.test(quoted ?? "") ? quoted.replaceAll('""', '"') : typed);
    if (!separator) break;
    if (separator === "\n") rows.push([]);
  }
  return rows;
}

// The text alone is ambiguous. A quote that opens one cell and another that ends a later one look like
// quoting, and LibreOffice quotes nothing, not even a lone cell of several lines. The HTML that comes
// with the text tells how many rows and cells there are. Failing that, what is copied is a rectangle.
export function readCells(plain, html = "") {
  const text = plain.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const literal = text.split("\n").map((line) => line.split("\t"));
  const quoted = text.includes('"') ? unquoted(text) : literal;
  const isLiteral = isRectangle(literal) && (!isRectangle(quoted) || (literal.length > quoted.length && literal[0].length > 1));
  const readings = isLiteral ? [literal, quoted] : [quoted, literal];
  const rows = html.split(/<tr\b/i).slice(1).filter((row) => !/^[^>]*display:none/.test(row)); // Excel may add a hidden one
  const count = rows.join("").match(/<t[dh]\b/gi)?.length;
  const fitting = [...readings, ...(count === 1 ? [[[text]]] : [])].filter((each) => each.length === rows.length);
  return fitting.find((each) => each.flat().length === count) ?? fitting[0] ?? readings[0];
}

export const writeColumn = (cells) =>
  cells.map((cell) => (/[\t\r\n]|^"/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join("\n");

// Names of two words and of three have one shape.
const shape = (cell) => cell.replace(/\p{L}[\p{L}\p{M}'’-]*/gu, "a").replace(/\d+/g, "9").replace(/a( a)+/g, "a a");
const isTitle = (cell) => /^\p{L}[\p{L}\p{M} _()/#%$.-]*\d?$/u.test(cell.trim());
const USUAL_TITLE = /^(\w+[ _])?((sur|user|file)?name|e-?mail|address|city|country|title|description|input|output|id)$/i;

// Titles, of which one is a usual one or heads cells that are all of some other shape. The user can say otherwise.
export function hasHeader([first, ...rest]) {
  if (rest.length < 2 || !first.every(isTitle) || new Set(first).size < first.length) return false;
  return first.some((title, at) => {
    const below = rest.slice(0, HEADER_EVIDENCE).map((cells) => cells[at]).filter(Boolean);
    if (USUAL_TITLE.test(title)) return !below.some((cell) => USUAL_TITLE.test(cell));
    return below.length > 1 && below.every((cell) => shape(cell) !== shape(title));
  });
}

// One column in which every line has a comma or semicolon may be the text of a CSV file.
export const mayBeCsv = (rows) => rows.length > 1 && rows[0].length === 1 && /[,;]/.test(rows[0][0]);

// It most likely is, if the first line is a row of titles with no space after the marks.
export const isLikelyCsv = (rows) =>
  mayBeCsv(rows) && !/[,;] /.test(rows[0][0]) && rows[0][0].replaceAll('"', "").split(/[,;]/).every(isTitle);
