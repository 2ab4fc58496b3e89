// @ts-check
// The one picture of a chapter. It takes the keys only while it has the focus, so that they scroll the text.

import { element } from "./dom.js";
import { glide } from "./pace.js";
import { Player, prefersStillness } from "./player.js";
import { Sliders } from "./sliders.js";

export class ChapterPlayer extends Player {
  isPredicting = false;
  /** @type {string[]} The settings that the reader may change. */
  knobs = [];
  /** @type {(changes: Record<string, string>) => void} */
  onChange = () => {};
  /** @type {any} */
  packed;
  /** @type {any} */
  about;
  query = "";

  /** @param {HTMLElement} parent */
  constructor(parent) {
    super(parent);
    this.lab = element("a", { class: "lab-open" }, "Open in the lab");
    this.controls.root.append(this.lab);
    this.sliders = new Sliders(this, this.makeGrip());
    this.narration.side.before(this.sliders.root);
  }

  /**
   * With no server there are no previews: each place of the slider is a run that was made in advance.
   * @returns {any}
   */
  makeGrip() {
    /** @param {string} link */
    const move = (link) => this.onChange(Object.fromEntries(new URLSearchParams(link)));
    return { hold() {}, release() {}, move };
  }

  /**
   * Goes on to a step of a run, smoothly if that run is on screen already.
   * @param {{scene: any, query: string}} run
   * @param {any} about the section's picture, as lectures/reading.py describes it
   * @param {number} [step] Without one, it stays where it is.
   */
  present({ scene, query }, about, step) {
    const isSame = this.packed === scene && step !== undefined;
    Object.assign(this, { packed: scene, about, query, knobs: about.knobs });
    this.root.dataset.query = query;
    this.load(scene, { step: isSame ? Math.min(step, this.step) : step, shows: about.shows });
    if (isSame) this.goOnTo(step);
  }

  /** The text speaks of a finished run, and of a picture with some colours left out, which is a still. */
  show(/** @type {number} */ step) {
    super.show(step);
    const isStill = this.chosen.some((name) => name.startsWith("only "));
    this.controls.root.style.visibility = isStill ? "hidden" : "";
    this.narration.caption.classList.toggle("silent", isStill || this.step === this.scene.steps);
  }

  /** @param {any} about */
  slidersFor(about) {
    return about.sliders;
  }

  /** @param {number} step */
  goOnTo(step) {
    const goal = Math.min(step, this.scene.steps);
    if (goal - this.step < 2 || prefersStillness()) this.seek(goal);
    else this.run(glide(goal - this.step), goal);
  }

  get isAsking() {
    return this.isPredicting && this.step <= this.scene.opening;
  }

  /** @param {string} key */
  meaningOf(key) {
    return this.root.contains(document.activeElement) ? key : "";
  }
}
