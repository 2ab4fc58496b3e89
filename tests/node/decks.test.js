// What an import, an edit and a restore must each come to.

import assert from "node:assert/strict";
import { test } from "node:test";
import { card, crossExchange, exchange, fixture, plain, World } from "./device.js";

const WEEK = [card("Mean of a die?", "4"), card("Sides of a die?", "six"), card("Sides of a coin?", "two")];
const file = (cards = WEEK, name = "week") => ({ name, cards });
const withBack = (back) => WEEK.with(0, { ...WEEK[0], back });
const devices = (count, world = new World()) =>
  Promise.all(Array.from({ length: count }, () => world.device()));
const equal = (actual, expected) => assert.deepEqual(plain(actual), expected);

/** Each card as its back, its note and any rival backs, and then its number of reviews. */
const summary = (device, deck = device.shelved[0]) =>
  device.collection.itemsOf(deck).map(({ card, history }) => {
    const rivals = deck.records.get(card.id).rivals.map(([, { record }]) => `or ${record.back}`);
    return [card.back, card.extra, ...rivals, history.length].filter(Boolean).join(", ");
  });

const edit = (device, place, changes, deck = device.shelved[0]) =>
  device.edit(deck, deck.cards[place], changes);
const review = (device, place, deck = device.shelved[0]) =>
  device.collection.addReview({ deck, card: deck.cards[place] }, 3);

test("a note reaches a device that imported the same file by itself", async () => {
  const [laptop, phone] = await devices(2);
  laptop.import(file());
  edit(laptop, 1, { extra: "a note" });
  phone.import(file(WEEK, "week (1)"));
  review(phone, 2);
  await phone.restore(await laptop.backup());
  await laptop.restore(await phone.backup());
  for (const device of [laptop, phone]) {
    assert.equal(device.shelved.length, 1);
    equal(summary(device), ["4", "six, a note", "two, 1"]);
  }
});

test("a correction that each device imports by itself is no rival to a later edit", async () => {
  const [laptop, phone] = await devices(2);
  for (const device of [laptop, phone])
    for (const cards of [WEEK, withBack("3.5")]) device.import(file(cards));
  edit(laptop, 0, { back: "7/2" });
  await exchange(laptop, phone);
  equal(summary(phone), ["7/2", "six", "two"]);
});

test("a corrected file changes only what it has changed, and both texts stay where both did", async () => {
  const [device] = await devices(1);
  device.import(file());
  edit(device, 0, { extra: "a note" });
  edit(device, 1, { back: "6" });
  device.decks.setRemoved(device.shelved[0].key, WEEK[2].id, true);
  device.import(file(withBack("3.5")));
  equal(summary(device), ["3.5, a note", "6"]);
  edit(device, 0, { back: "7/2" });
  const { plan, entry } = device.import(file(withBack("3.50")));
  assert.equal(plan.disputed.length, 1);
  equal(summary(device), ["7/2, a note, or 3.50", "6"]);
  device.decks.undo(entry);
  equal(summary(device), ["7/2, a note", "6"]);
});

test("an export that was edited elsewhere brings its edits, and loses nothing that it could not hold", async () => {
  for (const format of ["csv", "apkg"]) {
    const [device] = await devices(1);
    const pictures = [{ id: "ab", side: "back", masks: [] }];
    device.import(file(WEEK.map((each) => ({ ...each, pictures, link: "gibbs" }))));
    edit(device, 0, { back: "3.5" });
    const exported = device.export(device.shelved[0], format);
    device.decks.renameDeck(device.shelved[0].key, "Dice");
    edit(device, 1, { back: "6" });
    exported.cards[0].back = "7/2";
    device.import(exported);
    assert.equal(device.shelved.length, 1);
    equal(summary(device), ["7/2", "6", "two"]);
    for (const each of device.shelved[0].cards) equal([each.pictures, each.link], [pictures, "gibbs"]);
  }
});

