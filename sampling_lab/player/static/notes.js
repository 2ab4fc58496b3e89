// The speaker's notes, in a second window. The clicker works there too.

import { element, markup } from "./dom.js";

const LOOK = "color-scheme: light dark; font: 1.4rem/1.4 system-ui, sans-serif; margin: 1rem";

const CALL = "lab-notes";
// The window outlives the page that opened it, and calls whichever page is there now.
const ALONE = "The presenter's tab has closed. Press Notes in the new one.";
const CALLER = `setInterval(() => {
  if (!opener || opener.closed) document.body.textContent = "${ALONE}";
  else opener.dispatchEvent(new CustomEvent("${CALL}", { detail: window }));
}, 500)`;

export class SpeakerNotes {
  #window;

  constructor(presenter) {
    this.presenter = presenter;
    addEventListener(CALL, ({ detail }) => detail === this.#window || this.#adopt(detail), presenter.life);
  }

  open() {
    const notes = window.open("", "sampling-lab-notes", "width=640,height=620");
    if (!notes) return alert("Allow this page to open a window, and press Notes again.");
    const { document } = notes;
    document.title = "Notes";
    document.documentElement.style.cssText = LOOK;
    if (!document.scripts.length)
      document.head.append(Object.assign(document.createElement("script"), { textContent: CALLER }));
    this.#adopt(notes);
  }

  #adopt(notes) {
    this.#window = notes;
    notes.onkeydown = (event) => this.presenter.controls.onKey(event);
    this.show();
  }

  show() {
    if (!this.#window || this.#window.closed || !this.presenter.slide) return;
    const { title, number, count, notes, poll, experiment, next } = this.presenter.slide;
    const [low, high] = poll?.right ?? [];
    const choice = experiment?.isHtml && experiment.choices[low];
    const right = choice
      ? markup(choice)
      : (poll?.choices[low] ?? (poll?.right && Number(((low + high) / 2).toPrecision(4))));
    this.#window.document.body.replaceChildren(
      element("h2", {}, `${number} / ${count}. ${title}`),
      markup(notes || "<p>No notes for this scene.</p>"),
      poll?.right ? element("p", {}, element("b", {}, "Answer: "), right) : "",
      next ? element("p", {}, element("b", {}, "Next: "), next) : "",
    );
  }
}
