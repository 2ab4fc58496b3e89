// A link, with a button that copies it.

import { mountPart, Part } from "../ui/mounting.js";
import { button, element, field, row } from "../ui/parts.js";

class Link extends Part {
  #box = element("textarea", { readonly: "", rows: 3, onfocus: () => this.#box.select() });
  #outcome = element("span", { role: "status" });

  open() {
    const copy = button("Copy the link", () => this.#copy());
    this.root.append(
      element(
        "div",
        { class: "stack" },
        row(field("Link to these settings and this step", this.#box)),
        row(copy, this.#outcome),
      ),
    );
  }

  update({ link }) {
    this.#box.value = link;
  }

  /** Plain http, which is how a class reaches a laptop, has no navigator.clipboard. This works on both. */
  #copy() {
    const pressed = document.activeElement;
    this.#box.focus();
    this.#box.setSelectionRange(0, this.#box.value.length);
    const isCopied = document.execCommand("copy");
    this.#outcome.textContent = isCopied ? "Copied." : "The link is selected. Press Ctrl+C to copy it.";
    if (isCopied) pressed.focus();
  }
}

export const mount = (host) => mountPart(host, Link);
