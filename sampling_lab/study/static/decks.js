// Decks: add, rename, export and remove them; back up and restore.

import { backupPanel } from "../storage/backup.js";
import * as decks from "../storage/decks.js";
import { Draft, draft } from "../storage/drafts.js";
import { newId } from "../storage/log.js";
import { picturesOf } from "../storage/pictures.js";
import { button, bytesOf, count, dateOf, download, element, field, panel } from "../ui/parts.js";
import { problem, quiet, row, undoList } from "../ui/parts.js";
import { strayDrafts } from "./card-editor.js";
import { cardsView } from "./cards.js";
import { importPanel } from "./importer.js";
import { rememberExport } from "./importing.js";
import { findPicture } from "./pictures.js";
import * as server from "./server.js";

function statusOf({ key, own, isWithdrawn, cards, records, otherNames = [] }) {
  const origin = isWithdrawn
    ? "your changes to a deck that is no longer in the course"
    : "from your instructor";
  const disputed = cards.filter(({ id }) => records.get(id).rivals.length).length;
  return [
    count(cards.length, "card"),
    own ? "yours" : key === "builtin" ? "built in" : origin,
    ...(disputed ? [`${disputed} with two versions`] : []),
    ...otherNames.map((name) => `also named “${name}”`),
  ].join(" · ");
}

export function decksView(app) {
  // It is drawn once, since it may hold a half-finished import or card.
  const view = (app.choices.decksView ??= build(app));
  view.draw();
  return view.root;
}

function build(app) {
  const root = element("div");
  const rows = element("div", { tabindex: -1 });
  const messages = element("div");
  const newName = element("input", { type: "text", maxlength: 100, placeholder: "My deck" });
  const typedName = new Draft("new deck", { newName }, app);
  const renaming = new Map(); // the open forms, by deck
  const imports = undoList("Imports", (done, isUndone) => (decks[isUndone ? "undo" : "redo"](done), draw()));

  function showCards(key) {
    const back = () => {
      root.replaceChildren(...panels);
      draw();
      rows.focus();
    };
    root.replaceChildren(cardsView(app, key, back));
    root.querySelector("h2").focus();
  }
  async function exportAs(deck, format) {
    messages.replaceChildren();
    try {
      const pictures = format === "apkg" ? await picturesOf(deck.cards, findPicture) : {};
      const id = deck.own ? newId() : "";
      const { file, readBack } = await server.exportDeck(deck, { pictures, format, id });
      if (deck.own) rememberExport(deck, readBack, id);
      download(bytesOf(file), `${deck.name}.${format}`);
    } catch (error) {
      messages.append(problem(error.message));
    }
  }
  function entry(name, status, actions, ...more) {
    const buttons = Object.entries(actions).map(([text, action]) =>
      button(text, action, { label: `${text}: ${name}` }),
    );
    const about = element("div", {}, element("strong", {}, name), quiet(status));
    return element("div", { class: "offer", "data-deck": name }, about, row(...buttons), ...more);
  }
  const andRedraw = (change) => () => {
    change();
    draw();
    rows.focus();
  };
  function renameForm({ key, name }) {
    const box = element("input", { type: "text", maxlength: 100, value: name });
    const typed = new Draft(`deck name\n${key}`, { box }, app);
    const close = andRedraw(() => (typed.discard(), typed.close(), renaming.delete(key)));
    const save = () => box.value.trim() && decks.renameDeck(key, box.value.trim()) && close();
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      save();
    });
    const buttons = [button("Save the name", save, { primary: true }), button("Cancel", close)];
    return element("div", { class: "row whole" }, field("New name", box), ...buttons);
  }
  function rename(deck) {
    if (!renaming.has(deck.key)) renaming.set(deck.key, renameForm(deck));
    draw();
    renaming.get(deck.key).querySelector("input").select();
  }
  function draw() {
    const present = [...app.decks, ...decks.state().withdrawn].map((deck) => {
      if (draft(`deck name\n${deck.key}`) && !renaming.has(deck.key))
        renaming.set(deck.key, renameForm(deck));
      const own = { Rename: () => rename(deck), Remove: andRedraw(() => decks.removeDeck(deck.key)) };
      const actions = {
        "Edit cards": () => showCards(deck.key),
        "Export for Anki": () => exportAs(deck, "apkg"),
        "Export CSV": () => exportAs(deck, "csv"),
        ...(deck.own && own),
      };
      return entry(deck.name, statusOf(deck), actions, renaming.get(deck.key) ?? "");
    });
    const state = decks.state();
    const removed = state.removed.map(({ key, name, cards }) =>
      entry(name, `In the bin · ${count(cards.length, "card")}`, {
        "Bring back": andRedraw(() => decks.bringBackDeck(key)),
      }),
    );
    const stray = strayDrafts([...app.decks, ...state.withdrawn, ...state.removed], draw);
    rows.replaceChildren(...present, ...removed, ...stray);
    const named = ({ file = "A file", deck, at }) =>
      `${file} into “${state.decks.get(deck).name}”, ${dateOf(at)}`;
    imports.show(state.imports.map((each) => ({ ...each, name: named(each) })));
  }
  const start = button("Start a deck", () => {
    const { deck } = decks.addDeck(newName.value.trim() || newName.placeholder);
    newName.value = "";
    typedName.discard();
    showCards(deck);
  });
  const writing = row(field("Or write a new deck, named", newName), start);
  const yours = panel("Your decks", rows, messages, imports.root, writing);
  const panels = [importPanel(app, draw), yours, backupPanel(draw)];
  root.append(...panels);
  decks.log.addEventListener("elsewhere", draw, { signal: app.signal });
  return { root, draw };
}
