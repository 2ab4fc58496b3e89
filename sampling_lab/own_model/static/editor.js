// @ts-check
// Editing the model that the lesson shows. Every key is saved at once, and the first one makes a copy of a
// model that is not the visitor's. The page follows through storage/link.js, and says what it has read.

import { backupOffer, backupPanel, ready, storageWarnings } from "../storage/backup.js";
import { ShelfControls } from "../storage/controls.js";
import { tabMemory } from "../storage/database.js";
import * as shelf from "../storage/shelf.js";
import { mountPart, Part, styles } from "../ui/mounting.js";
import { button, download, element, field, filePicker, fill, problem, row } from "../ui/parts.js";
import { parsed, post } from "../ui/server.js";
import { TableBox, TextBox } from "./boxes.js";
import { addModel, changeModel, fileOf, KIND, modelOf, OWN, twinOf } from "./models.js";
import { Reading, reference } from "./reading.js";

/** @typedef {import("./models.js").Model} Model */

const [IS_OPEN, WANTED] = ["model editor", "model wanted"];
const BLANK = { name: "My model", text: "mu ~ normal(0, 10)\ny ~ normal(mu, 1)", data: "y\n1.2\n0.7\n1.9\n" };
const styled = styles(new URL("editor.css", import.meta.url));

const editing = (/** @type {Node[]} */ ...children) =>
  element("div", { class: "stack editing" }, ...children);

/** The page moves as the editor opens or closes, so a double click would end on an experiment's link. */
function ignoreSecondClick() {
  const ignore = (/** @type {MouseEvent} */ event) =>
    event.detail > 1 && (event.preventDefault(), event.stopPropagation());
  addEventListener("click", ignore, { capture: true, once: true });
}

class Editor extends Part {
  /** @type {any} */
  host;
  #controls = new ShelfControls(KIND, this);
  #toggle = button("", () => (this.#setOpen(!tabMemory.get(IS_OPEN)), ignoreSecondClick()));
  #name = element("input", { type: "text", maxlength: 80, autocomplete: "off" });
  #reading = new Reading();
  #mistake = element("div");
  #refusal = element("div");
  /** @type {{text: TextBox, table: TableBox, forms: HTMLElement[]} | undefined} */
  #boxes;
  /** The last model fetched that is not the visitor's. @type {{link?: string, model?: Model}} */
  #given = {};

  /** The model that was chosen here, until the page shows it. @type {{link: string, from: string} | null} */
  #wanted = tabMemory.get(WANTED);

