// @ts-check
// A link into the glossary shows its definition on hover, focus or tap, and leaves the page as it is.

import { element } from "./dom.js";

const TERM = 'a[href*="glossary"][href*="#"]';
const card = element("div", { class: "lab-definition", role: "tooltip", hidden: "" });

/** @param {Event} event */
function show({ target }) {
  if (!(target instanceof Element) || card.contains(target)) return;
  const term = target.closest(TERM);
  card.hidden = !term;
  if (!(term instanceof HTMLElement)) return;
  term.ariaDescription ||= term.title;
  term.removeAttribute("title"); // Else the browser would show it too.
  card.textContent = term.ariaDescription;
  document.body.append(card);
  const { left, top, bottom } = term.getClientRects()[0];
  const { offsetWidth: width, offsetHeight: height } = card;
  card.style.left = `${Math.max(8, Math.min(left, innerWidth - width - 8))}px`;
  card.style.top = `${bottom + height + 8 > innerHeight ? top - height : bottom}px`;
  return true;
}

const hide = () => (card.hidden = true);

addEventListener("mousemove", show); // After a tap, an idle mouse elsewhere would send a mouseover.
addEventListener("focusin", show);
addEventListener("click", (event) => show(event) && event.preventDefault(), { capture: true });
addEventListener("keydown", ({ key }) => key === "Escape" && hide());
for (const type of ["wheel", "touchmove", "popstate"]) addEventListener(type, hide, { passive: true });