test("a card that only looks like another replaces it only when the student says so", async () => {
  const [device] = await devices(1);
  const old = [
    card("What is a type I error?", "Rejecting a true null"),
    card("What is P(A|B)?", "P(A,B)/P(B)"),
  ];
  const alike = [
    card("What is a type II error?", "Accepting a true null"),
    card("What is P(B|A)?", "P(A,B)/P(A)"),
  ];
  device.import(file(old));
  review(device, 1);
  const [deck] = device.shelved;
  const { guessed, changed, added } = device.importing.planImport(file(alike), deck);
  equal([guessed.has(alike[1]), changed.length, added.length], [true, 0, 2]);
  device.importing.saveImport(device.importing.planImport(file(alike), deck, new Set([alike[1]])), { deck });
  equal(summary(device), ["Rejecting a true null", "P(A,B)/P(A), 1", "Accepting a true null"]);
});

test("rows that are numbered anew, and repeated fronts in another order, keep their reviews", async () => {
  for (const idOf of [(place) => String(place), (place) => `~same-${place}`]) {
    const [device] = await devices(1);
    const rows = (...backs) => file(backs.map((back, place) => card("Which?", back, { id: idOf(place) })));
    device.import(rows("one", "two"));
    review(device, 0);
    device.import(rows("new", "one", "two"));
    equal(summary(device), ["one, 1", "two", "new"]);
    device.import(rows("other", "one!", "two", "new"));
    equal(summary(device), ["one, 1", "two", "new", "other", "one!"]);
  }
});

test("decks of one name stay apart, in the bin and in a restore", async () => {
  const [laptop, phone] = await devices(2);
  const paste = (device, cards) => device.import(file(cards, "My deck"), { isPasted: true });
  paste(laptop, WEEK);
  review(laptop, 0);
  const { key } = laptop.shelved[0];
  laptop.decks.removeDeck(key);
  paste(laptop, [card("Why?", "Because")]);
  laptop.decks.bringBackDeck(key);
  paste(phone, [card("Why?", "No reason")]);
  await phone.restore(await laptop.backup());
  equal(Object.fromEntries(phone.shelved.map((deck) => [deck.name, summary(phone, deck)])), {
    "My deck 2": ["4, 1", "six", "two"],
    "My deck": ["Because"],
    "My deck 3": ["No reason"],
  });
});

test("a deletion travels to another device, and a browser's own backup takes it back", async () => {
  const [laptop, phone] = await devices(2);
  laptop.import(file());
  const own = await laptop.backup();
  await phone.restore(own);
  laptop.decks.setRemoved(laptop.shelved[0].key, WEEK[0].id, true);
  await exchange(laptop, phone);
  equal(summary(phone), ["six", "two"]);
  await laptop.restore(own);
  equal(summary(laptop), ["4", "six", "two"]);
});

const given = (device, key) => device.decks.state().decks.get(key);

test("the course's correction and the student's note both show", async () => {
  const [device] = await devices(1);
  const course = (cards) => device.decks.setGiven([{ key: "builtin", name: "Course", cards }]);
  course(WEEK);
  edit(device, 0, { extra: "a note" }, given(device, "builtin"));
  edit(device, 1, { back: "6" }, given(device, "builtin"));
  course(withBack("3.5").with(1, { ...WEEK[1], back: "Six" }));
  equal(summary(device, given(device, "builtin")), ["3.5, a note", "6, or Six", "two"]);
});

test("progress follows a course's deck, whatever is added, moved or removed", async () => {
  for (const idOf of [(each) => each.id, (each, place) => String(place)]) {
    const [device] = await devices(1);
    const [week0, week1] = [[card("Why?", "Because")], WEEK].map((cards) =>
      cards.map((each, place) => ({ ...each, id: idOf(each, place) })),
    );
    const reviewsIn = (folder) => {
      const decks = Object.entries(folder).map(([place, cards]) => ({
        key: `course:${place}`,
        name: place,
        cards,
      }));
      device.decks.setGiven(decks);
      return decks.map(({ key }) => summary(device, given(device, key))[0]);
    };
    reviewsIn({ "week1/cards.txt": week1 });
    review(device, 0, given(device, "course:week1/cards.txt"));
    equal(reviewsIn({ "week0/cards.txt": week0, "week1/cards.txt": week1 }), ["Because", "4, 1"]);
    equal(reviewsIn({ "week0/cards.txt": week0, "dice.txt": week1 }), ["Because", "4, 1"]);
    equal(reviewsIn({ "week0/cards.txt": week0 }), ["Because"]);
  }
});

