// The player's pure logic: numbers, ticks, tracks, the places of panels, and the pace of play.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { place, steadyAxis } from "../../sampling_lab/player/static/layout.js";
import { accelerating, glide } from "../../sampling_lab/player/static/pace.js";
import { fill, format } from "../../sampling_lab/player/static/templates.js";
import { ticksOf } from "../../sampling_lab/player/static/ticks.js";
import { unpack, valueAt } from "../../sampling_lab/player/static/unpack.js";
import { check } from "./device.js";

const axis = (range, more) => ({ range, log: false, percent: false, title: "", ticks: true, ...more });
const labels = (...given) => ticksOf(...given).map(([, label]) => label);

test("numbers are written as Python's formats ask", () => {
  for (const [spec, value, shown] of [
    [".2f", -1.005e-3, "0.00"],
    [".2f", -1.5, "−1.50"],
    [",", 660_647_962_955, "660,647,962,955"],
    [",.0f", 20959.2, "20,959"],
    [".3g", 3.167e-5, "3.17×10⁻⁵"],
    [".3g", 1e-60, "1.00×10⁻⁶⁰"],
    [".3g", 0.34, "0.340"],
    [".1%", 0.33997, "34.0%"],
    ["+.0f", 2.0, "+2"],
    [".2f", NaN, "–"],
    [".2f", Infinity, "∞"],
    [".2f", 0.125, "0.12"],
  ])
    assert.equal(format(value, spec), shown);
  assert.equal(fill("{{a}} {name}", { name: "<b>{x}</b>" }, 0), "{a} <b>{x}</b>");
});

test("ticks are round, and written as a textbook writes them", () => {
  assert.deepEqual(labels(axis([-1, 0.3]), 4), ["−1", "−0.5", "0"]);
  assert.deepEqual(labels(axis([0, 0.3], { percent: true }), 3), ["0%", "10%", "20%", "30%"]);
  assert.deepEqual(labels(axis([0, 3e-6]), 3), ["0", "10⁻⁶", "2×10⁻⁶", "3×10⁻⁶"]);
  assert.deepEqual(labels(axis([0, 3.2], { log: true }), 5), ["1", "10", "100", "1,000"]);
  assert.deepEqual(labels(axis([-9, 0], { log: true }), 3), ["10⁻⁹", "10⁻⁶", "10⁻³", "1"]);
  assert.deepEqual(labels(axis([0.2, 1.4], { log: true }), 5), ["2", "5", "10", "20"]);
  const named = [0, 1, 5].map((at) => [at, `at ${at}`]);
  assert.deepEqual(labels(axis([2, 0], { ticks: named }), 5), ["at 0", "at 1"]);
});

test("any axis has a few ticks, all on it and all with labels of their own", () => {
  const ranges = fc.tuple(fc.integer({ min: -999, max: 999 }), fc.integer({ min: 1, max: 999 }));
  const power = fc.integer({ min: -12, max: 12 });
  const property = ([start, length], power, log, most) => {
    const unit = log ? 10 ** -(1 + (Math.abs(power) % 3)) : 10 ** power;
    const [low, high] = [start * unit, (start + length) * unit];
    const ticks = ticksOf(axis([low, high], { log }), most);
    assert.ok(ticks.length >= 2 && ticks.length <= 9, String(ticks));
    assert.equal(new Set(ticks.map(([, label]) => label)).size, ticks.length, String(ticks));
    const shares = ticks.map(([at]) => ((log ? Math.log10(at) : at) - low) / (high - low));
    assert.ok(shares.every((share) => share > -1e-6 && share < 1 + 1e-6));
  };
  check(fc.property(ranges, power, fc.boolean(), fc.integer({ min: 2, max: 8 }), property), 3000);
});

test("a track holds each entry until the next, and has none before the first", () => {
  const columns = [
    { start: 2, gap: 3, length: 3 },
    { kind: "u1", data: btoa("\x01\x00\x01") },
  ];
  const values = { $column: 1, names: ["no", "yes"] };
  const { track } = unpack({ columns, track: { $track: { values, at: { $column: 0 } } } });
  const seen = [1, 2, 4, 5, 8, 99].map((step) => valueAt(track, step));
  assert.deepEqual(seen, [undefined, "yes", "yes", "no", "yes", "yes"]);
});

test("panels fill the grid, line up in a column, and keep their scale", () => {
  const panel = (name, more) => ({ name, x: axis([0, 2]), y: axis([0, 1]), ...more });
  const panels = [
    panel("a"),
    panel("b", { y: axis([0, 1e4], { title: "y" }) }),
    panel("c", { toScale: true }),
  ];
  const grid = ["a c gone", "b c gone"].map((row) => row.split(" "));
  const [a, b, c] = place(panels, grid, { width: 800, height: 600, em: 16 });
  assert.deepEqual(c.area, { left: 400, right: 800, top: 0, bottom: 600 });
  assert.equal(a.toX(1), b.toX(1));
  assert.ok(Math.abs(c.toX(1) - c.toX(0) - (c.toY(0) - c.toY(1))) < 1e-9);
  assert.deepEqual([a.toY(Infinity), a.toY(-Infinity)], [a.box.top, a.box.bottom]);
});

test("in a drag an axis stays until the picture leaves it or shrinks by half", () => {
  const was = axis([0, 10]);
  assert.equal(steadyAxis(was, axis([0, 6])), was);
  assert.deepEqual(steadyAxis(was, axis([0, 12])).range, [0, 15]);
  assert.deepEqual(steadyAxis(was, axis([0, 3])).range, [0, 3]);
});

test("play starts slowly, and ends within half a minute", () => {
  for (const steps of [3, 100, 1e6]) {
    assert.ok(accelerating(steps)(5) < 6 && accelerating(steps)(28) >= steps);
    assert.equal(glide(steps)(4), steps);
  }
});
