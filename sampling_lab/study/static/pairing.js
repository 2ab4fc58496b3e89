// Which card of a deck each card of a file is, and which deck the file is a new version of.

import { groupBy } from "../ui/parts.js";

const ALIKE = 0.5;
const MOST_COMPARISONS = 1_000_000;

// The reader made such an id from the front, or it only counts rows.
const lacksId = ({ id }) => /^(~|\d+$)/.test(id);
const frontOf = ({ parts, pictures = [] }) =>
  parts.join("[...]").replace(/\s+/g, " ") + JSON.stringify(pictures.filter(({ side }) => side === "front"));
const answerOf = ({ blanks, back }) => blanks.map(({ accepted }) => accepted[0]).join(" ") || back;
const sidesOf = (card) => `${frontOf(card)}\n${answerOf(card)}`;

const pairsOf = (text) =>
  new Set([...` ${text.toLowerCase()}`].map((letter, i, all) => letter + (all[i + 1] ?? " ")));

/** From 0 to 1: the fraction of neighbouring letters that two texts have in common. */
function likeness(first, second) {
  let shared = 0;
  for (const pair of first) shared += second.has(pair);
  return (2 * shared) / (first.size + second.size);
}

const isAlike = (first, second) => first === second || likeness(pairsOf(first), pairsOf(second)) >= ALIKE;

/** New cards that may be rewordings: both sides are alike, or the answer is the same and no other card's. */
export function guesses(fresh, stale) {
  const [newByAnswer, oldByAnswer] = [fresh, stale].map((cards) => groupBy(cards, answerOf));
  const texts = new Map(
    (fresh.length && stale.length ? [...fresh, ...stale] : []).map((card) => [
      card,
      [card.parts.join(" "), answerOf(card)].map(pairsOf),
    ]),
  );
  const isFew = fresh.length * stale.length <= MOST_COMPARISONS;
  const candidates = fresh.flatMap((card) => {
    const sameAnswer = oldByAnswer.get(answerOf(card)) ?? [];
    const isOnly = sameAnswer.length === 1 && newByAnswer.get(answerOf(card)).length === 1;
    return (isFew ? stale : sameAnswer.slice(0, 50)).flatMap((old) => {
      const [front, answer] = texts.get(card).map((text, side) => likeness(text, texts.get(old)[side]));
      const fits = isOnly && old === sameAnswer[0] ? front >= ALIKE / 2 : Math.min(front, answer) >= 0.75;
      return fits ? [{ card, old, score: front + answer }] : [];
    });
  });
  const [pairs, taken] = [new Map(), new Set()];
  for (const { card, old } of candidates.sort((a, b) => b.score - a.score)) {
    if (!pairs.has(card) && !taken.has(old)) pairs.set(card, old) && taken.add(old);
  }
  return pairs;
}

/** Ways to know a card, the surest first: what must be equal, in any of its versions, and when that counts. */
const SIGNS = [
  [(card) => `${card.id}\n${sidesOf(card)}`],
  [sidesOf],
  [(card) => `${card.id}\n${frontOf(card)}`, (card, known, isUnclear) => !isUnclear],
  [frontOf, (card, known, isUnclear) => !isUnclear && (lacksId(card) || lacksId(known.card))],
  [(card) => card.id, (card, known, isUnclear) => !isUnclear && !known.isUndone],
];

/** From each card of the file to the deck's record of it. `ids` has the deck's id for each id of an export. */
export function pair(cards, deck, ids = new Map()) {
  const [pairs, free] = [new Map(), new Set(deck.records.values())];
  const claim = (card, known) => free.delete(known) && pairs.set(card, known);
  for (const card of cards) claim(card, deck.records.get(ids.get(card.id)));
  // Where cards share a front, neither it nor an id that was made from it tells them apart.
  const fronts = [cards, deck.cards].map((all) => groupBy(all, frontOf));
  const isUnclear = (card) => lacksId(card) && fronts.some((all) => all.get(frontOf(card))?.length > 1);
  for (const [signOf, counts = () => true] of SIGNS) {
    const waiting = cards.filter((card) => !pairs.has(card));
    if (!waiting.length) break;
    const presentFirst = [...free].sort((a, b) => Boolean(a.isRemoved) - Boolean(b.isRemoved));
    const signs = presentFirst.flatMap((known) =>
      known.versions.map(({ record }) => [signOf(record), known]),
    );
    const bySign = groupBy(signs, ([sign]) => sign);
    for (const card of waiting)
      claim(
        card,
        bySign
          .get(signOf(card))
          ?.find(([, known]) => free.has(known) && counts(card, known, isUnclear(card)))?.[1],
      );
  }
  return pairs;
}

/**
 * The deck's export that this file began as. A CSV file names it, and a package has ids of its own.
 * Of several packages it is the nearest, or else the oldest, by which the file replaces least.
 */
export function exportBehind(file, deck, printsOf) {
  const named = deck.exports.find(({ id }) => id === file.export_id);
  const cards = new Map(file.cards.map((card) => [card.id, card]));
  const found = ({ prints }) => prints.filter(([id, ownId]) => id !== ownId && cards.has(id));
  const equal = (a, b) => a.split(" ").filter((print, i) => print === b.split(" ")[i]);
  const nearness = (entry) =>
    found(entry).flatMap(([id, , read]) => equal(read, printsOf(cards.get(id)))).length;
  const packages = deck.exports.filter((entry) => found(entry).length);
  return named ?? packages.map((entry) => [nearness(entry), entry]).sort(([a], [b]) => b - a)[0]?.[1];
}

/**
 * Whether most of the smaller one's cards are in both, answers too. A file of the deck's own name
 * may have corrected answers and reworded fronts.
 */
export function isVersionOf(file, deck, isNamesake) {
  const pairs = pair(file.cards, deck);
  const fits = (card, { record }) =>
    isAlike(answerOf(card), answerOf(record)) ||
    (isNamesake && (frontOf(card) === frontOf(record) || (card.id === record.id && !lacksId(card))));
  const kin = [...pairs].filter(
    ([card, known]) => !known.isUndone && known.versions.some((v) => fits(card, v)),
  );
  const paired = new Set([...pairs.values()].map(({ card }) => card));
  const rest = [
    file.cards.filter((card) => !pairs.has(card)),
    deck.cards.filter((card) => !paired.has(card)),
  ];
  const shared = kin.length + (isNamesake ? guesses(...rest).size : 0);
  return shared > 0 && 2 * shared >= Math.min(deck.cards.length, file.cards.length);
}
