// The study log, and what it adds up to: the student's decks, and each card's reviews.

import { freeName, groupBy } from "../ui/parts.js";
import { aliases, COURSE } from "./deck-keys.js";
import { cardFinder, editionOf, rowsOf } from "./editions.js";
import { isFormer, migrated } from "./former-decks.js";
import { inOrder, isText, listOf, Log, newEntry, newId } from "./log.js";
import { CARD_FIELDS, asGiven, differences, headsOf, isRemoved } from "./versions.js";
import { nextVersion, rivalsOf, settled } from "./versions.js";

const isBlank = (blank) => listOf(isText, blank?.accepted) && blank.accepted.length > 0 && isText(blank.hint);
const isMask = (mask) => listOf((point) => listOf(Number.isFinite, point), mask?.points);
const isPicture = (picture) => isText(picture?.id) && listOf(isMask, picture.masks);
const isTexts = (value) => listOf(isText, value);
const hasOver = ({ over = {} }) => over && typeof over === "object" && Object.values(over).every(isTexts);

const isCard = (card) =>
  [card?.id, card?.back, card?.extra, card?.topic, card?.link].every(isText) &&
  [card.tags, card.parts].every(isTexts) &&
  listOf(isBlank, card.blanks) &&
  listOf(isPicture, card.pictures ?? []) &&
  card.parts.length === card.blanks.length + 1 &&
  hasOver(card);

const hadCards = (entry) => isFormer(entry) && listOf(isCard, entry.cards) && isTexts(entry.drop);

export const log = new Log("sampling-lab-study", {
  review: (entry) => isText(entry.deck) && isText(entry.card) && [1, 2, 3, 4].includes(entry.rating),
  undo: (entry) => isText(entry.of),
  redo: (entry) => isText(entry.of),
  change: (entry) => isTexts([entry.deck, entry.name]) && hasOver(entry) && listOf(isCard, entry.cards),
  join: (entry) => isTexts(entry.decks),
  export: (entry) => isText(entry.deck) && listOf((row) => isTexts(row) && row.length === 4, entry.prints),
  edition: (entry) => isText(entry.deck) && listOf((row) => isTexts(row) && row.length >= 2, entry.prints),
  cards: (entry) => isText(entry.name) && hadCards(entry),
  amend: (entry) => isText(entry.deck) && hadCards(entry),
  remove: (entry) => isFormer(entry) && isText(entry.name),
});

/**
 * A deck's `records` has each card's versions and what they come to, by id. Its `cards` and its `bin`
 * are as they now read. `given` is the deck as the course has it, if it is not the student's own.
 */
function deckOf(key, entries, isLive, given) {
  const changes = entries.filter(({ type }) => type === "change");
  const version = (entry, { over, ...record }) => {
    const { id, at, how, file, exported } = entry;
    return { id, at, how, file, exported, isLive: isLive(entry), over, record };
  };
  const records = new Map(given?.cards.map((card) => [card.id, asGiven(card)]));
  const stored = changes.flatMap((entry) => entry.cards.map((card) => version(entry, card)));
  for (const [id, versions] of groupBy(stored, ({ record }) => record.id))
    records.set(id, settled([...(records.get(id)?.versions ?? []), ...versions]));
  const live = [...records.values()].filter(({ isUndone }) => !isUndone);
  const deck = {
    key,
    keys: [...new Set([key, ...changes.flatMap((entry) => [entry.deck, entry.formerKey ?? key])])],
    records,
    cards: live.filter((record) => !record.isRemoved).map(({ card }) => card),
    bin: live.filter((record) => record.isRemoved).map(({ card }) => card),
    exports: entries.filter(({ type }) => type === "export"),
  };
  if (given || !changes[0]?.name) return { ...deck, name: given?.name, firstName: given?.name };
  const versions = changes.map((entry) => version(entry, entry));
  const [name, ...otherNames] = rivalsOf(versions, "name").map(({ record }) => record.name);
  const last = versions.findLast((each) => each.isLive);
  const names = { name: name ?? last?.record.name, otherNames, firstName: changes[0]?.name };
  return { ...deck, ...names, own: true, versions, isUndone: !last, isRemoved: isRemoved(versions) };
}

