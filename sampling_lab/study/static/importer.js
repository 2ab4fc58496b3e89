// Adding a deck: upload or paste, look at what was read, then save.

import { log, state, undo } from "../storage/decks.js";
import { Draft } from "../storage/drafts.js";
import { button, count, element, field, filePicker, panel, problem, quiet, row } from "../ui/parts.js";
import { itemsOf } from "./collection.js";
import { planQuiz } from "./plan.js";
import { preview } from "./preview.js";
import * as server from "./server.js";

const LARGEST_FILE = 50; // MB, as in flashcards/limits.py
const EXAMPLE = "All faces of a ____ die are equally likely.\nfair\nWhat is the mean of a die roll?\n3.5";
const PAUSE = 500; // milliseconds without typing, after which the preview follows

export function importPanel(app, onSaved) {
  const pasted = element("textarea", { rows: 4, spellcheck: false, placeholder: EXAMPLE });
  const [sides, cards] = ["tab", "new line"].map((placeholder) =>
    element("input", { type: "text", placeholder }),
  );
  const result = element("div");
  const typed = new Draft("pasted cards", { pasted }, { signal: app.signal, onShown: followPasted });
  let latest = null; // the file, if any, and the choices of the reading under way or on screen
  let typedName = {}; // the deck's `name` as typed, which outlasts other readings of the same `file`
  let timer;

  function begin(attempt) {
    clearTimeout(timer);
    result.replaceChildren(element("p", { role: "status" }, "Reading…"));
    return (latest = attempt);
  }
  async function read({ file, ...choices }, { quietly = false } = {}) {
    const attempt = begin({ file, ...choices });
    // The mark at the start tells the server that pasted text is UTF-8.
    const blob = file ?? new Blob(["\ufeff", pasted.value]);
    const name = file?.name.replace(/( \(\d+\))?\.\w+$/, "") ?? "";
    let node;
    try {
      if (blob.size > LARGEST_FILE * 1e6) throw new Error(`A file may be at most ${LARGEST_FILE} MB.`);
      const deck = await server.readDeck(blob, { name, sides: sides.value, cards: cards.value, ...choices });
      const reread = (other) => read({ ...attempt, ...other });
      const options = {
        source: file?.name,
        typedName: typedName.file === file ? typedName.name : undefined,
        onName: (name) => (typedName = { file, name }),
        reread,
        onSaved: (key, entry) => saved(key, entry, deck),
      };
      if (attempt === latest) node = preview(deck, options);
    } catch (error) {
      node = problem(error.message);
    }
    if (attempt === latest) show(node, quietly);
  }
  function show(node, quietly) {
    result.replaceChildren(node);
    if (quietly) return;
    (node.querySelector("[tabindex]") ?? node.querySelector("button") ?? node).focus({ preventScroll: true });
    node.scrollIntoView({ block: "nearest" });
  }
  function saved(key, entry, { left_out }) {
    const text = !latest.file && pasted.value;
    if (text && !left_out.length) typed.discard(); // Lines left out are nowhere else.
    typedName = {};
    latest = null;
    onSaved();
    const now = () => state().shelved.find((deck) => deck.key === key);
    const { name, cards } = now();
    const quiz = () => now() && app.startRound(planQuiz(itemsOf(now())), { title: now().name });
    const words = element("p", { id: "study-saved" }, `“${name}” now has ${count(cards.length, "card")}.`);
    const start = button("Quiz me on it", quiz, { primary: true });
    start.setAttribute("aria-describedby", words.id);
    const takeBack = () => {
      undo(entry);
      if (text) typed.keep();
      onSaved();
      show(element("p", { tabindex: -1 }, "The import is undone. You can redo it under Imports."));
    };
    const offer = element(
      "div",
      { class: "offer" },
      words,
      row(start, entry ? button("Undo the import", takeBack) : ""),
    );
    const isStale = () => now()?.name !== name || now().cards.length !== cards.length;
    log.addEventListener("change", () => offer.isConnected && isStale() && offer.remove(), app);
    show(offer);
  }
  pasted.oninput = followPasted;
  function followPasted() {
    if (!latest || latest.file) return;
    // The old preview goes at once, so that its text cannot be saved.
    const attempt = begin({ ...latest });
    timer = setTimeout(() => read(attempt, { quietly: true }), PAUSE);
  }
  sides.onchange = cards.onchange = () => latest && read({ file: latest.file });
  return panel(
    "Add or update a deck",
    quiet(
      "You can import cards from Anki (.apkg or text), Quizlet, a spreadsheet saved as CSV, Markdown, " +
        "or notes with ____ blanks.",
    ),
    row(
      field(
        "Deck file",
        filePicker((file) => read({ file })),
      ),
    ),
    row(field("Or paste cards", pasted)),
    element(
      "details",
      {},
      element("summary", {}, "Custom separators"),
      row(field("Between front and back", sides), field("Between cards", cards)),
    ),
    row(button("Read pasted cards", () => read({}))),
    result,
  );
}
