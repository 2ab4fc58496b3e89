// The page "Check my sampler". The file stays in the browser, and is sent again for each new target.

import { markup } from "../player/dom.js";
import { styled } from "../player/mounting.js";
import { Player } from "../player/player.js";
import { mountPart, Part } from "../ui/mounting.js";
import { button, count, element, field, filePicker, problem, quiet, row } from "../ui/parts.js";
import { parsed, post } from "../ui/server.js";

const HUES = { passed: "right", failed: "wrong", "too few": "nearly" };

class Checker extends Part {
  #target = element("div", { "data-target": "", style: "overflow-x: auto" });
  #verdict = element("div", { role: "status", "data-verdict": "" });
  #picture = element("div", { style: "--player-height: max(26em, 100svh - 23rem)" });
  #files = [];
  #latest = new AbortController();

  open() {
    const picker = filePicker(() => this.#check([...picker.files]));
    picker.multiple = true; // Stan and JAGS write a file for each chain.
    const example = button("Show an example", () => this.#check([], (picker.value = "")));
    const choice = row(field("Your samples", picker), example);
    this.root.append(element("div", { class: "stack" }, this.#target, choice, this.#verdict));
    this.root.after(this.#picture); // The forms' styles would spoil the player's.
    this.player = new Player(this.#picture);
  }

  update({ query }) {
    if (this.query === (this.query = query)) return;
    this.#describe(query);
    this.#check(this.#files);
  }

  async #describe(query) {
    const [html, warning] = await parsed(post("describe-target", "", query)).catch(() => ["", ""]);
    if (query === this.query) this.#target.replaceChildren(markup(html, "div"), warning && quiet(warning));
  }

  async #check(files) {
    this.#latest.abort(); // The server then stops working on it.
    const { signal } = (this.#latest = new AbortController());
    this.#files = files;
    this.#verdict.replaceChildren(quiet("Checking…"));
    this.#verdict.dataset.verdict = "";
    this.#picture.hidden = true;
    const reply = await this.#ask(files, signal).catch((error) => ({ error }));
    if (signal.aborted) return;
    if (reply.error) return this.#verdict.replaceChildren(problem(reply.error.message));
    const look = { style: `border-left: 4px solid var(--${HUES[reply.verdict]}); padding-left: 0.8rem` };
    const source = files.length > 1 ? count(files.length, "file") : files[0]?.name;
    const name = element("b", {}, `${source ?? "Example from a built-in sampler"}: `);
    this.#verdict.replaceChildren(element("p", look, name, reply.message));
    this.#verdict.dataset.verdict = reply.verdict;
    this.#picture.hidden = false;
    this.player.load(reply.scene, { step: reply.scene.steps });
  }

  async #ask(files, signal) {
    const parts = await Promise.all(files.map((file) => file.arrayBuffer())).catch(() => {
      throw new Error("The file has changed or moved. Choose it again.");
    });
    const sizes = parts.map((part) => part.byteLength);
    if (sizes.includes(0)) throw new Error("The file is empty.");
    const query = `${this.query}&sizes=${JSON.stringify(sizes)}`;
    return parsed(post("check-samples", new Blob(parts), query, signal));
  }

  destroy() {
    this.#latest.abort();
    this.player.destroy();
    this.#picture.remove();
    super.destroy();
  }
}

export const mount = (host) => mountPart(host, Checker, styled);
