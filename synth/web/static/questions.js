// "Which is right?": inputs on which the answers differ, each with the outputs to choose from.
import { button, byId, element, once } from "./dom.js";

const panel = byId("questions");

export function hide() {
  panel.hidden = true;
}

// The questions are about an earlier query. They keep their place, so that nothing moves under the pointer.
export function outdate() {
  byId("differences").inert = true;
}

// A question is {label, call, choices, other}, and a choice {output, note, choose}.
// With `again`, which looks for other questions, the panel shows even if there is none.
export function show(questions, hint, again = null) {
  byId("differences").replaceChildren(...questions.map(draw));
  byId("differences").inert = false;
  byId("questions-hint").textContent = hint;
  Object.assign(byId("differ"), { hidden: !again, onclick: again });
  panel.hidden = !questions.length && !again;
}

function draw({ label, call, choices, other }) {
  const buttons = choices.map(({ output, note = "", choose }) =>
    button({ disabled: !choose, onclick: once(choose) }, element("code", {}, output), note && element("small", {}, note)),
  );
  return element(
    "div",
    { className: "difference", role: "group", ariaLabel: label },
    element("code", {}, ...call),
    element("div", { className: "choices" }, ...buttons, button({ className: "quiet", onclick: once(other) }, "Other…")),
  );
}
