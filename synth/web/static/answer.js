// One answer: its program and confidence, a box for trying it, and its exports.
import { Channel } from "./api.js";
import { button, byId, coloured, copies, element, once, plain } from "./dom.js";

const TYPING_PAUSE = 200;
const SURE = 0.9;

// What the user last chose holds for every later answer.
const chosen = { language: "Python", dialect: 0 };

// `use`, if given, fills the table by this answer.
export function card(answer, rank, about, use) {
  const item = byId("answer").content.firstElementChild.cloneNode(true);
  const part = (selector) => item.querySelector(selector);
  part(".rank").append(rank);
  part(".program").append(...coloured(answer.program));
  part(".type").append(answer.rule ? `from ${about.titles.join(", ")}` : about.type);
  if (answer.confidence === null) part(".confidence").remove();
  else {
    part(".confidence").append(`${Math.min(99, Math.round(100 * answer.confidence))}% confident`);
    part(".confidence").classList.toggle("low", answer.confidence < SURE);
  }
  if (use) part(".use").onclick = once(use);
  else part(".use").remove();
  offerExports(part, answer.exports);
  const run = offerTrial(part, answer, about);
  part("details").ontoggle = ({ target }) => target.open && run();
  part("details").open = rank === 1;
  return item;
}

// `exports` has, for each language, a list of {dialect, code} or {dialect, refusal}.
function offerExports(part, exports) {
  const languages = Object.keys(exports);
  const tabs = languages.map((language) => button({ role: "tab", onclick: () => select(language) }, language));
  let code;
  function select(language) {
    chosen.language = language;
    for (const tab of tabs) {
      tab.ariaSelected = tab.textContent === language;
      tab.tabIndex = tab.textContent === language ? 0 : -1;
    }
    const forms = exports[language];
    part("select").replaceChildren(...forms.map(({ dialect }) => element("option", {}, dialect)));
    part("select").hidden = forms.length < 2;
    part("select").selectedIndex = forms.length < 2 ? 0 : chosen.dialect;
    const form = forms[part("select").selectedIndex];
    code = form.code;
    part("pre").replaceChildren(code ? element("code", {}, ...coloured(code)) : element("p", {}, form.refusal));
    part("pre").ariaLabel = part("pre").dataset.language = language;
    part(".copy").disabled = !code;
  }
  part("[role=tablist]").append(...tabs);
  part("[role=tablist]").onkeydown = ({ key, target }) => {
    const next = tabs.at((tabs.indexOf(target) + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)) % tabs.length);
    if (next === target) return;
    next.focus();
    next.click();
  };
  part("select").onchange = ({ target }) => {
    chosen.dialect = target.selectedIndex;
    select(part("pre").dataset.language);
  };
  copies(part(".copy"), () => plain(code));
  select(chosen.language);
}

// Gives the function that runs the program, if every argument is typed.
function offerTrial(part, { program }, { type, declarations, parameters, sample, titles = parameters }) {
  const fields = titles.map((title, at) =>
    element("input", { value: sample[at] ?? "", title, placeholder: title, ariaLabel: `Argument ${at + 1}: ${title}` }),
  );
  part(".arguments").append(...fields);
  const channel = new Channel("try");
  const show = (textContent, className = "", ariaBusy = false) => Object.assign(part("output"), { textContent, className, ariaBusy });
  const isComplete = () => fields.every((field) => field.value);
  let pause;
  const run = () => {
    clearTimeout(pause);
    show("Running…", "", true);
    channel.ask(
      { program: plain(program), type, declarations, arguments: fields.map((field) => field.value) },
      {
        queued: () => show("Waiting for another run to end…", "", true),
        value: ({ value }) => show(value),
        error: ({ message }) => show(message, "fault"),
      },
    );
  };
  part(".try").oninput = () => {
    clearTimeout(pause);
    channel.cancel();
    if (!isComplete()) return show("");
    show("Running…", "", true);
    pause = setTimeout(run, TYPING_PAUSE);
  };
  part(".try").onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  return () => isComplete() && run();
}
