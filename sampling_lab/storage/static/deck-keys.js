// Which deck an entry is about. An entry names a key, and several keys may lead to one deck.

import { groupBy } from "../ui/parts.js";
import { editionOf } from "./editions.js";

export const COURSE = "course:";

/**
 * A course's file holds no id, and may be moved or renamed. So what is stored under a place in the
 * folder goes to the deck that has its cards. Releases up to 0.4 stored it under the file's name alone.
 */
function homeOf(key, entries, decks) {
  const used = new Map(); // the course's cards, each with its print when it was last used
  for (const { cards = [] } of entries) for (const { id, print } of cards) used.set(id, print);
  for (const { card, print } of entries) if (card) used.set(card, print);
  for (const { cards = [] } of entries) for (const { id, over } of cards) if (!over) used.delete(id);
  const has = ({ prints }, [id, print]) => prints.has(id) && (!print || print === prints.get(id));
  const rank = (deck) => {
    const found = [...used].filter((card) => has(deck, card)).length;
    const isThere = deck.key === key;
    return [
      isThere && [...used.keys()].some((id) => deck.prints.has(id)),
      2 * found >= used.size && found,
      isThere,
      key === COURSE + deck.key.replace(/^course:(.*\/)?|\.[^.]*$/g, ""),
    ].map(Number);
  };
  const ranked = decks.map((deck) => [rank(deck), deck.key]).filter(([ranks]) => ranks.some(Boolean));
  return ranked.sort(([a], [b]) => b.map((each, i) => each - a[i]).find(Boolean) ?? 0)[0]?.[1] ?? key;
}

function courseHomes(entries, given) {
  const decks = given
    .filter(({ key }) => key.startsWith(COURSE))
    .map((deck) => ({ key: deck.key, prints: editionOf(deck) }));
  const stored = groupBy(
    entries.filter(({ deck }) => deck?.startsWith(COURSE)),
    ({ deck }) => deck,
  );
  return [...stored].map(([key, each]) => [key, homeOf(key, each, decks)]);
}

/** Of the keys of one of the student's decks, the one that this browser met first stands for all. */
function joined(entries) {
  const changes = entries.filter(({ type }) => type === "change");
  const groups = new Map(changes.map(({ deck }) => [deck, new Set([deck])]));
  // A migrated deck has the id of its first entry, which another browser may hold as a later one.
  const pairs = [
    ...changes.map(({ id, deck }) => [id, deck]),
    ...entries.filter(({ type }) => type === "join").map(({ decks }) => decks),
  ];
  for (const pair of pairs.filter((each) => each.every((key) => groups.has(key)))) {
    const union = new Set(pair.flatMap((key) => [...groups.get(key)]));
    for (const key of union) groups.set(key, union);
  }
  const keys = [...groups.keys()];
  return keys.map((key) => [key, keys.find((other) => groups.get(key).has(other))]);
}

/** From each stored key that leads elsewhere, to its deck's. */
export const aliases = (entries, given) =>
  new Map([...joined(entries), ...courseHomes(entries, given)].filter(([from, to]) => from !== to));
