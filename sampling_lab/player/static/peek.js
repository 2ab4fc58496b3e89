// On a phone the settings stand below the picture. A small copy shows what a change has done.
import { element } from "./dom.js";

const SECONDS = 5;

export function peek({ stage, root }) {
  const picture = stage.snapshot();
  const show = () => {
    copy.remove();
    root.scrollIntoView();
  };
  const copy = element(
    "button",
    { class: "lab-peek", "aria-label": "Show the picture", onclick: show },
    picture,
  );
  // It keeps clear of the setting in hand.
  const { top } = document.activeElement.getBoundingClientRect();
  copy.classList.toggle("lab-low", top < innerHeight / 2);
  root.querySelector(".lab-peek")?.remove();
  root.append(copy);
  setTimeout(() => copy.remove(), 1000 * SECONDS);
  document.addEventListener("pointerdown", ({ target }) => copy.contains(target) || copy.remove(), {
    once: true,
  });
}
