// One file with everything that this browser keeps, and what the student must know about its storage.

import {
  button,
  count,
  download,
  element,
  field,
  filePicker,
  panel,
  problem,
  quiet,
  row,
} from "../ui/parts.js";
import { health } from "./database.js";
import * as decks from "./decks.js";
import { FORMAT, isNewer } from "./log.js";
import { keepPictures, picturesOf } from "./pictures.js";
import * as shelf from "./shelf.js";
import * as ticks from "./ticks.js";

const KIND = "sampling-lab-study";
const LARGEST_BACKUP = 500; // MB
const WORTH_A_BACKUP = 20; // reviews or edits; a whole deck, network or lecture counts as many
const PATIENCE = 3 * 86_400_000; // milliseconds after a backup, before the next is offered
const LOGS = [decks.log, shelf.log, ticks.log];

export const ready = Promise.all([decks.log.ready, shelf.ready, ticks.log.ready]);

const everything = (log) => [...log.entries.values(), ...log.unreadable];

async function downloadBackup() {
  const entries = everything(decks.log);
  const cards = [...decks.log.entries.values()].flatMap((entry) => entry.cards ?? []);
  const backup = {
    kind: KIND,
    format: FORMAT,
    entries,
    shelf: everything(shelf.log),
    ticks: everything(ticks.log),
    pictures: await picturesOf(cards),
  };
  const day = new Date().toLocaleDateString("en", { dateStyle: "medium" }).replace(",", "");
  download(JSON.stringify(backup), `Sampling Lab backup ${day}.json`);
  shelf.keepDraft("backed up", String(Date.now()));
}

const backupButton = () => button("Download backup", downloadBackup);

const typedDrafts = () =>
  String(
    Object.entries(shelf.get("drafts")?.fields ?? {}).filter(([name, text]) => text && name !== "backed up"),
  );

async function restore(file) {
  if (file.size > LARGEST_BACKUP * 1e6) throw new Error(`A backup may be at most ${LARGEST_BACKUP} MB.`);
  const backup = await new Response(file).json().catch(() => null);
  if (backup?.kind === KIND && isNewer(backup)) {
    throw new Error("This backup is from a newer release of Sampling Lab. Nothing was changed.");
  }
  const lists = [backup?.entries, backup?.shelf ?? [], backup?.ticks ?? []];
  if (backup?.kind !== KIND || !lists.every(Array.isArray)) {
    throw new Error("This file is not a Sampling Lab backup, or it is damaged. Nothing was changed.");
  }
  const [entries, items, done] = lists.map((list, i) => list.filter(LOGS[i].isReadable));
  await keepPictures(backup.pictures ?? {});
  const records = new Set(entries.map(({ id }) => id).filter((id) => !decks.log.entries.has(id))).size;
  const draftsBefore = typedDrafts();
  const [cards, kept, ticked] = [decks.merge(entries), shelf.merge(items), ticks.merge(done)];
  await Promise.all(LOGS.map((log) => log.append([])));
  const brought = [
    records && count(records, "record") + " of decks and progress",
    cards && count(cards, "card") + " that had gone",
    kept && (kept === 1 ? "1 network or lecture" : `${kept} networks and lectures`),
    ticked && count(ticked, "tick"),
    typedDrafts() !== draftsBefore && "unfinished drafts",
  ].filter(Boolean);
  const outcome = brought.length ? `Restored ${brought.join(", ")}.` : "This browser already had all of it.";
  const skipped = lists.flat().length - entries.length - items.length - done.length;
  return skipped
    ? `${outcome} Skipped ${count(skipped, "damaged or newer record")}: keep the file.`
    : outcome;
}

export function backupPanel(onRestored = () => {}) {
  const outcome = element("div", { role: "status" });
  const picker = filePicker(async (file) => {
    outcome.replaceChildren();
    outcome.append(await restore(file).catch((error) => problem(error.message)));
    onRestored();
  });
  return panel(
    "Backup",
    quiet(
      "Your progress, decks, networks and lectures are kept in this browser only. One backup holds " +
        "them all, and takes them to another device. Restoring adds to what is here.",
    ),
    row(backupButton(), field("Restore a backup", picker)),
    outcome,
  );
}

const FAILURES = new Map([
  ["QuotaExceededError", "This browser's storage is full."],
  ["VersionError", "This browser holds work from a newer release of Sampling Lab, which is kept untouched."],
]);

function warnings() {
  const texts = [];
  for (const { name } of [...health.failures.values()].slice(0, 1)) {
    const cause = FAILURES.get(name) ?? "This browser's storage is blocked or not working.";
    texts.push(`${cause} New work is not being saved: download a backup before you leave.`);
  }
  const unreadable = LOGS.flatMap((log) => log.unreadable);
  const newer = unreadable.filter((each) => isNewer(each) || each?.record?.version > 1).length;
  const damaged = unreadable.length - newer;
  const kept = "Nothing was changed or deleted, and the rest of your work is fine.";
  if (newer) texts.push(`Found ${count(newer, "record")} from a newer release of Sampling Lab. ${kept}`);
  if (damaged) texts.push(`Found ${count(damaged, "damaged record")} in this browser. ${kept}`);
  return texts;
}

/** Stays up to date until `signal`. */
export function storageWarnings(signal) {
  const place = element("div");
  let shown = "";
  const show = () => {
    const texts = warnings();
    if (String(texts) === shown) return;
    shown = String(texts);
    place.replaceChildren(
      texts.length ? problem(...texts.map((text) => element("p", {}, text)), backupButton()) : "",
    );
  };
  health.addEventListener("change", show, { signal });
  show();
  return place;
}

function isWorthABackup() {
  const since = Number(shelf.draft("backed up"));
  const worth = ({ cards, fields }) => (cards?.length > 1 || fields?.kind ? WORTH_A_BACKUP : 1);
  const news = LOGS.flatMap((log) => [...log.entries.values()]).filter(
    ({ at, item }) => at > since && item !== "drafts",
  );
  return (
    Date.now() - since > PATIENCE && news.reduce((sum, entry) => sum + worth(entry), 0) >= WORTH_A_BACKUP
  );
}

/** A line that is there while there is work worth a backup. */
export function backupOffer(signal) {
  const words = quiet(
    "You have work that is in no backup. Safari erases a site after a week without a visit.",
  );
  const offer = element("div", { class: "offer" }, words, button("Back it up", downloadBackup));
  const show = () => (offer.hidden = !isWorthABackup());
  shelf.log.addEventListener("change", show, { signal });
  show();
  return offer;
}
