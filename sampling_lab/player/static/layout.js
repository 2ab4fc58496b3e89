// Places the panels, in pixels. Plotly's axes and the canvas both take their positions from here.

import { painted } from "./palette.js";

const FAR = 1e5; // Canvas drops a shape whose corners are astronomically far away.

function scale(axis, from, to) {
  const [start, end] = axis.range;
  const slope = (to - from) / (end - start);
  const straighten = axis.type === "log" ? Math.log10 : (value) => value;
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
  if (axis.ticktext) return 0.8 + 0.5 * Math.min(16, Math.max(...axis.ticktext.map((text) => text.length)));
  const extent = Math.max(...axis.range.map(Math.abs));
  return axis.type === "log" || axis.tickformat || extent < 0.1 || extent > 999 ? 3.4 : 2.6;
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

/** Rows and columns that hold none of these panels give up their room. */
function closedUp(grid, panels) {
  const isUsed = (cells) => panels.some(({ name }) => cells.includes(name));
  const rows = grid.filter(isUsed);
  return rows.map((row) => row.filter((_, i) => isUsed(rows.map((each) => each[i]))));
}

export function place(panels, fullGrid, { width, height, em }) {
  const grid = closedUp(fullGrid, panels);
  const areas = panels.map((panel) => ({ ...panel, area: areaOf(panel.name, grid, width, height) }));
  const present = areas.filter(({ area }) => area);
  const gutter = ({ y }) => (y.visible ? tickWidth(y) + (y.title.text ? 1.3 : 0) : 0.4);
  return present.map((panel) => {
    const { area, x, title } = panel;
    // Plots that stand in one column start at one x, so that they can be read against each other.
    const aligned = present.filter((other) => other.area.left === area.left && other.x.visible && x.visible);
    const left = area.left + em * Math.max(...[panel, ...aligned].map(gutter));
    const top = area.top + em * (title ? 1.6 : 0.5);
    let box = {
      left,
      top,
      right: Math.max(left + 1, area.right - em * (x.visible ? 0.9 : 0.4)),
      bottom: Math.max(top + 1, area.bottom - em * (x.visible ? (x.title.text ? 2.8 : 1.7) : 0.4)),
    };
    if (panel.toScale) box = shrinkToScale(box, panel);
    return { ...panel, box, toX: scale(x, box.left, box.right), toY: scale(panel.y, box.bottom, box.top) };
  });
}

function plotlyAxis(axis, anchor, domain, ticks, { em, palette }) {
  const decades = Math.abs(axis.range[1] - axis.range[0]);
  const log = axis.type === "log";
  return {
    ...axis,
    range: [...axis.range],
    anchor,
    domain: domain.map((share) => Math.max(0, Math.min(1, share))),
    title: { ...axis.title, standoff: em * 0.25, font: { size: em * 0.9 } },
    ...(log && decades >= 1 && !axis.tickvals
      ? { dtick: Math.ceil(decades / ticks) }
      : { nticks: ticks + 1 }),
    exponentformat: "power",
    minexponent: log ? 3 : 4,
    separatethousands: true,
    tickangle: 0,
    ticks: "outside",
    ticklen: 3,
    showline: true,
    linecolor: palette.muted,
    tickcolor: palette.muted,
    showgrid: false,
    zeroline: false,
  };
}

export function figure(placed, look) {
  const { width, height, em, palette, family } = look;
  const layout = {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family, size: em * 0.85, color: palette.muted },
  };
  const data = placed.flatMap(({ box, x, y, traces }, i) => {
    const n = i ? i + 1 : "";
    const fitting = (length, each) => Math.max(2, Math.min(8, Math.round(length / (each * em))));
    const across = [box.left / width, box.right / width];
    const up = [1 - box.bottom / height, 1 - box.top / height];
    layout[`xaxis${n}`] = plotlyAxis(x, `y${n}`, across, fitting(box.right - box.left, 4), look);
    layout[`yaxis${n}`] = plotlyAxis(y, `x${n}`, up, fitting(box.bottom - box.top, 2.6), look);
    const blank = { x: [], y: [] }; // Plotly draws no axes for a panel without a trace.
    return [blank, ...traces].map((trace) => ({
      ...painted(trace, palette),
      line: { ...painted(trace.line, palette), width: ((trace.line?.width ?? 0) * em) / 16 },
      xaxis: `x${n}`,
      yaxis: `y${n}`,
    }));
  });
  return { data, layout };
}
