// The flashcard page with its three views or, in a lesson, only that lesson's round.

import { storageWarnings } from "../storage/backup.js";
import { log, setGiven, state } from "../storage/decks.js";
import { Part } from "../ui/mounting.js";
import { button, element, problem, quiet } from "../ui/parts.js";
import { itemsOf, updateSchedule } from "./collection.js";
import { decksView } from "./decks.js";
import { homeView } from "./home.js";
import { planQuiz } from "./plan.js";
import { progressView } from "./progress.js";
import { Round } from "./round.js";

const VIEWS = { Study: homeView, Progress: progressView, Decks: decksView };

export class App extends Part {
  #menu = element("nav", { "aria-label": "Flashcards" });
  #body = element("div", { class: "view", tabindex: -1 });
  choices = {}; // what the views held, for when they are drawn again
  #viewName = null;
  #round = null;
  #usedKeyboard = false;

  get decks() {
    const { decks, shelved } = state();
    return [...this.givenDecks.map(({ key }) => decks.get(key)), ...shelved];
  }

  /** A student's deck may have the name of one that they were given. */
  titleOf({ name, own }) {
    return own && this.givenDecks.some((given) => given.name === name) ? `${name} (yours)` : name;
  }

  open({ decks, lesson = "" }) {
    const { signal } = Object.assign(this, { givenDecks: decks, lesson });
    setGiven(decks);
    this.root.classList.add("study");
    this.root.append(storageWarnings(signal), this.#menu, this.#body);
    log.addEventListener("elsewhere", () => this.#refresh(), { signal });
    // A page left open overnight has new cards due.
    document.addEventListener("visibilitychange", () => document.hidden || this.#refresh(), { signal });
    document.addEventListener("keydown", (event) => this.#onKey(event), { signal, capture: true });
    document.addEventListener("pointerdown", () => (this.#usedKeyboard = false), { signal });
    const round = Round.resume(this.decks, { place: lesson, exit: this.#exit });
    const focus = !lesson || !document.activeElement.matches(":focus-visible");
    if (!lesson) this.#menu.append(...Object.keys(VIEWS).map((name) => button(name, () => this.show(name))));
    if (round) this.#showRound(round, focus);
    else if (lesson) this.#checkYourself(focus);
    else this.show("Study", { focus });
  }

  /** The name and action of the button under a round's summary. */
  get #exit() {
    if (this.lesson) return { name: "Go again", action: () => this.#checkYourself(true) };
    return { name: "Done", action: () => this.show("Study", { focus: true }) };
  }

  async show(name, { focus = false } = {}) {
    this.#enter(name, null);
    const needsSchedule = name !== "Decks";
    if (!this.#body.firstChild) this.#body.append(quiet("Finding the cards that are due…"));
    const failure = needsSchedule && (await updateSchedule().catch((error) => error));
    if (this.#viewName !== name) return;
    const retry = button("Try again", () => this.show(name, { focus: true }), { primary: true });
    this.#body.replaceChildren(failure ? problem(failure.message, retry) : VIEWS[name](this));
    if (focus) (this.#body.querySelector(".primary") ?? this.#body).focus({ preventScroll: true });
  }

  startRound(items, options, focus = true) {
    this.#showRound(new Round(items, { place: this.lesson, exit: this.#exit, ...options }), focus);
  }

  #showRound(round, focus) {
    this.#enter(null, round);
    this.#body.replaceChildren(round.root);
    if (this.#usedKeyboard) round.begunByKey();
    if (focus) round.focus();
  }

  #enter(viewName, round) {
    if (viewName !== this.#viewName) this.#body.replaceChildren();
    this.#viewName = viewName;
    this.#round = round;
    this.#menu.hidden = Boolean(round);
    for (const tab of this.#menu.children) tab.ariaCurrent = tab.textContent === viewName ? "page" : null;
  }

  #checkYourself(focus) {
    const ids = new Set(this.givenDecks[0].cards.map(({ id }) => id));
    const items = itemsOf(this.decks[0]).filter(({ card }) => ids.has(card.id));
    this.startRound(planQuiz(items), { title: "" }, focus);
  }

  /** Decks is left alone: it may hold a half-finished import. */
  #refresh() {
    const focus = this.#body.contains(document.activeElement);
    if (["Study", "Progress"].includes(this.#viewName)) this.show(this.#viewName, { focus });
  }

  #onKey(event) {
    this.#usedKeyboard = true;
    const onBarePage = !this.lesson && event.target.contains(this.root);
    if (this.#round?.root.contains(event.target) || onBarePage) this.#round?.onKey(event);
  }
}
