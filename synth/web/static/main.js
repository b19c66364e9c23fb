// Runs a search, and keeps the address bar and the page in step with it.
import { card } from "./answer.js";
import { Channel } from "./api.js";
import { byId, copies, element, plain } from "./dom.js";
import * as exemplify from "./exemplify.js";
import * as grid from "./grid.js";
import * as query from "./query.js";
import { STARTERS } from "./starters.js";

const PAGE = 5;
const MAX_ANSWERS = 100;
const LULL = 700; // milliseconds without a new answer, after which those so far are told apart

const channel = new Channel("search");
const say = (text) => (byId("status").textContent = text);
let stop = null;

function reset() {
  stop?.();
  exemplify.hide();
  query.refresh();
  grid.fill({});
  byId("answers").replaceChildren();
  byId("outcome").hidden = byId("more").hidden = true;
  byId("welcome").hidden = false;
  say("");
}

function setSearching(searching) {
  byId("results").classList.toggle("searching", searching);
  if (document.activeElement === byId(searching ? "more" : "stop")) {
    (byId("answers").querySelector("li:last-child summary") ?? byId("find")).focus();
  }
  byId("stop").hidden = !searching;
  byId("welcome").hidden = byId("more").hidden = true;
}

// The server keeps nothing between requests, so more answers are the same search for longer.
function search(asked, programs = []) {
  const count = Math.min(MAX_ANSWERS, programs.length + PAGE);
  const started = performance.now();
  let about, lull, compared = programs.length, received = 0;

  const tally = () => `${programs.length || "no"} program${programs.length === 1 ? "" : "s"}`;
  const compare = () => {
    clearTimeout(lull);
    if (about?.kind !== "specification" || !isCurrent(asked)) return;
    if (programs.length < 2 || programs.length === compared) return;
    compared = programs.length;
    exemplify.show(asked, [...programs]);
  };
  const finish = (status) => {
    stop = null;
    channel.cancel();
    setSearching(false);
    say(status);
    compare();
  };
  const display = (text) => Object.assign(byId("outcome"), { textContent: text, hidden: false });

  stop = () => finish(`Stopped with ${tally()}`);
  byId("more").onclick = () => search(asked, programs);
  setSearching(true);
  say("Searching…");
  channel.ask(
    { ...asked, count },
    {
      queued: ({ ahead }) => say(`Waiting for a free worker${ahead ? `, behind ${ahead} more` : ""}…`),
      query(event) {
        about = event;
        say(about.kind === "expression" ? "Evaluating…" : `Searching ${about.type}…`);
      },
      value: ({ value }) => display(`${value} :: ${about.type}`),
      answer(answer) {
        received += 1;
        if (programs.includes(plain(answer.program))) return;
        programs.push(plain(answer.program));
        byId("answers").append(card(answer, programs.length, about));
        if (programs.length === 1 && isCurrent(asked)) grid.fill(answer.fills);
        say(`${tally()} so far…`);
        clearTimeout(lull);
        lull = setTimeout(compare, LULL);
      },
      done() {
        const seconds = ((performance.now() - started) / 1000).toFixed(2);
        finish(about.kind === "expression" ? "" : `${tally()} in ${seconds} s`);
        byId("more").hidden = received < count || programs.length >= MAX_ANSWERS;
      },
      error(error) {
        finish(programs.length ? `${tally()}; ${error.message}` : about ? "No answer" : "");
        if (programs.length) return;
        if (about) display(error.message);
        else query.complain(isCurrent(asked) ? error : { message: error.message });
        byId("welcome").hidden = Boolean(about);
      },
    },
  );
}

const isCurrent = (asked) => query.toLink(asked) === query.toLink(query.read());

function follow() {
  let linked, damaged;
  try {
    linked = query.fromLink(location.hash);
  } catch {
    damaged = true;
  }
  query.write(linked ?? { rows: grid.BLANK });
  reset();
  if (damaged) query.complain({ message: "This link is damaged: perhaps only part of it was copied." });
  if (linked) search(query.read());
  else query.focus();
}

byId("query").onsubmit = (event) => {
  event.preventDefault();
  const link = query.toLink(query.read());
  reset();
  search(query.read());
  if (link !== location.hash) history.pushState(null, "", link);
};
byId("query").addEventListener("input", exemplify.hide); // its questions are about the old query
byId("stop").onclick = () => stop?.();
copies(byId("share"), () => new URL(query.toLink(query.read()), location).href);

document.onkeydown = (event) => {
  if (event.key === "Escape") stop?.();
  if (event.key === "/" && !event.target.matches("input:not([type]), textarea")) {
    event.preventDefault();
    query.focus();
  }
};

for (const [name, starter] of Object.entries(STARTERS)) {
  const link = element("a", { href: query.toLink(starter), onclick: () => scrollTo(0, 0) }, name);
  byId("starters").append(element("li", {}, link));
}
grid.write(grid.BLANK); // a link to a predicate leaves the grid as it is
window.onpopstate = follow;
follow();
