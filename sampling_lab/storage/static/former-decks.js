// Formats 1 and 2 knew a deck by its name, and a card by its latest text. Their entries stay as they
// are, and are read as those of format 3.

import { FORMAT, inOrder } from "./log.js";
import { ANY_GIVEN, CARD_FIELDS, differences } from "./versions.js";

const OWN = "own:";
const EDITABLE = ["front", "back", "extra"];
const BLANK_CARD = { parts: [""], blanks: [], back: "", extra: "", topic: "", link: "", tags: [] };

export const isFormer = ({ format }) => format < 3;

/** A deck or a card as the entries so far have left it, and the last entry that set each field. */
class Trail {
  setBy = {};

  /** `origin` is what a field has before any entry here sets it. */
  constructor(record, origin) {
    Object.assign(this, { record, origin });
  }

  next(record, fields, id) {
    const over = [...fields, "removed"].map((field) => [field, [this.setBy[field] ?? this.origin]]);
    for (const [field] of over) this.setBy[field] = id;
    this.record = record;
    return { ...record, over: Object.fromEntries(over) };
  }
}

function nextCard(deck, card, id) {
  const trail = deck.cards.get(card.id);
  if (trail) return trail.next(card, differences(trail.record, card, CARD_FIELDS), id);
  deck.cards.set(card.id, new Trail(card, deck.isGiven ? ANY_GIVEN : id));
  return deck.isGiven ? deck.cards.get(card.id).next(card, card.removed ? [] : EDITABLE, id) : card;
}

function cardsOf(deck, { id, cards = [], drop = [] }) {
  const saved = new Set(cards.map((card) => card.id));
  const dropped = drop
    .filter((each) => !saved.has(each) && (deck.isGiven || deck.cards.has(each)))
    .map((each) => ({ ...(deck.cards.get(each)?.record ?? { ...BLANK_CARD, id: each }), removed: true }));
  return [...dropped, ...cards].map((card) => nextCard(deck, card, id));
}

/** Bringing a deck back was saving its cards again, under its name if that was free. */
function returning(bin, { name, cards }) {
  const isIt = (deck) => {
    const has = (card) => deck.cards.has(card.id);
    const isSame = (card) => has(card) && !differences(deck.cards.get(card.id).record, card).length;
    return deck.trail.record.name === name ? cards.some(has) : cards.length && cards.every(isSame);
  };
  return bin.findLast(isIt);
}

/** All of `entries` come from one browser or one backup. The result keeps their ids. */
export function migrated(entries) {
  const [decks, firsts, bin, changes] = [new Map(), new Map(), [], new Map()];
  const reviewed = new Map(); // the deck that had a review's name at its time
  for (const entry of inOrder(entries.filter(isFormer))) {
    const { id, at, type, name, cards = [] } = entry;
    if (type === "review") reviewed.set(entry, decks.get(entry.deck));
    if (!["cards", "amend", "remove"].includes(type)) continue;
    const formerKey = type === "amend" ? entry.deck : OWN + name;
    let [deck, drop, about] = [decks.get(formerKey), entry.drop, {}];
    if (type === "amend") deck ??= { key: formerKey, cards: new Map(), isGiven: true };
    else if (deck) about = deck.trail.next({ name, removed: type === "remove" }, [], id);
    else if (type === "remove") continue;
    else if ((deck = returning(bin, entry))) {
      bin.splice(bin.indexOf(deck), 1);
      drop = [...deck.cards.keys()];
      about = deck.trail.next({ name }, ["name"], id);
    } else deck = { key: id, cards: new Map(), trail: new Trail((about = { name }), id) };
    decks.set(formerKey, deck);
    if (!firsts.has(formerKey)) firsts.set(formerKey, deck);
    if (type === "remove") decks.delete(formerKey) && bin.push(deck);
    // A card that was written by hand came alone, and its id was not made from its front.
    const isImport = cards.length > 1 || (cards[0]?.id.startsWith("~") && !deck.cards.has(cards[0].id));
    const how = isImport && !deck.isGiven ? "import" : "edit";
    const change = { id, at, type: "change", how, deck: deck.key, formerKey, name: "", ...about };
    changes.set(entry, { ...change, cards: cardsOf(deck, { id, cards, drop }) });
  }
  return entries.flatMap((entry) => {
    if (!isFormer(entry)) return [entry];
    const deck = (reviewed.get(entry) ?? firsts.get(entry.deck))?.key ?? entry.deck;
    const now = { review: { ...entry, deck }, undo: entry }[entry.type] ?? changes.get(entry);
    return now ? [{ ...now, format: FORMAT }] : [];
  });
}
