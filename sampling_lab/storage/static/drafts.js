// What is typed into any form, until it is saved. Drafts go into backups, and memos stay in this browser.

import * as shelf from "./shelf.js";

export const { ready } = shelf;
export const [DRAFTS, MEMOS] = ["drafts", "memos"];

export const drafts = () => shelf.get(DRAFTS)?.fields ?? {};
export const draft = (name) => drafts()[name] ?? "";
export const keepDraft = (name, text) => text === draft(name) || shelf.write(DRAFTS, { [name]: text });

export function parsed(text) {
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
    this.opened = this.texts;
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
    this.base = kept.base ?? this.base;
    // What a box held before this draft is no longer known, so it counts as typed in from now on.
    if (!this.#isPlain)
      for (const [name] of this.boxes)
        this.opened[name] = kept.typed?.includes(name) === false ? kept[name] : undefined;
    for (const [name, box] of this.boxes)
      if (name in kept && box.value !== kept[name]) box.value = kept[name];
    return true;
  }

  keep() {
    const { texts, base } = this;
    const typed = Object.keys(texts).filter((name) => texts[name] !== this.opened[name]);
    const text = this.#isPlain ? Object.values(texts)[0] : JSON.stringify({ ...texts, base, typed });
    keepDraft(this.name, (this.#seen = typed.length ? text : ""));
  }

  /** For when its text has been saved, or is not wanted. */
  discard() {
    keepDraft(this.name, "");
  }

  close() {
    this.#life.abort();
  }
}

/** Both texts, unless one holds the other. The space is for a box of one line, which drops the line's end. */
export const joinedText = (ours, theirs, between = " \n") =>
  ours.includes(theirs) ? ours : theirs.includes(ours) ? theirs : ours + between + theirs;
