// Adds a backup's decks and reviews. Their versions merge by themselves, so little is left to do.

import * as decks from "./decks.js";
import { migrated } from "./former-decks.js";
import { differences } from "./versions.js";

const SIDES = ["front", "back"];

const sharesText = (ours, theirs) =>
  ours?.versions.some((a) => theirs.versions.some((b) => !differences(a.record, b.record, SIDES).length));

/** Whether two decks came from one file: most of its cards are in both, and have had the same text. */
function areTwins(ours, theirs) {
  const shared = [...theirs.records].filter(([id, record]) => sharesText(ours.records.get(id), record));
  const size = ({ records }) => [...records.values()].filter(({ versions: [v] }) => v.how !== "edit").length;
  return shared.length > 0 && 2 * shared.length >= Math.max(size(ours), size(theirs));
}

const now = ({ key }) => [...decks.state().decks.values()].find(({ keys }) => keys.includes(key));

function joinTwins(before, backup) {
  const isIn = (side, deck) => now(deck).keys.some((key) => side.decks.has(key));
  const spare = new Set(before.shelved.filter((deck) => !isIn(backup, deck)));
  for (const theirs of backup.shelved.filter((deck) => !isIn(before, deck))) {
    const twin = [...spare].find((ours) => areTwins(ours, theirs));
    if (spare.delete(twin)) decks.record("join", { decks: [twin.key, theirs.key] });
  }
}

function bringBack(backup) {
  const isRemovedThere = (deck, id) => deck.records.get(id)?.isRemoved;
  for (const theirs of [...backup.decks.values()].filter((deck) => !deck.isRemoved && !deck.isUndone)) {
    if (!now(theirs)) continue; // The course's deck has moved since.
    if (now(theirs).isRemoved) decks.bringBackDeck(now(theirs).key);
    const { key, bin, records } = now(theirs);
    const missed = bin.filter(({ id }) => theirs.records.has(id) && !isRemovedThere(theirs, id));
    const cards = missed.map(({ id }) => decks.removal(records.get(id), false));
    if (cards.length) decks.change(key, cards);
  }
}

/** How the decks and reviews of two states differ: as counts, and the names of the decks that were `binned`. */
function news(before, after) {
  const found = {
    decks: 0,
    cards: 0,
    removedDecks: 0,
    rivals: 0,
    binned: [],
    reviews: after.reviews.length - before.reviews.length,
  };
  for (const deck of after.decks.values()) {
    const old = before.decks.get(deck.key);
    const look = (each) => String([each?.name, each?.isRemoved, each?.isUndone]);
    if (deck.isRemoved && !old) found.removedDecks++;
    else if (deck.isRemoved && !old.isRemoved) found.binned.push(deck.name);
    else found.decks += Boolean(deck.own) && look(old) !== look(deck);
    for (const [id, record] of old && old !== deck ? deck.records : []) {
      const was = old.records.get(id);
      const isRival = record.rivals.length > (was?.rivals.length ?? 0);
      const isMoved = !was?.isRemoved !== !record.isRemoved || was?.isUndone !== record.isUndone;
      found.cards += Boolean(isRival || isMoved || differences(was.card, record.card).length);
      found.rivals += isRival;
    }
  }
  return found;
}

/** With `recovers`, what the backup has and this browser has since removed comes back too. */
export function restoreDecks(stored, recovers) {
  const [before, entries] = [decks.state(), migrated(stored)];
  const backup = decks.replay(entries, before.given);
  decks.log.bring(entries);
  if (recovers) bringBack(backup);
  joinTwins(before, backup);
  return news(before, decks.state());
}
