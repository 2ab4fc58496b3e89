// The player of a lesson page: it keeps its place and the address bar, shares, and leads on.

import { follow } from "../ui/links.js";
import { textButton } from "./dom.js";
import { ExperimentPlayer } from "./experiment-player.js";
import { Grip } from "./grip.js";
import { Handles } from "./handles.js";
import { mountPlayer } from "./mounting.js";
import { peek } from "./peek.js";
import { Sliders } from "./sliders.js";
import "./terms.js";

class LessonPlayer extends ExperimentPlayer {
  constructor(parent) {
    super(parent);
    this.path = location.pathname;
    const linked = parseInt(new URLSearchParams(location.search).get("step"));
    if (linked >= 0) this.linkedStep = linked;
    const share = textButton("Share", () => {
      this.pause();
      if (document.fullscreenElement) document.exitFullscreen();
      this.host.setTriggerValue("share", this.step);
    });
    share.classList.add("lab-share");
    this.turns.button.after(share);
    this.grip = new Grip(this);
    this.handles = new Handles(this, this.grip);
    this.sliders = new Sliders(this, this.grip);
    this.narration.side.before(this.sliders.root);
    // The words above the player take as many lines as they need.
    this.above = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.above.observe(parent.closest("[data-testid=stColumn] > *"));
    // Browsers limit how often the address may change, and a held key steps faster than that.
    this.addEventListener("rest", () => {
      clearTimeout(this.addressTimer);
      this.addressTimer = setTimeout(() => this.isCurrent && this.writeAddress(), 300);
    });
  }

  update(host) {
    const { scene, experiment, view, query, onward, sliders } = host.data;
    const changed = this.host && query !== this.host.data.query;
    this.host = host;
    if (this.grip.isHolding) return;
    this.grip.forget();
    this.sliders.load(sliders);
    this.root.classList.remove("lab-stale");
    const back = experiment?.id.replace("/", "?experiment=");
    this.offerWaysOn(onward, (link) => follow(this.host, link), back && (() => follow(this.host, back)));
    if (experiment) this.detour = this.prediction.detour;
    this.prediction.detour = host.data.isOwn ? null : this.detour; // The page has its own way back.
    this.root.hidden = !scene;
    if (scene) {
      // Own settings, played to the end, must not give away an experiment that is still open.
      if (!experiment && this.experimentId !== this.finishedId) this.experimentId = undefined;
      const another = view !== this.view || (experiment && experiment.id !== this.experimentId);
      const step = this.linkedStep ?? (another ? scene.opening : undefined);
      // Whoever changes a setting goes on looking at the same panels.
      const shows = another || experiment ? host.data.shows : undefined;
      Object.assign(this, { view, experimentId: experiment?.id ?? this.experimentId, linkedStep: undefined });
      this.load(scene, { step, experiment, shows });
      this.root.dataset.query = query;
      this.turns.load(JSON.parse(host.data.turns || "[]"));
      const { top, bottom } = this.stage.element.getBoundingClientRect();
      if (changed && another && top < 0) this.root.scrollIntoView();
      else if (changed && top + bottom < 0) peek(this);
    } else if (this.scene) this.pause();
    // The reason why there is no picture may be far above the setting that caused it.
    if (changed && !scene)
      document.querySelector(".st-key-messages [role=alert]")?.scrollIntoView({ block: "center" });
    this.writeAddress();
    if (host.data.typed) this.keepTyped(host.data.typed);
  }

  preview({ scene, query }) {
    this.root.classList.add("lab-stale");
    this.turns.follow();
    this.load(scene, { experiment: this.prediction.experiment });
    this.root.dataset.query = query;
  }

  get isPreviewing() {
    return this.grip.hasMoved;
  }

  show(step) {
    super.show(step);
    this.handles.show();
  }

  measure() {
    this.fit();
    super.measure();
  }

  /** Lets the picture, the caption and Play end at the bottom of the first screen. */
  fit() {
    const page = this.parent.closest("[data-testid=stMain]");
    const top = this.parent.getBoundingClientRect().top + page?.scrollTop;
    this.root.style.setProperty("--player-height", `calc(100svh - ${Math.ceil(top) + 6}px)`);
  }

  destroy() {
    this.above.disconnect();
    super.destroy();
  }

  /** The texts last typed into the settings outlive the server's memory of them. */
  async keepTyped(texts) {
    const { draft, keepDraft, ready } = await import("../storage/drafts.js");
    await ready;
    const kept = JSON.parse(draft("typed settings") || "{}");
    const news = Object.entries(texts).filter(([name, text]) => text !== this.typed?.[name]);
    this.typed = texts;
    if (news.length) keepDraft("typed settings", JSON.stringify({ ...kept, ...Object.fromEntries(news) }));
    const forgotten = Object.entries(kept).filter(([name]) => !(name in texts));
    if (forgotten.length) this.host.setTriggerValue("typed", Object.fromEntries(forgotten));
  }

  /** During a long run the address has the new settings already, and this scene has the old ones. */
  get isCurrent() {
    const own = new URLSearchParams(this.host.data.query);
    const asked = [...new URLSearchParams(location.search)];
    return asked.every(([name, text]) => name === "step" || own.get(name) === text);
  }

  writeAddress() {
    if (location.pathname !== this.path || !this.parent.isConnected) return;
    const step = this.linkedStep ?? (this.scene && this.step !== this.scene.opening ? this.step : undefined);
    history.replaceState(
      history.state,
      "",
      `?${this.host.data.query}${step === undefined ? "" : `&step=${step}`}`,
    );
  }
}

export const mount = (host) => mountPlayer(host, LessonPlayer);
