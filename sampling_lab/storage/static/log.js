// A log of entries. None is ever changed, so no tab can overwrite another's, and one that we can't
// read stays as it is.

import { askToPersist, Database, health, report, settled } from "./database.js";

export const FORMAT = 3;
const LAST_TIME = Date.UTC(3000, 0);

export const isText = (value) => typeof value === "string";
export const listOf = (isItem, value) => Array.isArray(value) && value.every(isItem);
export const isNewer = (entry) => typeof entry?.format === "number" && entry.format > FORMAT;

// crypto.randomUUID is missing on a lecture hall's plain http.
export const newId = () =>
  [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

/** A short stand-in for a text (FNV-1a). It is stored, so the recipe must stay. */
export function printOf(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36);
}

export const newEntry = (type, fields) => ({ format: FORMAT, id: newId(), at: Date.now(), type, ...fields });

export const inOrder = (entries) => [...entries].sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1));

const isHiding = (entry) => entry?.type === "hide" && entry.format === FORMAT && listOf(isText, entry.ids);

/** Events: "change" when the entries do, and "elsewhere" too if that was another tab's doing. */
export class Log extends EventTarget {
  entries = new Map(); // by id; includes those not saved yet
  unreadable = [];
  #all = new Map(); // the same, with those that are hidden and the entries that hide them
  #unsaved = new Set();
  #writes = 0;
  #keys = new Map(); // where the database has each entry
  #lastKey = 0;
  #reading = Promise.resolve();
  #database;
  #otherTabs;

  /** `types` has a check for each type of entry. */
  constructor(name, types) {
    super();
    this.types = new Map(Object.entries(types));
    this.#database = new Database(name, "log", { autoIncrement: true });
    this.#database.onclose = () => {
      this.#lastKey = 0;
      this.#keys.clear();
      for (const entry of this.#all.values()) this.#unsaved.add(entry); // It may have been wiped.
    };
    this.ready = this.#catchUp();
    this.#otherTabs = new BroadcastChannel(name);
    this.#otherTabs.onmessage = () => this.#catchUp();
    // A tab that was frozen in the background has missed the others' messages.
    document.addEventListener("visibilitychange", () => document.hidden || this.#catchUp());
    health.addEventListener("recovery", () => this.#unsaved.size && this.append([]));
    addEventListener("beforeunload", (event) => this.#unsaved.size && event.preventDefault());
  }

  isReadable = (entry) =>
    [1, 2, FORMAT].includes(entry?.format) &&
    isText(entry.id) &&
    Number.isInteger(entry.at) &&
    entry.at >= 0 &&
    entry.at < LAST_TIME &&
    Boolean(this.types.get(entry.type)?.(entry));

  get isSaved() {
    return !this.#writes && !this.#unsaved.size;
  }

  /**
   * Counts at once, and resolves when it is saved or has failed to be. Known ids are skipped.
   * The entries that it makes `needless` go in the same transaction.
   */
  async append(entries, needless = []) {
    for (const entry of entries) if (this.#take(entry)) this.#unsaved.add(entry);
    for (const entry of needless) {
      for (const place of [this.entries, this.#all]) place.delete(entry.id);
      this.#unsaved.delete(entry);
    }
    const batch = [...this.#unsaved];
    this.#unsaved.clear();
    this.#writes++;
    this.dispatchEvent(new Event("change"));
    let failure = null;
    try {
      await this.#write(batch, needless);
    } catch (error) {
      for (const entry of batch) if (this.#all.has(entry.id)) this.#unsaved.add(entry); // They go with the next.
      failure = error;
    }
    this.#writes--;
    if (!failure && health.failures.has(this)) this.#catchUp(); // Reading may have failed too.
    report(this, failure ?? (this.#unsaved.size ? health.failures.get(this) : null));
  }

  /** A hidden entry stays in the database, and counts for nothing. */
  hide(ids, hidden) {
    if (ids.length) this.append([newEntry("hide", { ids, hidden })]);
  }

  /** Appends entries from elsewhere, which may be here already, hidden. */
  bring(entries) {
    const hidden = entries.map(({ id }) => id).filter((id) => this.#all.has(id) && !this.entries.has(id));
    this.hide(hidden, false);
    this.append(entries);
  }

  #take(entry) {
    if (this.#all.has(entry.id)) return false;
    this.#all.set(entry.id, entry);
    if (!isHiding(entry)) return this.entries.set(entry.id, entry);
    for (const id of entry.ids.filter((each) => this.#all.has(each))) {
      if (entry.hidden) this.entries.delete(id);
      else this.entries.set(id, this.#all.get(id));
    }
    return true;
  }

  async #write(batch, needless) {
    const store = await this.#database.begin("readwrite");
    const added = batch.map((entry) => store.add(entry));
    for (const { id } of needless) if (this.#keys.has(id)) store.delete(this.#keys.get(id));
    store.transaction.commit();
    await settled(store.transaction);
    batch.forEach(({ id }, i) => this.#keys.set(id, added[i].result));
    // One that became needless while it was on its way had no key then.
    const late = batch.filter(({ id }) => !this.#all.has(id));
    if (late.length) await this.#write([], late);
    this.#otherTabs.postMessage("appended");
    askToPersist();
  }

  #catchUp() {
    this.#reading = this.#reading.then(() => this.#readNew()).catch((error) => report(this, error));
    return this.#reading;
  }

  async #readNew() {
    const store = await this.#database.begin();
    const range = IDBKeyRange.lowerBound(this.#lastKey, true);
    const [keys, stored] = await Promise.all([store.getAllKeys(range), store.getAll(range)].map(settled));
    this.#lastKey = keys.at(-1) ?? this.#lastKey;
    const before = this.#all.size + this.unreadable.length;
    stored.forEach((entry, i) => {
      if (!this.isReadable(entry) && !isHiding(entry)) return this.unreadable.push(entry);
      if (!this.#keys.has(entry.id)) this.#take(entry);
      this.#keys.set(entry.id, keys[i]);
    });
    if (this.#all.size + this.unreadable.length === before) return;
    for (const type of ["change", "elsewhere"]) this.dispatchEvent(new Event(type));
    report(this, health.failures.get(this));
  }
}
