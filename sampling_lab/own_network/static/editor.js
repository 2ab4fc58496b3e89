// The page "Your network": the shelf, the picture, and one variable's form.

import { backupOffer, backupPanel, ready, storageWarnings } from "../storage/backup.js";
import { ShelfControls } from "../storage/controls.js";
import * as shelf from "../storage/shelf.js";
import { mountPart, Part, styles } from "../ui/mounting.js";
import * as parts from "../ui/parts.js";
import { ask, parsed, post } from "../ui/server.js";
import { Bench, KIND, OWN } from "./bench.js";
import { VariableForm } from "./form.js";
import { Picture } from "./picture.js";

const { button, element, field, problem, quiet, row } = parts;
const styled = styles(new URL("editor.css", import.meta.url));

class Editor extends Part {
  #bench = new Bench();
  #form = new VariableForm(this.#bench);
  #controls = new ShelfControls(KIND, this);
  #picker = parts.select("Network", []);
  #title = element("input", { type: "text", maxlength: 100, autocomplete: "off" });
  #picture = new Picture(
    (name) => this.#bench.select(name),
    (tail, head) => this.#bench.join(tail, head),
    this.signal,
  );
  #about = quiet();
  #refusal = element("div");

  get id() {
    return this.#bench.id;
  }

  open({ given, carried }) {
    const [bench, { undo, redo, remove, status, question, bin }] = [this.#bench, this.#controls];
    this.#picker.onchange = () => this.#open(this.#picker.value);
    this.#title.oninput = () => this.#rename();
    const empty = button("Start empty", () =>
      this.#add(ask("edit-network", { link: "", drafts: {}, variable: "" })),
    );
    const read = (file) =>
      this.#add(parsed(post("read-network", file, { name: file.name.replace(/\..*/, "") })), true);
    const files = element(
      "div",
      { class: "stack" },
      row(field("Network", this.#picker)),
      row(field("Network name", this.#title)),
      row(undo, redo),
      question,
      status,
      row(
        empty,
        button("Download as BIF", () => this.#download()),
        remove,
      ),
      row(field("Open a network file", parts.filePicker(read))),
      this.#refusal,
      bin,
    );
    const picture = element("div", { class: "stack" }, this.#picture.root, this.#about);
    this.root.classList.add("network-editor");
    this.root.append(
      storageWarnings(this.signal),
      element("div", { class: "columns" }, files, picture, this.#form.root),
      element(
        "div",
        { class: "stack below" },
        backupOffer(this.signal),
        backupPanel(() => this.show()),
      ),
    );
    bench.addEventListener("view", () => this.#draw(), this);
    shelf.log.addEventListener("elsewhere", () => this.show(), this);
    // Without the shelf's own, a network that came in a link or from the course is shown first.
    const isGone = carried.startsWith(OWN) && !shelf.list(KIND).some(({ id }) => OWN + id === carried);
    this.first = Object.keys(given)[0];
    this.#open(carried && !isGone ? carried : this.#latest());
  }

  update() {
    this.#picture.draw(); // The theme may have changed.
    this.#carry();
  }

  destroy() {
    super.destroy();
    if (this.#bench.view) this.#bench.refresh(); // The lessons should have what was typed last.
  }

  settled() {
    return this.#bench.settled();
  }

  choose(id) {
    this.#open(id ? OWN + id : this.first);
  }

  show() {
    if (this.id && (!this.#bench.fields || this.#bench.fields.place)) this.#open(this.#latest());
    else this.#bench.look();
  }

  #latest() {
    const [last] = shelf.list(KIND);
    return last ? OWN + last.id : this.first;
  }

  async #open(link) {
    this.#refusal.replaceChildren();
    await this.#bench.open(link);
    if (this.id) shelf.use(this.id);
  }

  /** The lessons open on the network that was shown here last. */
  #carry() {
    const { link, view } = this.#bench;
    const isChoice = this.id || this.host.data.carried || link !== this.first;
    if (view && isChoice && link !== this.host.data.carried) this.host.setTriggerValue("carry", link);
  }

  #draw() {
    const { link, view, fields, refusal } = this.#bench;
    const own = shelf.list(KIND).map(({ id, fields }) => [OWN + id, `Yours: ${fields.name}`]);
    const choices = new Map([...own, ...Object.entries(this.host.data.given)]);
    parts.offer(this.#picker, [...choices.set(link, choices.get(link) ?? "From the link")], link);
    this.#controls.update();
    if (view && this.#picture.root.hidden) this.#refusal.replaceChildren();
    // While the next network is on its way, the last one keeps its place but takes no keys.
    for (const piece of [this.#form.root, this.#picture.root])
      Object.assign(piece, { inert: !view, hidden: !view && Boolean(refusal || !this.#picture.graph) });
    if (!view)
      return (
        refusal &&
        this.#refusal.replaceChildren(
          problem(
            refusal,
            button("Try again", () => this.#open(link)),
          ),
        )
      );
    if (document.activeElement !== this.#title) parts.fill(this.#title, fields?.name ?? view.title);
    this.#picture.show(view.graph, view.variable);
    const { variables, variable } = view;
    const drawn = view.graph.names;
    const part =
      drawn.length < variables.length &&
      `The picture shows only ${drawn.length} of the ${variables.length} variables: ` +
        `those nearest to ${variable}.`;
    const isUnfinished =
      Object.keys(this.#bench.drafts).length &&
      "The lessons use this network without your unfinished changes.";
    this.#about.textContent = [
      part,
      "Drag from one node to another to add an arrow.",
      isUnfinished,
      !this.id && "When you change this network, your own copy is saved in this browser.",
    ]
      .filter(Boolean)
      .join(" ");
    this.#form.show();
    this.#carry();
  }

  #rename() {
    const typed = this.#title.value.trim();
    if (!typed || !this.#bench.view || typed === this.#bench.fields?.name) return;
    shelf.change(this.#bench.adopt(), { name: shelf.freeName(KIND, typed, this.id) }, "title");
    this.#draw();
  }

  async #add(reading, isFromFile = false) {
    try {
      const { title, packed } = await reading;
      const isUntouched = ({ fields: { text, name, drafts = "{}" } }) =>
        text === packed && drafts === "{}" && name.startsWith(title);
      const known = shelf.list(KIND).find(isUntouched);
      await this.#open(OWN + (known?.id ?? shelf.add(KIND, title, packed, { isFromFile })));
    } catch (error) {
      this.#refusal.replaceChildren(problem(`${error.message} Your networks have not been changed.`));
    }
  }

  async #download() {
    const bench = this.#bench;
    this.#refusal.replaceChildren();
    try {
      await bench.refresh();
      for (const name of Object.keys(bench.drafts)) {
        throw new Error(
          `The variable ${name} has unfinished changes, which a BIF file cannot store. ` +
            "Finish or discard them first, or download a backup, which does include them.",
        );
      }
      const title = bench.fields?.name ?? bench.view.title;
      parts.download(await post("write-network", JSON.stringify({ ...bench.source, title })), `${title}.bif`);
    } catch (error) {
      this.#refusal.replaceChildren(problem(error.message));
    }
  }
}

export const mount = (host) => mountPart(host, Editor, styled, ready);
