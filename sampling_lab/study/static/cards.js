// The cards of one deck, to search, mend, add to and delete from.

import { setRemoved, state } from "../storage/decks.js";
import { button, count, element, field, longList, quiet, row } from "../ui/parts.js";
import { cardEditor, hasDraft } from "./card-editor.js";
import { rivalNotes } from "./history.js";
import { fullCard, wordsOf } from "./text.js";

export function cardsView(app, key, onBack) {
  const search = element("input", { type: "text", oninput: () => draw() });
  const [editing, lists] = [element("div"), element("div", { class: "stack" })];
  const size = quiet();
  const add = button("Add a card", () => edit());
  const deck = () => [...app.decks, ...state().withdrawn].find((each) => each.key === key);

  function edit(card) {
    const editor = cardEditor(key, card?.id, (outcome) => {
      draw();
      if (!editing.contains(editor)) return; // Another card was opened while this one was being saved.
      editor.remove();
      if (outcome === "saved" && !card)
        edit(); // Cards are seldom added one at a time.
      else add.focus();
    });
    editing.replaceChildren(editor);
    editing.scrollIntoView({ block: "nearest" });
  }
  const entry = (name, action, records) => (card) => {
    const text = name === "Edit" && hasDraft(key, card.id) ? "Go on editing" : name;
    const label = `${text}: ${wordsOf(card).slice(0, 60)}`;
    return element(
      "div",
      { class: "offer" },
      element("div", {}, fullCard(card), ...rivalNotes(records.get(card.id))),
      button(text, () => action(card), { label }),
    );
  };
  function draw() {
    if (!deck()) return onBack(); // Another tab has removed it.
    const { cards, records } = deck();
    const bin = deck().bin.filter((card) => wordsOf(card) || card.pictures?.length); // The course may have lost it.
    const isDisputed = ({ id }) => records.get(id).rivals.length > 0;
    const disputedFirst = cards.toSorted((a, b) => isDisputed(b) - isDisputed(a));
    const wanted = search.value.trim().toLowerCase();
    const matching = (all) =>
      all.filter((card) => `${wordsOf(card)} ${card.extra}`.toLowerCase().includes(wanted));
    const bringBack = (card) => setRemoved(key, card.id, false) && (draw(), add.focus());
    size.textContent = count(cards.length, "card");
    lists.replaceChildren(
      ...(cards.length ? longList("Cards", matching(disputedFirst), entry("Edit", edit, records)) : []),
      ...(bin.length
        ? longList("Deleted cards", matching(bin), entry("Bring back", bringBack, records))
        : []),
    );
  }
  draw();
  if (hasDraft(key) || !deck().cards.length) edit();
  return element(
    "section",
    { class: "panel" },
    element(
      "div",
      { class: "offer" },
      element("h2", { tabindex: -1 }, app.titleOf(deck())),
      size,
      button("All decks", onBack),
    ),
    row(field("Find a card", search), add),
    editing,
    lists,
  );
}
