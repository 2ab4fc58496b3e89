// The controls for one variable: its name, states, parents and table.

import { button, element, field, fill, offer, problem, quiet, row, select } from "../ui/parts.js";

const ROWS_AT_A_TIME = 40;
const textBox = (more) => element("input", { type: "text", autocomplete: "off", spellcheck: false, ...more });

export class VariableForm {
  #picker = select("Variable", []);
  #boxes = { name: textBox(), states: textBox() };
  #parents = element("div", { class: "row", role: "group", "aria-label": "Parents" });
  #newParent = select("Add a parent", []);
  #problems = element("div");
  #table = element("div", { class: "table" });
  #cells = [];
  #shown = {}; // what each piece was last drawn from, so that it keeps the focus unless it must change

  constructor(bench) {
    this.bench = bench;
    this.#picker.onchange = () => bench.select(this.#picker.value);
    for (const [part, box] of Object.entries(this.#boxes))
      this.#connect(box, () => bench.type(part, box.value));
    this.#newParent.onchange = () => this.#setParents([...this.#parentNames, this.#newParent.value]);
    const add = button("Add a variable", () => bench.refresh({ do: "add" }));
    const remove = button("Remove", () => bench.refresh({ do: "remove" }));
    this.root = element(
      "div",
      { class: "stack" },
      row(field("Variable", this.#picker), add, remove),
      row(field("Name", this.#boxes.name), field("States", this.#boxes.states)),
      row(element("span", {}, "Parents"), this.#parents, this.#newParent),
      this.#table,
      this.#problems,
    );
  }

  get #parentNames() {
    return this.bench.view.parents.map(([name]) => name);
  }

  get #draft() {
    const { drafts, view } = this.bench;
    return Object.hasOwn(drafts, view.variable) ? drafts[view.variable] : {};
  }

  #connect(box, keep) {
    box.oninput = keep;
    box.onchange = () => this.bench.refresh();
  }

  #setParents(parents) {
    if (parents.every(Boolean)) this.bench.refresh({ do: "parents", parents });
  }

  #isNew(piece, from) {
    return this.#shown[piece] !== (this.#shown[piece] = JSON.stringify(from));
  }

  show() {
    const { view, drafts, refusal } = this.bench;
    const isOpen = (name) => Object.hasOwn(drafts, name) && Object.keys(drafts[name]).length;
    offer(
      this.#picker,
      view.variables.map((name) => [name, isOpen(name) ? `${name} (unfinished)` : name]),
      view.variable,
    );
    const draft = this.#draft;
    fill(this.#boxes.name, draft.name?.typed ?? view.variable);
    fill(this.#boxes.states, draft.states?.typed ?? view.written);
    const others = view.variables.filter((name) => ![view.variable, ...this.#parentNames].includes(name));
    offer(this.#newParent, [["", "Add a parent…"], ...others.map((name) => [name, name])], "");
    if (this.#isNew("parents", this.#parentNames)) this.#showParents();
    if (this.#isNew("table", [view.states, view.parents, !view.cells])) this.#layOutTable();
    this.#fillCells();
    const problems = Object.entries(draft).filter(([, each]) => each.problem);
    if (!this.#isNew("problems", [refusal, problems.map(([part, each]) => [part, each.problem])])) return;
    const retype = (name, part, typed) =>
      button(name, () => this.bench.type(part, typed()) || this.bench.refresh());
    // What stood in the way of a name or of states may have gone since.
    const choices = (part) =>
      row(
        part in this.#boxes ? retype("Try it again", part, () => this.#boxes[part].value) : "",
        retype("Discard it", part, () => undefined),
      );
    const kept = ([part, each]) =>
      problem(element("p", {}, `${each.problem} What you typed is kept as a draft.`), choices(part));
    this.#problems.replaceChildren(...problems.map(kept), refusal && problem(refusal));
  }

  #showParents() {
    const hadFocus = this.#parents.contains(document.activeElement);
    const without = (name) => () => this.#setParents(this.#parentNames.filter((other) => other !== name));
    const chip = (name) => button(`${name} ✕`, without(name), { label: `Remove the parent ${name}` });
    this.#parents.replaceChildren(...this.#parentNames.map(chip));
    if (hadFocus) this.#newParent.focus();
  }

  #layOutTable() {
    const { states, parents, cells } = this.bench.view;
    const focused = this.#cells.indexOf(document.activeElement);
    this.#cells = [];
    if (!cells)
      return this.#table.replaceChildren(
        quiet("This table is too large to edit here. Download the network, and edit the file."),
      );
    const headings = [...parents.map(([name]) => name), ...states.map((state) => `P(${state})`)];
    const head = element(
      "thead",
      {},
      element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text))),
    );
    const body = element("tbody");
    const extend = () => {
      const rows = Math.min(ROWS_AT_A_TIME, (cells.length - this.#cells.length) / states.length);
      for (let n = 0; n < rows; n++) body.append(this.#row(body.children.length));
      more.hidden = this.#cells.length === cells.length;
      this.#fillCells();
    };
    const more = button("Show more rows", extend);
    const scroll = element("div", { class: "scroll" }, element("table", {}, head, body), more);
    this.#table.replaceChildren(
      scroll,
      quiet(
        "Each row of this conditional probability table must sum to 1. " +
          "If you leave a cell empty, it gets the remaining probability.",
      ),
    );
    extend();
    this.#cells[focused]?.focus();
  }

  #row(number) {
    const { states, parents } = this.bench.view;
    const given = [];
    for (const [, each] of parents.toReversed()) {
      given.unshift(each[number % each.length]);
      number = Math.floor(number / each.length);
    }
    const cell = (state) => {
      const place = this.#cells.length;
      const label = `P(${state}${given.length ? ` | ${given.join(", ")}` : ""})`;
      const box = textBox({ "aria-label": label, placeholder: "the rest", maxlength: 40, size: 7 });
      this.#connect(box, () => this.bench.type("cells", { ...this.#draft.cells?.typed, [place]: box.value }));
      this.#cells.push(box);
      return element("td", {}, box);
    };
    return element(
      "tr",
      {},
      ...given.map((state) => element("th", { scope: "row" }, state)),
      ...states.map(cell),
    );
  }

  #fillCells() {
    const typed = this.#draft.cells?.typed ?? {};
    this.#cells.forEach((box, place) => {
      fill(box, typed[place] ?? this.bench.view.cells[place]);
      box.classList.toggle("draft", place in typed);
    });
  }
}
