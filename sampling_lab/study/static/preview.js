// What was read from a file, and what saving it would do to the student's decks.

import { state } from "../storage/decks.js";
import { keepPictures } from "../storage/pictures.js";
import { button, checkbox, count, element, field, longList, quiet, row, select } from "../ui/parts.js";
import { likelyDeck, planImport, saveImport } from "./importing.js";
import { previewed } from "./pictures.js";
import { fullCard, wholeCard } from "./text.js";

const omission = ({ place, text, reason }) =>
  element("div", {}, element("strong", {}, `${place}: `), reason, quiet(text));
const change = ({ card, old }) => element("div", {}, element("del", {}, fullCard(old)), fullCard(card));
const dispute = ({ card, old }) =>
  element("div", {}, quiet("Yours:"), fullCard(old), quiet("In the file:"), fullCard(card));
const listed = (title, items, draw) => (items.length ? longList(title, items, draw) : []);

function effectOf({ added, changed, disputed, same, stayDeleted }, deck) {
  if (!deck) return "This will be a new deck.";
  return [
    `Saving will update the cards in your deck: ${added.length} new, ` +
      `${changed.length + disputed.length} changed, ${same} the same.`,
    deck.isRemoved && "The deck will be brought back from the bin.",
    stayDeleted.length &&
      `The import will skip ${count(stayDeleted.length, "card")} that you deleted earlier.`,
    "To make a separate deck, type another name.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** `source` is the file's name, if it is no pasted text. `reread` gets another choice of reading or encoding. */
export function preview(file, { source, typedName, onName, reread, onSaved }) {
  const likely = likelyDeck(file, Boolean(source));
  const name = element("input", { type: "text", maxlength: 100, value: typedName ?? likely.name });
  const effect = quiet();
  const dropAbsent = element("input", { type: "checkbox" });
  const [rewordings, differences] = [0, 1].map(() => element("div", { class: "stack" }));
  const accepted = new Set();
  const save = button("Save deck", saveDeck, { primary: true });
  previewed.clear();
  for (const [id, url] of Object.entries(file.pictures)) previewed.set(id, url);

  function planned() {
    const title = name.value.trim();
    const isNamed = (each) => each.name.toLowerCase() === title.toLowerCase();
    const binned = state().removed.find(({ key }) => key === likely.deck?.key && isNamed(likely));
    const deck = state().shelved.find(isNamed) ?? binned;
    return { title, deck, plan: planImport(file, deck, accepted) };
  }
  function rewording([card, old]) {
    const box = element("input", { type: "checkbox" });
    box.checked = accepted.has(card);
    box.onchange = () => (accepted[box.checked ? "add" : "delete"](card), describe());
    return element(
      "div",
      {},
      dispute({ card, old }),
      checkbox("It is the same card: keep its progress", box),
    );
  }
  function describe() {
    const { title, deck, plan } = planned();
    effect.textContent = title ? effectOf(plan, deck) : "Give the deck a name.";
    const question = checkbox(
      `Also remove the deck's ${count(plan.absent.length, "other card")}`,
      dropAbsent,
    );
    differences.replaceChildren(
      ...listed("Changed by you and by the file: both texts will be kept", plan.disputed, dispute),
      ...listed("Will change", plan.changed, change),
      ...listed("Not in this file", plan.absent, wholeCard),
      plan.absent.length ? question : "",
    );
    save.disabled = !title;
    return plan;
  }
  function start() {
    accepted.clear();
    dropAbsent.checked = false;
    const guessed = [...describe().guessed];
    const tickAll = () => {
      for (const [card] of guessed) accepted.add(card);
      for (const box of rewordings.querySelectorAll("input")) box.checked = true;
      describe();
    };
    rewordings.replaceChildren(
      ...listed(
        "Similar to your cards: these will be added as new cards unless you tick them",
        guessed,
        rewording,
      ),
      guessed.length > 1 ? row(button("Tick all", tickAll)) : "",
    );
  }
  function saveDeck() {
    const { title, deck, plan } = planned();
    keepPictures(file.pictures);
    const how = { deck, name: title, source: source ?? "pasted text", dropsAbsent: dropAbsent.checked };
    const entry = saveImport(plan, how);
    onSaved(deck?.key ?? entry.deck, entry);
  }
  function choice(label, key, options) {
    const box = select(
      label,
      options.map(({ id, label }) => [id, label]),
    );
    box.onchange = () => reread({ [key]: box.value });
    return options.length > 1 ? row(field(label, box)) : "";
  }
  name.oninput = () => {
    onName(name.value);
    start();
  };
  start();
  return element(
    "div",
    { class: "preview" },
    element(
      "h3",
      { tabindex: -1 },
      `${count(file.cards.length, "card")} read, ${file.left_out.length} left out`,
    ),
    ...file.notices.map((notice) => quiet(notice)),
    choice("How it was read", "reading", file.readings),
    choice("Text encoding", "encoding", file.encodings),
    row(field("Deck name", name), save),
    effect,
    rewordings,
    differences,
    ...listed("Left out", file.left_out, omission),
    ...longList("Cards", file.cards, wholeCard),
  );
}
