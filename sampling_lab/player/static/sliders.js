// The picture follows a slider while it is dragged: one of the page's, or on a phone the player's own.

import { element, setText } from "./dom.js";

export class Sliders {
  #name = element("span");
  #input = element("input", { type: "range" });
  root = element("label", { class: "lab-setting" }, this.#name, this.#input);

  constructor(player, grip) {
    this.grip = grip;
    this.#input.oninput = () => {
      grip.hold();
      this.#move(this.all[0], this.#input);
      this.#showName();
    };
    this.#input.onchange = () => grip.release();
    this.#input.onpointerup = () => setTimeout(() => grip.isHolding && grip.release()); // Back where it was.
    document.addEventListener("pointerdown", (event) => this.#follow(event), {
      capture: true,
      signal: player.life.signal,
    });
  }

  load(all) {
    this.all = all;
    this.root.hidden = !all.length;
    if (!all.length) return;
    Object.assign(this.#input, all[0].range, { ariaLabel: "Main setting" });
    this.#showName();
  }

  #showName() {
    const [{ label, rungs }] = this.all;
    const value = Number(rungs?.[this.#input.value] ?? this.#input.value);
    setText(this.#name, (this.#input.ariaValueText = `${label}: ${value.toLocaleString("en")}`));
  }

  #move({ setting, rungs }, { value }) {
    this.grip.move(`${setting}=${rungs?.[value] ?? value}`);
  }

  /** Streamlit reports a slider only when it is let go. Until then, its input element tells. */
  #follow({ target }) {
    const input = target.closest?.("[data-testid=stSlider]")?.querySelector("input[type=range]");
    const slider = this.all?.find(({ label }) => label === input?.ariaLabel);
    if (!slider || !this.grip.hold()) return;
    const watching = new MutationObserver(() => this.#move(slider, input));
    watching.observe(input, { attributeFilter: ["value", "aria-valuetext"] });
    const drag = new AbortController();
    const letGo = () => {
      drag.abort();
      watching.disconnect();
      this.grip.release({ isTold: true });
    };
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, letGo, { capture: true, signal: drag.signal });
  }
}
