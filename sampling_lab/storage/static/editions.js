// Which of a course's cards an entry is about. An id that counts rows, or repeats of a front, shifts
// when the instructor changes the file. So the log keeps each edition of a deck that was studied.

import { groupBy } from "../ui/parts.js";
import { printOf } from "./log.js";
import { textOf } from "./versions.js";

/** @typedef {[id: string, print: string]} Row */

const printOfSides = (card) => ["front", "back"].map((side) => printOf(textOf(card, side))).join(".");
const front = ([, print]) => print.split(".")[0];
const back = ([, print]) => print.split(".")[1];
const NO_TEXT = printOf("");

/** Ids that differ only in a count, and so may shift among each other. */
const series = ([id]) => (id.startsWith("~") ? id.replace(/-\d+/, "") : id.replace(/\d+/g, ""));

const [editions, finders] = [new WeakMap(), new WeakMap()];

/** @returns {Map<string, string>} The print of each of the deck's cards, by its id. */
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
  for (const [name, rows] of groupBy(before, series)) {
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

/**
 * @param {Row[][]} earlier The editions in the log, the oldest first.
 * @returns {(id: string, print?: string) => string} The id that a stored card has in `deck` as it is now.
 */
export function cardFinder(earlier, deck) {
  const known = finders.get(deck);
  if (known?.earlier.length === earlier.length && known.earlier.every((each, i) => each === earlier[i]))
    return known.find;
  return finders.set(deck, { earlier, find: newFinder(earlier, deck) }).get(deck).find;
}

function newFinder(earlier, deck) {
  const latest = [...editionOf(deck)];
  const found = new Map(latest.map((row) => [String(row), row[0]]));
  const gone = ([id, print]) => (print || editionOf(deck).has(id) ? `${id}@${print}` : id);
  const all = [...earlier, latest];
  for (let i = earlier.length - 1; i >= 0; i--) {
    const pairs = paired(all[i], all[i + 1]);
    for (const row of all[i].filter((each) => pairs.has(each) && !found.has(String(each))))
      found.set(String(row), found.get(String(pairs.get(row))) ?? gone(pairs.get(row)));
  }
  const first = new Map(all[0]); // Releases up to 0.4 stored no print.
  return (id, print = first.get(id) ?? "") => found.get(String([id, print])) ?? gone([id, print]);
}
