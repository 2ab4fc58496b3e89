// The calls of calls.py.

import { ask, decoded, parsed, post } from "../ui/server.js";

const SOON = 15_000; // milliseconds

export const grade = (card, typed) => ask("grade", { card, typed }, SOON);
export const schedule = (histories) => ask("schedule", histories);
export const cardText = (card) => ask("card-text", card, SOON);
export const editCard = (card, texts, siblings) => ask("edit-card", { card, ...texts, siblings }, SOON);
export const coursePicture = (id) => decoded(post("course-picture", "", { id }));
export const readDeck = (blob, query) => parsed(post("read-deck", blob, query));
export const exportDeck = ({ name, firstName, cards }, more) =>
  ask("export-deck", { name, firstName, cards, ...more });
