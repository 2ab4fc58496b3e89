// How the cards of a file relate to a deck that the student already has.

import { groupBy } from "../ui/parts.js";

const ALIKE = 0.5;
const MOST_COMPARISONS = 1_000_000;

const lacksId = ({ id }) => id.startsWith("~"); // the reader made one up from the front
const frontOf = ({ parts, pictures = [] }) =>
  parts.join("[...]").replace(/\s+/g, " ") + JSON.stringify(pictures.filter(({ side }) => side === "front"));
const answerOf = ({ blanks, back }) => blanks.map(({ accepted }) => accepted[0]).join(" ") || back;
const contentOf = (card) =>
  JSON.stringify([
    card.parts,
    card.blanks,
    card.back,
    card.extra,
    card.topic,
    card.link,
    card.tags,
    card.pictures ?? [],
  ]);

const pairsOf = (text) =>
  new Set([...` ${text.toLowerCase()}`].map((letter, i, all) => letter + (all[i + 1] ?? " ")));

/** From 0 to 1: the share of neighbouring letters that two texts have in common. */
function likeness(first, second) {
  let shared = 0;
  for (const pair of first) shared += second.has(pair);
  return (2 * shared) / (first.size + second.size);
}

const isAlike = (first, second) => likeness(pairsOf(first), pairsOf(second)) >= ALIKE;

/** Pairs cards whose front was reworded: both sides are alike, or the answer is the same and no other card's. */
function reworded(fresh, stale) {
  const [newByAnswer, oldByAnswer] = [fresh, stale].map((cards) => groupBy(cards, answerOf));
  const texts = new Map(
    [...fresh, ...stale].map((card) => [card, [card.parts.join(" "), answerOf(card)].map(pairsOf)]),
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

/** Cards are paired by id, then by front, then by likeness. A pair keeps the old id, and so its progress. */
export function compare(incoming, existing) {
  const unclaimed = new Map(existing.map((card) => [card.id, card]));
  const pairs = new Map();
  const claim = (card, old) => old && pairs.set(card, old) && unclaimed.delete(old.id);
  const unpaired = () => incoming.filter((card) => !pairs.has(card));
  for (const card of incoming) claim(card, unclaimed.get(card.id));
  const byFront = groupBy(unclaimed.values(), frontOf);
  for (const card of unpaired()) {
    const canPair = (old) => unclaimed.has(old.id) && (lacksId(card) || lacksId(old));
    claim(card, byFront.get(frontOf(card))?.find(canPair));
  }
  const fresh = unpaired().filter(lacksId);
  if (fresh.length && unclaimed.size)
    for (const pair of reworded(fresh, [...unclaimed.values()])) claim(...pair);
  const all = [...pairs].map(([card, old]) => ({ card: { ...card, id: old.id }, old }));
  const changed = all.filter(({ card, old }) => contentOf(card) !== contentOf(old));
  return { added: unpaired(), changed, paired: all, absent: [...unclaimed.values()] };
}

/**
 * The deck that a file is a new version of: most of the smaller one's cards are in both, answers too.
 * A file of the deck's own name may have corrected answers. Anything else gets a name of its own.
 */
export function likelyName(deck, ownDecks, hasOwnName) {
  const isVersionOf = ({ name, cards }) => {
    const isNamesake = hasOwnName && name === deck.name;
    const isKin = ({ card, old }) =>
      isAlike(answerOf(card), answerOf(old)) || (isNamesake && frontOf(card) === frontOf(old));
    const kin = compare(deck.cards, cards).paired.filter(isKin).length;
    return kin > 0 && 2 * kin >= Math.min(cards.length, deck.cards.length);
  };
  const namesakesFirst = ownDecks.toSorted((a, b) => (b.name === deck.name) - (a.name === deck.name));
  return namesakesFirst.find(isVersionOf)?.name ?? freeName(deck.name, ownDecks);
}

export function freeName(wanted, ownDecks) {
  const taken = new Set(ownDecks.map(({ name }) => name.toLowerCase()));
  let name = wanted;
  for (let n = 2; taken.has(name.toLowerCase()); n++) name = `${wanted} ${n}`;
  return name;
}
