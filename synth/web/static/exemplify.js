// Inputs on which the answers differ, each with the outputs to choose from.
import { Channel } from "./api.js";
import { button, byId, coloured, element, plain } from "./dom.js";
import * as query from "./query.js";

const channel = new Channel("exemplify");
const say = (text) => (byId("exemplify-hint").textContent = text);

export function hide() {
  channel.cancel();
  byId("exemplify").hidden = true;
}

export function show(asked, programs, seed = 0) {
  const found = [];
  const finish = (hint) => {
    byId("differences").replaceChildren(...found);
    byId("exemplify").hidden = false;
    say(hint);
  };
  byId("differ").onclick = () => show(asked, programs, seed + 1);
  channel.ask(
    { ...asked, programs, seed },
    {
      difference: (difference) => found.push(question(asked, difference)),
      done: () =>
        finish(
          found.length
            ? "The answers differ here. Pick the right output to add it as an example."
            : "No input was found that can be written down and tells the answers apart.",
        ),
      error: ({ message }) => finish(message),
    },
  );
}

function question(asked, { call, choices, other, predicate }) {
  const choose = (adds) => {
    query.extend(asked, predicate, adds);
    byId("find").focus({ preventScroll: true }); // the chosen button is about to go
    byId("query").requestSubmit();
  };
  const buttons = choices.map(({ output, answers, adds }) =>
    button(
      { disabled: !adds, title: `From answer ${answers.join(", ")}`, onclick: () => choose(adds) },
      element("code", {}, output),
      element("small", {}, `#${answers.join(", ")}`),
    ),
  );
  const onclick = () => query.extend(asked, predicate, other).focus();
  buttons.push(button({ className: "quiet", onclick }, "Other…"));
  return element(
    "div",
    { className: "difference", role: "group", ariaLabel: plain(call) },
    element("code", {}, ...coloured(call)),
    element("div", { className: "choices" }, ...buttons),
  );
}
