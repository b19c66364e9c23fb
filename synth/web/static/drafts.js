// The draft is all that the user has typed or opened. Each entry of the browser's history has its
// own, kept in the browser's database. So a reload finds it again, and Back and Undo are one thing.
import { complain, notify } from "./dom.js";

const KEPT = 30;

export let draft;
let onChange;

// A draft's `source`, the table as it was opened, is large and never changes, so it is stored apart.
const storedSources = new Set();
const recent = new Map();

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("magicsynth");
opening.onupgradeneeded = () => {
  for (const name of ["drafts", "sources"]) opening.result.createObjectStore(name, { keyPath: "id" });
};
const database = await settled(opening).catch(() => null);
const store = (name, mode) => database.transaction(name, mode).objectStore(name);
const newestFirst = async () => (await settled(store("drafts").getAll())).sort((a, b) => b.saved - a.saved);

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export function save(changes = {}) {
  Object.assign(draft, changes);
  recent.set(draft.id, draft);
  if (!database) return;
  const { source } = draft;
  const transaction = database.transaction(["drafts", "sources"], "readwrite");
  if (!storedSources.has(source.id)) transaction.objectStore("sources").put(source);
  storedSources.add(source.id);
  transaction.objectStore("drafts").put({ ...draft, source: source.id, saved: Date.now() });
  transaction.onabort = () => {
    storedSources.delete(source.id);
    complain("The browser has no room for this draft, so a reload would lose it.");
  };
  transaction.commit();
}

async function load(id) {
  if (recent.has(id) || !database) return recent.get(id);
  const stored = id ? await settled(store("drafts").get(id)) : (await newestFirst())[0];
  const source = stored && (await settled(store("sources").get(stored.source)));
  return source && { ...stored, source };
}

async function prune() {
  for (const id of [...recent.keys()].slice(0, -KEPT)) recent.delete(id);
  if (!database) return;
  const sources = await settled(store("sources").getAllKeys());
  const drafts = await newestFirst();
  for (const { id } of drafts.splice(KEPT)) store("drafts", "readwrite").delete(id);
  for (const id of sources.filter((id) => !drafts.some(({ source }) => source === id))) {
    store("sources", "readwrite").delete(id);
    storedSources.delete(id);
  }
}

function adopt(next, method, link) {
  draft = { ...next, id: newId() };
  history[method](draft.id, "", link || location.pathname);
  save();
  prune();
  onChange();
}

// Goes on with a changed copy of the draft. `done` says what happened, beside a button to undo it.
export function advance(changes, done = "", actions = {}, link = "") {
  adopt({ ...draft, edits: structuredClone(draft.edits), ...changes }, "pushState", link);
  notify(done, { ...actions, Undo: undo });
}

function undo() {
  addEventListener("popstate", () => notify("Undone.", { Redo: () => history.forward() }), { once: true });
  history.back();
}

// `linked()` gives what the address asks for, if anything. Without it, a new tab takes up the last draft.
export async function start(blank, linked, changed) {
  onChange = changed;
  const follow = async () => {
    notify();
    const own = history.state && (await load(history.state));
    if (own) {
      draft = own;
      return onChange();
    }
    const asked = linked();
    const last = asked ? {} : await load(null);
    adopt({ ...blank(), ...last, ...asked }, "replaceState", asked?.mode === "text" ? location.hash : "");
  };
  window.onpopstate = follow;
  await follow();
  // Meanwhile, another tab's drafts may have pushed this one out.
  window.onfocus = () => {
    storedSources.clear();
    save();
  };
}
