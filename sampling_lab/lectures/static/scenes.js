// A lecture's scenes as a list: move, edit, add and remove them without touching the text.

import { Draft, formDrafts, joinedText, keepDraft } from "../storage/drafts.js";
import { newId } from "../storage/log.js";
import { button, element, field, problem, quiet, row } from "../ui/parts.js";
import { decoded, parsed, post } from "../ui/server.js";
import { sceneIds } from "./scene-ids.js";

const FIELDS = {
  title: ["Title", "input"],
  link: ["Link to a lesson or an exercise", "input"],
  text: ["Text, in Markdown with $maths$", "textarea"],
  class: ["Or an activity for the class: finger, darts, ancestral or weighted", "input"],
  ask: ["Question", "input"],
  choices: ["Choices, one on each line", "textarea"],
  answer: ["Right answer: a choice or a number, with any explanation on the lines below", "textarea"],
  notes: ["Notes for the speaker", "textarea"],
};
const PAUSE = 250; // milliseconds after the last key

/** The form is a draft from its first key. It goes into the text when it is saved or left, if it is right. */
export class SceneList {
  #list = element("ol", { class: "scenes", "aria-label": "Scenes" });
  #refusal = element("div");
  #add = button("Add a scene", () => this.#turnTo(newId()));
  #form = element("div");
  root = element("div", { class: "stack" }, this.#list, this.#form, this.#refusal, row(this.#add));
  #scenes = []; // each with its `id` and its `fields`
  #listed = null; // the text that the list stands for
  #open; // the `id` of the scene in the form, and its `draft`
  #queue = Promise.resolve();
  #timer;

  constructor(read, write, startLecture) {
    Object.assign(this, { read, write, startLecture });
  }

  get #drafts() {
    return formDrafts(this.#draftName(""));
  }

  #draftName(sceneId) {
    return `scene\n${this.id}\n${sceneId}`;
  }

