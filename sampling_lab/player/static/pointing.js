// Pointing at a dot or a row shows its numbers, and a click goes to the step that made it.

import { element } from "./dom.js";
import { nth } from "./marks.js";
import { layerAt } from "./stage.js";
import { rowAt } from "./table.js";
import { fill } from "./templates.js";
import { isList } from "./unpack.js";

const REACH = 7; // pixels past a dot's rim

function dotAt({ toX, toY }, layer, { scene, step, stage }, x, y) {
  let best;
  for (const [i, born] of isList(layer.born) ? layer.born.entries() : []) {
    if (born > step || nth(layer.until, i) <= step) continue;
    const centre = [toX(nth(layer.x, i)), toY(nth(layer.y, i))];
    const [distance, radius] = [Math.hypot(centre[0] - x, centre[1] - y), nth(layer.size, i) / 2];
    if (distance < radius * stage.look.zoom + REACH && !(best?.distance < distance))
      best = { distance, centre, step: born };
  }
  return best && { ...best, text: fill(layer.tip ?? scene.caption, scene.fields, best.step) };
}

export class Pointing {
  #tip = element("div", { class: "lab-tip", role: "tooltip", hidden: "" });
  #ring = element("div", { class: "lab-ring", hidden: "" });

  constructor(player) {
    this.player = player;
    const stage = player.stage.element;
    player.overlay.append(this.#ring, this.#tip);
    stage.addEventListener("pointermove", (event) => event.pointerType === "mouse" && this.#show(event));
    stage.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && this.hide());
    stage.addEventListener("click", (event) => {
      const step = this.#find(event)?.step;
      if (step === undefined) this.#show(event);
      else player.seek(step);
    });
  }

  #find({ offsetX: x, offsetY: y }) {
    const { stage, step } = this.player;
    const { panels = [] } = stage;
    const panel = panels.find(
      ({ area }) => area.left <= x && x < area.right && area.top <= y && y < area.bottom,
    );
    const found = (panel?.layers ?? []).map((layer) => {
      const now = ["Points", "Table"].includes(layer.kind) && layerAt(layer, step);
      return (
        now && (layer.kind === "Table" ? rowAt(panel, now, step, y) : dotAt(panel, now, this.player, x, y))
      );
    });
    return found.filter(Boolean).sort((a, b) => a.distance - b.distance)[0];
  }

  #show(event) {
    const found = this.#find(event);
    this.hide();
    if (!found?.text) return;
    const { element: stage, look } = this.player.stage;
    const [x, y] = found.centre ?? [event.offsetX, event.offsetY];
    stage.style.cursor = found.step === undefined ? "" : "pointer";
    Object.assign(this.#tip, { hidden: false, textContent: found.text });
    this.#ring.hidden = !found.centre;
    this.#ring.style.translate = `${x}px ${y}px`;
    const { offsetWidth: width, offsetHeight: height } = this.#tip;
    const left = Math.max(0, Math.min(look.width - width, x - width / 2));
    this.#tip.style.translate = `${left}px ${y > height + 16 ? y - height - 16 : y + 20}px`;
  }

  hide() {
    this.#tip.hidden = this.#ring.hidden = true;
    this.player.stage.element.style.cursor = "";
  }
}
