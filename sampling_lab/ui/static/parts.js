// Small pieces of our own forms. Strings always go in as text, never as markup.

import { element } from "../player/dom.js";

export { element };

/** The second half of a double click is ignored, unless it `repeats`: it would land on whatever comes next. */
export function button(name, action, { primary = false, repeats = false, key, label } = {}) {
  const onclick = (event) => (event.detail > 1 && !repeats) || node.ariaDisabled === "true" || action();
  const node = element("button", { type: "button", onclick }, name);
  node.classList.toggle("primary", primary);
  if (label) node.ariaLabel = label;
  if (key) {
    node.ariaKeyShortcuts = key.replace("Ctrl", "Control");
    node.append(element("kbd", { "aria-hidden": true }, key));
  }
  return node;
}

export const row = (...children) => element("div", { class: "row" }, ...children);
export const quiet = (...children) => element("p", { class: "quiet" }, ...children);
export const problem = (...children) => element("div", { class: "problem", role: "alert" }, ...children);
export const field = (name, control) => element("label", { class: "field" }, name, control);
export const checkbox = (name, input) => element("label", { class: "check" }, input, name);
export const list = (items) => element("ul", {}, ...items.map((item) => element("li", {}, item)));
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const dateOf = (time) =>
  new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

/** `wanted`, with a number after it if it is taken. */
export function freeName(wanted, names) {
  const taken = new Set(names.map((name) => name.toLowerCase()));
  let name = wanted;
  for (let n = 2; taken.has(name.toLowerCase()); n++) name = `${wanted} ${n}`;
  return name;
}

export const panel = (title, ...children) =>
  element("section", { class: "panel" }, element("h2", {}, title), ...children);

/** A select box; `choices` are [value, text] pairs. */
export function select(name, choices) {
  const options = choices.map(([value, text]) => element("option", { value }, text));
  return element("select", { "aria-label": name }, ...options);
}

/** Gives a select box these choices. One that has them already is left alone, since it may be open. */
export function offer(box, choices, chosen) {
  const had = [...box.options].map(({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(had) !== JSON.stringify(choices)) box.replaceChildren(...select("", choices).children);
  box.value = chosen ?? "";
}

/** Setting a box to the text that it has would move its cursor. */
export function fill(box, text) {
  if (box.value !== text) box.value = text;
}

const PAGE = 100; // entries of a long list drawn at a time

export function longList(title, entries, draw) {
  const shown = list([]);
  const more = button("Show more", extend, { label: `Show more: ${title}` });
  function extend() {
    const from = shown.children.length;
    shown.append(...list(entries.slice(from, from + PAGE).map(draw)).children);
    more.hidden = shown.children.length === entries.length;
    if (from && more.hidden) box.focus({ preventScroll: true });
  }
  extend();
  const box = element(
    "div",
    { class: "scroll", tabindex: 0, role: "region", "aria-label": title },
    shown,
    more,
  );
  return [element("h3", {}, title), box];
}

/** A folded list of things that were done, the latest first. Each has a `name`, and may be `isUndone`. */
export function undoList(title, setUndone) {
  const [summary, body] = [element("summary"), element("div")];
  const root = element("details", {}, summary, body);
  const entry = (done) => {
    const verb = done.isUndone ? "Redo" : "Undo";
    const act = () => (setUndone(done, !done.isUndone), summary.focus());
    const words = quiet(done.name + (done.isUndone ? " (undone)" : ""));
    return element("div", { class: "offer" }, words, button(verb, act, { label: `${verb}: ${done.name}` }));
  };
  function show(all) {
    root.hidden = !all.length;
    summary.textContent = `${title} (${all.length})`;
    body.replaceChildren(longList(title, all.toReversed(), entry)[1]);
  }
  return { root, show };
}

/** Gives a select box the choice that it last had in `memory`, and keeps that up to date. */
export function remember(box, memory, key) {
  if ([...box.options].some(({ value }) => value === memory[key])) box.value = memory[key];
  box.oninput = () => (memory[key] = box.value);
}

export function filePicker(onFile) {
  const input = element("input", { type: "file" });
  input.addEventListener("click", () => (input.value = "")); // so that the same file can come again
  input.addEventListener("change", () => input.files[0] && onFile(input.files[0]));
  return input;
}

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

export function download(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name.replace(/[\\/:*?"<>|]+/g, " ") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
