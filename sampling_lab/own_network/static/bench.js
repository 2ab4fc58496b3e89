// The network on screen. What is typed is kept at once as a draft; the server then applies it.

import * as shelf from "../storage/shelf.js";
import { ask } from "../ui/server.js";

export const KIND = "network";
export const OWN = "own:";

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Its event, "view", comes whenever there is something new to show. */
export class Bench extends EventTarget {
  link = ""; // what a lesson's link calls the network
  view = null; // the server's last account of it
  variable = "";
  refusal = "";
  #viewed = null; // the source that the view is of
  #queue = Promise.resolve();

  get id() {
    return this.link.startsWith(OWN) ? this.link.slice(OWN.length) : undefined;
  }

  get fields() {
    return shelf.get(this.id)?.fields;
  }

  /** By variable and part: see drafts.py. */
  get drafts() {
    return JSON.parse(this.fields?.drafts ?? "{}");
  }

  get source() {
    return this.id ? { packed: this.fields?.text } : { link: this.link };
  }

  /** What was typed in the network that is left is applied first. */
  open(link) {
    this.#run(() => this.view && this.#hasFreshDrafts() && this.#exchange());
    return this.#run(() => {
      Object.assign(this, { link, view: null, variable: "", refusal: "" });
      this.dispatchEvent(new Event("view"));
      return this.#exchange();
    });
  }

  /** Applies the drafts, and then any action. */
  refresh(action) {
    const { variable } = this;
    // An action means the variable that was on screen, even if a second press finds another there.
    return this.#run(() => this.#exchange(this.#follow(variable) === this.variable ? action : undefined));
  }

  /** Applies nothing: the drafts may be another tab's, and still being typed. */
  look() {
    return this.#run(async () => {
      const { source, variable } = this;
      const view = await ask("edit-network", { ...source, drafts: {}, variable }).catch((error) => {
        if (!same(source, this.#viewed)) this.view = null; // Cells typed into it would land elsewhere.
        throw error;
      });
      this.#viewed = source;
      Object.assign(this, { view, variable: view.variable, refusal: "" });
    });
  }

  select(variable) {
    return this.#run(() => {
      this.variable = this.#follow(variable);
      return this.#exchange();
    });
  }

  /** Adds an arrow, and shows the table that it has changed. */
  join(tail, head) {
    this.select(head);
    return this.#run(() => {
      const parents = this.view.parents.map(([name]) => name);
      if (this.refusal || parents.includes(this.#follow(tail))) return;
      return this.#exchange({ do: "parents", parents: [...parents, this.#follow(tail)] });
    });
  }

  settled() {
    return this.#queue;
  }

  /** `typed` is a text, or for the cells a text by place. Undefined discards the draft. */
  type(part, typed) {
    const { drafts, view } = this;
    const draft = Object.hasOwn(drafts, view.variable) ? drafts[view.variable] : {};
    const all = { ...drafts, [view.variable]: { ...draft, [part]: typed === undefined ? typed : { typed } } };
    shelf.change(this.adopt(), { drafts: JSON.stringify(all) }, typed === undefined ? "" : part, {
      patient: true,
    });
  }

  /** The first change to a network that one was given puts a copy on the shelf. */
  adopt() {
    if (!this.id) {
      this.link = OWN + shelf.add(KIND, this.view.title, this.view.packed);
      this.#viewed = this.source;
      this.#run(() => {}); // It is shown once the change is in.
    }
    return this.id;
  }

  #follow(variable) {
    const renamed = this.view?.renamed ?? {};
    return Object.hasOwn(renamed, variable) ? renamed[variable] : variable;
  }

  #hasFreshDrafts() {
    return Object.values(this.drafts).some((draft) => Object.values(draft).some(({ problem }) => !problem));
  }

  #run(work) {
    this.#queue = this.#queue
      .then(work)
      .catch(({ message }) => Object.assign(this, { refusal: message, variable: this.view?.variable ?? "" }))
      .then(() => this.dispatchEvent(new Event("view")));
    return this.#queue;
  }

  async #exchange(action) {
    const [sent, source] = [this.drafts, this.source];
    const view = await ask("edit-network", { ...source, drafts: sent, variable: this.variable, action });
    // An edit came between, by hand or from another tab. Start again from that.
    if (!same(source, this.source) || !same(sent, this.drafts)) return this.#exchange(action);
    const isChanged = this.id ? view.packed !== null : Boolean(action) && !view.refusal;
    if (isChanged || !same(sent, view.drafts)) {
      const fields = { drafts: JSON.stringify(view.drafts), ...(isChanged && { text: view.packed }) };
      shelf.finish(this.adopt(), fields, { alone: Boolean(action) });
    }
    this.#viewed = this.source;
    Object.assign(this, { view, variable: view.variable, refusal: view.refusal });
  }
}
