// Plays a scene. What it shows depends on the scene and the step alone.

import { Controls } from "./controls.js";
import { element, setText } from "./dom.js";
import { Narration } from "./narration.js";
import { accelerating, steady } from "./pace.js";
import { paletteFor } from "./palette.js";
import { Pointing } from "./pointing.js";
import { Prediction } from "./prediction.js";
import { Stage } from "./stage.js";
import { unpack } from "./unpack.js";

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const players = new Set(); // The one that was touched last comes last.
const inHand = () => [...players].findLast(({ scene, root }) => scene && root.isConnected && !root.hidden);

/**
 * Fires "rest" whenever it comes to rest on a step. When a choice is picked, its root fires "pick",
 * which bubbles, with the question's `id` and the `choice` as its detail.
 */
export class Player extends EventTarget {
  step = 0;
  playing = false;
  chosen = []; // The names of what shows without More detail. If there are none, all shows.
  hasDetail = false;

  constructor(parent) {
    super();
    this.root = element("section", { class: "lab-player", "data-player": "", "aria-label": "Animation" });
    this.stage = new Stage(element("div", { class: "lab-stage", role: "img" }));
    this.warning = element("p", { class: "lab-warning" });
    this.narration = new Narration(() => {
      this.narration.detail.ariaPressed = this.hasDetail = !this.hasDetail;
      this.arrange();
    });
    this.prediction = new Prediction();
    this.controls = new Controls(this);
    const { side, caption } = this.narration;
    this.overlay = element("div", { class: "lab-overlay" });
    this.pointing = new Pointing(this);
    const together = [this.prediction.root, this.warning, this.stage.element, caption, this.controls.root];
    this.root.append(
      element("div", { class: "lab-screen" }, ...together, this.overlay),
      this.controls.tools,
      side,
    );
    this.root.addEventListener("pick", () => this.show(this.step));
    this.parent = parent;

    this.life = new AbortController();
    document.addEventListener("keydown", (event) => inHand() === this && this.controls.onKey(event), {
      capture: true,
      signal: this.life.signal,
    });
    const older = [...players]; // Until one is touched, the first has the keys.
    players.clear();
    for (const player of [this, ...older]) players.add(player);
    for (const type of ["pointerdown", "focusin"])
      this.root.addEventListener(type, () => players.delete(this) && players.add(this));
    this.resizing = new ResizeObserver(() => requestAnimationFrame(() => this.arrange()));
    this.resizing.observe(this.stage.element);
  }

  /**
   * Shows a packed scene at `step`, or else where the last one stood.
   * @param {any} packed
   * @param {{step?: number, experiment?: any, shows?: string[]}} how
   */
  load(packed, { step, experiment, shows = this.chosen } = {}) {
    this.chosen = shows;
    const atEnd = this.scene && this.step === this.scene.steps;
    const goOn = this.playing && step === undefined;
    this.scene = unpack(packed);
    this.root.dataset.steps = this.scene.steps;
    this.stage.element.ariaLabel = `Plots: ${this.scene.panels.map(({ title, name }) => title || name).join("; ")}`;
    this.narration.load(this.scene);
    this.prediction.load(experiment);
    this.step = Math.min(this.scene.steps, step ?? (atEnd ? Infinity : this.step));
    if (!this.root.parentNode) this.parent.append(this.root);
    if (!goOn) this.#halt();
    this.arrange();
    if (!goOn) this.dispatchEvent(new Event("rest"));
  }

  arrange() {
    if (!this.scene || !this.root.isConnected) return;
    if (this.stage.held) this.stage.take(this.scene);
    else this.measure();
    this.show(this.step);
  }

  measure() {
    const palette = paletteFor(this.parent);
    for (const [meaning, color] of Object.entries(palette))
      this.root.style.setProperty(`--${meaning}`, color);
    this.narration.fit(this.shows);
    // The stage's room can depend on the read-outs, which `fit` has left at the last step.
    this.narration.show(this.step, this.playing, this.hidesNumbers, this.shows);
    this.stage.arrange(this.scene, palette);
  }

  /** A prediction is open until a choice is picked, or the run goes on without one. */
  get isAsking() {
    return this.prediction.isOpen && this.step <= this.scene.opening;
  }

  get hidesNumbers() {
    return this.isAsking;
  }

  get shows() {
    return this.hasDetail ? [] : this.chosen;
  }

  show(step) {
    this.step = Math.max(0, Math.min(this.scene.steps, step));
    const { isAsking, hidesNumbers, shows } = this;
    setText(this.warning, hidesNumbers ? this.scene.earlyWarning : this.scene.warning);
    this.pointing.hide();
    this.stage.draw(this.step, isAsking, shows);
    this.narration.show(this.step, this.playing, hidesNumbers, shows);
    this.narration.detail.hidden = isAsking || !this.chosen.length;
    this.prediction.show(this.step === this.scene.steps);
    this.controls.show(this);
    this.root.dataset.step = this.step;
  }

  #halt() {
    cancelAnimationFrame(this.frame);
    this.playing = false;
  }

  seek(step) {
    this.#halt();
    this.show(step);
    this.dispatchEvent(new Event("rest"));
  }

  pause() {
    this.seek(this.step);
  }

  play() {
    if (this.step === this.scene.steps) this.step = 0;
    const rate = Number(this.controls.speed.value);
    if (rate) this.run(steady(rate));
    else this.run(prefersStillness() ? steady(1) : accelerating(this.scene.steps - this.step));
  }

  /** Moves on by `pace(seconds)` steps from here, as far as `goal`. */
  run(pace, goal = Infinity) {
    cancelAnimationFrame(this.frame);
    this.playing = true;
    const from = this.step;
    let [seconds, before] = [0, performance.now()];
    const tick = () => {
      const now = performance.now();
      seconds += Math.min(now - before, 500) / 1000; // A hidden tab waits.
      before = now;
      const [step, last] = [from + Math.floor(pace(seconds)), Math.min(goal, this.scene.steps)];
      if (step >= last) return this.seek(last);
      if (step !== this.step) this.show(step);
      this.frame = requestAnimationFrame(tick);
    };
    tick();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** The nearest stop after (1) or before (−1) this step, if there is one. */
  nextStop(direction) {
    const ahead = this.scene.stops.map(([step]) => step).filter((step) => (step - this.step) * direction > 0);
    return ahead.at(direction > 0 ? 0 : -1);
  }

  meaningOf(key) {
    return key;
  }

  turnPage(direction) {
    this.seek(this.nextStop(direction) ?? this.step);
  }

  toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    // Phones without the full-screen API get a player that fills the window.
    else if (!document.fullscreenEnabled) this.root.classList.toggle("lab-filling");
    else
      this.root
        .requestFullscreen()
        .then(() => this.root.contains(document.activeElement) || document.activeElement.blur());
  }

  savePicture() {
    const picture = this.stage.snapshot();
    element("a", { href: picture.toDataURL("image/png"), download: `step-${this.step}.png` }).click();
  }

  destroy() {
    cancelAnimationFrame(this.frame);
    this.life.abort();
    players.delete(this);
    this.resizing.disconnect();
    this.root.remove();
  }
}
