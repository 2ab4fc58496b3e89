// A browser for the app's modules: storage of its own, a clock that may be wrong, and seeded ids.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import vm from "node:vm";
import fc from "fast-check";
import { IDBFactory, IDBKeyRange } from "fake-indexeddb";

const sources = new Map();

/** The app serves `sampling_lab/A/static/B` as `A/B`. */
function sourceOf(url) {
  const file = new URL(`../../sampling_lab/${url.replace("/", "/static/")}`, import.meta.url);
  return sources.get(url) ?? sources.set(url, readFileSync(file, "utf8")).get(url);
}

export const plain = (value) => JSON.parse(JSON.stringify(value));
export const fixture = (path) => JSON.parse(readFileSync(new URL(`../${path}`, import.meta.url), "utf8"));

/** Each property runs on the same cases every time, unless the environment asks for others. */
export const check = (property, runs) =>
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? runs) });

export class World {
  time = Date.UTC(2030, 0);
  #ids = 0;

  random = () => Math.imul(++this.#ids, 0x9e3779b1) >>> 0;

  /** `skew` is how many milliseconds its clock is ahead. */
  device(skew = 0) {
    return new Device(this, skew).reload();
  }
}

class Device {
  #storage = new IDBFactory();

  constructor(world, skew) {
    Object.assign(this, { world, skew });
  }

  /** Forgets all but what is in its databases. */
  async reload() {
    while (this.restoring?.LOGS.some((log) => !log.isSaved)) await new Promise(setImmediate);
    const { world, skew } = this;
    const context = vm.createContext({
      ...{ indexedDB: this.#storage, IDBKeyRange, Event, EventTarget, AbortController, navigator: {} },
      ...{ atob, Blob, Response, DecompressionStream, document: new EventTarget(), addEventListener() {} },
      crypto: { getRandomValues: (array) => array.map(world.random) },
      BroadcastChannel: class {
        postMessage() {}
      },
      now: () => (world.time += 3000) + skew,
    });
    vm.runInContext("Date.now = now", context);
    const modules = new Map();
    const find = (identifier) =>
      modules.get(identifier) ??
      modules
        .set(identifier, new vm.SourceTextModule(sourceOf(identifier), { context, identifier }))
        .get(identifier);
    this.load = async (url) => {
      const module = find(url);
      const beside = (name, { identifier }) => find(new URL(name, `file:///${identifier}`).pathname.slice(1));
      if (module.status === "unlinked") await module.link(beside);
      await module.evaluate();
      return module.namespace;
    };
    this.restoring = await this.load("storage/restore.js");
    for (const name of ["decks", "shelf", "drafts"]) this[name] = await this.load(`storage/${name}.js`);
    this.importing = await this.load("study/importing.js");
    this.collection = await this.load("study/collection.js");
    await this.restoring.ready;
    return this;
  }

  async backup() {
    return plain(await this.restoring.backupOfAll());
  }

  restore(backup) {
    return this.restoring.restore(plain(backup), "backup.json");
  }

  get shelved() {
    return [...this.decks.state().shelved];
  }

  /** As the preview does it, with nothing changed or ticked unless `options` say so. */
  import(file, { dropsAbsent = false, isPasted = false } = {}) {
    const { deck, name } = this.importing.likelyDeck(file, !isPasted);
    const plan = this.importing.planImport(file, deck);
    return { plan, entry: this.importing.saveImport(plan, { deck, name, source: file.name, dropsAbsent }) };
  }

  /** A file loses what the real one loses: a spreadsheet its pictures, and a package its ids and links. */
  export(deck, format) {
    const id = `export${this.world.random()}`;
    const lossy =
      format === "csv" ? () => ({ pictures: [], tags: [] }) : (card) => ({ id: `anki ${card.id}`, link: "" });
    const readBack = deck.cards.map((card) => [card.id, { ...card, ...lossy(card) }]);
    this.importing.rememberExport(deck, readBack, id);
    return plain({
      name: deck.name,
      cards: readBack.map(([, card]) => card),
      export_id: format === "csv" ? id : "",
    });
  }

  edit(deck, card, changes) {
    this.decks.saveEdits(deck.key, [[card, { ...card, ...changes }]]);
  }

  /** All that a student can see of their decks and their shelf, in a form that two devices can compare. */
  view() {
    const { shelved, removed } = this.decks.state();
    const texts = ({ parts, back, extra, link, pictures }) => [parts, back, extra, link, pictures ?? []];
    const cardsOf = (deck, cards) =>
      this.collection
        .itemsOf({ ...deck, cards })
        .map(({ card, history }) => {
          const rivals = deck.records
            .get(card.id)
            .rivals.map(([field, { record }]) => [field, texts(record)]);
          return JSON.stringify([texts(card), rivals, history]);
        })
        .sort();
    const decks = (all) =>
      all
        .map((deck) => JSON.stringify([deck.name, cardsOf(deck, deck.cards), cardsOf(deck, deck.bin)]))
        .sort();
    const items = this.shelf.list("lecture").map(({ fields }) => `${fields.name}: ${fields.text}`);
    return plain({ decks: decks(shelved), bin: decks(removed), shelf: items.sort() });
  }
}

export const card = (front, back, more = {}) => ({
  ...{
    id: `~${front}`,
    parts: [front],
    blanks: [],
    back,
    extra: "",
    topic: "",
    link: "",
    tags: [],
    pictures: [],
  },
  ...more,
});

/** Restores the other's backup. If it `undoes`, it then checks Undo and Redo. */
export async function restoreAndUndo(device, other, undoes) {
  const [before, count] = [device.view(), device.restoring.restores().length];
  await device.restore(await other.backup());
  const [after, done] = [device.view(), device.restoring.restores()[count]];
  if (!done) return assert.deepEqual(after, before);
  if (!undoes) return;
  device.restoring.setUndone(done.id, true);
  assert.deepEqual(device.view(), before, "undo");
  device.restoring.setUndone(done.id, false);
  assert.deepEqual(device.view(), after, "redo");
}

/** Both back up, and only then do they restore. */
export async function crossExchange(a, b) {
  const backups = [await a.backup(), await b.backup()];
  await a.restore(backups[1]);
  await b.restore(backups[0]);
}

/** Each restores every other's backup, until they have had time to agree. */
export async function exchange(...devices) {
  for (let round = 0; round < 2; round++)
    for (const to of devices)
      for (const from of devices) if (to !== from) await to.restore(await from.backup());
}
