// The row of buttons under the picture, and the keys that do the same.

import { element, iconButton, setText, textButton } from "./dom.js";

const SPEEDS = { "Speeding up": 0, "1 step/s": 1, "4 steps/s": 4, "30 steps/s": 30, "300 steps/s": 300 };
// A tab panel is the text under the player, which these keys must scroll.
const TAKES_KEYS =
  "textarea, select, [contenteditable], input:not([type=checkbox]), [role=dialog], [role=listbox], [role=menu], [role=grid], [role=tabpanel]";
const TAKES_ARROWS = "[role=slider], [role=tab], [role=radio]";
const TAKES_SPACE = "button, summary, input, [role=tab], [role=button]";

export class Controls {
  constructor(player) {
    this.player = player;
    this.main = textButton("Play", () => player.toggle(), {
      class: "lab-main",
      title: "Press Space to play or pause. Press ← or → to move by one step.",
      "aria-keyshortcuts": "Space",
    });
    this.scrubber = element("input", {
      type: "range",
      min: 0,
      "aria-label": "Step",
      oninput: () => player.seek(this.scrubber.valueAsNumber),
    });
    [this.stopName, this.count] = [element("span"), element("span")];
    const position = element("div", { class: "lab-position" }, this.stopName, this.count);
    const options = Object.entries(SPEEDS).map(([name, value]) => element("option", { value }, name));
    this.speed = element(
      "select",
      { "aria-label": "Speed", onchange: () => player.playing && player.play() },
      ...options,
    );
    this.tools = element(
      "div",
      { class: "lab-tools" },
      this.speed,
      iconButton("picture", "Save this frame as PNG", () => player.savePicture()),
      iconButton("full", "Full screen", () => player.toggleFullScreen()),
    );
    const buttons = [
      iconButton("first", "First step", () => player.seek(0)),
      iconButton("back", "Step back", () => player.seek(player.step - 1)),
      this.main,
      iconButton("forward", "Step forward", () => player.seek(player.step + 1)),
      iconButton("last", "Last step", () => player.seek(Infinity)),
    ];
    const timeline = element("div", { class: "lab-timeline" }, this.scrubber, position);
    this.root = element(
      "div",
      { class: "lab-controls" },
      element("div", { class: "lab-buttons" }, ...buttons),
      timeline,
    );
    // After a click, Space should play, not press that button again.
    player.root.addEventListener("click", ({ detail, target }) => detail && target.closest("button")?.blur());
  }

  show({ step, playing, scene }) {
    const stop = scene.stops.find(([at]) => at === step)?.[1];
    setText(this.main, playing ? "Pause" : "Play");
    this.scrubber.max = scene.steps;
    this.scrubber.value = step;
    setText(this.count, `${step.toLocaleString("en")} / ${scene.steps.toLocaleString("en")}`);
    setText(this.stopName, (!playing && stop) || "");
  }

  onKey(event) {
    const { player } = this;
    const action = {
      " ": () => player.toggle(),
      ArrowLeft: () => player.seek(player.step - 1),
      ArrowRight: () => player.seek(player.step + 1),
      PageUp: () => player.turnPage(-1),
      PageDown: () => player.turnPage(1),
      Home: () => player.seek(0),
      End: () => player.seek(Infinity),
      f: () => player.toggleFullScreen(),
    }[player.meaningOf(event.key === "F" ? "f" : event.key)];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || this.belongsElsewhere(event)) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  belongsElsewhere(event) {
    const [target] = event.composedPath();
    const inside = (selector) => target.closest?.(selector);
    if (target === this.scrubber || this.player.claims?.(event, target)) return false;
    // A select box keeps the focus after a choice, and Space should then play what was chosen.
    if (target.matches?.("[role=combobox][aria-expanded=false]") && !inside("[role=dialog]")) {
      return !target.readOnly && ![" ", "PageUp", "PageDown"].includes(event.key);
    }
    if (target === this.speed) return event.key === " ";
    if (inside(`input[type=range], ${TAKES_ARROWS}`) && ![" ", "f"].includes(event.key)) return true;
    if (inside("input[type=range]")) return false;
    return inside(TAKES_KEYS) || inside("[data-own-keys]") || (event.key === " " && inside(TAKES_SPACE));
  }
}