test("a note and a review follow a course's card whose id counts rows", async () => {
  const [device] = await devices(1);
  const course = (...backs) => {
    const cards = backs.map((back, place) => card("Which?", back, { id: String(place) }));
    device.decks.setGiven([{ key: "course:a.csv", name: "a", cards }]);
    return given(device, "course:a.csv");
  };
  review(device, 0, course("one", "two"));
  edit(device, 1, { extra: "a note" }, course("one", "two"));
  equal(summary(device, course("new", "one", "two")), ["new", "one, 1", "two, a note"]);
});

test("a course's card that is moved and corrected never gives its progress to another", async () => {
  const byRow = (sides, place) => String(place);
  const byFront = ([front], place, all) => {
    const repeats = all.slice(0, place).filter(([other]) => other === front).length;
    return `~${front}${repeats ? `-${repeats + 1}` : ""}`;
  };
  const cases = [
    [byRow, ["a:1 b:2", "new:0 a:1! b:2"], ["0", "1!, a note, 1", "2"]],
    [byRow, ["a:1 b:2", "a!:1 b:2 c:3"], ["1, a note, 1", "2", "3"]],
    [byRow, ["a:1 b:2", "a!:1! b:2 c:3"], ["1!, a note, 1", "2", "3"]],
    [byRow, ["a:1 b:2", "new:0 a!:1! b:2"], ["0", "1!", "2", "1, a note, 1"]],
    [byRow, ["a:1 b:2", "a!:1 b:2", "new:0 a!:1! b:2"], ["0", "1!, a note, 1", "2"]],
    [byRow, ["a:1 b:2", "c:3 b:2"], ["3", "2", "1, a note, 1"]],
    [byRow, ["a,b,c:1 d:2", "e:0 a,b,C,f:1 d:2"], ["0", "1, a note, 1", "2"]],
    [byRow, ["a:1 b:2", "b:2"], ["2", "1, a note, 1"]],
    [byRow, ["a:1 b:2", "b:2", "a:1 b:2"], ["1, a note, 1", "2"]],
    [byFront, ["a:1 a:2", "a:1! a:2"], ["1!, a note, 1", "2"]],
    [byFront, ["a:1 a:2", "a:2"], ["2", "1, a note, 1"]],
    [byFront, ["a:1", "a:0 a:1!"], ["0", "1!", "1, a note, 1"]],
    [byFront, ["a:1 a:2", "a:2 a:1!"], ["2", "1!", "1, a note, 1"]],
  ];
  for (const [idOf, [first, ...later], expected] of cases) {
    const [device] = await devices(1);
    const course = (text) => {
      const rows = text.split(" ").map((row) => row.split(":"));
      const cards = rows.map((sides, place) => card(...sides, { id: idOf(sides, place, rows) }));
      device.decks.setGiven([{ key: "course:a.csv", name: "a", cards }]);
      return given(device, "course:a.csv");
    };
    edit(device, 0, { extra: "a note" }, course(first));
    review(device, 0, course(first));
    equal([later, summary(device, later.map(course).at(-1))], [later, expected]);
  }
});

test("progress from 0.4.0 follows a course's card from the first visit on", async () => {
  const [device] = await devices(1);
  const entry = { format: 2, id: "old", at: 1, type: "review", deck: "course:a", card: "0", rating: 3 };
  device.decks.log.append([entry]);
  const course = (...backs) => {
    const cards = backs.map((back, place) => card("Which?", back, { id: String(place) }));
    device.decks.setGiven([{ key: "course:week1/a.csv", name: "a", cards }]);
    return summary(device, given(device, "course:week1/a.csv"));
  };
  equal(course("one", "two"), ["one, 1", "two"]);
  equal(course("new", "one", "two"), ["new", "one, 1", "two"]);
});

