// An import is a merge: of each field, it takes what the file has changed since the deck last met it.

import { addDeck, change, namesOf, record, removal, state } from "../storage/decks.js";
import { newId, printOf } from "../storage/log.js";
import { CARD_FIELDS, differences, headsOf, nextVersion, sets, textOf } from "../storage/versions.js";
import { freeName } from "../ui/parts.js";
import { exportBehind, guesses, isVersionOf, pair } from "./pairing.js";

const NO_TEXT = '"[picture]"'; // what our CSV files have for a side that is only a picture

const printIn = (card, field) => printOf(textOf(card, field));
const printsOf = (card) => CARD_FIELDS.map((field) => printIn(card, field)).join(" ");

/**
 * A file cannot hold all of a card. So for each card this keeps its id in the file and its own, and
 * the prints of its fields as the file reads and as they were. `readBack` pairs own ids with such readings.
 */
export function rememberExport(deck, readBack, id) {
  const cards = new Map(deck.cards.map((card) => [card.id, card]));
  const prints = readBack.map(([ownId, card]) => [
    card.id,
    ownId,
    printsOf(card),
    printsOf(cards.get(ownId)),
  ]);
  record("export", { id, deck: deck.key, prints });
}

/** The deck that a file is a new version of, which may be in the bin, and the name to offer for it. */
export function likelyDeck(file, hasOwnName) {
  const { shelved, removed } = state();
  const isNamesake = ({ name }) => hasOwnName && name === file.name;
  const decks = [...shelved.toSorted((a, b) => isNamesake(b) - isNamesake(a)), ...removed.toReversed()];
  const deck =
    decks.find((each) => exportBehind(file, each, printsOf)) ??
    decks.find((each) => isVersionOf(file, each, isNamesake(each)));
  const name = deck && !deck.isRemoved ? deck.name : freeName((deck ?? file).name, namesOf(shelved));
  return { deck, name };
}

/** The card's next version, or nothing if the file has no news for it. */
function update(card, known, { carried, origin, exported }) {
  const isFromFile = (version) => version.how === "import" && version.exported === origin?.id;
  const versionsOf = (field) => known.versions.filter((version) => version.isLive && sets(version, field));
  const inExport = (side, field) => exported?.[side].split(" ")[CARD_FIELDS.indexOf(field)];
  const isNews = (field) => {
    const last = versionsOf(field).findLast(isFromFile);
    const base = last ? printIn(last.record, field) : inExport(2, field);
    const text = textOf(card, field);
    if (text === NO_TEXT && known.card.pictures?.length) return false;
    if (base) return base !== printIn(card, field);
    return text && !versionsOf(field).some((version) => textOf(version.record, field) === text);
  };
  const isBase = (version, field) =>
    isFromFile(version) || printIn(version.record, field) === inExport(3, field);
  const fields = carried.filter(isNews);
  const wasDropped =
    known.isRemoved && headsOf(known.versions, "removed").every(({ how }) => how === "import");
  return fields.length || wasDropped ? nextVersion(known, card, fields, isBase) : undefined;
}

/**
 * What importing a file into a deck, or into none, would do. `accepted` has the file's cards
 * that the student has confirmed as rewordings.
 */
export function planImport(file, deck, accepted = new Set()) {
  const plan = { added: [], changed: [], disputed: [], stayDeleted: [], same: 0, versions: [] };
  if (!deck) return { ...plan, added: file.cards, versions: file.cards, absent: [], guessed: new Map() };
  const origin = exportBehind(file, deck, printsOf);
  const rows = new Map(origin?.prints.map((row) => [row[1], row]));
  const pairs = pair(file.cards, deck, new Map(origin?.prints));
  const unpaired = () => {
    const paired = new Set([...pairs.values()].map(({ card }) => card.id));
    return deck.cards.filter(({ id }) => !paired.has(id));
  };
  const guessed = guesses(
    file.cards.filter((card) => !pairs.has(card)),
    unpaired(),
  );
  for (const [card, old] of guessed) if (accepted.has(card)) pairs.set(card, deck.records.get(old.id));
  // A file with no pictures or notes at all says nothing about them.
  const isCarried = (field) => field === "back" || file.cards.some((card) => textOf(card, field));
  const carried = CARD_FIELDS.filter((field) => isCarried(field) || (origin && field === "extra"));
  for (const card of file.cards) {
    const known = pairs.get(card);
    if (!known || known.isUndone) {
      const id = known?.card.id ?? (deck.records.has(card.id) ? `${card.id}~${newId()}` : card.id);
      plan.added.push(card);
      plan.versions.push({ ...card, id });
      continue;
    }
    const next = update(card, known, { carried, origin, exported: rows.get(known.card.id) });
    const isRival = (field) =>
      headsOf(known.versions, field).some(({ id }) => !next.over[field].includes(id));
    const fields = next ? differences(known.card, next) : [];
    if (next) plan.versions.push(next);
    if (known.isRemoved) (next ? plan.added : plan.stayDeleted).push(card);
    else if (!fields.length) plan.same++;
    else if (fields.some(isRival)) plan.disputed.push({ card, old: known.card });
    else plan.changed.push({ card: next, old: known.card });
  }
  return { ...plan, absent: unpaired(), guessed, exported: origin?.id };
}

/** Returns the entry, unless there was nothing to store. `source` names the file in the cards' histories. */
export function saveImport(plan, { deck, name, source, dropsAbsent }) {
  const about = { how: "import", file: source, ...(plan.exported && { exported: plan.exported }) };
  if (!deck) return addDeck(name, plan.versions, about);
  const dropped = dropsAbsent ? plan.absent.map(({ id }) => removal(deck.records.get(id))) : [];
  const cards = [...plan.versions, ...dropped];
  if (cards.length || deck.isRemoved)
    return change(deck.key, cards, { ...about, ...(deck.isRemoved && { name }) });
}