const undoings = (entries) => {
  const redone = new Set(entries.filter(({ type }) => type === "redo").map(({ of }) => of));
  return entries.filter(({ type, id }) => type === "undo" && !redone.has(id));
};

/** The entries of a course's deck, with the ids that its cards have now. */
function withCardsFound(entries, deck) {
  const editions = entries.filter(({ type }) => type === "edition").map(({ prints }) => prints);
  const find = cardFinder(editions, deck);
  return entries.map((entry) => [
    entry,
    entry.type === "review"
      ? { ...entry, card: find(entry.card, entry.print) }
      : { ...entry, cards: entry.cards?.map((card) => ({ ...card, id: find(card.id, card.print) })) },
  ]);
}

/** `entries` are in format 3. A deck that is as it was in the `earlier` result is not worked out again. */
export function replay(entries, given = [], earlier = undefined) {
  const keys = aliases(entries, given);
  const undone = new Set(undoings(entries).map(({ of }) => of));
  const isLive = ({ id }) => !undone.has(id);
  const keyOf = ({ deck }) => keys.get(deck) ?? deck;
  const courseOf = (key) => given.find((deck) => deck.key === key);
  const ordered = inOrder(entries);
  const studied = [...groupBy(ordered, keyOf)].filter(([key]) => key?.startsWith(COURSE) && courseOf(key));
  const found = new Map(studied.flatMap(([key, its]) => withCardsFound(its, courseOf(key))));
  const sorted = ordered.map((entry) => found.get(entry) ?? entry);
  const edits = sorted.filter(({ type }) => ["change", "export", "edition"].includes(type));
  const stored = groupBy(edits, keyOf);
  const [decks, stamps] = [new Map(), new Map()];
  for (const key of new Set([...given.map((deck) => deck.key), ...stored.keys()])) {
    const its = stored.get(key) ?? [];
    stamps.set(key, its.map((entry) => entry.id + isLive(entry)).join());
    const isAsBefore = earlier?.given === given && earlier.stamps.get(key) === stamps.get(key);
    decks.set(key, isAsBefore ? earlier.decks.get(key) : deckOf(key, its, isLive, courseOf(key)));
  }
  const [shelved, removed] = [[], []];
  for (const deck of [...decks.values()].filter(({ own, isUndone }) => own && !isUndone)) {
    if (deck.isRemoved) removed.push(deck);
    else shelved.push({ ...deck, name: freeName(deck.name, namesOf(shelved)) });
  }
  return {
    given,
    studied,
    decks,
    stamps,
    shelved,
    removed,
    // What the student wrote in a deck that has left the course.
    withdrawn: [...decks.values()]
      .filter(({ name, cards }) => !name && cards.length)
      .map((deck) => ({
        ...deck,
        name: deck.key.replace("course:", ""),
        firstName: deck.key,
        isWithdrawn: true,
      })),
    reviews: sorted
      .filter((entry) => entry.type === "review" && isLive(entry))
      .map((entry) => (keys.has(entry.deck) ? { ...entry, deck: keyOf(entry) } : entry)),
    imports: edits
      .filter(({ how }) => how === "import")
      .map((entry) => ({ ...entry, deck: keyOf(entry), isUndone: !isLive(entry) })),
    lastEdit: edits.at(-1)?.at ?? 0,
  };
}

export const namesOf = (decks) => decks.map(({ name }) => name);

let [former, converted] = [[], []];

export function entries() {
  const all = [...log.entries.values()];
  const old = all.filter(isFormer);
  if (old.length !== former.length || old.some((entry, i) => entry !== former[i]))
    [former, converted] = [old, migrated(old)];
  return [...converted, ...all.filter((entry) => !isFormer(entry))];
}

let [given, replayed, isStale] = [[], undefined, true];
log.addEventListener("change", () => (isStale = true));

