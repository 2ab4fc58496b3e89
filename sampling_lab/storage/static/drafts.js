// What is typed into any form, until it is saved. Drafts go into backups, and memos stay in this browser.

import * as shelf from "./shelf.js";

export const { ready } = shelf;
export const [DRAFTS, MEMOS] = ["drafts", "memos"];

export const drafts = () => shelf.get(DRAFTS)?.fields ?? {};
export const draft = (name) => drafts()[name] ?? "";
export const keepDraft = (name, text) => text === draft(name) || shelf.write(DRAFTS, { [name]: text });

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The drafts of forms whose names start with `prefix`, by the rest of the name. */
export const formDrafts = (prefix) =>
  new Map(
    Object.entries(drafts())
      .filter(([name, text]) => name.startsWith(prefix) && parsed(text))
      .map(([name, text]) => [name.slice(prefix.length), parsed(text)]),
  );

export const memo = (name) => parsed(shelf.get(MEMOS)?.fields[name]);

export function keepMemo(name, value) {
  const text = JSON.stringify(value);
  if (text !== shelf.get(MEMOS)?.fields[name]) shelf.write(MEMOS, { [name]: text });
  return value;
}

/** Keeps a form's boxes at every key, and shows in them what another tab or a backup has for them. */
export class Draft {
  #life = new AbortController();
  #seen;

  /**
   * `boxes` has the form's inputs by name. One box is stored as its text, and several as JSON.
   * `base` is what the form was opened on: it is stored too, so that saving can merge.
   */
  constructor(name, boxes, { base, signal, onShown = () => {} } = {}) {
    Object.assign(this, { name, boxes: Object.entries(boxes), base });
    this.untouched = JSON.stringify(this.texts);
    signal?.addEventListener("abort", () => this.close(), this.#life);
    for (const [, box] of this.boxes) box.addEventListener("input", () => this.keep(), this.#life);
    shelf.log.addEventListener("change", () => this.#show() && onShown(), this.#life);
    this.#show();
  }

  get texts() {
    return Object.fromEntries(this.boxes.map(([name, box]) => [name, box.value]));
  }

  get #isPlain() {
    return this.boxes.length === 1 && this.base === undefined;
  }

  #show() {
    if (this.#seen === (this.#seen = draft(this.name)) || !this.#seen) return false;
    const kept = this.#isPlain ? { [this.boxes[0][0]]: this.#seen } : (parsed(this.#seen) ?? {});
    if (kept.base) [this.base, this.untouched] = [kept.base, undefined];
    for (const [name, box] of this.boxes)
      if (name in kept && box.value !== kept[name]) box.value = kept[name];
    return true;
  }

  keep() {
    const { texts, base } = this;
    const text = this.#isPlain ? Object.values(texts)[0] : JSON.stringify({ ...texts, base });
    keepDraft(this.name, (this.#seen = JSON.stringify(texts) === this.untouched ? "" : text));
  }

  /** For when its text has been saved, or is not wanted. */
  discard() {
    keepDraft(this.name, "");
  }

  close() {
    this.#life.abort();
  }
}

/** Of two drafts, both if they are free text. The boxes of a form cannot be joined, so there ours stay. */
export function joined(ours, theirs) {
  if (!ours || ours.includes(theirs)) return ours || theirs;
  return /^\{".*\}$/s.test(ours) ? ours : `${ours}\n${theirs}`;
}
