// A round: cards one after another until each has been right once, then a summary.

import { tabMemory } from "../storage/database.js";
import { state, undo } from "../storage/decks.js";
import { AGAIN, cardView, RATING_NAMES } from "./card.js";
import { cardEditor } from "./card-editor.js";
import { addReview, itemsOf } from "./collection.js";
import { experimentLink, wholeCard } from "./text.js";
import { button, count, element, list, quiet, row } from "../ui/parts.js";

const CARDS_BEFORE_RETURN = 4;
const DOUBLE_PRESS = 350; // milliseconds

const nameOf = ({ deck, card }) => `${deck.key}\n${card.id}`;

export class Round {
  root = element("div", { class: "round", tabindex: -1 });
  #steps = []; // the ratings so far, for undo and the summary
  #view = null;
  #lastEnter = -Infinity;

  /** A `practice` round logs nothing. `exit` is the summary's button, and `place` the lesson, if any. */
  constructor(
    items,
    { title, practice = false, exit, place },
    { total = items.length, steps = [], typed, editing } = {},
  ) {
    Object.assign(this, { queue: [...items], total, title, practice, exit, place });
    this.#steps = steps;
    this.root.addEventListener("input", () => this.#view && !this.#isEditing && this.#remember());
    this.#showNext(typed);
    if (editing) this.#edit(editing.isNew);
  }

  /** The round that this tab was in, before a reload or a look at another page. */
  static resume(decks, options) {
    const saved = tabMemory.get(`round ${options.place}`);
    if (!saved) return null;
    const items = new Map(decks.flatMap(itemsOf).map((item) => [nameOf(item), item]));
    const queue = saved.queue.map((name) => items.get(name)).filter(Boolean);
    const steps = saved.steps
      .map((step) => ({ ...step, item: items.get(step.item) }))
      .filter(({ item }) => item);
    const typed = items.get(saved.queue[0]) && saved.typed;
    const editing = items.get(saved.queue[0]) && saved.editing;
    const total = saved.total - (saved.queue.length - queue.length);
    return queue.length ? new Round(queue, { ...saved, ...options }, { total, steps, typed, editing }) : null;
  }

  #remember(editing) {
    const { title, practice, total } = this;
    const steps = this.#steps.map((step) => ({ ...step, item: nameOf(step.item) }));
    const typed = this.#view?.inputs?.map(({ value }) => value);
    const round = { title, practice, total, queue: this.queue.map(nameOf), steps, typed, editing };
    tabMemory.set(`round ${this.place}`, this.#view && round);
  }

  get #isEditing() {
    return Boolean(this.root.querySelector(".card-editor"));
  }

