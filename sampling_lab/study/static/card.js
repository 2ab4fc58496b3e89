// One card on screen, from its question to its rating.

import { rivalNotes } from "./history.js";
import { picturesOn } from "./pictures.js";
import * as server from "./server.js";
import { experimentLink, richText, withBlanks } from "./text.js";
import { button, element, quiet, row } from "../ui/parts.js";

export const [AGAIN, HARD, GOOD, EASY] = [1, 2, 3, 4];
export const RATING_NAMES = { [AGAIN]: "Again", [HARD]: "Hard", [GOOD]: "Good", [EASY]: "Easy" };
const MARKS = { right: "✓", typo: "≈", wrong: "✗" };

const mark = (verdict) => element("b", { role: "img", "aria-label": verdict }, MARKS[verdict]);

class CardView {
  text = element("div", { class: "front" });
  pictures = element("div");
  message = element("p", { class: "message", role: "status" });
  answer = element("div", { class: "answer", "aria-live": "polite" });
  actions = row();
  root = element(
    "div",
    { class: "card", "data-state": "asking" },
    this.text,
    this.pictures,
    this.message,
    this.answer,
    this.actions,
  );
  ratings = new Map(); // the buttons on offer, by their digit
  earned = null; // the rating that checked blanks get if the round ends here
  isSettled = false; // whether moving on at once would hide nothing worth reading

  constructor(card, { practice, rivals, onRate }) {
    Object.assign(this, { card, practice, rivals, onRate });
    this.root.dataset.card = card.id;
    this.pictures.append(...picturesOn(card, "front", false));
  }

  focus(options) {
    this.actions.querySelector(".primary").focus(options);
  }

  /** Shows what goes with the answer, and the ratings. Enter takes the `suggested` one. */
  reveal(suggested, names) {
    const rated = !names;
    names ??= this.practice ? { [AGAIN]: "Again", [GOOD]: "Good" } : RATING_NAMES;
    const { back, extra } = this.card;
    if (back) this.answer.append(element("div", { class: "back" }, richText(back)));
    this.answer.append(...picturesOn(this.card, "back"));
    if (this.card.pictures?.some(({ masks }) => masks.length))
      this.pictures.replaceChildren(...picturesOn(this.card, "front"));
    if (extra) this.answer.append(quiet(richText(extra)));
    this.answer.append(...rivalNotes(this), experimentLink(this.card));
    if (rated)
      this.answer.append(quiet("How well did you know the answer? “Again” repeats the card in this round."));
    for (const [key, name] of Object.entries(names)) {
      const primary = Number(key) === suggested;
      this.ratings.set(
        key,
        button(name, () => this.onRate(Number(key)), { key, primary }),
      );
    }
    this.actions.replaceChildren(...this.ratings.values());
    this.root.dataset.state = "answered";
    this.focus();
  }
}

class QuestionView extends CardView {
  constructor(card, options) {
    super(card, options);
    this.text.append(richText(card.parts[0]));
    const show = button("Show answer", () => this.reveal(GOOD), { primary: true, key: "Enter" });
    show.setAttribute("aria-describedby", (this.text.id = "study-question"));
    this.actions.append(show);
  }
}

class ClozeView extends CardView {
  #typos = null; // what the blanks held when a retype was asked for

