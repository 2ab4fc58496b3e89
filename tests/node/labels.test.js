// Names that dodge one another.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { LAYERS } from "../../sampling_lab/player/static/layers.js";
import { check } from "./device.js";

const SIZE = 14;

/** Where names at these heights are written, in pixels from the top. */
function written(heights) {
  const places = [];
  const pen = {
    measureText: () => ({ width: 20 }),
    strokeText() {},
    fillText: (_text, _left, middle) => places.push(middle),
  };
  const box = { left: 0, right: 300, top: 0, bottom: 120 };
  const view = { pen, box, zoom: 1, taken: [], palette: {}, toX: (x) => x, toY: (p) => 120 * (1 - p) };
  const look = { text: "A", size: SIZE, align: "left", side: "middle", dodge: true, room: 0 };
  for (const y of heights) LAYERS.Text(view, { ...look, x: 200, y });
  return places;
}

test("the names of three estimates that add up to 1 stand apart, in their order", () =>
  check(
    fc.property(fc.array(fc.integer({ min: 0, max: 30 }), { minLength: 3, maxLength: 3 }), (counts) => {
      const total = counts.reduce((a, b) => a + b);
      fc.pre(total > 0);
      const [low, middle, high] = written(counts.toSorted((a, b) => a - b).map((count) => count / total));
      assert.ok(low - middle > SIZE && middle - high > SIZE, String([low, middle, high]));
    }),
    500,
  ));
