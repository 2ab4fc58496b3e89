// A card's other texts: those that stand beside the present one, and all its earlier versions.

import { differences } from "../storage/versions.js";
import { button, dateOf, element, longList, quiet, row } from "../ui/parts.js";
import { fullCard, richText, wholeCard, wordsOf } from "./text.js";

const NAMES = { front: "front", back: "back", extra: "note", link: "link", topic: "topic" };

function sourceOf({ how, file, at, over, record }) {
  if (how === "given") return "From the course";
  const done = how === "import" ? `Imported${file ? ` from ${file}` : ""}` : over ? "Edited" : "Written";
  return `${record.removed ? "Deleted" : done}, ${dateOf(at)}`;
}

function fieldOf(card, field) {
  if (field === "front") return wholeCard({ ...card, back: "", pictures: [] });
  if (field === "pictures") return wholeCard({ parts: [""], blanks: [], pictures: card.pictures });
  return richText([card[field]].flat().join(" ") || "(empty)");
}

/** With `onChoose(card, field, rival)`, each offers a choice between the two texts. */
export const rivalNotes = ({ card, rivals }, onChoose) =>
  rivals.map(([field, version]) => {
    const choice = (name, chosen) => button(name, () => onChoose(chosen, field, version));
    return element(
      "div",
      { class: "rival" },
      element("strong", {}, `Another version of the ${NAMES[field] ?? field}`),
      fieldOf(version.record, field),
      quiet(`${sourceOf(version)}.${onChoose ? "" : " To choose between the versions, edit the card."}`),
      onChoose
        ? row(choice("Use this version", version.record), choice("Keep the current version", card))
        : "",
    );
  });

export function historyOf({ versions, card }, onChoose) {
  const shown = versions.filter(
    ({ how, record }, i) => (how !== "given" || !i) && (wordsOf(record) || record.pictures?.length),
  );
  const entry = (version) => {
    const words = sourceOf(version) + (version.isLive ? "" : " (undone)");
    const back = button("Go back to this", () => onChoose(version.record), {
      label: `Go back to this: ${words}`,
    });
    const text = element("div", {}, quiet(words), fullCard(version.record));
    return element("div", { class: "offer" }, text, differences(card, version.record).length ? back : "");
  };
  const summary = element("summary", {}, `History (${shown.length})`);
  return element("details", {}, summary, longList("History", shown.toReversed(), entry)[1]);
}
