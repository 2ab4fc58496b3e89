// The words beside the picture: the algorithm with its lit line, the read-outs and the caption.

import { element, setText, textButton } from "./dom.js";
import { fill } from "./templates.js";
import { valueAt } from "./unpack.js";

export class Narration {
  lines = element("ol", { class: "lab-algorithm", "aria-label": "Algorithm" });
  readouts = element("dl", { class: "lab-readouts" });
  legend = element("p", { class: "lab-legend" }, "The number after ± is the standard error.");
  caption = element("p", {
    class: "lab-caption",
    "data-caption": "",
    "aria-live": "polite",
    "aria-atomic": "true",
  });

  constructor(toggleDetail) {
    this.detail = textButton("More detail", toggleDetail, { class: "lab-detail", "aria-pressed": false });
    const numbers = element("div", {}, this.readouts, this.legend, this.detail);
    this.side = element("div", { class: "lab-side" }, this.lines, numbers);
  }

  load(scene) {
    this.scene = scene;
    this.lines.replaceChildren(...scene.algorithm.map((line) => element("li", {}, line)));
    const cells = () =>
      [{}, { class: "lab-exact" }, { class: "lab-note" }].map((kind) => element("dd", kind));
    const row = () => element("div", {}, element("dt"), ...cells());
    this.readouts.replaceChildren(...scene.readouts.map(row));
  }

  show(step, playing, hidesNumbers, shows) {
    const { scene } = this;
    const text = (template) => fill(template, scene.fields, step);
    // A screen reader cannot keep up with play, so it hears the steps that are taken by hand.
    this.caption.ariaLive = playing ? "off" : "polite";
    setText(this.caption, text(scene.caption));
    const lit = valueAt(scene.line, step);
    [...this.lines.children].forEach((line, i) => (line.ariaCurrent = i === lit ? "step" : null));
    scene.readouts.forEach((readout, i) => {
      const [label, value, exact, note] = this.readouts.children[i].children;
      const isLeftOut = shows.length > 0 && !shows.includes(readout.name);
      label.parentElement.hidden =
        hidesNumbers || isLeftOut || readout.entrance > step || !text(readout.label);
      const truth = text(readout.exact);
      setText(label, text(readout.label));
      setText(value, text(readout.value));
      setText(exact, truth && `${readout.exact_label} ${truth}`);
      setText(note, text(readout.note));
    });
    this.legend.hidden = ![...this.readouts.children].some(
      (row) => !row.hidden && row.textContent.includes("±"),
    );
  }

  /** Shrinks the side's type until it fits beside the picture, with early notes and late numbers. */
  fit(shows) {
    let size = 1;
    for (const step of [this.scene.opening, this.scene.steps]) {
      this.show(step, true, false, shows);
      for (; size > 0.6; size -= 0.04) {
        this.side.style.fontSize = `${size}em`;
        if (this.side.scrollHeight <= this.side.clientHeight + 1) break;
      }
    }
  }
}
