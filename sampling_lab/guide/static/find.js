// The box in the top bar that takes a word to its experiment. find.py does the looking.

import { mountPart, Part } from "../ui/mounting.js";
import { element, quiet } from "../ui/parts.js";
import { parsed, post } from "../ui/server.js";
import { link, styled } from "./links.js";

const PAUSE = 120; // milliseconds

class Find extends Part {
  #box = element("input", { type: "search", placeholder: "Find", "aria-label": "Find", maxlength: 100 });
  #found = element("div", { class: "found", "aria-live": "polite" });

  open() {
    const search = element("div", { class: "lab-find", role: "search" }, this.#box, this.#found);
    this.#box.oninput = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.#look(), PAUSE);
    };
    search.onkeydown = (event) => this.#onKey(event);
    // Safari gives a link no focus, so the list would close before the click.
    this.#found.onmousedown = (event) => event.preventDefault();
    this.#found.onclick = () => this.#close();
    this.root.append(search);
  }

  async #look() {
    const text = this.#box.value;
    const hits = await parsed(post("find", text)).catch(({ message }) => message);
    if (text !== this.#box.value) return;
    const row = (hit) => link(this, hit.link, {}, hit.title, element("small", {}, hit.term));
    const nothing = text.trim()
      ? [quiet("Nothing here covers that. Try fewer words, or another name for the topic.")]
      : [];
    const rows = typeof hits === "string" ? [quiet(hits)] : hits.map(row);
    this.#found.replaceChildren(...(rows.length ? rows : nothing));
  }

  async #onKey(event) {
    const stops = [this.#box, ...this.#found.querySelectorAll("a")];
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) {
      event.preventDefault();
      stops.at((stops.indexOf(event.target) + by) % stops.length).focus();
    } else if (event.key === "Escape") this.#close();
    else if (event.key === "Enter" && event.target === this.#box) {
      clearTimeout(this.timer);
      await this.#look();
      this.#found.querySelector("a")?.click();
    }
  }

  #close() {
    document.activeElement.blur();
    this.#box.value = "";
    this.#found.replaceChildren();
  }
}

export const mount = (host) => mountPart(host, Find, styled);
