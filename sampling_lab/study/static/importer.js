// Adding a deck: upload or paste, look at what was read, then save.

import { itemsOf, ownDecks, saveCards } from "./collection.js";
import { compare, likelyName } from "./merge.js";
import { planQuiz } from "./plan.js";
import * as server from "./server.js";
import { wholeCard } from "./text.js";
import {
  button,
  checkbox,
  count,
  element,
  field,
  filePicker,
  list,
  panel,
  problem,
  quiet,
  row,
} from "./ui.js";

const LARGEST_FILE = 50; // MB, as in flashcards/limits.py
const EXAMPLE = "A ____ die has equal chances.\nfair\nWhat is its mean?\n3.5";
const PAGE = 100; // entries of a preview drawn at a time

export function importPanel(app, onSaved) {
  const pasted = element("textarea", { rows: 4, spellcheck: false, placeholder: EXAMPLE });
  const [sides, cards] = ["tab", "new line"].map((placeholder) =>
    element("input", { type: "text", placeholder }),
  );
  const result = element("div");
  let latest = null;

  async function read(blob, name) {
    const attempt = (latest = { blob, name });
    result.replaceChildren(element("p", { role: "status" }, "Reading…"));
    try {
      if (blob.size > LARGEST_FILE * 1e6) throw new Error(`A file may be at most ${LARGEST_FILE} MB.`);
      const deck = await server.readDeck(blob, { name, sides: sides.value, cards: cards.value });
      if (attempt === latest) show(preview(deck, saved));
    } catch (error) {
      if (attempt !== latest) return;
      result.replaceChildren(problem(error.message));
      result.scrollIntoView({ block: "nearest" });
    }
  }
  function show(node) {
    result.replaceChildren(node);
    (node.querySelector("[tabindex]") ?? node.querySelector("button")).focus({ preventScroll: true });
    node.scrollIntoView({ block: "nearest" });
  }
  function saved(name) {
    latest = null;
    onSaved();
    const deck = ownDecks().find((each) => each.name === name);
    const quiz = () => app.startRound(planQuiz(itemsOf(deck)), { title: name });
    const text = element(
      "p",
      { id: "study-saved" },
      `“${name}” now has ${count(deck.cards.length, "card")}.`,
    );
    const start = button("Quiz me on it", quiz, { primary: true });
    start.setAttribute("aria-describedby", text.id);
    show(element("div", { class: "offer" }, text, start));
  }
  sides.onchange = cards.onchange = () => latest && read(latest.blob, latest.name);
  // The mark at the start tells the server that pasted text is UTF-8.
  const readPasted = () => read(new Blob(["\ufeff", pasted.value]), "");
  const readFile = (file) => read(file, file.name.replace(/( \(\d+\))?\.\w+$/, ""));
  return panel(
    "Add or update a deck",
    quiet("From Anki (.apkg or text), Quizlet, a spreadsheet saved as CSV, or notes with ____ blanks."),
    row(field("Deck file", filePicker(readFile))),
    row(field("Or paste cards", pasted)),
    element(
      "details",
      {},
      element("summary", {}, "Custom separators"),
      row(field("Between front and back", sides), field("Between cards", cards)),
    ),
    row(button("Read pasted cards", readPasted)),
    result,
  );
}

function preview(deck, onSaved) {
  const name = element("input", { type: "text", maxlength: 100, value: likelyName(deck, ownDecks()) });
  const effect = quiet();
  const dropAbsent = element("input", { type: "checkbox" });
  const dropChoice = element("div");
  const save = button("Save deck", saveDeck, { primary: true });

  function changes() {
    const typed = name.value.trim();
    const existing = ownDecks().find((each) => each.name.toLowerCase() === typed.toLowerCase());
    return { existing, title: existing?.name ?? typed, ...compare(deck.cards, existing?.cards ?? []) };
  }
  function describe() {
    const { existing, title, added, changed, same, absent } = changes();
    const update = `Updates your deck: ${added.length} new, ${changed.length} changed, ${same.length} the same.`;
    effect.textContent = title ? (existing ? update : "This will be a new deck.") : "Give the deck a name.";
    const question = `Also remove the deck's ${count(absent.length, "other card")}`;
    dropChoice.replaceChildren(absent.length ? checkbox(question, dropAbsent) : "");
    dropAbsent.checked = false;
    save.disabled = !title;
  }
  function saveDeck() {
    const { title, added, changed, absent } = changes();
    const drop = dropAbsent.checked ? absent : [];
    if (added.length || changed.length || drop.length) saveCards(title, [...added, ...changed], drop);
    onSaved(title);
  }
  name.oninput = describe;
  describe();
  const omission = ({ place, text, reason }) =>
    element("div", {}, element("strong", {}, `${place}: `), reason, quiet(text));
  return element(
    "div",
    { class: "preview" },
    element(
      "h3",
      { tabindex: -1 },
      `${count(deck.cards.length, "card")} read, ${deck.left_out.length} left out`,
    ),
    ...deck.notices.map((notice) => quiet(notice)),
    row(field("Deck name", name), save),
    effect,
    dropChoice,
    ...(deck.left_out.length ? longList("Left out", deck.left_out, omission) : []),
    ...longList("Cards", deck.cards, wholeCard),
  );
}

function longList(title, entries, draw) {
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
