// Writing or mending one card. Its id stays, and with it its history.

import { choose, saveEdits, setRemoved, state } from "../storage/decks.js";
import { Draft, draft, formDrafts, keepDraft } from "../storage/drafts.js";
import { newId } from "../storage/log.js";
import { button, element, field, problem, quiet, row } from "../ui/parts.js";
import { noteOf } from "./collection.js";
import { historyOf, rivalNotes } from "./history.js";
import { picturesOn } from "./pictures.js";
import * as server from "./server.js";

const EMPTY = { parts: [""], blanks: [], back: "", extra: "", topic: "", link: "", tags: [] };

function draftName(deckKey, id = "") {
  const names = state()
    .decks.get(deckKey)
    .keys.map((key) => `card\n${key}\n${id}`);
  return names.find(draft) ?? names[0];
}

/** Whether a card, or with no id a new one, was being edited and never saved. */
export const hasDraft = (deckKey, id) => Boolean(draft(draftName(deckKey, id)));

/** Unfinished cards that none of these decks has a place for any more, each with a way to discard it. */
export const strayDrafts = (decks, onDiscarded) =>
  [...formDrafts("card\n")].flatMap(([place, { front, back, extra }]) => {
    const [key, id] = place.split("\n");
    if (decks.some(({ keys, records }) => keys.includes(key) && (!id || records.has(id)))) return [];
    const text = element("p", { class: "text" }, [front, back, extra].filter(Boolean).join("\n"));
    const about = element(
      "div",
      {},
      quiet("You were editing this card, which is no longer in its deck:"),
      text,
    );
    const discard = button("Discard it", () => (keepDraft(`card\n${place}`, ""), onDiscarded()));
    return element("div", { class: "offer" }, about, discard);
  });

/** Without an `id`, it writes a new card. `onDone` gets "saved", "deleted" or "cancelled". */
export function cardEditor(deckKey, id, onDone) {
  const deck = () => state().decks.get(deckKey);
  const known = () => deck().records.get(id);
  const card = known()?.card;
  const boxes = Object.fromEntries(
    Object.entries({ front: 5, back: 3, extra: 3 }).map(([part, rows]) => [
      part,
      element("textarea", { rows }),
    ]),
  );
  const [message, rivals, history] = [element("div"), element("div"), element("div")];
  const complain = (error) => message.replaceChildren(problem(error.message));
  const siblings = () =>
    card ? deck().cards.filter((each) => each.id !== id && noteOf(each) === noteOf(card)) : [];
  let typed;
  let hasChosen = false;

  function finish(outcome) {
    typed?.discard();
    typed?.close();
    onDone(hasChosen && outcome === "cancelled" ? "saved" : outcome);
  }
  async function whileBusy(work) {
    if (form.disabled) return;
    form.disabled = true; // What was typed meanwhile would not be in the card.
    await work().catch(complain);
    form.disabled = false;
  }
  /** The other cards of its note share its words, and so its corrections. */
  async function save() {
    const [seen, others] = [card && typed.base, siblings()];
    const edited = await server.editCard(seen ?? { ...EMPTY, id: newId() }, typed.texts, others);
    saveEdits(
      deckKey,
      [seen, ...others].map((before, i) => [before, edited[i]]),
    );
  }
  /** One edit gave them their rival too, so one choice settles it. */
  function chooseForSiblings(rival, part, isChosen) {
    for (const sibling of siblings()) {
      const [, its] =
        deck()
          .records.get(sibling.id)
          .rivals.find(([name, { id }]) => name === part && id === rival.id) ?? [];
      if (its) choose(deckKey, isChosen ? its.record : sibling, [part]);
    }
  }
  /** What is in the boxes becomes a version first, so that it is not lost. */
  const take = (chosen, part, rival) =>
    whileBusy(async () => {
      if (draft(typed.name)) await save();
      if (rival) chooseForSiblings(rival, part, chosen === rival.record);
      choose(deckKey, chosen, part && [part]);
      hasChosen = true;
      typed.discard();
      await load();
    }).then(() => boxes.front.focus());

  function makeBlank() {
    const { front } = boxes;
    const [, before, words, after] = front.value
      .slice(front.selectionStart, front.selectionEnd)
      .match(/^(\s*)(.*?)(\s*)$/s);
    if (!words)
      return complain({ message: "In the Front box, first select the words that you want to hide." });
    front.setRangeText(`${before}{{${words}}}${after}`, front.selectionStart, front.selectionEnd, "end");
    message.replaceChildren();
    front.focus();
    typed.keep();
  }
  const remove = () => setRemoved(deckKey, id, true) && finish("deleted");

  const form = element(
    "fieldset",
    { class: "stack", disabled: "" },
    row(field("Front", boxes.front)),
    ...picturesOn(card ?? {}, "front"),
    row(
      button("Make a blank", makeBlank),
      quiet(
        "Select the words to hide, then press this button. You can also type {{answer||other answer::hint}}.",
      ),
    ),
    row(
      field("Back, if the front has no blank", boxes.back),
      field("Note, shown with the answer", boxes.extra),
    ),
    ...picturesOn(card ?? {}, "back"),
  );
  const saveAndClose = () => whileBusy(() => save().then(() => finish("saved")));
  const actions = row(
    button("Save card", saveAndClose, { primary: true }),
    button("Cancel", () => finish("cancelled")),
    card ? button("Delete card", remove) : "",
  );

  async function load() {
    const [name, base] = [draftName(deckKey, id), known()?.card];
    // It is awaited in any case: the boxes can take the focus only once they are on the page.
    const front = await (base && !draft(name) ? server.cardText(base) : "");
    for (const [part, box] of Object.entries(boxes)) box.value = { ...base, front }[part] ?? "";
    typed?.close();
    typed = new Draft(name, boxes, { base });
    if (!base) return;
    rivals.replaceChildren(...rivalNotes(known(), take));
    history.replaceChildren(historyOf(known(), take));
  }
  load().then(() => {
    form.disabled = false;
    boxes.front.focus();
  }, complain);
  const title = element("h3", {}, card ? "Edit the card" : "A new card");
  return element("div", { class: "panel card-editor" }, title, rivals, form, message, actions, history);
}
