// Start: a sampler in motion, where to go on, and the course as a route.

import * as ticks from "../storage/ticks.js";
import { mountPart, Part } from "../ui/mounting.js";
import { button, element, quiet } from "../ui/parts.js";
import { Cover, MovingCover } from "./covers.js";
import { link, showTicks, styled, tickMark } from "./links.js";

const isCore = (each) => each.isCore;

/** The next that has no tick. Whoever was last on the core route stays on it until it is done. */
export function nextUp(all, done) {
  const last = all.findIndex(({ id }) => id === done.at(-1));
  const open = [...all.slice(last + 1), ...all.slice(0, last + 1)].filter(({ id }) => !done.includes(id));
  return ((last < 0 || all[last].isCore) && open.find(isCore)) || open[0];
}

class Start extends Part {
  #covers = [];

  open({ lessons }) {
    this.lessons = lessons;
    this.root.classList.add("lab-start");
    const core = lessons.filter(({ experiments }) => experiments.some(isCore));
    this.root.append(
      this.#hero(core[0]),
      element("h2", {}, "The core: four samplers in about 45 minutes"),
      element("ol", { class: "core" }, ...core.map((lesson) => this.#coreStop(lesson))),
      element("h2", {}, "The whole course"),
      element("ol", { class: "route" }, ...lessons.map((lesson, i) => this.#card(lesson, i + 1))),
      element(
        "p",
        { class: "further" },
        link(this, "summary", {}, "Every method on one page"),
        link(this, "flashcards", {}, "Quiz yourself"),
        link(this, "present", {}, "Teach a lecture"),
      ),
      quiet("Ticks are kept in this browser. The backup, under Flashcards, takes them to another."),
    );
    ticks.log.addEventListener("change", () => this.#showProgress(), this);
    this.#showProgress();
  }

  update() {
    for (const cover of this.#covers) cover.arrange(); // The theme may have changed.
  }

  #cover(Kind, path) {
    this.#covers.push(new Kind(path, this.signal));
    return this.#covers.at(-1);
  }

  #hero({ path }) {
    const moving = this.#cover(MovingCover, path);
    const name = () => (moving.isPlaying ? "Pause" : "Play");
    const toggle = button(
      name(),
      () => {
        moving.isPlaying = !moving.isPlaying;
        toggle.textContent = name();
      },
      { repeats: true },
    );
    this.onward = link(this, "", { class: "onward" });
    const sentence =
      "When a probability is too hard to work out, throw random darts at it and count: here you watch how, and then try to break it.";
    return element(
      "header",
      {},
      element("div", {}, element("h1", {}, "Sampling Lab"), element("p", {}, sentence), this.onward),
      element("figure", {}, moving.root, toggle),
    );
  }

  #coreStop({ name, experiments }) {
    const row = ({ id, name, link: href }) => link(this, href, {}, tickMark(id), name);
    return element("li", {}, element("h3", {}, name), ...experiments.filter(isCore).map(row));
  }

  #card({ path, name, line, experiments }, number) {
    const title = element("h3", {}, element("span", { class: "number" }, String(number)), name);
    const marks = element(
      "div",
      { class: "ticks", "aria-hidden": true },
      ...experiments.map(({ id }) => tickMark(id)),
    );
    if (experiments.some(isCore)) marks.append(element("small", {}, "core"));
    const parts = [this.#cover(Cover, path).root, title, element("p", {}, line), marks];
    return element("li", {}, link(this, path, {}, ...parts));
  }

  #showProgress() {
    const done = ticks.ticked();
    showTicks(this.root, done);
    const all = this.lessons.flatMap(({ name, experiments }) =>
      experiments.map((each) => ({ ...each, lesson: name })),
    );
    const next = nextUp(all, done);
    this.onward.setAttribute("href", next?.link ?? "flashcards");
    this.onward.replaceChildren(
      !next ? "All done: quiz yourself →" : done.length ? "Continue →" : "Begin the core →",
      element("small", {}, next ? `${next.lesson}: ${next.name}` : ""),
    );
  }
}

export const mount = (host) => mountPart(host, Start, styled, ticks.log.ready);
