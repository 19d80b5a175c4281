// Making elements. Text is never inserted as HTML.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const option = (value, text = value) => element("option", { value }, text);
export const factList = (facts, told = (text) => [text]) =>
  facts.flatMap(([name, fact]) => [element("dt", {}, name), element("dd", {}, ...told(fact))]);
export const tableRow = (texts, tag = "td") => element("tr", {}, ...texts.map((text) => element(tag, {}, text)));

// Fills a list only if its items have changed, since an item that is replaced while it is pressed loses its click.
export function fill(list, items, make) {
  const content = JSON.stringify(items);
  if (list.dataset.content === content) return;
  list.dataset.content = content;
  list.replaceChildren(...items.map(make));
}

// Shows the start of a pane, and scrolls the page no further than that takes.
export function bringIntoView(pane) {
  pane.scrollTop = 0;
  pane.scrollIntoView({ block: "nearest" });
}

export const isTyping = (event) => Boolean(event.target.matches?.("textarea, select, input:not([type=checkbox])"));
