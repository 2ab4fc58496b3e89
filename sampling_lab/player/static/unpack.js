// Turns a packed scene back into arrays and tracks: the mirror of scene/packing.py.

const ARRAYS = {
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i4: Int32Array,
  f4: Float32Array,
  f8: Float64Array,
};

/** How many of the rising `steps` have been reached. */
export function reached(steps, step) {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (steps[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Track {
  constructor({ values, at, pick }) {
    Object.assign(this, { values, at, pick });
  }

  valueAt(step) {
    const { values, at, pick } = this;
    const entry = at ? reached(at, step) - 1 : Math.min(step, (pick ?? values).length - 1);
    return values[pick ? pick[entry] : entry];
  }
}

export const valueAt = (value, step) => (value instanceof Track ? value.valueAt(step) : value);
export const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

function decode({ kind, data, start, gap, length }) {
  if (!kind) return new Float64Array(length).map((_, i) => start + i * gap);
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new ARRAYS[kind](bytes.buffer);
}

export function unpack({ columns, ...scene }) {
  const decoded = columns.map(decode);

  function array({ $column, names, rows, ends }) {
    const flat = names ? [...decoded[$column]].map((code) => names[code]) : decoded[$column];
    if (rows === undefined && !ends) return flat;
    const stops = ends ? array(ends) : Array.from({ length: rows }, (_, i) => ((i + 1) * flat.length) / rows);
    return Array.from(stops, (end, i) => flat.slice(stops[i - 1] ?? 0, end));
  }

  function revive(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(revive);
    if ("$number" in value) return Number(value.$number);
    if ("$column" in value) return array(value);
    if ("$track" in value) return new Track(revive(value.$track));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, revive(item)]));
  }

  return revive(scene);
}
