// Places the panels, in pixels.

const FAR = 1e5; // Canvas drops a shape whose corners are astronomically far away.

function scale(axis, from, to) {
  const [start, end] = axis.range;
  const slope = (to - from) / (end - start);
  const straighten = axis.log ? Math.log10 : (value) => value;
  const [low, high] = start < end ? [from, to] : [to, from];
  return (value) => {
    if (value === Infinity) return high;
    if (value === -Infinity) return low;
    return Math.max(-FAR, Math.min(FAR, from + (straighten(value) - start) * slope));
  };
}

/** The axis that was, while the one wanted fills enough of it. Else that one, with room to grow. */
export function steadyAxis(was, wanted) {
  const [[from, to], [start, end]] = [was.range, wanted.range];
  const slack = 0.08 * (to - from);
  if (start >= from - slack && end <= to + slack && (end - start) / (to - from) > 0.4) return was;
  return { ...wanted, range: [start, end + 0.25 * (end - start) * (start === from && end > to)] };
}

function tickWidth(axis) {
  if (axis.ticks.length)
    return 0.8 + 0.5 * Math.min(16, Math.max(...axis.ticks.map(([, text]) => text.length)));
  const extent = Math.max(...axis.range.map(Math.abs));
  return axis.log || axis.percent || extent < 0.1 || extent > 999 ? 3.4 : 2.6;
}

function areaOf(name, grid, width, height) {
  const rows = grid.flatMap((row, i) => (row.includes(name) ? [i] : []));
  if (!rows.length) return null;
  const row = grid[rows[0]];
  return {
    left: (row.indexOf(name) / row.length) * width,
    right: ((row.lastIndexOf(name) + 1) / row.length) * width,
    top: (rows[0] / grid.length) * height,
    bottom: ((rows.at(-1) + 1) / grid.length) * height,
  };
}

function shrinkToScale(box, { x, y }) {
  const [across, up] = [x, y].map(({ range }) => Math.abs(range[1] - range[0]));
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const unit = Math.min(width / across, height / up);
  const [sides, ends] = [(width - unit * across) / 2, (height - unit * up) / 2];
  return { left: box.left + sides, right: box.right - sides, top: box.top + ends, bottom: box.bottom - ends };
}

/** Each panel grows into the room of those that are left out, for as long as it stays a rectangle. */
export function grown(grid, leftOut) {
  const cells = grid.map((row) => [...row]);
  const places = cells.flatMap((row, i) => row.map((_, j) => [i, j]));
  for (const [down, right] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ])
    // prettier-ignore
    for (const name of new Set(cells.flat().filter((each) => !leftOut.includes(each))))
      for (;;) {
        const moved = places.filter(([i, j]) => cells[i][j] === name).map(([i, j]) => [i + down, j + right]);
        const edge = moved.filter(([i, j]) => cells[i]?.[j] !== name);
        if (!edge.every(([i, j]) => leftOut.includes(cells[i]?.[j]))) break;
        for (const [i, j] of edge) cells[i][j] = name;
      }
  return cells;
}

/** Rows and columns that hold none of these panels give up their room. */
function closedUp(grid, panels) {
  const isUsed = (cells) => panels.some(({ name }) => cells.includes(name));
  const rows = grid.filter(isUsed);
  return rows.map((row) => row.filter((_, i) => isUsed(rows.map((each) => each[i]))));
}

export function place(panels, fullGrid, { width, height, em }, leftOut = []) {
  // Rows with no gap keep their proportions, so they alone serve if they have every panel.
  const whole = fullGrid.filter((row) => !row.some((name) => leftOut.includes(name)));
  const hasAll = panels.every(({ name }) => whole.flat().includes(name));
  const grid = grown(closedUp(hasAll ? whole : fullGrid, panels), leftOut);
  const areas = panels.map((panel) => ({ ...panel, area: areaOf(panel.name, grid, width, height) }));
  const present = areas.filter(({ area }) => area);
  const gutter = ({ y }) => (y.ticks ? tickWidth(y) + (y.title ? 1.3 : 0) : 0.4);
  return present.map((panel) => {
    const { area, x, title } = panel;
    // Plots that stand in one column start at one x, so that they can be read against each other.
    const aligned = present.filter((other) => other.area.left === area.left && other.x.ticks && x.ticks);
    const left = area.left + em * Math.max(...[panel, ...aligned].map(gutter));
    const top = area.top + em * (title ? 1.6 : 0.5);
    let box = {
      left,
      top,
      right: Math.max(left + 1, area.right - em * (x.ticks ? 0.9 : 0.4)),
      bottom: Math.max(top + 1, area.bottom - em * (x.ticks ? (x.title ? 2.8 : 1.7) : 0.4)),
    };
    if (panel.toScale) box = shrinkToScale(box, panel);
    return { ...panel, box, toX: scale(x, box.left, box.right), toY: scale(panel.y, box.bottom, box.top) };
  });
}