  /** Mends the card on screen, or with `isNew` adds one to its deck. The round then goes on where it was. */
  #edit(isNew) {
    const [item] = this.queue;
    const before = [...this.root.children];
    const done = (outcome) => {
      if (isNew || outcome === "cancelled") this.root.replaceChildren(...before);
      else {
        if (outcome === "deleted") this.#drop(item);
        this.#showNext();
      }
      this.#remember();
      this.focus();
    };
    this.#remember({ isNew });
    this.root.replaceChildren(before[0], cardEditor(item.deck.key, isNew ? undefined : item.card.id, done));
  }

  #drop(item) {
    this.queue.shift();
    this.total--;
    this.#steps = this.#steps.filter((step) => step.item !== item);
  }

  focus(options) {
    (this.#view ?? this.root.querySelector("h2")).focus(options);
  }

  /** For a round begun with Enter, so that a bounce of that key doesn't give up the first card. */
  begunByKey() {
    this.#lastEnter = performance.now();
  }

  onKey(event) {
    if (this.#isEditing) return;
    const { key, target } = event;
    const isDouble = event.repeat || event.timeStamp - this.#lastEnter < DOUBLE_PRESS;
    this.#lastEnter = key === "Enter" ? event.timeStamp : -Infinity;
    const hasTyped = [...this.root.querySelectorAll("input")].some((input) => input.value);
    let action;
    if (key === "Enter" && isDouble && (event.repeat || !this.#view?.isSettled)) action = () => {};
    else if (key === "Enter" && !target.matches("input, button, a")) action = () => this.#pressMain();
    else if (key === "z" && (event.ctrlKey || event.metaKey) && !hasTyped) action = () => this.#undo();
    else if (!(event.ctrlKey || event.metaKey || event.altKey) && this.#view?.ratings.has(key)) {
      action = () => this.#rate(Number(key));
    }
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  }

  #pressMain() {
    this.root.querySelector(".primary").click();
  }

  #rate(rating) {
    const item = this.queue.shift();
    if (rating === AGAIN) this.queue.splice(CARDS_BEFORE_RETURN, 0, item);
    this.#steps.push({ item, rating, entry: this.practice ? null : addReview(item, rating) });
    this.#showNext();
    this.focus();
  }

  #undo() {
    if (!this.#steps.length) return;
    const { item, entry } = this.#steps.pop();
    if (entry) undo(entry);
    this.queue = [item, ...this.queue.filter((other) => other !== item)];
    this.#showNext();
    this.focus();
  }

  #end() {
    if (this.#view.earned) this.#rate(this.#view.earned);
    this.#showSummary();
    this.focus();
  }

  #undoControls() {
    const last = this.#steps.at(-1);
    if (!last) return [];
    return [
      button("Undo", () => this.#undo(), { key: "Ctrl+Z" }),
      quiet(`Last card: ${RATING_NAMES[last.rating]}`),
    ];
  }

  #showNext(typed = []) {
    if (!this.queue.length) return this.#showSummary();
    const [item] = this.queue;
    // It may have been mended since the round began, or with its sibling.
    const { card, rivals = [] } = state().decks.get(item.deck.key)?.records.get(item.card.id) ?? item;
    item.card = card;
    const done = this.total - this.queue.length;
    const view = cardView(card, {
      practice: this.practice,
      rivals,
      onRate: (rating) => this.#view === view && this.#rate(rating),
    });
    this.#view = view;
    view.inputs?.forEach((input, i) => (input.value = typed[i] ?? ""));
    this.#remember();
    const title = [this.title, card.topic].filter(Boolean).join(" · ");
    this.root.replaceChildren(
      element("header", {}, quiet(title), quiet(`${done} of ${this.total} done`)),
      element("progress", { max: this.total, value: done, "aria-label": "Cards done" }),
      view.root,
      element(
        "footer",
        {},
        ...this.#undoControls(),
        button("Edit card", () => this.#edit(false)),
        button("Add a card", () => this.#edit(true)),
        button("End round", () => this.#end()),
      ),
    );
  }

  #showSummary() {
    this.#view = null;
    this.#remember();
    const asked = new Set(this.#steps.map(({ item }) => item));
    const missed = new Set(this.#steps.filter(({ rating }) => rating === AGAIN).map(({ item }) => item));
    const entries = [...missed].map(({ card }) => element("div", {}, wholeCard(card), experimentLink(card)));
    const score = `You got ${asked.size - missed.size} of ${count(asked.size, "card")} right the first time.`;
    const effect = this.practice
      ? "This round was practice, so it does not change when your cards are due."
      : "This round counts towards your progress.";
    const summary = element(
      "div",
      { class: "card summary" },
      element("h2", { tabindex: -1 }, this.queue.length ? "Round ended" : "Round complete"),
      ...(asked.size ? [element("p", {}, score), quiet(effect)] : [quiet("No card was answered.")]),
      row(button(this.exit.name, () => this.exit.action(), { primary: true, key: "Enter" })),
      ...(missed.size ? [element("h3", {}, "Cards that you missed"), list(entries)] : []),
    );
    this.root.replaceChildren(summary, element("footer", {}, ...this.#undoControls()));
  }
}
