// Card text as text, with its formulas typeset.

import { element, quiet } from "../ui/parts.js";
import { picturesOn } from "./pictures.js";

const GAP = "\ue000"; // marks a blank while the text is searched for formulas
const FORMULA = /\\\(([^]+?)\\\)|\\\[([^]+?)\\\]|(?<![\w$])(\$\$?)(?=\S)([^$\n]+)(?<=\S)\3(?![\w$])/g;
const LINK = /^[a-z][a-z-]*(\?[\w=&.%+-]*)?$/;
let katex;

export async function loadKatex(url) {
  // Without it, formulas show as their TeX.
  katex ??= await import(new URL(url, document.baseURI)).then(
    (module) => module.default,
    () => undefined,
  );
}

function formula(tex, displayMode) {
  const node = element("span", { class: "formula" });
  try {
    katex.render(tex, node, { displayMode, trust: false, strict: "ignore", maxSize: 10 });
  } catch {
    node.replaceChildren(element("code", {}, tex));
  }
  // Streamlit's stylesheet is for an older KaTeX, whose inner classes have no prefix.
  for (const part of node.querySelectorAll(".katex-html [class*=katex-]")) {
    part.setAttribute("class", part.getAttribute("class").replaceAll("katex-", ""));
  }
  return node;
}

/**
 * Lays out the text around its blanks. `blank(index)` gives the node for one, and `tex(index)` what
 * stands for it inside a formula; there, the node follows the formula and is told so.
 */
export function withBlanks(parts, blank, tex) {
  const text = parts.map((part) => part.replaceAll(GAP, "")).join(GAP);
  const nodes = [];
  let index = 0;
  let position = 0;
  const addProse = (prose) =>
    prose.split(GAP).forEach((piece, i) => nodes.push(...(i ? [blank(index++, false)] : []), piece));
  for (const found of text.matchAll(FORMULA)) {
    addProse(text.slice(position, found.index));
    const first = index;
    const source = (found[1] ?? found[2] ?? found[4]).replaceAll(GAP, () => `{\\boxed{${tex(index++)}}}`);
    nodes.push(formula(source, Boolean(found[2]) || found[3] === "$$"));
    for (let inside = first; inside < index; inside++) nodes.push(" ", blank(inside, true));
    position = found.index + found[0].length;
  }
  addProse(text.slice(position));
  return element("span", { class: "text" }, ...nodes);
}

export const richText = (text) => withBlanks([text]);

/** The front with its answers filled in, and the back: a card in one entry of a list. */
export function wholeCard(card) {
  const { parts, blanks, back } = card;
  const answer = (index) => blanks[index].accepted[0];
  const filled = (index, inFormula) => (inFormula ? "" : element("mark", {}, richText(answer(index))));
  const node = element("div", {}, withBlanks(parts, filled, answer), ...picturesOn(card, "front"));
  if (back) node.append(element("div", { class: "quiet" }, richText(back)));
  node.append(...picturesOn(card, "back"));
  return node;
}

/** With its note, and all that its blanks accept. */
export function fullCard(card) {
  const others = card.blanks.flatMap(({ accepted }) => accepted.slice(1));
  const hints = card.blanks.map(({ hint }) => hint).filter(Boolean);
  const lines = Object.entries({ "Also right": others.join("; "), Hint: hints.join("; "), Note: card.extra });
  const node = wholeCard(card);
  for (const [name, text] of lines) if (text) node.append(quiet(`${name}: `, richText(text)));
  return node;
}

export const wordsOf = ({ parts, blanks, back }) =>
  `${parts.map((part, i) => part + (blanks[i]?.accepted[0] ?? "")).join("")} ${back}`.trim();

/** It opens in another tab, so that the round is still there afterwards. */
export const experimentLink = ({ link }) =>
  LINK.test(link) ? element("a", { href: link, target: "_blank" }, "Watch it in the experiment") : "";
