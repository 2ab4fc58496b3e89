// What the log adds up to: the student's decks, and each card's reviews and due day.

import { review, state } from "../storage/decks.js";
import { groupBy } from "../ui/parts.js";
import * as server from "./server.js";

const DAY = 86_400_000;
const REVIEWS_PER_CALL = 5_000;

/** The day of the student's own calendar, counted from 1970. */
export const dayOf = (time) => Math.floor((time - new Date(time).getTimezoneOffset() * 60_000) / DAY);
export const today = () => dayOf(Date.now());
export const dayName = (day, options) =>
  new Date(day * DAY).toLocaleDateString("en", { ...options, timeZone: "UTC" });

const keyOf = (deckKey, cardId) => `${deckKey}\n${cardId}`;
const memories = new Map(); // the server's answers, by history

const historiesOf = new WeakMap(); // by the state of the log

function histories() {
  if (!historiesOf.has(state())) {
    const reviews = groupBy(state().reviews, ({ deck, card }) => keyOf(deck, card));
    const days = ([key, entries]) => [key, entries.map(({ at, rating }) => [dayOf(at), rating])];
    historiesOf.set(state(), new Map([...reviews].map(days)));
  }
  return historiesOf.get(state());
}

/** The cards of one note, such as a sentence with two blanks, share what comes before "::". */
export const noteOf = ({ id }) => id.replace(/(::\d+)+$/, "");

/** A deck's cards, each with its history of [day, rating] and, once scheduled, its memory. */
export const itemsOf = (deck) =>
  deck.cards.map((card) => {
    const history = histories().get(keyOf(deck.key, card.id)) ?? [];
    const note = keyOf(deck.key, noteOf(card));
    return { deck, card, note, history, memory: memories.get(String(history)) };
  });

/** Practice keeps its kinds of exercise as the cards of a deck. */
export const PRACTICE = "practice";

/** Those that were once got wrong, and that the scheduler wants again. */
export const dueKinds = () =>
  [...histories()]
    .filter(
      ([key, history]) => key.startsWith(keyOf(PRACTICE, "")) && history.some(([, rating]) => rating === 1),
    )
    .filter(([, history]) => memories.get(String(history))?.due <= today())
    .map(([key]) => key.slice(keyOf(PRACTICE, "").length));

/** Asks the server about the histories that it has not yet scheduled. */
export async function updateSchedule() {
  const unknown = () => [...histories().values()].filter((history) => !memories.has(String(history)));
  for (let waiting = unknown(); waiting.length; waiting = unknown()) {
    let reviews = 0;
    const batch = waiting.filter((history, i) => (reviews += history.length) <= REVIEWS_PER_CALL || i === 0);
    (await server.schedule(batch)).forEach((memory, i) => memories.set(String(batch[i]), memory));
  }
}

export const addReview = ({ deck, card }, rating) => review(deck.key, card.id, rating);
