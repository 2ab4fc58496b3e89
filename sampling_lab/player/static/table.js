// Draws the Table of scene/tables.py.

import { cut, fitted, nth, setFont, widthOf } from "./marks.js";
import { isBar, layOut, LINE, PADDING } from "./table-layout.js";
import { format } from "./templates.js";
import { isList, valueAt } from "./unpack.js";

const SHADES = [0.42, 0.14, 0.28];
const IN_LEGEND = 6;

function write(view, text, { left, right, middle }, { color = "ink", align = "center" } = {}) {
  const { pen, palette } = view;
  pen.globalAlpha = 1;
  pen.fillStyle = palette[color];
  pen.textAlign = align;
  const x = { left, center: (left + right) / 2, right }[align];
  pen.fillText(cut(view, text, right - left), x, middle, right - left);
}

function shade({ pen, palette }, { left, right, middle, half }, color, opacity) {
  pen.globalAlpha = opacity;
  pen.fillStyle = palette[color];
  pen.fillRect(left, middle - half, right - left, 2 * half);
}

function rule(view, middle, thickness, color) {
  shade(view, { ...view.box, middle, half: (thickness * view.zoom) / 2 }, color, 1);
}

const shareText = (share) => String(Number(share.toPrecision(share > 0.3 ? 3 : 2)));

function drawPointer(view, cell, u, { size, top }) {
  const { pen, palette, box } = view;
  const x = cell.left + u * (cell.right - cell.left);
  pen.fillStyle = palette.active;
  pen.globalAlpha = 1;
  for (const side of [-1, 1]) {
    const tip = cell.middle + side * (cell.half - 0.2 * size);
    pen.beginPath();
    pen.moveTo(x, tip);
    for (const lean of [-0.45, 0.45]) pen.lineTo(x + lean * size, tip + side * 0.65 * size);
    pen.fill();
  }
  setFont(view, size, true);
  const text = `u = ${u.toFixed(3)}`;
  const width = widthOf(view, text) + 1;
  const left = Math.min(Math.max(x - width / 2, cell.left), box.right - width);
  write(view, text, { left, right: left + width, middle: top - 0.85 * size }, { color: "active" });
}

function drawBar(view, column, row, cell, layout, { u, piece } = {}) {
  const { pen, palette, zoom } = view;
  const shares = column.cells[row];
  const across = (share) => cell.left + share * (cell.right - cell.left);
  shade(view, cell, isList(shares) ? "paper" : "faint", 1);
  if (!isList(shares)) shade(view, { ...cell, right: across(shares) }, column.color, 0.75);
  let start = 0;
  for (const [i, share] of isList(shares) ? shares.entries() : []) {
    const part = { ...cell, left: across(start), right: across((start += share)) };
    shade(view, part, column.color, SHADES[i % SHADES.length]);
    setFont(view, 0.92 * layout.size);
    const fits = (text) => widthOf(view, text) < part.right - part.left - 3;
    write(view, [`${column.names[i]} ${shareText(share)}`, shareText(share)].find(fits) ?? "", part);
    Object.assign(pen, { strokeStyle: palette.ink, lineWidth: 2.5 * zoom });
    if (i === piece)
      pen.strokeRect(part.left, cell.middle - cell.half, part.right - part.left, 2 * cell.half);
  }
  const tick = across(nth(column.exact, row));
  shade(
    view,
    { ...cell, left: tick - 1.5 * zoom, right: tick + 1.5 * zoom, half: 1.3 * cell.half },
    "exact",
    1,
  );
  if (u >= 0) drawPointer(view, cell, u, layout);
}

/** The likeliest pieces of a bar that is too short to name them all. */
function legend({ names }, shares) {
  const pieces = Array.from(shares, (share, i) => ({ share, i })).filter(({ share }) => share > 0);
  const listed = pieces.toSorted((a, b) => b.share - a.share).slice(0, IN_LEGEND);
  const named = pieces.filter((piece) => listed.includes(piece));
  const texts = named.map(({ share, i }) => `${names[i]} ${shareText(share)}`);
  return [...texts, ...(pieces.length > IN_LEGEND ? ["…"] : [])].join(" · ");
}

/** The rows on screen, from the top. */
function visibleRows({ rows, capacity }, { lit, rows_shown = 0, newest_first }) {
  const count = Math.min(rows, rows_shown);
  if (newest_first) return Array.from({ length: Math.min(count, capacity) }, (_, i) => count - 1 - i);
  const first = lit >= 0 && lit < rows ? Math.min(lit - (lit % capacity), rows - capacity) : 0;
  return Array.from({ length: Math.max(0, Math.min(capacity, count - first)) }, (_, i) => first + i);
}

