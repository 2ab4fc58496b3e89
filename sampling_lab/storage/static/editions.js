// @ts-check
// Which of a course's cards an entry is about. An id that counts rows, or repeats of a front, shifts
// when the instructor changes the file. So the log keeps each edition of a deck that was studied.

import { groupBy } from "../ui/parts.js";
import { printOf } from "./log.js";
import { textOf } from "./versions.js";

/**
 * @typedef {[id: string, print: string, words?: string]} Row
 * @typedef {{ cards: { id: string }[] }} Deck
 * @typedef {(id: string, print?: string) => string} Finder Gives the id that a stored card has now.
 */

/** @param {object} card */
const sidesOf = (card) => ["front", "back"].map((side) => textOf(card, side));
/** @param {object} card */
const printOfSides = (card) => sidesOf(card).map(printOf).join(".");
/** @param {Row} row */
const front = ([, print]) => print.split(".")[0];
/** @param {Row} row */
const back = ([, print]) => print.split(".")[1];
const NO_TEXT = printOf("");

/** @param {Row} row Ids that differ only in a count may shift among each other. */
const series = ([id]) => (id.startsWith("~") ? id.replace(/-\d+/, "") : id.replace(/\d+/g, ""));

/** @param {object} card Its first words, each as a short hash. */
function wordsOf(card) {
  const text = sidesOf(card)
    .join(" ")
    .replace(/"\w+":/g, ""); // They are JSON.
  const words = text.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? [];
  return [...new Set(words)]
    .slice(0, 24)
    .map((word) => printOf(word).slice(-3))
    .join(" ");
}

/** @type {(a: Row, b: Row) => number} The fraction of their words that two cards share. */
function likeness(a, b) {
  const [ours, theirs] = [a, b].map(([, , words = ""]) => words.split(" "));
  return (2 * ours.filter((word) => theirs.includes(word)).length) / (ours.length + theirs.length);
}

/** @type {(deck: Deck) => Row[]} As the log keeps them. */
export const rowsOf = (deck) => deck.cards.map((card) => [card.id, printOfSides(card), wordsOf(card)]);

/** @param {Row} row */
const keyOf = ([id, print]) => `${id} ${print}`;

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
  /** @type {(by: (row: Row) => string, agree?: (row: Row, next: Row) => boolean) => void} */
  const pairBy = (by, agree = () => true) => {
    const theirs = groupBy(after, by);
    for (const [key, [row, twin]] of groupBy(before, by)) {
      const [next, nextTwin] = theirs.get(key) ?? [];
      if (!next || twin || nextTwin || pairs.has(row) || taken.has(next) || !agree(row, next)) continue;
      pairs.set(row, next);
      taken.add(next);
    }
  };
  pairBy(keyOf);
  pairBy(([, print]) => print);
  pairBy(front);
  pairBy(
    back,
    (row, next) => back(row) !== NO_TEXT && likeness(row, next) > (row[0] === next[0] ? 0.4 : 0.7),
  );
  // The id alone decides where its series has visibly stayed in place, as far as this row.
  // A bare number may have gone to another card, so then the words must be alike too.
  const [steady, now] = [new Set(), groupBy(after, series)];
  for (const [name, rows] of /** @type {Map<string, Row[]>} */ (groupBy(before, series))) {
    if (rows.some((row) => pairs.has(row) && pairs.get(row)[0] !== row[0])) continue;
    const isSameSize = rows.length === now.get(name)?.length;
    const end = isSameSize ? rows.length : rows.findLastIndex((row) => pairs.has(row)) + 1;
    for (const row of rows.slice(0, end)) steady.add(row);
  }
  pairBy(
    ([id]) => id,
    (row, next) => steady.has(row) && (!/^[\d:]+$/.test(row[0]) || likeness(row, next) > 0.4),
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
  const latest = rowsOf(deck);
  const found = new Map(latest.map((row) => [keyOf(row), row[0]]));
  /** @param {Row} row */
  const gone = ([id, print]) => (print || editionOf(deck).has(id) ? `${id}@${print}` : id);
  const all = [...earlier, latest];
  for (let i = earlier.length - 1; i >= 0; i--) {
    for (const [row, next] of paired(all[i], all[i + 1]))
      if (!found.has(keyOf(row))) found.set(keyOf(row), found.get(keyOf(next)) ?? gone(next));
  }
  const first = new Map(all[0].map(([id, print]) => [id, print])); // Releases up to 0.4 stored no print.
  return (id, print = first.get(id) ?? "") => found.get(keyOf([id, print])) ?? gone([id, print]);
}
