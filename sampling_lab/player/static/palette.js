// One colour per meaning, as [on light, on dark]. The hues follow Okabe and Ito's colour-blind
// safe set, made dark or light enough to serve as text.

const BLUE = ["#0066b3", "#5ab4f0"];
const AMBER = ["#a86400", "#f0b030"];
const GREEN = ["#007a5a", "#35d0a0"];
const RED = ["#c23d0c", "#ff8a65"];
const PURPLE = ["#93389a", "#dd9be6"];
const INK = ["#1b1f27", "#f4f6fa"];

const MEANINGS = {
  target: BLUE,
  proposal: AMBER,
  kept: GREEN,
  estimate: GREEN,
  rejected: RED,
  wrong: RED,
  evidence: PURPLE,
  exact: INK,
  ink: INK,
  active: ["#d4006a", "#ff6fb5"],
  muted: ["#646c7a", "#a0a8b8"],
  faint: ["#e3e7ee", "#2c3340"],
  paper: ["#ffffff", "#0e1117"],
  chain1: GREEN,
  chain2: AMBER,
  chain3: PURPLE,
  chain4: RED,
};

const side = (i) => Object.fromEntries(Object.entries(MEANINGS).map(([meaning, pair]) => [meaning, pair[i]]));
export const PALETTES = { light: side(0), dark: side(1) };

/**
 * The colours that suit an element, judged by the colour of the text around it.
 * @returns {Record<string, string>}
 */
export function paletteFor(element) {
  const [red, green, blue] = getComputedStyle(element)
    .color.match(/[\d.]+/g)
    .map(Number);
  return { none: "transparent", ...PALETTES[red + green + blue > 384 ? "dark" : "light"] };
}
