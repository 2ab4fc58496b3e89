// Your turn: the player stops before a decision, and the student makes it.

import { element, textButton } from "./dom.js";
import { TaskForm } from "./task.js";

export class Turns {
  root = element("section", { class: "lab-turn", "aria-label": "Your turn", hidden: "" });
  button = textButton("Your turn", () => this.start(), { class: "lab-take-turn" });
  #turns = [];
  #steps = null; // those of the turn in hand
  #right = 0;
  #made = 0;

  constructor(player) {
    this.player = player;
  }

  get isOn() {
    return Boolean(this.#steps);
  }

  /** Each turn is [before, after, task]. New ones end the old, whose numbers are of another run. */
  load(turns = []) {
    const isSame = JSON.stringify(turns) === JSON.stringify(this.#turns);
    this.#turns = turns;
    this.button.hidden = !turns.length;
    if (isSame || !this.isOn) return;
    if (turns.length) this.start(0);
    else this.stop();
  }

  /** It goes on from the step on screen, if there are turns left. */
  start(from = this.player.step > this.player.scene.opening ? this.player.step : 0) {
    this.#right = this.#made = 0;
    const ahead = this.#turns.findIndex(([before]) => before >= from);
    if (this.#turns.length) this.#ask(Math.max(0, ahead));
  }

  #ask(place) {
    const { player } = this;
    const [before, after, task] = this.#turns[place];
    const isLast = place + 1 === this.#turns.length;
    const next = ({ detail }) => detail > 1 || (isLast ? this.stop() : this.#ask(place + 1));
    const score = element("b");
    const showScore = () =>
      (score.textContent = `Your turn${this.#made ? `: ${this.#right} of ${this.#made} correct at the first try` : ""}`);
    const onStep = ({ isOver, isRight, misses }) => {
      if (!isOver) return;
      this.#made++;
      this.#right += isRight && !misses;
      showScore();
      player.seek(after);
    };
    const form = new TaskForm(task, onStep, textButton(isLast ? "Finish" : "Next decision →", next));
    showScore();
    const header = element(
      "header",
      {},
      score,
      textButton("Stop", () => this.stop()),
    );
    this.root.replaceChildren(header, form.root);
    this.#show([before, after]);
    player.seek(before);
    this.root.scrollIntoView({ block: "nearest" });
    form.focus();
  }

  /** Whoever plays on, or steps away, has left the turn. */
  follow(step) {
    if (this.isOn && (this.player.playing || !this.#steps.includes(step))) this.#show(null);
  }

  stop() {
    this.#show(null);
    this.player.pause();
  }

  #show(steps) {
    this.#steps = steps;
    this.root.hidden = !steps;
    this.player.root.classList.toggle("lab-turning", this.isOn);
    if (!steps) this.root.replaceChildren();
  }
}