/** The built-in deck and the instructor's, each with a `key`, a `name` and `cards`. */
export function setGiven(decks) {
  [given, isStale] = [decks, true];
  for (const [key, its] of state().studied) keepEdition(key, its[0].deck);
}

/** Returns the prints of a course's deck, once the log has them. They go `under` the key that it knows. */
function keepEdition(key, under = key) {
  const deck = key.startsWith(COURSE) && given.find((each) => each.key === key);
  if (!deck) return undefined;
  const now = editionOf(deck);
  const its = new Map(state().studied).get(key) ?? [];
  const isNow = (rows) => rows.length === now.size && rows.every(([id, print]) => now.get(id) === print);
  const isKept = its.some((entry) => entry.type === "edition" && isNow(entry.prints));
  if (!isKept) record("edition", { deck: under, prints: rowsOf(deck) });
  return now;
}

export function review(key, card, rating) {
  const print = keepEdition(key)?.get(card);
  const entry = newEntry("review", { deck: key, card, rating, ...(print && { print }) });
  log.append([entry]);
  return entry;
}

export function state() {
  if (isStale) [replayed, isStale] = [replay(entries(), given, replayed), false];
  return replayed;
}

/** It must sort after the last edit, even if that came from a device whose clock runs fast. */
export function record(type, fields) {
  const entry = newEntry(type, { ...fields, at: Math.max(Date.now(), state().lastEdit + 1) });
  log.append([entry]);
  return entry;
}

/** Stores new versions of some cards. `about` may give the deck a `name`, or say that it is `removed`. */
export function change(key, cards, about = {}) {
  const deck = state().decks.get(key);
  const fields = "name" in about ? ["name", "removed"] : ["removed"];
  const replaced = (field) => [field, headsOf(deck.versions, field).map(({ id }) => id)];
  const its = deck?.own && { name: deck.name, over: Object.fromEntries(fields.map(replaced)) };
  const prints = keepEdition(key);
  const stored = prints ? cards.map((card) => ({ ...card, print: prints.get(card.id) })) : cards;
  return record("change", { deck: key, how: "edit", name: "", ...its, ...about, cards: stored });
}

function freeDeckName(wanted, key) {
  const others = state().shelved.filter((deck) => deck.key !== key);
  return freeName(wanted, namesOf(others.map((deck) => state().decks.get(deck.key))));
}

export const addDeck = (name, cards = [], about = {}) =>
  change(newId(), cards, { ...about, name: freeDeckName(name) });

export const renameDeck = (key, name) => change(key, [], { name: freeDeckName(name, key) });
export const removeDeck = (key) => change(key, [], { removed: true });
export const bringBackDeck = (key) => renameDeck(key, state().decks.get(key).name);

const recordOf = (key, id) => state().decks.get(key)?.records.get(id);

/** Each edit is a pair: the card as its author saw it, if there was one, and as they left it. */
export function saveEdits(key, edits) {
  const cards = edits.flatMap(([seen, card]) => {
    const known = recordOf(key, card.id);
    if (!seen || !known) return [card];
    const fields = differences(seen, card);
    const wasSeen = ({ record }, field) => !differences(record, seen, [field]).length;
    return fields.length ? [nextVersion(known, { ...card, removed: false }, fields, wasSeen)] : [];
  });
  if (cards.length) change(key, cards);
}

/** These fields of the card then read as in `wanted`, with no rival. */
export function choose(key, wanted, fields = CARD_FIELDS) {
  const known = recordOf(key, wanted.id);
  const open = [...differences(known.card, wanted), ...known.rivals.map(([field]) => field)];
  const changed = fields.filter((field) => open.includes(field));
  change(key, [nextVersion(known, { ...wanted, removed: false }, changed, () => true)]);
}

export const removal = (known, removed = true) => nextVersion(known, { removed }, []);
export const setRemoved = (key, id, removed) => change(key, [removal(recordOf(key, id), removed)]);

/** For a review or an import. */
export const undo = ({ id }) => record("undo", { of: id });
export const redo = ({ id }) =>
  undoings(entries())
    .filter(({ of }) => of === id)
    .forEach((each) => record("redo", { of: each.id }));
