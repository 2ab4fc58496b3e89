// @ts-check
// Draws a panel's axes.

import { fitted, setFont, widthOf } from "./marks.js";
import { ticksOf } from "./ticks.js";

/**
 * @typedef {import("./ticks.js").Tick} Tick
 * @typedef {{ left: number, right: number, top: number, bottom: number }} Box
 * @typedef {object} View A panel, placed on the canvas.
 * @property {CanvasRenderingContext2D} pen
 * @property {Box} box What the axes enclose.
 * @property {Box} area The same, with the room for their labels.
 * @property {number} width Of the canvas.
 * @property {number} em
 * @property {string} family
 * @property {Record<string, string>} palette
 * @property {import("./ticks.js").Axis} x
 * @property {import("./ticks.js").Axis} y
 * @property {(value: number) => number} toX
 * @property {(value: number) => number} toY
 */

const MARK = 4; // pixels

/** @type {(length: number, each: number) => number} */
const gapsIn = (length, each) => Math.max(2, Math.min(8, Math.round(length / each)));

/**
 * Labels that would run into each other are thinned evenly.
 * @type {(ticks: Tick[], toPixel: (place: number) => number, extentOf: (label: string) => number) => Tick[]}
 */
function legible(ticks, toPixel, extentOf) {
  /** @type {(a: Tick, b: Tick) => boolean} */
  const clash = (a, b) => Math.abs(toPixel(a[0]) - toPixel(b[0])) < (extentOf(a[1]) + extentOf(b[1])) / 2;
  const ordered = ticks.filter(([, label]) => label).sort((a, b) => a[0] - b[0]);
  for (let every = 1; ; every++) {
    const kept = ordered.filter((_, i) => i % every === 0);
    if (!kept.slice(1).some((tick, i) => clash(kept[i], tick))) return kept;
  }
}

/** @param {View} view */
function drawAcross(view) {
  const { pen, box, area, em, x, toX } = view;
  const line = Math.round(box.bottom);
  const ticks = ticksOf(x, gapsIn(box.right - box.left, 4 * em));
  pen.textAlign = "center";
  pen.fillRect(Math.round(box.left), line, box.right - box.left, 1);
  for (const [place] of ticks) pen.fillRect(Math.round(toX(place) - 0.5), line, 1, MARK);
  // Names, unlike numbers, cannot be left out. They share the room, and are cut to fit.
  const isNamed = ticks.some(([, label]) => /\p{L}/u.test(label));
  const room = isNamed ? (0.95 * (box.right - box.left)) / ticks.length : Infinity;
  for (const [place, label] of isNamed
    ? ticks
    : legible(ticks, toX, (text) => widthOf(view, text) + 0.4 * em)) {
    const text = fitted(view, label, 0.85 * em, false, room);
    const width = Math.min(room, widthOf(view, text));
    const middle = Math.max(width / 2, Math.min(toX(place), view.width - width / 2));
    pen.fillText(text, middle, line + 0.85 * em, width);
  }
  const width = area.right - area.left;
  const title = fitted(view, x.title, 0.9 * em, false, width);
  const middle = Math.min((box.left + box.right) / 2, area.right - Math.min(width, widthOf(view, title)) / 2);
  pen.fillText(title, middle, line + 2.05 * em, width);
}

/** @param {View} view */
function drawUp(view) {
  const { pen, box, area, em, y, toY } = view;
  const line = Math.round(box.left) - 1;
  const ticks = ticksOf(y, gapsIn(box.bottom - box.top, 2.6 * em));
  const room = line - MARK - 2 - area.left - (y.title ? 1.1 * em : 0);
  let widest = 0;
  pen.textAlign = "right";
  pen.fillRect(line, box.top, 1, Math.round(box.bottom) + 1 - box.top);
  for (const [place] of ticks) pen.fillRect(line - MARK + 1, Math.round(toY(place) - 0.5), MARK, 1);
  for (const [place, label] of legible(ticks, toY, () => 0.7 * em)) {
    const text = fitted(view, label, 0.85 * em, false, room);
    widest = Math.max(widest, Math.min(room, widthOf(view, text)));
    pen.fillText(text, line - MARK - 1, toY(place), room);
  }
  const height = area.bottom - area.top;
  const title = fitted(view, y.title, 0.9 * em, false, height);
  const middle = Math.max((box.top + box.bottom) / 2, area.top + Math.min(height, widthOf(view, title)) / 2);
  pen.translate(Math.max(area.left + 0.55 * em, line - MARK - widest - 0.85 * em), middle);
  pen.rotate(-Math.PI / 2);
  pen.textAlign = "center";
  pen.fillText(title, 0, 0, height);
}

/** @param {View} view */
export function drawAxes(view) {
  const { pen, em, palette, x, y } = view;
  for (const draw of [...(x.ticks ? [drawAcross] : []), ...(y.ticks ? [drawUp] : [])]) {
    pen.save();
    pen.fillStyle = palette.muted;
    setFont(view, 0.85 * em);
    draw(view);
    pen.restore();
  }
}
