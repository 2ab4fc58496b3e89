// Fills in templates written in Python's format syntax.

import { valueAt } from "./unpack.js";

const MISSING = "–";
const RAISED = { "-": "⁻", ...Object.fromEntries([..."⁰¹²³⁴⁵⁶⁷⁸⁹"].entries()) };

export const raised = (power) => [...String(Number(power))].map((sign) => RAISED[sign]).join("");

/** Gives numbers such as -1.5e-07 a true minus sign and a power of ten. */
const typeset = (text) =>
  text
    .replace(/(?<=\b\d+)e([-+]\d+)/g, (_, power) => `×10${raised(power)}`)
    .replace(/(?<![\w)}])-(?=\d)/g, "−");

const scientific = (number, decimals) => (number ? typeset(number.toExponential(decimals)) : "0");

const grouped = (text) => text.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

/** An exact tie goes to the even digit, as in the sentences that Python writes beside these. */
function fixed(size, decimals) {
  const text = size.toFixed(decimals);
  const isTie = (size * 2 ** (decimals + 1)) % 2 === 1;
  return isTie && text.at(-1) % 2 ? size.toFixed(decimals + 1).replace(/\.?5$/, "") : text;
}

/** A share such as 0.955 travels in single precision, which would tip it to one side. */
const asSent = (size) => (size % 1 && Math.fround(size) === size ? Number(size.toPrecision(7)) : size);

function magnitude(size, precision, type) {
  if (size === Infinity) return "∞";
  if (type === "%") return `${fixed(size * 100, precision ?? 0)}%`;
  if (type === "e") return scientific(size, precision ?? 2);
  if (type === "f") return size < 1e15 ? fixed(size, precision ?? 2) : scientific(size, 2);
  if (precision === undefined && Number.isInteger(size) && size < 1e15) return String(size);
  const digits = precision ?? 3;
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e6) return scientific(size, digits - 1);
  const rounded = size.toPrecision(digits);
  return rounded.includes("e") ? grouped(String(Number(rounded))) : rounded;
}

export function format(value, spec = "") {
  if (typeof value === "string") return value;
  if (value === undefined || Number.isNaN(value)) return MISSING;
  const [, plus, comma, precision, type] = spec.match(/^(\+?)#?(,?)(?:\.(\d+))?([dfge%]?)/);
  const text = magnitude(asSent(Math.abs(value)), precision && Number(precision), type);
  const sign = value < 0 && /[1-9∞]/.test(text) ? "−" : plus;
  return sign + (comma ? grouped(text) : text);
}

export function fill(template, fields, step) {
  return typeset(valueAt(template, step) ?? "").replace(
    /\{\{|\}\}|\{(\w+)(?::([^}]*))?\}/g,
    (whole, name, spec) => (name ? format(valueAt(fields[name], step), spec) : whole[0]),
  );
}
