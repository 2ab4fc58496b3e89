// Random lives of a few decks on two or three devices.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import fc from "fast-check";
import { card, check, crossExchange, exchange, plain, restoreAndUndo, World } from "./device.js";

const SIZE = 4; // cards in each of the instructor's files
const pick = (items, n) => items[n % items.length];
const textIn = (card, field) => (field === "parts" ? card.parts[0] : card[field]);
const FIELDS = { parts: "front", back: "back", extra: "extra" };

class Life {
  #texts = 0;
  typed = new Map(); // by text: the device that saved it, and its card
  replaced = new Set(); // texts that someone saw, and chose to replace
  reviews = new Map();
  backups = [];
  exports = [];

  constructor(devices) {
    this.devices = devices;
    // Both files have one name, and nothing else in common.
    this.files = ["a", "b"].map((name) => [
      Array.from({ length: SIZE }, (_, n) =>
        card(`${name}${n}`, this.text(), {
          topic: `${name}${n}`, // It never changes, and so tells the test which card is which.
          link: "gibbs",
          pictures: n ? [] : [{ id: "ab", side: "back", masks: [] }],
        }),
      ),
    ]);
  }

  text() {
    return createHash("md5").update(String(++this.#texts)).digest("base64url").slice(0, 12);
  }

  type(device, old, field) {
    const text = this.text();
    this.typed.set(text, { device, topic: old.topic, field });
    return { [field]: field === "parts" ? [text] : text };
  }
}

/** Each gets the test's model, a device, one of its decks, a card of that, and a number to choose by. */
const ON_A_CARD = {
  edit(life, device, deck, old, n) {
    const field = pick(Object.keys(FIELDS), n);
    life.replaced.add(textIn(old, field));
    const typed = life.type(device, old, field);
    device.edit(deck, old, typed);
    const { card, rivals } = device.decks.state().decks.get(deck.key).records.get(old.id);
    assert.equal(textIn(card, field), textIn(typed, field), "what was saved shows, whatever the clocks say");
    assert.ok(rivals.length <= deck.records.get(old.id).rivals.length);
  },
  openAndSaveLater(life, device, deck, old, n) {
    const field = pick(Object.keys(FIELDS), n);
    device.later = () => {
      const now = [...device.decks.state().decks.values()].find(({ keys }) => keys.includes(deck.key));
      if (!now?.records.has(old.id) || now.isUndone) return;
      life.replaced.add(textIn(old, field));
      device.edit(now, old, life.type(device, old, field));
    };
  },
  review(life, device, deck, card) {
    life.reviews.set(device.collection.addReview({ deck, card }, 3).id, card.topic);
  },
  remove: (life, device, deck, { id }) => device.decks.setRemoved(deck.key, id, true),
  goBack(life, device, deck, card, n) {
    const { versions, rivals } = deck.records.get(card.id);
    for (const seen of [card, ...rivals.map(([, { record }]) => record)])
      for (const field of Object.keys(FIELDS)) life.replaced.add(textIn(seen, field));
    const { record } = pick(versions, n);
    device.decks.choose(deck.key, record);
    const now = device.decks.state().decks.get(deck.key).records.get(card.id);
    assert.deepEqual(plain([now.card.back, now.card.extra, now.rivals]), [record.back, record.extra, []]);
  },
};

const ON_A_DECK = {
  addCard(life, device, deck) {
    const blank = card(life.text(), "", { id: life.text(), topic: life.text() });
    device.decks.saveEdits(deck.key, [[undefined, { ...blank, ...life.type(device, blank, "back") }]]);
  },
  bringBackCard: (life, device, { key, bin }, n) =>
    bin.length && device.decks.setRemoved(key, pick(bin, n).id, false),
  rename: (life, device, { key }, n) => device.decks.renameDeck(key, pick(["My deck", "Exam", "Old"], n)),
  removeDeck: (life, device, { key }) => device.decks.removeDeck(key),
  export(life, device, deck, n) {
    if (deck.cards.length) life.exports.push({ device, file: device.export(deck, pick(["csv", "apkg"], n)) });
  },
  exportAndImport(life, device, deck, n) {
    if (!deck.cards.length) return;
    const before = device.view();
    device.import(device.export(deck, pick(["csv", "apkg"], n)));
    assert.deepEqual(device.view(), before);
  },
};

const ON_A_DEVICE = {
  correctFile(life, device, n) {
    const editions = pick(life.files, n);
    editions.push(
      editions.at(-1).map((each, i) => (i === (n >> 1) % SIZE ? { ...each, back: life.text() } : each)),
    );
  },
  import(life, device, n) {
    const edition = pick(life.files, n).at(n % 5 ? -1 : 0);
    const file = { name: "My deck", cards: n % 7 ? edition : edition.slice(1) };
    const before = device.view();
    const { entry } = device.import(file, { dropsAbsent: n % 3 === 0 });
    const after = device.view();
    device.import(file);
    assert.deepEqual(device.view(), after, "a second import changes nothing");
    if (!entry || n % 4) return;
    device.decks.undo(entry);
    assert.deepEqual(device.view(), before, "undo");
    device.decks.redo(entry);
    assert.deepEqual(device.view(), after, "redo");
  },
  importAnEditedExport(life, device, n) {
    const { file } =
      pick(
        life.exports.filter((each) => each.device === device),
        n,
      ) ?? {};
    if (!file) return;
    const old = pick(file.cards, n >> 1);
    life.replaced.add(old.extra);
    Object.assign(old, life.type(device, old, "extra"));
    // Undoing the import, or leaving a card out of it, takes this text off the card.
    life.typed.get(old.extra).isImported = true;
    device.import(plain(file));
  },
  undoImport(life, device, n) {
    const entry = pick(device.decks.state().imports, n);
    if (entry) device.decks[entry.isUndone ? "redo" : "undo"](entry);
  },
  bringBackDeck(life, device, n) {
    const deck = pick(device.decks.state().removed, n);
    if (deck) device.decks.bringBackDeck(deck.key);
  },
  saveWhatIsOpen(life, device) {
    device.later?.();
    device.later = undefined;
  },
  backUp: async (life, device) => life.backups.push(await device.backup()),
  restoreAnOldBackup: (life, device, n) => life.backups.length && device.restore(pick(life.backups, n)),
  restore: (life, device, n) => restoreAndUndo(device, pick(life.devices, n), n % 2 === 0),
  async crossExchange({ devices: [a, b] }) {
    await crossExchange(a, b);
    await crossExchange(a, b);
    assert.deepEqual(a.view(), b.view(), "they agree");
  },
  undoRestore(life, device, n) {
    const done = pick(device.restoring.restores(), n);
    if (done) device.restoring.setUndone(done.id, !done.isUndone);
  },
  async reload(life, device) {
    const before = device.view();
    assert.deepEqual((await device.reload()).view(), before);
  },
};

async function act(life, [name, who, a, b, n]) {
  const device = pick(life.devices, who);
  if (name in ON_A_DEVICE) return ON_A_DEVICE[name](life, device, n);
  const deck = pick(device.shelved, a);
  if (deck && name in ON_A_DECK) return ON_A_DECK[name](life, device, deck, n);
  if (deck?.cards.length) ON_A_CARD[name](life, device, deck, pick(deck.cards, b), n);
}

/** Every card that the lists show or, after Bring back or Redo, would show. */
function reachable(device) {
  for (const { id, isUndone } of device.restoring.restores())
    if (isUndone) device.restoring.setUndone(id, false);
  for (const entry of device.decks.state().imports) if (entry.isUndone) device.decks.redo(entry);
  const { shelved, removed } = device.decks.state();
  return [...shelved, ...removed].flatMap((deck) =>
    [...deck.cards, ...deck.bin].map(({ id }) => ({ deck, ...deck.records.get(id) })),
  );
}

const inHistory = (cards, text, { topic, field }) =>
  cards.some(
    ({ card, versions }) => card.topic === topic && versions.some((v) => textIn(v.record, field) === text),
  );

const isShown = (cards, text, { field }) =>
  cards.some(({ card, rivals }) =>
    [card, ...rivals.filter(([name]) => name === FIELDS[field]).map(([, { record }]) => record)].some(
      (each) => textIn(each, field) === text,
    ),
  );

const COMMON = ["edit", "edit", "edit", "import", "import", "restore", "restore", "review", "correctFile"];
const NAMES = [...COMMON, ...[ON_A_CARD, ON_A_DECK, ON_A_DEVICE].flatMap(Object.keys)];
const step = fc.tuple(fc.constantFrom(...NAMES), fc.nat(2), fc.nat(3), fc.nat(5), fc.nat(419));
const skews = fc.array(fc.constantFrom(0, -7e8, 9e8), { minLength: 2, maxLength: 3 });

test("no text is lost, reviews stay with their card, and devices come to agree", () =>
  check(
    fc.asyncProperty(skews, fc.array(step, { maxLength: 70, size: "max" }), async (clocks, steps) => {
      const world = new World();
      const devices = await Promise.all(clocks.map((skew) => world.device(skew)));
      const life = new Life(devices);
      for (const each of steps) await act(life, each);

      await exchange(...devices);
      for (const device of devices) assert.deepEqual(device.view(), devices[0].view(), "they agree");

      for (const device of devices) reachable(device);
      await exchange(...devices);
      const cards = reachable(devices[0]);
      for (const [text, about] of life.typed) {
        assert.ok(inHistory(cards, text, about), `${text} is in its card's history`);
        const mustShow = !life.replaced.has(text) && !about.isImported;
        assert.ok(!mustShow || isShown(cards, text, about), `${text} was replaced by nobody who saw it`);
      }
      for (const { card, versions } of cards)
        assert.ok(
          versions.every(({ record }) => record.topic === card.topic),
          "no card took another's place",
        );
      const { reviews } = devices[0].decks.state();
      assert.equal(reviews.length, life.reviews.size);
      for (const { id, deck, card } of reviews) {
        const owner = cards.find((each) => each.deck.key === deck && each.card.id === card);
        assert.equal(owner?.card.topic, life.reviews.get(id));
      }
    }),
    80,
  ));
