// One answer: its program and type, a box for trying it, and its Python.
import { Channel } from "./api.js";
import { byId, coloured, copies, element, plain } from "./dom.js";

const TYPING_PAUSE = 200;

export function card(answer, rank, { type, parameters, sample }) {
  const item = byId("answer").content.firstElementChild.cloneNode(true);
  const part = (selector) => item.querySelector(selector);
  part(".rank").append(rank);
  part(".program").append(...coloured(answer.program));
  part(".type").append(type);
  part(".cost").append(`cost ${answer.cost}`);
  part(".python code").append(...coloured(answer.python));
  copies(part(".copy"), () => plain(answer.python));

  const fields = parameters.map((parameter, at) =>
    element("input", { value: sample[at] ?? "", placeholder: parameter, ariaLabel: `Argument ${at + 1}: ${parameter}` }),
  );
  part(".arguments").append(...fields);

  const channel = new Channel("try");
  const show = (textContent, className) => Object.assign(part("output"), { textContent, className });
  const run = () =>
    channel.ask(
      { program: plain(answer.program), type, arguments: fields.map((field) => field.value) },
      { value: ({ value }) => show(value, ""), error: ({ message }) => show(message, "failed") },
    );
  const runIfComplete = () => {
    if (fields.every((field) => field.value)) return run();
    channel.cancel();
    show("", "");
  };
  let pause;
  part(".try").oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(runIfComplete, TYPING_PAUSE);
  };
  part(".try").onsubmit = (event) => {
    event.preventDefault();
    clearTimeout(pause);
    run();
  };
  part("details").ontoggle = ({ target }) => {
    if (!target.open) return;
    part("pre").scrollTop = part("pre").scrollHeight; // the function comes after its helpers
    runIfComplete();
  };
  part("details").open = rank === 1;
  return item;
}
