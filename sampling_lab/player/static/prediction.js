// An experiment's question. The student picks an answer; the end of the run says what happened.

import { element, markup, textButton } from "./dom.js";

export class Prediction {
  root = element("div", { class: "lab-prediction", role: "group", "aria-label": "Experiment" });
  onward = element("span", { class: "lab-choices" }); // What a page offers after the result.

  detour = null; // What it offers where the settings are no experiment's.

  get isOpen() {
    return Boolean(this.experiment) && this.picked === undefined;
  }

  load(experiment) {
    if (experiment && experiment === this.experiment) return;
    if (experiment?.question !== this.experiment?.question) this.picked = undefined;
    this.experiment = experiment;
    this.root.hidden = !experiment && !this.detour;
    if (!experiment) return this.root.replaceChildren(this.detour ?? "");
    const text = experiment.isHtml ? markup : String;
    this.buttons = experiment.choices.map((choice, i) =>
      textButton(text(choice), () => {
        this.pick(i);
        const detail = { id: experiment.id, choice: i };
        this.root.dispatchEvent(new CustomEvent("pick", { detail, bubbles: true }));
      }),
    );
    this.verdict = element("b");
    const question = [element("b", {}, experiment.isHtml ? "" : "Predict: "), text(experiment.question)];
    this.choices = element("span", { class: "lab-choices" }, ...this.buttons);
    const prompt = element("b", { class: "lab-prompt" }, "Now press Play.");
    this.asking = element("div", {}, element("span", {}, ...question), this.choices, prompt);
    this.telling = element(
      "div",
      { class: "lab-result" },
      element("span", {}, this.verdict, text(experiment.notice)),
      this.onward,
    );
    this.root.replaceChildren(this.asking, this.telling);
    this.pick(this.picked);
  }

  pick(choice) {
    const { choices, answer } = this.experiment;
    this.picked = choice;
    this.buttons.forEach((button, i) => (button.ariaPressed = i === choice));
    this.verdict.textContent = choices[answer] ? `${verdictOn(choice, answer, choices)} ` : "";
  }

  /** The question stays, and the result takes the place of the choices. */
  show(finished) {
    if (!this.experiment) return;
    this.choices.hidden = finished;
    this.telling.hidden = !finished;
  }
}

function verdictOn(choice, answer, choices) {
  if (choice === answer) return `✓ Correct: “${choices[answer]}”.`;
  if (choice === undefined) return `The answer is “${choices[answer]}”.`;
  return `✗ You chose “${choices[choice]}”, but the answer is “${choices[answer]}”.`;
}
