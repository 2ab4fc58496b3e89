// Adds a backup's networks and lectures. An item's clock tells which side has changed it since they met.

import { printOf } from "./log.js";
import * as shelf from "./shelf.js";

const contentOf = ({ text, drafts = "{}" }) => ({ text, drafts });
const printOfContent = (fields) => printOf(JSON.stringify(contentOf(fields)));
const areAlike = (a, b) => JSON.stringify(contentOf(a)) === JSON.stringify(contentOf(b));

const unseenBy = (other, item) => {
  const clock = shelf.clockOf(other?.entries ?? []);
  return shelf.changesIn(item.entries).filter(({ tab, at }) => !(at <= clock.get(tab)));
};

const hasNews = (item, other) =>
  unseenBy(other, item).some(({ fields }) => !fields || "text" in fields || "drafts" in fields);

/** Its id follows from its text, so that no device makes it twice. */
export function keepCopy(id, fields, place = "") {
  const copy = `${id}-${printOfContent(fields)}`;
  if (shelf.get(copy) || shelf.list(fields.kind).some((item) => areAlike(item.fields, fields))) return;
  shelf.start(copy, fields.kind, fields.text);
  shelf.put(copy, { ...contentOf(fields), name: `${fields.name} (from the backup)`, place });
}

function mergeItem(theirs, recovers) {
  const { id } = theirs;
  const stored = shelf.get(id);
  const ours = stored?.fields.place === "gone" ? undefined : stored;
  if (stored && !ours && theirs.fields.place) return;
  shelf.log.bring(unseenBy(ours, theirs));
  const [oursIsNew, theirsIsNew] = [ours && hasNews(ours, theirs), hasNews(theirs, ours)];
  const { fields } = oursIsNew ? ours : theirs;
  // The two sides' entries may add up to what neither had.
  if (!areAlike(shelf.get(id).fields, fields)) shelf.put(id, contentOf(fields), { undoable: true });
  const isDisputed = oursIsNew && theirsIsNew && !areAlike(ours.fields, theirs.fields);
  if (isDisputed) keepCopy(id, theirs.fields, theirs.fields.place);
  // An earlier text may be the reason for this restore, above all if Undo no longer reaches it.
  else if (oursIsNew && (recovers || !shelf.hasHad(ours, theirs.fields.text)))
    keepCopy(id, theirs.fields, "bin");
  const isWanted = (oursIsNew && !ours.fields.place) || ((theirsIsNew || recovers) && !theirs.fields.place);
  const wanted = isDisputed
    ? { name: fields.name, place: fields.place ?? "" }
    : isWanted
      ? { place: "" }
      : {};
  const now = shelf.get(id).fields;
  if (Object.entries(wanted).some(([name, text]) => text !== (now[name] ?? ""))) shelf.put(id, wanted);
}

/** Returns the items that have changed: as they now are, as they `were`, and as the backup has them. */
export function restoreShelf(entries, recovers) {
  const before = new Map(shelf.everything().map((item) => [item.id, item]));
  const backup = shelf.replay(entries);
  for (const theirs of backup.values())
    if (theirs.fields.kind && "text" in theirs.fields && theirs.fields.place !== "gone")
      mergeItem(theirs, recovers);
  const isOnShelf = ({ fields }) => !fields.place;
  for (const { id, fields } of shelf.everything().filter(isOnShelf)) {
    const wasThere =
      before.has(id) && isOnShelf(before.get(id)) && before.get(id).fields.name === fields.name;
    const name = wasThere ? fields.name : shelf.freeName(fields.kind, fields.name, id);
    if (name !== fields.name) shelf.put(id, { name });
  }
  return shelf
    .everything()
    .map((item) => ({ item, was: before.get(item.id), theirs: backup.get(item.id) }))
    .filter(({ item, was }) => item.entries.length !== was?.entries.length);
}