  update(id) {
    const isOther = this.id !== id;
    if (isOther) {
      this.#close();
      [this.id, this.#listed, this.#scenes] = [id, null, []];
      const [unfinished] = [...this.#drafts.keys()].slice(-1);
      if (unfinished) this.#edit(unfinished);
    }
    clearTimeout(this.#timer);
    if (this.read() === this.#listed) this.#draw();
    else this.#timer = setTimeout(() => this.#refresh(), PAUSE);
  }

  async #refresh() {
    const [text, id] = [this.read(), this.id];
    // While the text has a mistake, the editor says so, and the list waits.
    const scenes = text ? await parsed(post("lecture-scenes", text)).catch(() => null) : [];
    if (text !== this.read() || id !== this.id) return;
    this.#list.inert = !scenes;
    if (!scenes) return;
    const ids = id
      ? sceneIds(
          `mine:${id}`,
          scenes.map(({ prints }) => prints),
        )
      : [];
    [this.#scenes, this.#listed] = [scenes.map(({ fields }, place) => ({ id: ids[place], fields })), text];
    this.#draw();
  }

  #placeOf(sceneId) {
    return this.#scenes.findIndex(({ id }) => id === sceneId);
  }

  #draw() {
    const waiting = new Map([...this.#drafts].filter(([id]) => id !== this.#open?.id));
    const drawn = JSON.stringify([this.#scenes, [...waiting]]);
    if (this.drawn === (this.drawn = drawn)) return;
    const unplaced = [...waiting].filter(([id]) => this.#placeOf(id) < 0);
    this.#list.replaceChildren(
      ...this.#scenes.map((scene, place) => this.#row(scene, place, waiting.has(scene.id))),
      ...unplaced.map(([id, { title }]) => {
        const name = title || "A new scene";
        const goOn = button("Go on editing", () => this.#turnTo(id), { label: `Go on editing: ${name}` });
        return element("li", {}, element("span", {}, `${name} (unfinished)`), goOn);
      }),
    );
  }

  #row({ id, fields: { title } }, place, isUnfinished) {
    const action = (sign, name, run, isOff) => {
      const node = button(sign, run, { label: `${name}: ${title}` });
      return Object.assign(node, { disabled: Boolean(isOff), name });
    };
    const change = (by) =>
      this.#inTurn(() => {
        const at = this.#placeOf(id);
        return at >= 0 && this.#change({ place: at, to: by ? Math.max(0, at + by) : undefined });
      });
    const move = (name, by) => async () => {
      await change(by);
      this.#list.children[this.#placeOf(id)]?.querySelector(`[name="${name}"]`).focus();
    };
    return element(
      "li",
      {},
      element("span", {}, `${place + 1}. ${title}${isUnfinished ? " (has unfinished changes)" : ""}`),
      action("↑", "Move up", move("Move up", -1), !place),
      action("↓", "Move down", move("Move down", 1), place + 1 === this.#scenes.length),
      action("Edit", "Edit", () => this.#turnTo(id)),
      action("✕", "Remove", () => change(0)),
    );
  }

  #turnTo(sceneId) {
    if (!this.id) this.startLecture(); // A draft needs a lecture to belong to.
    const left = this.#open?.id;
    this.#edit(sceneId);
    this.#form.querySelector("input").focus();
    if (left && left !== sceneId) this.#save(left);
  }

  #edit(id) {
    this.#close();
    const base = this.#scenes[this.#placeOf(id)]?.fields ?? {};
    const boxes = Object.entries(FIELDS).map(([name, [, tag]]) => {
      const box = element(tag, tag === "input" ? { type: "text", name } : { name, rows: 3 });
      return Object.assign(box, { value: base[name] ?? "" });
    });
    const byName = Object.fromEntries(boxes.map((box) => [box.name, box]));
    const draft = new Draft(this.#draftName(id), byName, { base });
    const leave = () => (this.#close(), this.#draw(), this.#add.focus());
    const save = async () => (await this.#save(id)) && !this.#open && leave();
    const cancel = () => {
      const kept = this.#drafts.get(id);
      const bringBack = () => (keepDraft(draft.name, JSON.stringify(kept)), this.#turnTo(id));
      draft.discard();
      leave();
      if (kept)
        this.#refusal.append(row(quiet("What you typed was discarded."), button("Bring it back", bringBack)));
    };
    this.#open = { id, draft };
    this.#form.replaceChildren(
      element(
        "div",
        { class: "panel" },
        ...boxes.map((box) => row(field(FIELDS[box.name][0], box))),
        row(button("Save the scene", save, { primary: true }), button("Cancel", cancel)),
      ),
    );
    this.#draw();
  }

  #close() {
    this.#open?.draft.close();
    this.#open = undefined;
    this.#form.replaceChildren();
    this.#refusal.replaceChildren();
  }

  /** It takes only the boxes that were typed in, since the text may have changed meanwhile. */
  #save(id) {
    const lecture = this.id;
    return this.#inTurn(async () => {
      if (lecture !== this.id) return false;
      const kept = this.#drafts.get(id);
      if (kept) {
        const typed = Object.keys(FIELDS).filter((name) => kept[name] !== (kept.base?.[name] ?? ""));
        const place = this.#placeOf(id) < 0 ? this.#scenes.length : this.#placeOf(id);
        const fields = { title: "", ...(this.#scenes[place]?.fields ?? kept.base) };
        const isRival = (name) =>
          fields[name] && ![kept.base?.[name], kept[name].trim()].includes(fields[name]);
        if (typed.some(isRival)) return this.#showBoth(id, kept, fields, typed.filter(isRival));
        for (const name of typed) fields[name] = kept[name];
        const isStill = () => JSON.stringify(this.#drafts.get(id)) === JSON.stringify(kept);
        const done = () => keepDraft(this.#draftName(id), "");
        if (!(await this.#change({ place, to: place, fields }, isStill, done))) return false;
      }
      if (this.#open?.id === id) this.#close();
      this.#draw();
      return true;
    });
  }

  /** For boxes whose text has also been changed in the lecture since the form was opened. */
  #showBoth(id, kept, now, names) {
    for (const name of names) [kept[name], kept.base[name]] = [joinedText(kept[name], now[name]), now[name]];
    keepDraft(this.#draftName(id), JSON.stringify(kept));
    this.#edit(id);
    const words =
      "This scene was also changed elsewhere. The form now has both texts. " +
      "Check them, and save the scene again.";
    this.#refusal.replaceChildren(problem(words));
    return false;
  }

  /** Saves every draft that is right. Returns the others, as lines that a lecture file passes over. */
  async settle() {
    for (const id of this.#drafts.keys()) await this.#save(id);
    return [...this.#drafts.values()].flatMap((kept) => {
      const lines = Object.keys(FIELDS).flatMap((name) =>
        kept[name] ? `${name}: ${kept[name]}`.split("\n") : [],
      );
      return ["An unfinished scene:", ...lines].map((line) => `> ${line}\n`);
    });
  }

  /** One change at a time, each on the list as the last has left it. */
  #inTurn(work) {
    return (this.#queue = this.#queue.then(async () => {
      if (this.read() !== this.#listed) await this.#refresh();
      return work();
    }));
  }

  async #change(change, isWanted = () => true, onWritten = () => {}) {
    const [text, id] = [this.read(), this.id];
    try {
      const changed = await decoded(post("edit-lecture", JSON.stringify({ text, ...change })));
      if (text !== this.read() || text !== this.#listed || id !== this.id || !isWanted()) return false;
      this.write(changed);
      onWritten();
      this.#refusal.replaceChildren();
      await this.#refresh();
      return true;
    } catch ({ message }) {
      const about = change.fields ? `“${change.fields.title || "The new scene"}” is kept as a draft. ` : "";
      this.#refusal.replaceChildren(problem(about + message));
      return false;
    }
  }
}