  constructor(card, options) {
    super(card, options);
    this.text.id = "study-question";
    this.inputs = card.blanks.map((blank, index) => this.#input(blank, index));
    this.slots = this.inputs.map((input) => element("span", { class: "blank" }, input));
    const symbol = (index) => (card.blanks.length > 1 ? `?_{${index + 1}}` : "?");
    const slot = (index, inFormula) => {
      if (inFormula)
        this.inputs[index].placeholder ||= card.blanks.length > 1 ? `box ${index + 1}` : "fill the box";
      return this.slots[index];
    };
    this.text.append(withBlanks(card.parts, slot, symbol));
    this.actions.append(button("Check", () => this.#check(), { primary: true, key: "Enter" }));
  }

  focus(options) {
    if (this.ratings.size) super.focus(options);
    else this.inputs.find((input) => !input.readOnly).focus(options);
  }

  #input({ hint }, index) {
    const input = element("input", {
      type: "text",
      "aria-label": `Blank ${index + 1} of ${this.card.blanks.length}`,
      placeholder: hint,
      maxlength: 500,
      autocomplete: "off",
      autocapitalize: "none",
      autocorrect: "off",
      spellcheck: false,
      enterkeyhint: "go",
      onkeydown: (event) => {
        if (event.key !== "Enter" || event.isComposing || event.defaultPrevented) return;
        event.preventDefault();
        const next = this.inputs
          .slice(index + 1)
          .find((other) => !other.readOnly && this.#isUntouched(other));
        if (next) next.focus();
        else this.#check();
      },
    });
    if (index === 0) input.setAttribute("aria-describedby", this.text.id);
    return input;
  }

  #isUntouched(input) {
    return input.value === (this.#typos?.[this.inputs.indexOf(input)] ?? "");
  }

  async #check() {
    if (this.root.dataset.state === "checking") return;
    const typed = this.inputs.map((input) => input.value);
    const state = this.root.dataset.state;
    this.root.dataset.state = "checking";
    let results;
    try {
      results = await server.grade(this.card, typed);
    } catch (error) {
      this.message.textContent = error.message;
      return;
    } finally {
      this.root.dataset.state = state;
    }
    if (this.inputs.some((input, i) => input.value !== typed[i])) return; // they typed on meanwhile
    // A typo earns nothing by itself: sent again unchanged, it is wrong.
    const insists = String(typed) === String(this.#typos);
    if (!insists && results.some(([verdict]) => verdict === "typo")) this.#askRetype(results, typed);
    else this.#showVerdicts(results, typed);
  }

  #askRetype(results, typed) {
    this.#typos = typed;
    results.forEach(([verdict], i) => {
      this.inputs[i].readOnly = verdict !== "typo";
      this.slots[i].dataset.verdict = verdict;
      this.slots[i].querySelector("b")?.remove();
      this.slots[i].append(mark(verdict));
    });
    this.root.dataset.state = "retyping";
    this.message.textContent =
      "Almost right. Check the spelling in the blank marked ≈, and type the answer again.";
    this.focus();
    document.activeElement.select?.();
  }

  #showVerdicts(results, typed) {
    const verdicts = results.map(([verdict]) => (verdict === "right" ? "right" : "wrong"));
    const slot = (i, inFormula) => {
      const node = element("span", { class: "blank", "data-verdict": verdicts[i] }, mark(verdicts[i]));
      const given = typed[i].trim() ? element("del", {}, typed[i]) : element("i", {}, "(empty)");
      if (verdicts[i] === "wrong") node.append(given, " ");
      if (inFormula && verdicts[i] === "right") node.append(element("i", {}, typed[i]));
      if (!inFormula) node.append(element("mark", {}, richText(results[i][1])));
      const differs = typed[i].trim().toLowerCase() !== results[i][1].toLowerCase();
      if (!inFormula && verdicts[i] === "right" && differs)
        node.append(" ", element("i", {}, `(you typed: ${typed[i].trim()})`));
      return node;
    };
    this.text.replaceChildren(withBlanks(this.card.parts, slot, (i) => results[i][1]));
    const right = verdicts.filter((verdict) => verdict === "right").length;
    this.isSettled = right === verdicts.length;
    const score = verdicts.length > 1 ? `${right} of ${verdicts.length} right.` : "Not right.";
    this.message.textContent = this.isSettled ? "Right." : `${score} You will see this card again.`;
    this.earned = this.isSettled ? GOOD : AGAIN;
    if (this.isSettled) this.reveal(GOOD);
    else this.reveal(AGAIN, { [AGAIN]: "Next", [GOOD]: "I was right" });
  }
}

export const cardView = (card, options) => new (card.blanks.length ? ClozeView : QuestionView)(card, options);