test("a day's round has what is overdue first, one card of each note, and 20 new ones", async () => {
  const [device] = await devices(1);
  const { planToday } = await device.load("study/plan.js");
  const day = device.collection.today();
  const seen = (note, last, due) => ({ note, history: [[day - last, 3]], memory: { due: day + due } });
  const unseen = Array.from({ length: 25 }, (_, note) => ({ note, history: [] }));
  const known = [seen("a", 3, 0), seen("b", 9, -5), seen("b", 9, -1), seen("c", 1, 2), seen(0, 0, 1)];
  const { due, fresh, later } = planToday([...unseen, ...known]);
  equal([due.map(({ note }) => note), fresh[0].note, fresh.length, later.length], [["b", "a"], 1, 19, 5]);
});

test("what was written in a withdrawn deck stays, and joins no deck that shares one card", async () => {
  const [device] = await devices(1);
  device.decks.setGiven([{ key: "course:a.csv", name: "a", cards: WEEK }]);
  for (const place of [0, 1, 2]) review(device, place, given(device, "course:a.csv"));
  edit(device, 0, { extra: "a note" }, given(device, "course:a.csv"));
  device.decks.setGiven([{ key: "course:b.csv", name: "b", cards: [WEEK[0], card("Why?", "So")] }]);
  equal(summary(device, given(device, "course:b.csv")), ["4", "So"]);
  equal(summary(device, device.decks.state().withdrawn[0]), ["4, a note, 1"]);
});

test("two devices that restore each other's backups at once agree at once", async () => {
  const [laptop, phone] = await devices(2);
  for (const [device, text] of [
    [laptop, "mine"],
    [phone, "yours"],
  ]) {
    device.import(file([card(text, text)], "Mine"));
    device.shelf.add("lecture", "Notes", text);
    device.shelf.change(device.shelf.add("lecture", "Week", "file", { isFromFile: true }), {
      text: `file ${text}`,
    });
  }
  await crossExchange(laptop, phone);
  const agreed = laptop.view();
  equal(phone.view(), agreed);
  equal(agreed.shelf.slice(2), ["Week (other version): file mine", "Week: file yours"]);
  await crossExchange(laptop, phone);
  equal([laptop.view(), phone.view()], [agreed, agreed]);
});

test("a backup in format 2 opens whole, and is not mixed with a deck of the same name", async () => {
  const [device] = await devices(1);
  const backup = fixture("study/backup-format-2.json");
  device.import(file([card("Where?", "Here")], "Dice"));
  await device.restore(backup);
  equal(Object.fromEntries(device.shelved.map((deck) => [deck.name, summary(device, deck)])), {
    "Dice 2": ["Here"],
    Dice: ["4, 1", "six, Opposite sides sum to 7"],
    "My deck": ["So"],
    "My deck 2": ["Because, 1"],
    Plots: [""],
  });
  const before = device.view();
  assert.match(await device.restore(backup), /already had/);
  assert.deepEqual(device.view(), before);
});

test("two drafts of one form are joined, and a finished one does not come back", async () => {
  const [laptop, phone] = await devices(2);
  const type = (device, name, text) => {
    const boxes = Object.fromEntries(
      ["ask", "notes"].map((each) => [each, Object.assign(new EventTarget(), { value: "old" })]),
    );
    const form = new device.drafts.Draft("scene", boxes);
    boxes[name].value = text;
    form.keep();
    form.close();
  };
  type(laptop, "notes", "office");
  type(phone, "notes", "home");
  type(phone, "ask", "Why?");
  await exchange(laptop, phone);
  const { ask, notes } = JSON.parse(phone.drafts.draft("scene"));
  equal([ask, notes], ["Why?", "office \nhome"]);
  type(phone, "ask", "How?");
  type(laptop, "notes", "Go slowly");
  await laptop.restore(await phone.backup());
  assert.match(laptop.drafts.draft("scene"), /"How\?".*"Go slowly"/);
  await phone.restore(await laptop.backup());
  phone.drafts.keepDraft("scene", "");
  await phone.restore(await laptop.backup());
  await laptop.restore(await phone.backup());
  equal([laptop.drafts.draft("scene"), phone.drafts.draft("scene")], ["", ""]);
});
