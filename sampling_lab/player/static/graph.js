// The Graph layer: its nodes are sized in pixels, so only the player can tell where edges end.

import { arrowHead, eachMark, fitted, nth, partsOf, setFont, widthOf, wrapped } from "./marks.js";
import { valueAt } from "./unpack.js";

const BEND = 0.2;
const CROWD = 100; // nodes

/** The largest half-width and half-height, up to the ones wanted, at which no two nodes touch. */
function nodeSize(centres, [wantedWidth, wantedHeight], round) {
  const gaps = centres.flatMap(([x, y], i) =>
    centres.slice(0, i).map(([u, v]) => [Math.abs(x - u), Math.abs(y - v)]),
  );
  const least = (start, limit) => gaps.reduce((most, gap) => Math.min(most, limit(...gap)), start);
  if (round) return Array(2).fill(least(wantedHeight, (across, down) => 0.3 * Math.hypot(across, down)));
  const height = least(wantedHeight, (across, down) =>
    across < 2 * wantedWidth && down > 2 ? Math.max(0.36 * down, 0.12 * across) : Infinity,
  );
  return [least(wantedWidth, (across, down) => (down < 2.2 * height ? 0.47 * across : Infinity)), height];
}

function drawEdges(view, layer, centres, [halfWidth, halfHeight], round) {
  const { pen, zoom } = view;
  eachMark(
    view,
    { color: layer.edge_color, until: layer.edge_until, opacity: 1 },
    [layer.tails, layer.heads],
    (i) => {
      const [[x0, y0], [x1, y1]] = [centres[layer.tails[i]], centres[layer.heads[i]]];
      const [across, down] = [x1 - x0, y1 - y0];
      const length = Math.hypot(across, down);
      const rim = round
        ? halfWidth / length
        : Math.min(halfWidth / Math.abs(across), halfHeight / Math.abs(down));
      const plain = ["muted", "faint"].includes(nth(layer.edge_color, i));
      const head = layer.arrows ? Math.min(11 * zoom, Math.max(6, halfHeight * 0.6)) : 0;
      const shaft = 1 - rim - (0.7 * head) / length;
      pen.lineWidth = (plain ? 1.5 : 3) * zoom;
      pen.beginPath();
      pen.moveTo(x0, y0);
      pen.lineTo(x0 + shaft * across, y0 + shaft * down);
      pen.stroke();
      if (head) arrowHead(pen, x1 - rim * across, y1 - rim * down, Math.atan2(down, across), head);
    },
  );
}

function drawLinks(view, links, centres, halfHeight) {
  const { pen, zoom, step, box } = view;
  const color = valueAt(links.color, step);
  pen.setLineDash([6 * zoom, 4 * zoom]);
  eachMark(view, { ...links, color, opacity: centres.length > CROWD ? 0.4 : 1 }, [links.tails], (i) => {
    const [[x0, y0], [x1, y1]] = [centres[links.tails[i]], centres[links.heads[i]]];
    pen.lineWidth = (centres.length > CROWD ? 1 : nth(color, i) === "muted" ? 1.5 : 3) * zoom;
    pen.beginPath();
    pen.moveTo(x0, y0);
    // Within a row it must clear the nodes between its ends.
    const size = y0 === y1 ? BEND + (2.6 * halfHeight) / Math.abs(x1 - x0) : BEND / 2;
    const hasRoomAbove = (y0 + y1 - size * Math.abs(x1 - x0)) / 2 > box.top;
    const bend = size * (Math.sign(x1 - x0) || 1) * (y0 === y1 && hasRoomAbove ? -1 : 1);
    pen.quadraticCurveTo((x0 + x1) / 2 - bend * (y1 - y0), (y0 + y1) / 2 + bend * (x1 - x0), x1, y1);
    pen.stroke();
  });
  pen.setLineDash([]);
}

function layOut(view, layer) {
  const { pen, zoom, box } = view;
  const names = Array.from(layer.x, (_, i) => nth(layer.names, i));
  const round = names.every((name) => !name);
  const lines = layer.note === undefined ? 1 : 2;
  setFont(view, 16 * zoom, true);
  const widest = Math.max(56 * zoom, ...names.map((name) => pen.measureText(name).width));
  const centres = names.map((_, i) => [view.toX(layer.x[i]), view.toY(layer.y[i])]);
  const margin = Math.min(...centres.map(([x]) => Math.min(x - box.left, box.right - x)));
  const wantedWidth = Math.min(widest / 2 + 10 * zoom, Math.max(margin, 20 * zoom));
  const size = nodeSize(centres, [wantedWidth, (6 + 9.5 * lines) * zoom], round);
  return { names, round, lines, centres, size };
}

/** Returns where the nodes are. */
export function Graph(given, layer) {
  // A few nodes in a large panel grow, for the back row.
  const { box } = given;
  const roomEach = Math.sqrt(((box.right - box.left) * (box.bottom - box.top)) / layer.x.length);
  const view = {
    ...given,
    zoom: given.zoom * Math.min(1.6, Math.max(1, roomEach / (190 * given.zoom) || 1)),
  };
  const { pen, zoom, palette, layouts } = view;
  if (!layouts.has(layer.x)) layouts.set(layer.x, layOut(view, layer));
  const { names, round, lines, centres, size } = layouts.get(layer.x);
  const [halfWidth, halfHeight] = size;
  const line = Math.min(zoom, halfHeight / 8);
  drawEdges(view, layer, centres, size, round);
  if (layer.links) drawLinks(view, layer.links, centres, halfHeight);

  eachMark(view, { ...layer, color: "paper" }, [names], (i) => {
    const [x, y] = centres[i];
    const [color, ring] = [nth(layer.color, i) ?? "paper", nth(layer.ring, i) ?? "none"];
    const opacity = nth(layer.opacity, i);
    pen.beginPath();
    pen.roundRect(x - halfWidth, y - halfHeight, 2 * halfWidth, 2 * halfHeight, round ? halfWidth : 7 * zoom);
    for (const [paint, strength] of [
      ["paper", 1],
      [color, opacity * (round ? 1 : 0.24)],
    ]) {
      pen.fillStyle = palette[paint];
      pen.globalAlpha = strength;
      pen.fill();
    }
    pen.globalAlpha = opacity;
    pen.strokeStyle = palette[ring !== "none" ? ring : ["paper", "faint"].includes(color) ? "muted" : color];
    pen.lineWidth = (ring === "none" ? 1.5 : 4) * line;
    pen.stroke();

    const rows = halfHeight > 10 * zoom ? lines : 1;
    const room = 2 * halfWidth - Math.max(5, 0.14 * halfWidth);
    const note = rows > 1 && nth(layer.note, i);
    setFont(view, 12 * zoom, true);
    const takesTwo =
      !note && halfHeight > 12 * zoom && widthOf(view, names[i]) > room && partsOf(names[i])[1];
    const name = takesTwo ? wrapped(view, names[i], room, 2) : [names[i]];
    const texts = [...name, note].filter(Boolean);
    const height = Math.min(16 * zoom, (1.75 * halfHeight) / Math.max(rows, texts.length));
    pen.fillStyle = palette.ink;
    pen.textAlign = "center";
    texts.forEach((text, row) => {
      const words = fitted(view, text, height, row < name.length, room);
      pen.fillText(words, x, y + (row - (texts.length - 1) / 2) * height * 1.08, room);
    });
  });
  return { centres, size };
}
