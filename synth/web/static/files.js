// Opening a table or a rule, and downloading the filled table. The server reads and writes files, as
// the command does, but keeps none: each request brings the file with it.
import { Channel } from "./api.js";
import { byId, complain, counted, download, notify, once } from "./dom.js";
import { advance, draft } from "./drafts.js";
import * as filling from "./filling.js";
import * as table from "./table.js";

const MAX_MEGABYTES = 40;

const [opening, writing] = [new Channel("open"), new Channel("download")];

const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });

function refuse(message) {
  notify();
  complain(message);
  byId("complaint").scrollIntoView({ block: "nearest" });
}

export async function open(blob, actions = {}) {
  if (blob.size > MAX_MEGABYTES * 2 ** 20) {
    return refuse(`${blob.name} is over the page's limit of ${MAX_MEGABYTES} MB. Use the command synth fill for it.`);
  }
  const data = await base64(blob).catch(() => null);
  if (data === null) return refuse(`${blob.name} cannot be read. Is it a folder?`);
  read({ name: blob.name, data }, actions);
}

// With `reread`, the source that this is another reading of, what was typed carries over.
function read(file, actions = {}, reread = null) {
  notify(`Opening ${file.name}…`);
  opening.ask(
    { file },
    {
      table({ header, rows, top, numbers, sheet, sheets, encodings }) {
        const more = { file: { ...file, sheet }, top, numbers, sheets, encodings: reread?.encodings ?? encodings };
        const fields = table.holding(rows, header, null, more);
        if (reread) return advance({ source: fields.source, header: [...header, ...draft.header.slice(header.length)] });
        const doubt = Object.keys(encodings).length ? " Its letters can be read in two ways: check “Reads as”." : "";
        advance(draft.rule ? following(draft.rule, fields) : fields, `Opened ${file.name}, with ${counted(rows.length, "row")}.${doubt}`, actions);
      },
      rule({ text, column, columns }) {
        const rule = { name: `the rule ${file.name}`, text, column };
        const fields = table.isBlank() ? table.holding([], [...columns, column], columns.length) : draft;
        advance(following(rule, fields), `Opened the rule ${file.name}.`);
      },
      error: ({ message }) => refuse(message),
    },
  );
}

// A rule fills the column of its own name, which is added if the table lacks it.
function following(rule, fields) {
  const { header, source } = fields;
  const isSpare = fields.target >= (source.header?.length ?? Infinity) && !fields.edits[fields.target];
  const titles = header.includes(rule.column) ? header : [...(isSpare ? header.toSpliced(fields.target, 1) : header), rule.column];
  return { ...fields, edits: structuredClone(fields.edits), mode: "table", exceptions: [], rule, header: titles, target: titles.indexOf(rule.column) };
}

for (const id of ["open-table", "open-rule"]) {
  const chooser = byId(`${id}-file`);
  byId(id).onclick = () => chooser.click();
  chooser.onchange = () => {
    if (chooser.files[0]) open(chooser.files[0]);
    chooser.value = "";
  };
}

byId("sheet").onchange = ({ target }) => read({ ...draft.source.file, sheet: target.value });
byId("encoding").onchange = ({ target }) => read({ ...draft.source.file, encoding: target.value }, {}, draft.source);

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
document.ondragover = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  open(event.dataTransfer.files[0]);
};

byId("download").onclick = once(() => {
  const name = (draft.source.file?.name ?? "table.csv").replace(/(\.[^.]*)?$/, "-filled$1");
  notify(`Writing ${name}…`);
  writing.ask(table.described(filling.values()), {
    file({ data }) {
      const text = atob(data);
      download(name, new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]));
      notify();
    },
    error: ({ message }) => refuse(message),
  });
});
