// Shows the draft, whenever another takes its place.
import { byId, complain, copies, element, once } from "./dom.js";
import { advance, draft, save, start } from "./drafts.js";
import * as editing from "./editing.js";
import * as filling from "./filling.js";
import * as grid from "./grid.js";
import { fromLink, toLink } from "./links.js";
import * as predicate from "./predicate.js";
import * as questions from "./questions.js";
import * as results from "./results.js";
import { STARTERS } from "./starters.js";
import * as table from "./table.js";

const MAX_LINKED_ROWS = 1000;

const modes = document.getElementsByName("mode");
let isDamaged = false;

function show() {
  const isTable = draft.mode === "table";
  // Questions about a predicate keep their place while the one that was picked is searched.
  if (isTable || document.body.dataset.mode !== "text") questions.hide();
  else questions.outdate();
  document.body.dataset.mode = draft.mode;
  for (const each of modes) each.checked = each.value === draft.mode;
  byId("share").hidden = isTable && (Boolean(draft.source.file) || draft.length > MAX_LINKED_ROWS);
  filling.reset();
  predicate.reset();
  results.clear();
  complain();
  if (isTable) {
    editing.show();
    filling.fill(true);
  } else predicate.show();
  if (isDamaged) complain("This link is damaged: perhaps only part of it was copied.");
  isDamaged = false;
}

function linked() {
  try {
    return fromLink(location.hash);
  } catch {
    isDamaged = true;
    return {};
  }
}

const focus = () => (draft.mode === "table" ? grid.focus(0, 0) : byId("text").focus());

for (const each of modes) {
  each.onchange = () => {
    save({ mode: each.value });
    show();
  };
}

for (const [name, starter] of Object.entries(STARTERS)) {
  const href = toLink(starter);
  const follow = once(() => {
    const isInUse = starter.text ? draft.text : !table.isBlank();
    advance({ ...fromLink(href), count: results.PAGE }, isInUse ? `Opened the example “${name}”.` : "", {}, starter.text && href);
    scrollTo(0, 0);
  });
  const onclick = (event) => event.ctrlKey || event.metaKey || follow(event);
  byId("starters").append(element("li", {}, element("a", { href, onclick }, name)));
}

copies(byId("share"), () => new URL(toLink({ ...draft, rows: table.rows(), column: draft.target }), location).href);

document.onkeydown = (event) => {
  if (event.key === "Escape") results.stop();
  if (event.key === "/" && !event.target.matches("input:not([type]), textarea")) {
    event.preventDefault();
    focus();
  }
};

await start(() => ({ ...table.blank(), text: "", asked: null, count: results.PAGE }), linked, show);
if (draft.mode === "table" ? table.isBlank() : !draft.asked) focus();
