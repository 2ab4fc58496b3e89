// Random lives of a few lectures on two or three devices. Networks are kept in the same way.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { check, crossExchange, exchange, restoreAndUndo, World } from "./device.js";

const KIND = "lecture";
const pick = (items, n) => items[n % items.length];
const textsOf = ({ shelf }) =>
  [...shelf.list(KIND), ...shelf.list(KIND, "bin")].map(({ fields }) => fields.text);

/** An edit only adds a word, so a text holds all that came before it. `words` has those that must stay. */
const ACTIONS = {
  open: (life, { shelf }, item, n) => shelf.add(KIND, "Week", `file${n % 2};`, { isFromFile: true }),
  write: (life, { shelf }) => shelf.add(KIND, "Week", life.word()),
  edit: (life, { shelf }, item) =>
    item && shelf.change(item.id, { text: item.fields.text + life.word() }, "text"),
  editForLong(life, device, item) {
    for (let n = 0; item && n < 105; n++) ACTIONS.edit(life, device, device.shelf.get(item.id));
  },
  undo(life, { shelf }, item) {
    const last = item && shelf.lastStep(item.id);
    if (!last) return;
    shelf.mark(item.id, last.step, true);
    for (const word of life.words) if (item.fields.text.includes(word)) life.mayGo(word, shelf.get(item.id));
  },
  look: (life, { shelf }, item) => item && shelf.use(item.id),
  rename: (life, { shelf }, item) => item && shelf.change(item.id, { name: life.word(false) }),
  remove: (life, { shelf }, item) => item && shelf.write(item.id, { place: "bin" }),
  bringBack(life, { shelf }, item, n) {
    const { id, fields } = pick(shelf.list(KIND, "bin"), n) ?? {};
    if (id) shelf.write(id, { place: "", name: shelf.freeName(KIND, fields.name) });
  },
  destroy(life, { shelf }, item, n) {
    const binned = pick(shelf.list(KIND, "bin"), n);
    if (!binned) return;
    for (const word of life.words) if (binned.fields.text.includes(word)) life.words.delete(word);
    shelf.destroy(binned.id);
  },
  backUp: async (life, device) => life.backups.push(await device.backup()),
  restoreAnOldBackup: (life, device, item, n) => life.backups.length && device.restore(pick(life.backups, n)),
  restore: (life, device, item, n) => restoreAndUndo(device, pick(life.devices, n), n % 2 === 0),
  async crossExchange({ devices: [a, b] }) {
    await crossExchange(a, b);
    await crossExchange(a, b);
    assert.deepEqual(a.view(), b.view(), "they agree");
  },
  undoRestore(life, device, item, n) {
    const done = pick(device.restoring.restores(), n);
    if (done) device.restoring.setUndone(done.id, !done.isUndone);
  },
  async reload(life, device) {
    const before = device.view();
    assert.deepEqual((await device.reload()).view(), before);
  },
};

async function live(clocks, steps, mayEdit = () => true) {
  const world = new World();
  const devices = await Promise.all(clocks.map((skew) => world.device(skew)));
  const life = { devices, backups: [], words: new Set() };
  life.word = (mustStay = true) => {
    const word = `w${world.random()};`;
    if (mustStay) life.words.add(word);
    return word;
  };
  life.mayGo = (word, { fields }) => fields.text.includes(word) || life.words.delete(word);
  for (const [name, who, which, n] of steps) {
    const device = pick(devices, who);
    if (mayEdit(devices.indexOf(device), name))
      await ACTIONS[name](life, device, pick(device.shelf.list(KIND), which), n);
  }
  await exchange(...devices);
  await exchange(...devices);
  return life;
}

const stepsOf = (names) =>
  fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(2), fc.nat(3), fc.nat(29)), {
    maxLength: 50,
    size: "max",
  });
const skews = fc.array(fc.constantFrom(0, -7e8, 9e8), { minLength: 2, maxLength: 3 });
const COMMON = ["edit", "edit", "edit", "restore", "restore", "restore"];

test("no word is lost, and devices come to agree", () =>
  check(
    fc.asyncProperty(skews, stepsOf([...COMMON, ...Object.keys(ACTIONS)]), async (clocks, steps) => {
      const { devices, words } = await live(clocks, steps);
      for (const device of devices) {
        assert.deepEqual(device.view(), devices[0].view());
        const all = textsOf(device).join();
        for (const word of words) assert.ok(all.includes(word), word);
      }
    }),
    40,
  ));

test("what is changed on one device only never arrives as a duplicate", () =>
  check(
    fc.asyncProperty(
      skews,
      stepsOf([...COMMON, "editForLong", "undo", "look", "rename", "backUp", "restoreAnOldBackup", "reload"]),
      async (clocks, steps) => {
        const opened = clocks.map((_, who) => ["open", who, 0, 0]);
        const { devices } = await live(
          clocks,
          [...opened, ...steps],
          (who, name) => !who || !/edit|undo/.test(name),
        );
        for (const device of devices) assert.equal(device.shelf.list(KIND).length, 1);
      },
    ),
    20,
  ));

test("devices that take turns make no duplicate, however long each turn is", async () => {
  const turn = (who) => [
    ["edit", who, 0, 0],
    ["reload", who, 0, 0],
    ["editForLong", who, 0, 0],
    ["restore", 1 - who, 0, who],
  ];
  const { devices } = await live([0, -7e8], [["write", 0, 0, 0], ...[0, 1, 0].flatMap(turn)]);
  for (const device of devices) assert.equal(textsOf(device).length, 1);
});
