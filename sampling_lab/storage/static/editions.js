// @ts-check
// Which of a course's cards an entry is about. An id that counts rows, or repeats of a front, shifts
// when the instructor changes the file. So the log keeps each edition of a deck that was studied.

import { groupBy } from "../ui/parts.js";
import { printOf } from "./log.js";
import { textOf } from "./versions.js";

/**
 * @typedef {[id: string, print: string]} Row
 * @typedef {{ cards: { id: string }[] }} Deck
 * @typedef {(id: string, print?: string) => string} Finder Gives the id that a stored card has now.
 */

/** @param {object} card */
const printOfSides = (card) => ["front", "back"].map((side) => printOf(textOf(card, side))).join(".");
/** @param {Row} row */
const front = ([, print]) => print.split(".")[0];
/** @param {Row} row */
const back = ([, print]) => print.split(".")[1];
const NO_TEXT = printOf("");

/** @param {Row} row Ids that differ only in a count may shift among each other. */
const series = ([id]) => (id.startsWith("~") ? id.replace(/-\d+/, "") : id.replace(/\d+/g, ""));

const editions = new WeakMap();
/** @type {WeakMap<Deck, { earlier: Row[][], find: Finder }>} */
const finders = new WeakMap();

/** @type {(deck: Deck) => Map<string, string>} The print of each of the deck's cards, by its id. */
export function editionOf(deck) {
  if (!editions.has(deck))
    editions.set(deck, new Map(deck.cards.map((card) => [card.id, printOfSides(card)])));
  return editions.get(deck);
}

/**
 * The row of `after` that each row of `before` has become. A row that is in doubt gets none.
 * @param {Row[]} before
 * @param {Row[]} after
 * @returns {Map<Row, Row>}
 */
function paired(before, after) {
  const [pairs, taken] = [new Map(), new Set()];
  /** @type {(keyOf: (row: Row) => string, agree?: (row: Row, next: Row) => boolean) => void} */
  const pairBy = (keyOf, agree = () => true) => {
    const theirs = groupBy(after, keyOf);
    for (const [key, [row, twin]] of groupBy(before, keyOf)) {
      const [next, nextTwin] = theirs.get(key) ?? [];
      if (!next || twin || nextTwin || pairs.has(row) || taken.has(next) || !agree(row, next)) continue;
      pairs.set(row, next);
      taken.add(next);
    }
  };
  pairBy(String);
  pairBy(([, print]) => print);
  pairBy(front);
  pairBy(back, (row, next) => row[0] === next[0] && back(row) !== NO_TEXT);
  // The id alone decides where its series has visibly stayed in place, as far as this row.
  const [steady, now] = [new Set(), groupBy(after, series)];
  for (const [name, rows] of /** @type {Map<string, Row[]>} */ (groupBy(before, series))) {
    if (rows.some((row) => pairs.has(row) && pairs.get(row)[0] !== row[0])) continue;
    const isSameSize = rows.length === now.get(name)?.length;
    const end = isSameSize ? rows.length : rows.findLastIndex((row) => pairs.has(row)) + 1;
    for (const row of rows.slice(0, end)) steady.add(row);
  }
  pairBy(
    ([id]) => id,
    (row) => steady.has(row),
  );
  return pairs;
}

/** @type {(earlier: Row[][], deck: Deck) => Finder} `earlier` are the editions in the log, the oldest first. */
export function cardFinder(earlier, deck) {
  const known = finders.get(deck);
  if (known?.earlier.length === earlier.length && known.earlier.every((each, i) => each === earlier[i]))
    return known.find;
  const find = newFinder(earlier, deck);
  finders.set(deck, { earlier, find });
  return find;
}

/** @type {(earlier: Row[][], deck: Deck) => Finder} */
function newFinder(earlier, deck) {
  const latest = [...editionOf(deck)];
  const found = new Map(latest.map((row) => [String(row), row[0]]));
  /** @param {Row} row */
  const gone = ([id, print]) => (print || editionOf(deck).has(id) ? `${id}@${print}` : id);
  const all = [...earlier, latest];
  for (let i = earlier.length - 1; i >= 0; i--) {
    for (const [row, next] of paired(all[i], all[i + 1]))
      if (!found.has(String(row))) found.set(String(row), found.get(String(next)) ?? gone(next));
  }
  const first = new Map(all[0]); // Releases up to 0.4 stored no print.
  return (id, print = first.get(id) ?? "") => found.get(String([id, print])) ?? gone([id, print]);
}
