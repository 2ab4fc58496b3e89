// The calls of calls.py.

import { ask, decoded, parsed, post } from "../ui/server.js";

const SOON = 15_000; // milliseconds

export const grade = (card, typed) => ask("grade", { card, typed }, SOON);
export const schedule = (histories) => ask("schedule", histories);
export const cardText = (card) => ask("card-text", card, SOON);
export const editCard = (card, texts) => ask("edit-card", { card, ...texts }, SOON);
export const coursePicture = (id) => decoded(post("course-picture", "", { id }));
export const readDeck = (blob, query) => parsed(post("read-deck", blob, query));
export const exportDeck = ({ name, cards }, pictures, format) =>
  post("export-deck", JSON.stringify({ name, cards, pictures }), { format });
