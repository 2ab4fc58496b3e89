// Adds a backup's networks and lectures. An item's clock tells which side has changed it since they met.

import { printOf } from "./log.js";
import * as shelf from "./shelf.js";

export const OTHER = "other version";

const contentOf = ({ text, drafts = "{}" }) => ({ text, drafts });
const printOfContent = (fields) => printOf(JSON.stringify(contentOf(fields)));
const areAlike = (a, b) => JSON.stringify(contentOf(a)) === JSON.stringify(contentOf(b));

const unseenBy = (other, item) => {
  const clock = shelf.clockOf(other?.entries ?? []);
  return shelf.changesIn(item.entries).filter(({ tab, at }) => !(at <= clock.get(tab)));
};

const hasNews = (item, other) =>
  unseenBy(other, item).some(({ fields }) => !fields || "text" in fields || "drafts" in fields);

/** A clock also covers entries that were deleted for good, so the latest name and place are taken in any case. */
const laterLabels = (ours, theirs) =>
  ["name", "place"].flatMap((field) => {
    const [a, b] = [ours, theirs].map((item) => item?.live.findLast(({ fields }) => field in fields));
    return b && !(b.at <= a?.at) ? [b] : [];
  });

/** Its id follows from its text, so that no device makes it twice. */
export function keepCopy(id, fields, { label = OTHER, place = fields.place ?? "" } = {}) {
  const copy = `${id}-${printOfContent(fields)}`;
  if (shelf.get(copy) || shelf.list(fields.kind).some((item) => areAlike(item.fields, fields))) return;
  shelf.start(copy, { kind: fields.kind, ...contentOf(fields) });
  shelf.put(copy, { name: `${fields.name} (${label})`, place });
}

function putIfOther(id, wanted) {
  const now = shelf.get(id).fields;
  if (Object.entries(wanted).some(([name, text]) => text !== (now[name] ?? ""))) shelf.put(id, wanted);
}

/** The entries of two sides may add up to what neither had. */
function settleOn(id, fields) {
  if (!areAlike(shelf.get(id).fields, fields)) shelf.put(id, contentOf(fields), { undoable: true });
}

/** The later text stays, and the other becomes a copy. Both devices decide alike, and so agree at once. */
function keepBoth(id, sides) {
  const isLater = ({ fields }) => fields.text === shelf.get(id).fields.text;
  const [kept, other] = sides
    .sort((a, b) => isLater(b) - isLater(a) || (printOfContent(a.fields) < printOfContent(b.fields) ? -1 : 1))
    .map(({ fields }) => fields);
  settleOn(id, kept);
  putIfOther(id, { name: kept.name, place: kept.place ?? "" });
  keepCopy(id, other);
}

function mergeItem(theirs, recovers) {
  const { id } = theirs;
  const stored = shelf.get(id);
  const ours = stored?.fields.place === "gone" ? undefined : stored;
  if (stored && !ours && theirs.fields.place && !hasNews(theirs, stored)) return;
  shelf.log.bring([...unseenBy(ours, theirs), ...laterLabels(ours, theirs)]);
  if (!ours) putIfOther(id, { place: theirs.fields.place ?? "" });
  const [oursIsNew, theirsIsNew] = [ours && hasNews(ours, theirs), hasNews(theirs, ours)];
  if (oursIsNew && theirsIsNew && !areAlike(ours.fields, theirs.fields)) return keepBoth(id, [ours, theirs]);
  settleOn(id, (oursIsNew ? ours : theirs).fields);
  // An earlier text may be the reason for this restore, above all if Undo no longer reaches it.
  if (oursIsNew && (recovers || !shelf.hasHad(ours, theirs.fields.text)))
    keepCopy(id, theirs.fields, { label: "from the backup", place: "bin" });
  const isWanted = (oursIsNew && !ours.fields.place) || ((theirsIsNew || recovers) && !theirs.fields.place);
  if (isWanted) putIfOther(id, { place: "" });
}

/** Returns the items that have changed: as they now are, as they `were`, and as the backup has them. */
export function restoreShelf(entries, recovers) {
  const before = new Map(shelf.everything().map((item) => [item.id, item]));
  const backup = shelf.replay(entries);
  for (const theirs of backup.values())
    if (theirs.fields.kind && "text" in theirs.fields && theirs.fields.place !== "gone")
      mergeItem(theirs, recovers);
  // Of two with one name, every device renames the same one.
  const shelved = shelf.everything().filter(({ fields }) => !fields.place);
  for (const { id, fields } of shelved.sort((a, b) => (a.id < b.id ? -1 : 1)))
    putIfOther(id, { name: shelf.freeName(fields.kind, fields.name, id) });
  return shelf
    .everything()
    .map((item) => ({ item, was: before.get(item.id), theirs: backup.get(item.id) }))
    .filter(({ item, was }) => item.entries.length !== was?.entries.length);
}
