// Every string reaches the page as a text node, so none is ever read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const button = (properties, ...children) =>
  element("button", { type: "button", ...properties }, ...children);

// Code comes from the server as runs of [class, text].
export const coloured = (runs) => runs.map(([className, text]) => element("span", { className }, text));
export const plain = (runs) => runs.map(([, text]) => text).join("");

export function copies(control, text) {
  const label = control.textContent;
  control.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      control.textContent = "Copied";
      setTimeout(() => (control.textContent = label), 1500);
    } catch {
      // Browsers offer the clipboard only on localhost and over HTTPS.
      prompt("Copy this:", text());
    }
  };
}
