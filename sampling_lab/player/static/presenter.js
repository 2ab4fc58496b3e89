// A player that a clicker drives through a lecture: question, steps, result, next scene.

import { element, textButton } from "./dom.js";
import { mountPlayer } from "./mounting.js";
import { glide } from "./pace.js";
import { Player, prefersStillness } from "./player.js";

class Presenter extends Player {
  constructor(parent, plotly) {
    super(parent, plotly);
    this.root.classList.add("lab-presenter");
    this.heading = element("header", { class: "lab-heading" });
    this.invitation = element("div", { class: "lab-invitation" });
    this.root.firstElementChild.prepend(this.heading);
    this.root.append(this.invitation);
    this.controls.tools.prepend(
      textButton("Back", () => this.turnPage(-1)),
      textButton("Next", () => this.turnPage(1)),
    );
  }

  update(host) {
    const [slide, before] = [host.data, this.host?.data];
    this.host = host;
    if (slide.id === before?.id) return this.arrange();
    const cameBack = this.awaited === slide.number && slide.number < before.number;
    this.awaited = undefined;
    this.count = element("span", {}, `${slide.number} / ${slide.count}`);
    this.heading.replaceChildren(element("h1", {}, slide.title), this.count);
    this.invitation.replaceChildren(...invitation(slide));
    const linked = slide.start < slide.scene.steps ? slide.start : null;
    this.start = linked ?? 0;
    this.backdrop = linked ?? (questionOf(slide) ? slide.scene.opening : 0);
    this.load(slide.scene, { step: this.backdrop, experiment: questionOf(slide) });
    if (cameBack) this.seek(Infinity);
    else this.ask();
  }

  ask() {
    this.seek(this.backdrop);
    this.root.dataset.phase = this.prediction.experiment ? "question" : "steps";
    this.show(this.step);
    this.prediction.show(false);
  }

  /** A lecture that names its own step or question has chosen what to show. */
  get isAsking() {
    const isUsual = !this.start && this.prediction.experiment?.choices.length > 0;
    return isUsual && this.root.dataset.phase === "question";
  }

  show(step) {
    const unmoved = this.root.dataset.phase === "question" && step === this.step && !this.playing;
    if (!unmoved) this.root.dataset.phase = step >= this.scene.steps ? "result" : "steps";
    super.show(step);
  }

  turnPage(direction) {
    const { phase } = this.root.dataset;
    const stop = this.nextStop(direction);
    if (phase === "question" && direction < 0) this.turnScene(-1);
    else if (phase === "question") {
      this.root.dataset.phase = "steps";
      this.seek(this.start);
    } else if (direction < 0) {
      if (this.step > this.start) this.seek(Math.max(stop, this.start));
      else if (this.prediction.experiment) this.ask();
      else this.turnScene(-1);
    } else if (stop === undefined) this.turnScene(1);
    else if (this.playing || prefersStillness()) this.seek(stop);
    else this.run(glide(stop - this.step), stop);
  }

  turnScene(direction) {
    const { number, count } = this.host.data;
    const wanted = number + direction;
    if (wanted > count) this.count.textContent = `${number} / ${count} · the end`;
    if (wanted < 1 || wanted > count) return;
    this.awaited = wanted;
    this.count.textContent = "sampling…";
    this.host.setTriggerValue("turn", wanted);
  }
}

/** The lecture's own question replaces the experiment's, and with it the choices. */
function questionOf({ question, experiment }) {
  if (!question || question === experiment?.question) return experiment;
  return { question, choices: [], notice: experiment?.notice ?? question };
}

function invitation({ qr, address }) {
  if (!qr) return [element("p", {}, "What do you expect?")];
  return [
    element("img", { src: qr, alt: "QR code of this scene" }),
    element("p", {}, "Follow on your phone"),
    element("p", {}, address.replace(/^http:\/\/|\/$/g, "")),
  ];
}

export const mount = (host) => mountPlayer(host, Presenter);
