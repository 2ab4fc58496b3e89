// Format 1 kept one network and one lecture, each with a spare. They are read, and left as they are.

import { Database, settled } from "./database.js";
import { isText } from "./log.js";

const DATABASE = "sampling-lab-values";
const KINDS = {
  "network-spare": "network",
  network: "network",
  "lecture-spare": "lecture",
  lecture: "lecture",
};

export const lectureTitle = (text) =>
  text
    .match(/^\s*lecture\s*[:=][ \t]*(\S.*)/im)?.[1]
    .trim()
    .slice(0, 200);

/** A packed network starts with its name. */
async function networkName(packed) {
  const base64 = packed.slice(2).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const text = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).text();
  return String(JSON.parse(text.slice(0, text.indexOf("\n")))[0]);
}

export async function formerRecords() {
  const found = { items: [], unreadable: [] };
  let records;
  try {
    // Opening it would create it, and a busy WebKit at times never answers that.
    if ((await indexedDB.databases?.())?.every(({ name }) => name !== DATABASE)) return found;
    const store = await new Database(DATABASE, "values").begin();
    records = await Promise.all(Object.keys(KINDS).map((key) => settled(store.get(key))));
  } catch {
    return found; // The shelf's own log reports storage that is blocked.
  }
  for (const [place, [key, kind]] of Object.entries(KINDS).entries()) {
    const record = records[place];
    if (record?.version === 1 && isText(record.text)) {
      const { text, revision } = record;
      const name = async () =>
        (kind === "lecture" ? lectureTitle(text) : await networkName(text).catch(() => "")) || `My ${kind}`;
      found.items.push({ id: `${key}-${revision}`.replace(/[^\w-]/g, ""), kind, text, name });
    } else if (record !== undefined) found.unreadable.push({ key, record });
  }
  return found;
}
