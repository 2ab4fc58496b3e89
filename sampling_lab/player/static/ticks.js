// @ts-check
// Where an axis has its ticks, and what they say.

import { format, raised } from "./templates.js";

/**
 * @typedef {[place: number, label: string]} Tick
 * @typedef {object} Axis
 * @property {[number, number]} range On a log axis, the powers of ten at its ends.
 * @property {boolean} log
 * @property {boolean} percent
 * @property {string} title
 * @property {Tick[] | boolean} ticks True for numbers, and false for no axis at all.
 */

/** @type {(value: number) => number} */
const tidy = (value) => Number(value.toPrecision(12));

/** @type {(low: number, high: number, gap: number) => number[]} */
function multiples(low, high, gap) {
  const [first, last] = [Math.ceil(tidy(low / gap)), Math.floor(tidy(high / gap))];
  return Array.from({ length: last - first + 1 }, (_, i) => tidy((first + i) * gap));
}

/** @type {(span: number, most: number) => number} The least round gap that leaves at most `most` of them. */
function roundGap(span, most) {
  const unit = 10 ** Math.floor(Math.log10(span / most));
  return unit * ([1, 2, 5].find((digit) => tidy(digit * unit * most) >= tidy(span)) ?? 10);
}

/** @type {(low: number, high: number, most: number) => number[]} A scale needs two ticks to be read. */
function evenPlaces(low, high, most) {
  const places = multiples(low, high, roundGap(high - low, most));
  return places.length > 1 || most > 12 ? places : evenPlaces(low, high, most + 1);
}

/** @type {(low: number, high: number, most: number) => number[]} */
function logPlaces(low, high, most) {
  const decades = multiples(low, high, Math.ceil((high - low) / most));
  if (decades.length > 1) return decades.map((power) => Number(`1e${power}`));
  if (high - low >= 2) return logPlaces(low, high, most + 1);
  const inside = multiples(Math.floor(low), high, 1)
    .flatMap((power) => [1, 2, 5].map((digit) => Number(`${digit}e${power}`)))
    .filter((place) => tidy(Math.log10(place)) >= tidy(low) && tidy(Math.log10(place)) <= tidy(high));
  return inside.length > 1 ? inside : evenPlaces(10 ** low, 10 ** high, most);
}

/** @type {(value: number) => string} */
const inFull = (value) =>
  (value || 0).toLocaleString("en", { maximumSignificantDigits: 12 }).replace("-", "−");

/** @type {(value: number) => string} */
function asPower(value) {
  const [digits, power] = value.toExponential().split("e");
  if (digits === "1") return Number(power) ? `10${raised(power)}` : "1";
  return format(value, `.${digits.split(".")[1]?.length ?? 0}e`);
}

/** @type {(axis: Axis, most: number) => Tick[]} `most` is how many gaps there is room for. */
export function ticksOf({ range, log, percent, ticks }, most) {
  const [low, high] = [Math.min(...range), Math.max(...range)];
  const along = log ? Math.log10 : Number;
  const slack = 1e-9 * (high - low);
  if (Array.isArray(ticks))
    return ticks.filter(([place]) => along(place) >= low - slack && along(place) <= high + slack);
  const places = (log ? logPlaces : evenPlaces)(low, high, most);
  const isLong = places.some(
    (place) => place && (Math.abs(place) < 1e-4 || Math.abs(place) >= (log ? 1e5 : 1e6)),
  );
  const label = isLong ? asPower : inFull;
  return places.map((place) => [place, percent ? `${label(tidy(100 * place))}%` : label(place)]);
}
