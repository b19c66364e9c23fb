// The list of answers, and the search that feeds it.
import { card } from "./answer.js";
import { Channel } from "./api.js";
import { byId, counted, plain } from "./dom.js";

export const PAGE = 5;
const MAX_ANSWERS = 100;

const channel = new Channel("search");
const panel = byId("results");
let halt = null;

export const stop = () => halt?.();
byId("stop").onclick = stop;

function say(text, isFault = false) {
  Object.assign(byId("status"), { textContent: text, className: isFault ? "fault" : "" });
}

function setBusy(busy) {
  byId("progress").ariaBusy = busy;
  byId("more").ariaDisabled = busy; // so that it keeps the focus
  byId("stop").hidden = !busy;
}

function drop() {
  channel.cancel();
  halt = null;
  setBusy(false);
  say("");
}

function empty() {
  byId("answers").replaceChildren();
  panel.classList.remove("old");
  byId("outcome").hidden = byId("more").hidden = true;
}

export function clear() {
  drop();
  empty();
}

// The query has changed, so what is shown answers an earlier one.
export function outdate() {
  drop();
  panel.classList.toggle("old", byId("answers").hasChildNodes() || !byId("outcome").hidden);
}

// `hooks` hear of the server's events, of `found(programs, about)`, of `stopped()`, and of `refused(error)`
// if there is no answer. `use(answer)` fills by a later answer. The server keeps nothing, so more answers are the same search for longer.
export function search(job, count, hooks, programs = []) {
  const started = performance.now();
  const isMore = programs.length > 0;
  let about, received = 0;

  const finish = (status, isFault) => {
    drop();
    say(status, isFault);
    if (isFault) byId("progress").scrollIntoView({ block: "nearest" });
  };
  const tally = () => counted(programs.length, "answer");

  if (!isMore) outdate();
  halt = () => {
    finish(programs.length ? `Stopped with ${tally()}` : "Stopped");
    hooks.stopped?.();
  };
  byId("more").onclick = () => {
    if (!halt) search(job, Math.min(MAX_ANSWERS, programs.length + PAGE), hooks, programs);
  };
  setBusy(true);
  say("Searching…");
  channel.ask(
    { ...job, count },
    {
      ...hooks,
      queued: ({ ahead }) => say(`Waiting for a free worker${ahead ? `, behind ${ahead} more` : ""}…`),
      query(event) {
        about = event;
        say(about.kind === "expression" ? "Evaluating…" : `Searching ${about.type}…`);
      },
      value({ value }) {
        empty();
        Object.assign(byId("outcome"), { textContent: `${value} :: ${about.type}`, hidden: false });
      },
      answer(answer) {
        received += 1;
        if (programs.includes(plain(answer.program))) return;
        if (!programs.length) empty();
        programs.push(plain(answer.program));
        const use = programs.length > 1 && answer.rule && hooks.use && (() => hooks.use(answer));
        byId("answers").append(card(answer, programs.length, about, use));
        byId("more").hidden = programs.length >= MAX_ANSWERS || about.kind === "expression";
        say(`${tally()} so far…`);
        hooks.found?.(programs, about);
      },
      done() {
        const seconds = ((performance.now() - started) / 1000).toFixed(2);
        if (!programs.length && about.kind !== "expression") empty();
        finish(about.kind === "expression" ? "" : `${tally()} in ${seconds} s`);
        if (received < count) byId("more").hidden = true;
        hooks.done?.();
      },
      error(error) {
        if (programs.length) return finish(error.message, true), hooks.stopped?.();
        finish("");
        hooks.refused(error);
      },
    },
  );
}
