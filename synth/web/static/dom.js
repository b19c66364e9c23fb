// Every string reaches the page as a text node, so none is ever read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const button = (properties, ...children) =>
  element("button", { type: "button", ...properties }, ...children);

// A click handler that passes over the second click of a double click, which may land on whatever
// the first has moved under the pointer.
export const once = (act) => (event) => {
  event.preventDefault();
  if (event.detail < 2) act();
};

// Code comes from the server as runs of [class, text].
export const coloured = (runs) => runs.map(([className, text]) => element("span", { className }, text));
export const plain = (runs) => runs.map(([, text]) => text).join("");

export const figure = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

export function copies(control, text) {
  const label = control.textContent;
  control.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      control.textContent = "Copied";
      setTimeout(() => (control.textContent = label), 1500);
    } catch {
      // Browsers offer the clipboard only on localhost and over HTTPS.
      byId("copy-text").value = text();
      byId("copy-dialog").showModal();
      byId("copy-text").select();
    }
  };
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Shows a line of text, with buttons by label. With no text, the line goes away.
function line(id, text = "", actions = {}) {
  const buttons = Object.entries(actions).map(([label, act]) => button({ className: "quiet", onclick: once(act) }, label));
  byId(id).replaceChildren(...(text ? [element("span", {}, text), ...buttons] : []));
}

// What was just done, and what is wrong.
export const notify = (text, actions) => line("notice", text, actions);
export const complain = (text, actions) => line("complaint", text, actions);
