// The picture: one canvas, drawn afresh for each step.

import { drawAxes } from "./axes.js";
import { LAYERS } from "./layers.js";
import { place, steadyAxis } from "./layout.js";
import { fitted } from "./marks.js";
import { valueAt } from "./unpack.js";

const PHONE_WIDTH = 520;
const TALL = 0.7; // height over width

export class Stage {
  held = null;

  constructor(element) {
    this.element = element;
    this.canvas = element.appendChild(document.createElement("canvas"));
  }

  /** Takes a scene, and the present size and theme. */
  arrange(scene, palette) {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width < 10 || height < 10) return;
    const style = getComputedStyle(this.element);
    const look = { width, height, em: parseFloat(style.fontSize), family: style.fontFamily, palette };
    this.look = { ...look, zoom: look.em / 16 };
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.take(scene);
  }

  take(scene) {
    Object.assign(this, { scene, cast: null });
  }

  /**
   * Until `held` is null again, these axes of a panel stay as they are, so that a handle stays under the
   * hand. The other axes change seldom, so that the eye can compare.
   */
  hold(panel, axes) {
    this.held = axes.map((axis) => [axis, String(panel[axis].range)]);
  }

  #steadied(panel) {
    const before = this.panels.find(({ name }) => name === panel.name);
    const axis = (name) => {
      const isHeld = this.held.some(([held, range]) => held === name && range === String(before[name].range));
      return isHeld ? before[name] : steadyAxis(before[name], panel[name]);
    };
    return before ? { ...panel, x: axis("x"), y: axis("y") } : panel;
  }

  #layOut(step, isAsking, shows) {
    const { scene, look } = this;
    const isIn = ({ name }) => (isAsking ? scene.setup.includes(name) : !(scene.entrances[name] > step));
    const isChosen = ({ name }) => shows.includes(name);
    const ready = scene.panels.filter(isIn);
    const wanted = isAsking ? [] : scene.panels.filter(isChosen);
    let panels = [ready.filter(isChosen), wanted, ready].find((some) => some.length) ?? [];
    if (this.cast === (this.cast = [...panels.map(({ name }) => name), ...shows].join())) return;
    // A phone may leave a panel out, but not one that the question or the text rests on.
    const needed = isAsking ? panels : panels.filter(isChosen);
    const lacksPanel = !needed.every(({ name }) => scene.phoneGrid.flat().includes(name));
    const isNarrow = look.width < Math.min(PHONE_WIDTH, 1.5 * look.height) && !lacksPanel;
    let grid = isNarrow ? scene.phoneGrid : scene.grid;
    // Panels that a text has chosen stand in its order, one above the other, if the stage is tall.
    const order = shows.filter((name) => panels.some((panel) => panel.name === name));
    if (order.length > 1 && look.height > TALL * look.width)
      grid = order.flatMap((name, i) => Array(i ? 3 : 4).fill([name]));
    if (this.held) panels = panels.map((panel) => this.#steadied(panel));
    const leftOut = order.length ? grid.flat().filter((name) => !shows.includes(name)) : [];
    this.panels = place(panels, grid, look, leftOut);
    for (const panel of this.panels) panel.layouts = new Map(); // for layers that place themselves
  }

  /** While a prediction is being asked for, only the scene's setup shows. `shows` may name panels and colours. */
  draw(step, isAsking = false, shows = []) {
    if (!this.look) return;
    this.#layOut(step, isAsking, shows);
    const pen = this.canvas.getContext("2d");
    const { width, height } = this.look;
    pen.setTransform(this.canvas.width / width, 0, 0, this.canvas.height / height, 0, 0);
    pen.clearRect(0, 0, width, height);
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    const colors = shows.filter((name) => name.startsWith("only "));
    const isWanted = ({ color }) => !colors.length || colors.includes(`only ${color}`);
    for (const panel of this.panels) {
      const view = { ...this.look, ...panel, pen, step, fields: this.scene.fields, taken: [] };
      drawAxes(view);
      if (panel.title) drawTitle(view);
      for (const layer of [...panel.curves, ...panel.layers].filter(isWanted)) drawLayer(view, layer);
    }
  }

  /** The picture as it is now, on a canvas of its own. */
  snapshot() {
    const copy = Object.assign(document.createElement("canvas"), {
      width: this.canvas.width,
      height: this.canvas.height,
    });
    const pen = copy.getContext("2d");
    pen.fillStyle = this.look.palette.paper;
    pen.fillRect(0, 0, copy.width, copy.height);
    pen.drawImage(this.canvas, 0, 0);
    return copy;
  }
}

function drawTitle(view) {
  const { pen, box, area, em, palette } = view;
  const room = area.right - area.left - 4;
  const text = fitted(view, view.title, em * 0.95, true, room);
  const left = Math.min(box.left, area.right - Math.min(room, pen.measureText(text).width) - 2);
  pen.fillStyle = palette.ink;
  pen.fillText(text, left, box.top - em * 0.8, room);
}

/** A layer's properties at a step, or nothing if it is off the stage. */
export function layerAt(layer, step) {
  const now = Object.fromEntries(Object.entries(layer).map(([name, value]) => [name, valueAt(value, step)]));
  if (layer.kind === "Graph" && "note" in layer) now.note ??= "";
  const waiting = ["x", "y", "x0", "y0", "x1", "y1"].some((name) => name in now && now[name] === undefined);
  return waiting || ("shown" in now && !now.shown) ? undefined : now;
}

function drawLayer(view, layer) {
  const { pen, box, step } = view;
  const now = layer.kind in LAYERS && layerAt(layer, step);
  if (!now) return;
  // A lone point or an outline may overhang the axes a little, so that it is not cut in half.
  const overhang =
    view.em *
    (layer.kind === "Points" && typeof now.x === "number" ? 0.7 : layer.kind === "Graph" ? 0.4 : 0.1);
  pen.save();
  pen.beginPath();
  const [left, top] = [Math.round(box.left - overhang), Math.round(box.top - overhang)];
  pen.rect(left, top, Math.round(box.right + overhang) - left, Math.round(box.bottom + overhang) - top);
  pen.clip();
  LAYERS[layer.kind](view, now);
  pen.restore();
}
