// The query as text: a predicate, examples, a type or an expression. The draft's `asked` is the text
// that the answers are for, and `count` is how many of them to bring back after a reload.
import { Channel } from "./api.js";
import { byId, coloured, complain, element, plain } from "./dom.js";
import { advance, draft, save } from "./drafts.js";
import { toLink } from "./links.js";
import * as questions from "./questions.js";
import * as results from "./results.js";

const LULL = 700; // milliseconds without a new answer, after which those so far are told apart

const field = byId("text");
const channel = new Channel("exemplify");
let lull;

export function reset() {
  clearTimeout(lull);
  channel.cancel();
}

export function show() {
  field.value = byId("mirror").textContent = draft.text;
  field.ariaInvalid = null;
  if (draft.asked === draft.text) search();
}

function edit(text) {
  if (field.value !== text) field.value = text;
  byId("mirror").textContent = text;
  field.ariaInvalid = null;
  save({ text });
  complain();
  reset();
  results.outdate();
  questions.outdate();
}

// Back then leads to the query before this one.
function submit() {
  const { text, asked } = draft;
  if (text === asked) return search();
  if (asked !== null) save({ text: asked });
  advance({ text, asked: text, count: results.PAGE }, "", {}, toLink({ mode: "text", text }));
}

function search() {
  let programs = [], compared = 0, asked = null;
  const compare = () => {
    clearTimeout(lull);
    if (asked) return questions.show([asked], "One more example would put this fit to the test.");
    if (programs.length < 2) return questions.hide();
    if (programs.length > compared) exemplify([...programs]);
    compared = programs.length;
  };
  complain();
  results.search({ text: draft.text }, draft.count, {
    found(all, { kind }) {
      if (all.length > draft.count) save({ count: all.length });
      if (kind === "specification") programs = all;
      clearTimeout(lull);
      lull = setTimeout(compare, LULL);
    },
    difference: (each) => (asked = question(each)),
    done: compare,
    stopped: compare,
    refused(error) {
      results.clear();
      questions.hide();
      underline(error);
    },
  });
}

function exemplify(programs, seed = 0) {
  const found = [];
  const finish = (hint) => questions.show(found, hint, () => exemplify(programs, seed + 1));
  const none = "No input was found that can be written down and tells the answers apart.";
  channel.ask(
    { text: draft.asked, programs, seed },
    {
      difference: (difference) => found.push(question(difference)),
      done: () => finish(found.length ? "The answers differ here. Pick the right output to add it as an example." : none),
      error: ({ message }) => finish(message),
    },
  );
}

function question({ call, choices, opening }) {
  const add = (output) => {
    edit(opening + output);
    field.focus({ preventScroll: Boolean(output) });
  };
  return {
    label: plain(call),
    call: coloured(call),
    choices: choices.map(({ output, answers, fails }) => ({
      output,
      note: `#${answers.join(", ")}`,
      choose: !fails && (() => (add(output), submit())),
    })),
    other: () => add(""),
  };
}

function underline({ message, position }) {
  complain(message);
  byId("complaint").scrollIntoView({ block: "nearest" });
  if (position == null) return;
  const before = [...field.value].slice(0, position).join(""); // the server counts code points
  const rest = field.value.slice(before.length);
  const [word] = rest.match(/^("(\\.|[^"\\])*"|[\p{L}\p{N}_']+|[-!#$%&*+./<=>?@^|~:]+|.|)/u);
  byId("mirror").replaceChildren(before, element("mark", {}, word || " "), rest.slice(word.length));
  field.ariaInvalid = true;
  field.focus();
  field.setSelectionRange(before.length, before.length);
}

byId("find").onclick = submit;
field.oninput = () => edit(field.value);
field.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  submit();
};
