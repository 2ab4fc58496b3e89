// Adds a backup's drafts. They have no history, so each browser notes the texts that it has given or taken:
// a text that one side has seen, and has since replaced, is an old one.

import { draft, DRAFTS, drafts, joinedText, keepDraft, keepMemo, memo, parsed } from "./drafts.js";
import { isText, printOf } from "./log.js";
import * as shelf from "./shelf.js";

const MOST_SHARED = 3000;

const formIn = (text) => (text.startsWith('{"') && parsed(text)) || undefined;
const boxesOf = (form) => Object.keys(form).filter((box) => isText(form[box]));
const print = (...parts) => printOf(String(parts));

/** Notes these drafts, and each box of them. Returns all that have been noted. */
export function shared(texts = {}) {
  const prints = Object.entries(texts).flatMap(([name, text]) => {
    const form = formIn(text) ?? {};
    return text ? [print(name, text), ...boxesOf(form).map((box) => print(name, box, form[box]))] : [];
  });
  const all = new Set([...(memo("shared drafts") ?? []), ...prints]);
  return keepMemo("shared drafts", [...all].slice(-MOST_SHARED));
}

/** Returns the drafts that have changed, each with its text before and after, and whether any two were joined. */
export function restoreDrafts(entries, seenThere, recovers) {
  const [here, there] = recovers ? [[], []] : [shared(), seenThere];
  const [before, theirs] = [drafts(), shelf.replay(entries).get(DRAFTS)?.fields ?? {}];
  let isJoined = false;

  function newer(place, a, b, join) {
    if (!a || there.includes(print(...place, a))) return here.includes(print(...place, b)) ? a : b;
    return !b || a === b || here.includes(print(...place, b)) ? a : join();
  }
  function both(a, b, between) {
    const text = joinedText(a, b, between);
    isJoined ||= text !== a && text !== b;
    return text;
  }
  function merged(name, a, b) {
    const [ours, other] = [a, b].map(formIn);
    if (name === "typed settings") return a; // Two formulas side by side would be read as their product.
    if (!ours || !other) return both(a, b, "\n");
    const [typedHere, typedThere] = [ours, other].map((form) => form.typed ?? boxesOf(form));
    for (const box of typedThere) {
      const [x, y] = [ours[box], other[box]];
      ours[box] = typedHere.includes(box) ? newer([name, box], x, y, () => both(x, y)) : y;
    }
    return JSON.stringify({ ...ours, typed: [...new Set([...typedHere, ...typedThere])] });
  }
  for (const [name, text] of Object.entries(theirs)) {
    if (name === "backed up") continue; // Format 2 kept that time as a draft.
    keepDraft(
      name,
      newer([name], draft(name), text, () => merged(name, draft(name), text)),
    );
  }
  shared(theirs);
  const texts = Object.entries(drafts()).map(([name, text]) => [name, before[name] ?? "", text]);
  return [texts.filter(([, was, text]) => was !== text), isJoined];
}