  /** @returns {string} */
  get #link() {
    return this.#wanted?.link ?? this.host.data.shown;
  }

  get id() {
    const id = this.#link.slice(OWN.length);
    return this.#link.startsWith(OWN) && shelf.get(id) && !shelf.get(id).fields.place ? id : undefined;
  }

  get #model() {
    return this.id ? modelOf(this.id) : this.#given.link === this.#link ? this.#given.model : undefined;
  }

  /** @param {any} data */
  open({ limits, known }) {
    const { undo, redo, remove, status, question, bin } = this.#controls;
    const text = new TextBox(limits.text, (text) => this.#write({ text }, "text"));
    const table = new TableBox(limits, (data, isTyped) => this.#write({ data }, isTyped ? "data" : ""));
    this.#name.oninput = () => this.#write({ name: this.#name.value }, "name");
    this.#name.onblur = () => this.show();
    const forms = [editing(text.root), editing(table.root), editing(row(field("Name", this.#name)))];
    this.#boxes = { text, table, forms };
    const opener = filePicker((/** @type {File} */ file) => this.#openFile(file));
    const fresh = button("New model", () => this.choose(addModel(BLANK)));
    const save = button("Download", () => this.#save());
    for (const each of [undo, redo]) each.classList.add("editing");
    this.root.classList.add("lab-model");
    this.root.append(
      row(this.#toggle, undo, redo),
      editing(storageWarnings(this.signal), question),
      forms[0],
      this.#mistake,
      forms[1],
      this.#reading.root,
      editing(reference(known)),
      forms[2],
      editing(row(fresh, save, remove), status, bin),
      editing(row(field("Open a model file", opener)), this.#refusal, backupOffer(this.signal)),
      editing(element("details", {}, element("summary", {}, "Backup"), backupPanel(this.show.bind(this)))),
    );
    shelf.log.addEventListener("elsewhere", () => this.show(), this);
    addEventListener("popstate", () => this.#want(null), this);
    this.root.addEventListener(
      "focusout",
      () => this.#wanted?.link === this.host.data.shown && this.#want(null),
    );
    this.#setOpen(Boolean(tabMemory.get(IS_OPEN)));
  }

  /** @param {any} data */
  update({ shown, own }) {
    const { link, from } = this.#wanted ?? {};
    // A report from the shelf may carry the old address, and so cancel the choice. So it is kept while in use.
    const isDone = shown === link ? !this.root.contains(document.activeElement) : shown !== from;
    if (isDone) this.#want(null);
    this.#askPage(own);
    this.show();
  }

  #want(/** @type {string | null} */ link) {
    this.#wanted = tabMemory.set(WANTED, link && { link, from: this.host.data.shown });
  }

  /** The page can show an own model only when the shelf has reported it. */
  #askPage(/** @type {string[]} */ own) {
    const link = this.#link;
    if (link !== this.host.data.shown && (own.includes(link) || !link.startsWith(OWN)))
      this.host.setTriggerValue("choose", link);
  }

  choose(/** @type {string | undefined} */ id) {
    this.#want(id ? OWN + id : this.host.data.default);
    this.#refusal.replaceChildren();
    this.#askPage(this.host.data.own);
    this.show();
  }

  #setOpen(/** @type {boolean} */ isOpen) {
    tabMemory.set(IS_OPEN, isOpen);
    this.root.classList.toggle("open", isOpen);
    this.#toggle.textContent = isOpen ? "Close the editor" : "Edit the model";
    this.#toggle.ariaExpanded = isOpen;
    this.#given = this.#given.model ? this.#given : {}; // One that failed to come is asked for again.
    this.show();
  }

  show() {
    const { shown, reading } = this.host.data;
    const mistake = shown === this.#link ? this.host.data.problem : "";
    this.#reading.show(reading);
    if (mistake !== this.#mistake.textContent) this.#mistake.replaceChildren(mistake && problem(mistake));
    if (!this.#boxes || !tabMemory.get(IS_OPEN)) return;
    const [model, { text, table, forms }] = [this.#model, this.#boxes];
    for (const form of forms) form.inert = !model;
    this.#controls.update();
    if (!model) return void this.#fetchGiven(this.#link);
    text.show(model.text, Number(mistake.match(/^Line (\d+)/)?.[1]));
    table.show(model.data);
    if (document.activeElement !== this.#name) fill(this.#name, model.name);
  }

  async #fetchGiven(/** @type {string} */ link) {
    if (this.#given.link === link || link.startsWith(OWN)) return;
    const given = (this.#given = /** @type {{link: string, model?: Model}} */ ({ link }));
    try {
      given.model = await parsed(post("given-model", link));
      this.show();
    } catch (error) {
      this.#mistake.replaceChildren(problem(/** @type {Error} */ (error).message));
    }
  }

  /**
   * @param {Partial<Model>} changes
   * @param {string} box
   */
  #write(changes, box) {
    const model = this.#model;
    if (!model) return;
    const name = `${model.name.replace(/ \(edited\)$/, "")} (edited)`;
    const id = this.id ?? addModel({ ...model, name });
    changeModel(id, changes, box);
    if (id === this.id) this.show();
    else this.choose(id);
  }

  #save() {
    const model = this.#model;
    if (model) download(fileOf(model), `${model.name}.model.txt`);
  }

  async #openFile(/** @type {File} */ file) {
    const refuse = (/** @type {string} */ why) =>
      this.#refusal.replaceChildren(problem(`${file.name}: ${why}`));
    try {
      const { needs, ...model } = await parsed(post("read-model", file, { name: file.name }));
      const id = twinOf(model) ?? addModel(model, true);
      shelf.use(id); // A large shelf reports only the models that were used last.
      this.choose(id);
      if (needs) refuse(`The data are in another file, “${needs}”. Choose it under “Upload a table”.`);
    } catch (error) {
      refuse(/** @type {Error} */ (error).message);
    }
  }
}

export const mount = (/** @type {any} */ host) => mountPart(host, Editor, ready, styled);
