// A lecture with a room, under random clicker presses, votes, edits and reloads.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { check, plain, World } from "./device.js";

const RUN = { steps: 3 };
const STILL = { steps: 0 };
const asks = (kind, question, more) => ({ experiment: {}, poll: { kind, question, choices: [], ...more } });
const CHOICE = { choices: ["a", "b"], right: [1, 1] };
const SLIDES = [
  { scene: RUN, ...asks("choice", "Which?", CHOICE) },
  { scene: STILL, board: "Words" },
  { scene: RUN, ...asks("darts", "Throw.") },
  { scene: STILL, board: "", ...asks("number", "How many?", { right: [1, 1] }) },
  { scene: STILL, board: "", ...asks("finger", "Tap.") },
  { scene: RUN, start: 1, ...asks("number", "How far?", { right: [1, 1] }) },
  { scene: RUN, ...asks("choice", "Which?", CHOICE) }, // asked again at the end
];

/** The presenter's browser, with a screen that only counts steps. `name` tells the test which scene is which. */
class Hall {
  step = 0;
  scenes = SLIDES.map((slide, n) => ({ ...slide, name: n, title: `Scene ${n}`, notes: "" }));
  number = 1;
  #edits = 0;

  constructor(modules) {
    Object.assign(this, modules);
    this.reload();
  }

  reload() {
    const hall = this;
    this.polls = new this.Polls(this.polls && plain(this.polls));
    this.room = {
      isLive: true,
      get poll() {
        return hall.polls.of(hall.pages.slide);
      },
    };
    this.pages = new this.Pages(this);
    this.present();
  }

  present() {
    const prints = this.scenes.map(({ title, notes, poll, name }) => [
      title,
      notes,
      poll?.question ?? name,
      name % 6,
    ]);
    const scene = this.scenes[this.number - 1];
    const id = this.sceneIds("mine", prints)[this.number - 1];
    this.pages.present({ ...scene, id, number: this.number, content: String(prints[this.number - 1]) });
  }

  showPhase() {
    const { phase, start, slide } = this.pages;
    this.step = { question: 0, steps: start, result: slide.scene.steps }[phase] ?? this.step;
  }

  moveToStop(direction) {
    this.pages.stepped((this.step += direction));
  }

  askFor(number) {
    if (!this.scenes[number - 1]) return;
    this.number = number;
    this.present();
  }

  /** The stage goes with its scene. */
  edit(change) {
    const { name } = this.pages.slide;
    change(this.scenes, ++this.#edits);
    this.number = this.scenes.findIndex((scene) => scene.name === name) + 1;
    this.present();
  }

  get told() {
    return plain(this.polls.told(this.pages.slide, this.pages.showsVotes));
  }
}

const EDITS = {
  insert: (n) => (scenes, count) =>
    scenes.splice(n % scenes.length, 0, {
      scene: STILL,
      board: "",
      name: 6 * count + 0.5,
      title: `New ${count}`,
      notes: count,
    }),
  retitle: (n) => (scenes, count) => (scenes[n % scenes.length].title = `Title ${count}`),
  annotate: (n) => (scenes, count) => (scenes[n % scenes.length].notes = `Notes ${count}`),
  move: (n) => (scenes) => scenes.push(...scenes.splice(n % scenes.length, 1)),
};
const NAMES = [...Array(5).fill("forward"), ...Array(3).fill("back"), "vote", "vote", "vote", "vote"];
const step = fc.tuple(
  fc.constantFrom(...NAMES, "again", "reload", "restart", ...Object.keys(EDITS)),
  fc.nat(20),
);

test("no vote or score is lost, no answer comes early, and edits disturb nothing", async () => {
  const world = new World();
  const play = async (steps) => {
    const device = await world.device();
    const modules = {};
    for (const url of ["player/pages.js", "rooms/polls.js", "lectures/scene-ids.js"])
      Object.assign(modules, await device.load(url));
    const hall = new Hall(modules);
    const ballots = new Set(); // as "round voter"
    const [scored, answered, asked] = [new Set(), new Set(), new Map()];

    for (const [action, n] of steps) {
      const [before, { name }, phase] = [hall.told, hall.pages.slide, hall.pages.phase];
      const round = before.poll?.rounds.at(-1);
      if (action === "forward" || action === "back") hall.pages.turn(action === "back" ? -1 : 1);
      else if (action === "again" && round && !before.poll.isOpen && ["question", "votes"].includes(phase))
        hall.pages.askAgain();
      else if (action === "reload") hall.reload();
      else if (action === "restart" && round) hall.polls.hear(round.id, []);
      else if (action === "vote" && before.poll?.isOpen) {
        hall.polls.hear(round.id, [[`phone ${n % 4}`, n % 2]]);
        ballots.add(`${round.id} ${n % 4}`);
      } else if (action in EDITS) {
        hall.edit(EDITS[action](n));
        assert.deepEqual([hall.told.poll, hall.pages.slide.name], [before.poll, name]);
        if (round) assert.equal(hall.pages.phase, phase);
      }

      const [{ poll, past }, { slide, isAnswered, showsVotes }] = [hall.told, hall.pages];
      if (isAnswered) answered.add(slide.name);
      const counted = hall.polls.rows.reduce((sum, row) => sum + row[4], 0);
      assert.equal(counted, ballots.size, "each vote is counted once");
      const out = past.flatMap(({ rounds }) => rounds);
      assert.ok(
        [...scored].every((id) => out.includes(id)),
        "what phones have scored stays scored",
      );
      for (const id of out) scored.add(id);
      if (!poll) continue;
      for (const { id } of poll.rounds)
        assert.equal(asked.get(id) ?? asked.set(id, slide.name).get(id), slide.name);
      assert.ok(
        out.every((id) => !asked.has(id) || answered.has(asked.get(id))),
        "no answer is sent early",
      );
      assert.ok(!poll.right || answered.has(slide.name));
      assert.ok(!poll.isOpen || (hall.pages.phase === "question" && !scored.has(poll.rounds.at(-1).id)));
      if (before.poll?.right && action !== "again" && name === slide.name)
        assert.deepEqual(
          poll.rounds,
          before.poll.rounds,
          "paging through an answered question opens no round",
        );
      const { isSampled, hasVotes } = hall.room.poll;
      if (isSampled && hasVotes)
        assert.ok(showsVotes || hall.pages.phase === "question", "no simulated class");
    }

    for (let presses = 0; hall.number < hall.scenes.length || !hall.pages.isAnswered; presses++) {
      assert.ok(presses < 7 * hall.scenes.length, "Next alone gets to the end");
      hall.pages.turn(1);
    }
  };
  await check(fc.asyncProperty(fc.array(step, { maxLength: 120, size: "max" }), play), 100);
});