function drawColumn(view, column, place, rows, layout, table) {
  const { size, top, rowHeight, lefts, widths, heads } = layout;
  const sides = (inset) => ({
    left: lefts[place] + inset * size,
    right: lefts[place] + widths[place] - inset * size,
  });
  const { span = 1, align } = column;
  const inset = align === "center" ? PADDING / 2 : PADDING;
  setFont(view, 0.92 * size);
  heads[place].toReversed().forEach((line, up) => {
    const middle = top - (0.8 + LINE * up) * size;
    write(view, line, { ...sides(inset), middle }, { color: column.head_color ?? "muted", align });
  });
  rows.forEach((row, down) => {
    const entry = Math.floor(row / span);
    if (column.cells?.[entry] === undefined || (down && row % span)) return;
    const tall = Math.min(span - (row % span), rows.length - down) * rowHeight;
    const middle = top + down * rowHeight + tall / 2;
    if (isBar(column)) {
      const cell = { ...sides(PADDING), middle, half: 0.34 * tall };
      return drawBar(view, column, row, cell, layout, row === table.lit ? table : {});
    }
    shade(view, { ...sides(0.08), middle, half: tall / 2 - 0.08 * size }, nth(column.tint, entry), 0.25);
    setFont(view, size, column.bold);
    const text = format(column.cells[entry], column.format);
    write(view, text, { ...sides(inset), middle }, { color: nth(column.color, entry), align });
  });
}

/** The row at a height on the screen: its cells in words, and its step if it has one. */
export function rowAt({ layouts }, table, step, y) {
  const sheet = table.sheets[table.sheet];
  const layout = layouts.get(sheet);
  const row = layout && visibleRows(layout, table)[Math.floor((y - layout.top) / layout.rowHeight)];
  if (row === undefined) return;
  const words = sheet.columns.slice(0, table.columns_shown ?? 0).flatMap((column) => {
    const cells = valueAt(column.cells, step);
    const cell = cells?.[Math.floor(row / (column.span ?? 1))];
    if (isList(cell)) return legend(column, cell);
    const text = cell === undefined ? "" : format(cell, isBar(column) ? ".3g" : column.format);
    const exact = isBar(column) && nth(valueAt(column.exact, step), row);
    if (exact >= 0 && exact !== false) return `exact ${format(exact, ".3g")}`;
    return text ? [valueAt(column.head, step), text].filter(Boolean).join(": ") : [];
  });
  return { text: words.join(" · "), step: table.row_steps?.[row] };
}

export function Table(view, table) {
  const { box, step, layouts } = view;
  const sheet = table.sheets[table.sheet];
  if (!sheet) return;
  if (!layouts.has(sheet)) layouts.set(sheet, layOut(view, sheet, "footer" in table));
  const layout = layouts.get(sheet);
  const { size, top, rowHeight, capacity } = layout;
  const rows = visibleRows(layout, table);
  const across = (middle) => ({ ...box, middle });
  const left = (color) => ({ align: "left", color });

  setFont(view, size, true);
  layout.title.forEach((line, i) => write(view, line, across(box.top + (0.6 + LINE * i) * size), left()));
  if (layout.heads.flat().some(Boolean)) rule(view, top - 0.1 * size, 1, "muted");
  const lit = rows.indexOf(table.lit);
  if (lit >= 0)
    shade(view, { ...across(top + (lit + 0.5) * rowHeight), half: rowHeight / 2 }, "active", 0.13);
  if (sheet.has_total && rows.at(-1) === layout.rows - 1)
    rule(view, top + (rows.length - 1) * rowHeight, 1.5, "ink");
  const columns = sheet.columns
    .slice(0, table.columns_shown ?? 0)
    .map((column) => Object.fromEntries(Object.entries(column).map(([key, v]) => [key, valueAt(v, step)])));
  columns.forEach((column, place) => drawColumn(view, column, place, rows, layout, table));

  let middle = top + capacity * rowHeight - 0.5 * size;
  const below = (text, color, share, bold) => {
    const words = fitted(view, text, share * size, bold, box.right - box.left);
    write(view, words, across((middle += 1.3 * size)), left(color));
  };
  const bar = columns.find(isBar);
  if (layout.hasLegend) below(bar && lit >= 0 ? legend(bar, bar.cells[table.lit]) : "", "ink", 0.92);
  if (!layout.isWhole && !table.newest_first && rows.length) {
    const [from, to] = [rows[0], rows.at(-1)].map((row) => format(sheet.first + row + 1, ","));
    below(`rows ${from} to ${to} of ${format(sheet.rows ?? layout.rows, ",")}`, "muted", 0.85);
  }
  if (table.footer) below(table.footer, table.color, 1, true);
}
