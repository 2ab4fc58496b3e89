// Cards and decks as lists of versions. A version sets some fields, and names the versions that it
// replaces in each. So what a field says depends on the set of versions alone, and not on the device.

import { printOf } from "./log.js";

/**
 * @typedef {object} Version
 * @property {string} id Of its entry in the log.
 * @property {string} how "edit", "import", or "given" for the course's own text.
 * @property {string} [exported] For an import, the export that its file came from.
 * @property {boolean} isLive False while its entry is undone.
 * @property {object} record The whole card or deck, as its author left it.
 * @property {Object<string, string[]>} [over] By field, the ids that it replaces. A first version sets all.
 */

export const CARD_FIELDS = ["front", "back", "extra", "topic", "link", "tags", "pictures"];
export const ANY_GIVEN = "given"; // as an id, it stands for whatever the course says

const valuesOf = (record, field) =>
  field === "front" ? { parts: record.parts, blanks: record.blanks } : { [field]: record[field] };

/** Two records agree in a field if this is equal. It is empty where the field is. */
export function textOf(record, field) {
  const value = field === "front" ? [record.parts, record.blanks] : record[field];
  return value === true || value?.length ? JSON.stringify(value) : "";
}

export const differences = (a, b, fields = CARD_FIELDS) =>
  fields.filter((field) => textOf(a, field) !== textOf(b, field));

export const withFields = (record, source, fields) =>
  Object.assign({}, record, ...fields.map((field) => valuesOf(source, field)));

export const sets = ({ over }, field) => !over || field in over;
const parentsOf = ({ over }, field) => over?.[field] ?? [];

/** A card of the course is a version of each field, which is a new one whenever the course changes it. */
export const asGiven = (card) => ({
  card,
  rivals: [],
  get versions() {
    return [...CARD_FIELDS, "removed"].map((field) => {
      const id = `${ANY_GIVEN} ${printOf(textOf(card, field))}`;
      return { id, how: "given", isLive: true, record: card, over: { [field]: [] } };
    });
  },
});

/** The live versions of a field that no live one has replaced, the latest first. */
export function headsOf(versions, field) {
  const [heads, replaced] = [[], new Set()];
  for (const version of versions.filter((each) => sets(each, field)).reverse()) {
    const isReplaced = replaced.has(version.id) || (version.how === "given" && replaced.has(ANY_GIVEN));
    if (version.isLive && !isReplaced) heads.push(version);
    if (version.isLive || isReplaced) for (const id of parentsOf(version, field)) replaced.add(id);
  }
  return heads;
}

function ancestorsOf(head, versions, field) {
  const [found, ids] = [new Set(), new Set(parentsOf(head, field))];
  for (const version of versions.toReversed()) {
    if (!ids.has(version.id)) continue;
    found.add(version);
    for (const id of parentsOf(version, field)) ids.add(id);
  }
  return found;
}

const isFromElsewhere = ({ how, exported }) => how !== "edit" && !exported;

/**
 * One version for each text that a field now has, the student's own first. Two devices may import the
 * same file: if one has since replaced a text, the other's copy of it is no rival.
 */
export function rivalsOf(versions, field) {
  const heads = headsOf(versions, field);
  if (heads.length < 2) return heads;
  const text = ({ record }) => textOf(record, field);
  const pasts = heads.map((head) => ancestorsOf(head, versions, field));
  const isOutdated = (head, i) =>
    head.how === "import" &&
    pasts.some((past) =>
      [...past].some((old) => old.isLive && !pasts[i].has(old) && text(old) === text(head)),
    );
  const current = heads.filter((head, i) => !isOutdated(head, i));
  return (current.length ? current : heads)
    .sort((a, b) => isFromElsewhere(a) - isFromElsewhere(b))
    .filter((head, i, all) => all.findIndex((other) => text(other) === text(head)) === i);
}

/** What one device removes while another edits it stays. */
export function isRemoved(versions) {
  const heads = headsOf(versions, "removed");
  const isEdit = (head) => !head.record.removed && !isFromElsewhere(head);
  return heads.some(({ record }) => record.removed) && !heads.some(isEdit);
}

/** A card as it now reads, and the `rivals` of its fields: pairs of a field and a version. */
export function settled(versions) {
  const last = versions.findLast(({ isLive }) => isLive);
  let card = (last ?? versions.at(-1)).record;
  if (versions.length === 1) return { versions, card, rivals: [], isUndone: !last, isRemoved: card.removed };
  const [rivals, shown] = [[], {}];
  for (const field of CARD_FIELDS) {
    const [first, ...others] = rivalsOf(versions, field);
    if (first) card = withFields(card, (shown[field] = first.record), [field]);
    rivals.push(...others.map((version) => [field, version]));
  }
  // Elsewhere it may have got blanks, and so lost the answer that this front needs.
  if (!card.blanks.length && !card.back) card = { ...card, back: shown.front?.back ?? "" };
  return { versions, card, rivals, isUndone: !last, isRemoved: isRemoved(versions) };
}

/**
 * The next version, as it is stored. It takes `fields` from `wanted`, and in each replaces what
 * `isBase(version, field)` says that its author had seen. Any other text stays, as a rival.
 */
export function nextVersion({ versions, card }, wanted, fields, isBase) {
  const replaced = (field) => {
    const shown = new Set(rivalsOf(versions, field).map(({ record }) => textOf(record, field)));
    const base = versions.findLast((each) => each.isLive && sets(each, field) && isBase(each, field));
    const goes = (head) => {
      const text = textOf(head.record, field);
      return isBase(head, field) || text === textOf(wanted, field) || !shown.has(text);
    };
    return [...new Set([...headsOf(versions, field).filter(goes), ...(base ? [base] : [])])];
  };
  const over = Object.fromEntries([
    ...fields.map((field) => [field, replaced(field).map(({ id }) => id)]),
    ["removed", headsOf(versions, "removed").map(({ id }) => id)],
  ]);
  return { ...withFields(card, wanted, fields), removed: Boolean(wanted.removed), over };
}
