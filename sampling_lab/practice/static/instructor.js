// For instructors: a set of versions, as a worksheet with its key, or as a question bank.

import { deleteButton } from "../storage/controls.js";
import * as shelf from "../storage/shelf.js";
import {
  button,
  bytesOf,
  checkbox,
  dateOf,
  download,
  element,
  field,
  groupBy,
  problem,
  quiet,
  row,
} from "../ui/parts.js";
import { ask } from "../ui/server.js";

const KIND = "set";

/** The server forgets a set's seed, so its key is nowhere else. */
function keptSet({ id, fields: { name, text } }, onDeleted, isLatest) {
  const files = JSON.parse(text).map(({ title, name: file, data }) =>
    button(title, () => download(bytesOf(data), file), { label: !isLatest && `${title}: ${name}` }),
  );
  const erase = deleteButton(id, name, onDeleted);
  return element("div", { class: "offer" }, element("strong", {}, name), row(...files, erase));
}

export function instructorPanel(kinds) {
  const boxes = new Map(kinds.map(({ id }) => [id, element("input", { type: "checkbox" })]));
  const groups = [...groupBy(kinds, ({ lesson }) => lesson)].map(([lesson, each]) =>
    element(
      "fieldset",
      {},
      element("legend", {}, lesson),
      ...each.map(({ id, name }) => checkbox(name, boxes.get(id))),
    ),
  );
  const tickAll = (checked) => () => boxes.forEach((box) => (box.checked = checked));
  const versions = element("input", { type: "text", inputmode: "numeric", value: 4 });
  const result = element("div", { class: "stack", role: "status" });
  const make = button("Make a set", makeSet, { primary: true });

  const sets = element("div");
  const showSets = () =>
    sets.replaceChildren(...shelf.list(KIND).map((set, i) => keptSet(set, showSets, !i)));
  showSets();

  async function makeSet() {
    const chosen = [...boxes].filter(([, box]) => box.checked).map(([id]) => id);
    make.ariaDisabled = true;
    result.replaceChildren(quiet("Making the questions…"));
    try {
      const { label, files } = await ask("question-set", { kinds: chosen, versions: Number(versions.value) });
      shelf.add(KIND, `Set ${label}, ${dateOf(Date.now())}`, JSON.stringify(files));
      result.replaceChildren(
        element("p", {}, `Set ${label} is ready. The set and its answer key are saved in this browser.`),
      );
      showSets();
    } catch ({ message }) {
      result.replaceChildren(problem(message));
    }
    make.ariaDisabled = false;
  }

  return element(
    "details",
    {},
    element("summary", {}, "For instructors: worksheets and question banks"),
    element(
      "div",
      { class: "stack" },
      quiet(
        "A link to an exercise shows its solution, so do not use a link for marked work. Use these files " +
          "instead. Their numerical questions never appear on this page, but their derivations do. " +
          "Sampling Lab does not collect marks.",
      ),
      row(button("Tick all", tickAll(true)), button("Tick none", tickAll(false))),
      element("div", { class: "kinds" }, ...groups),
      row(field("Versions of each kind", versions), make),
      result,
      sets,
    ),
  );
}
