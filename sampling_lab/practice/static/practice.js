// The Practice page: one exercise at a time. The address holds its kind and its seed.

import { TaskForm } from "../player/task.js";
import { ready, storageWarnings } from "../storage/backup.js";
import { tabMemory } from "../storage/database.js";
import { addReview, dueKinds, PRACTICE, updateSchedule } from "../study/collection.js";
import { mountPart, Part, styles } from "../ui/mounting.js";
import { button, element, field, groupBy, problem, quiet, row } from "../ui/parts.js";
import { parsed, post } from "../ui/server.js";
import { instructorPanel } from "./instructor.js";

const styled = ["practice.css", "../player/task.css"].map((name) => styles(new URL(name, import.meta.url)));
const [AGAIN, HARD, GOOD] = [1, 2, 3];
const newSeed = () => String(Math.floor(Math.random() * 1e6));

class Practice extends Part {
  #card = element("section", { class: "panel", "aria-label": "Exercise" });
  #due = element("div");
  #wanted = null;

  async open({ kinds }) {
    Object.assign(this, { kinds, path: location.pathname });
    const groups = [...groupBy(kinds, ({ lesson }) => lesson)].map(([label, each]) =>
      element("optgroup", { label }, ...each.map(({ id, name }) => element("option", { value: id }, name))),
    );
    this.choice = element("select", { onchange: () => this.show(this.choice.value) }, ...groups);
    const again = button("New exercise", () => this.show(this.choice.value));
    this.root.classList.add("practice", "stack");
    this.root.append(
      storageWarnings(this.signal),
      row(field("Kind of exercise", this.choice), again),
      this.#card,
      this.#due,
      quiet(
        "The address of this page is a link to this exercise, with the same numbers. Anyone who has the link can see the solution.",
      ),
      instructorPanel(kinds),
    );
    const link = new URLSearchParams(location.search);
    await this.#showDue();
    this.show(link.get("kind") ?? this.due[0] ?? kinds[0].id, link.get("seed") ?? undefined);
  }

  async #showDue() {
    await updateSchedule().catch(() => {}); // The exercise itself will say that the server is gone.
    const kinds = this.kinds.filter(({ id }) => dueKinds().includes(id));
    this.due = kinds.map(({ id }) => id);
    const buttons = kinds.slice(0, 4).map(({ id, name }) => button(name, () => this.show(id)));
    const more = kinds.length > 4 ? `and ${kinds.length - 4} more` : "";
    this.#due.replaceChildren(...(kinds.length ? [row("Due for more practice:", ...buttons, more)] : []));
  }

  async show(kind, seed = newSeed()) {
    const wanted = (this.#wanted = new URLSearchParams({ kind, seed }));
    const place = this.kinds.findIndex(({ id }) => id === kind);
    this.choice.selectedIndex = Math.max(0, place);
    const reply = await parsed(post("exercise", "", wanted)).catch((error) => ({ error }));
    if (wanted !== this.#wanted || location.pathname !== this.path) return;
    if (reply.error) return this.#card.replaceChildren(problem(reply.error.message));
    history.replaceState(history.state, "", `?${wanted}`);
    const next = this.kinds[(place + 1) % this.kinds.length];
    const form = new TaskForm(
      reply.task,
      (form) => this.#rate(kind, String(wanted), form),
      button("Another of this kind", () => this.show(kind), { primary: true }),
      button("Next kind of exercise", () => this.show(next.id)),
      reply.watch && element("a", { href: reply.watch, target: "_blank" }, "Watch this run in the lesson ↗"),
    );
    const { lesson, name } = this.kinds[place];
    this.#card.replaceChildren(element("h2", {}, `${lesson}: ${name}`), form.root);
    if (document.activeElement !== this.choice) form.focus();
  }

  /** An exercise counts once, at its first miss or else at its end, and not again after a reload. */
  #rate(kind, link, { misses, isRight, isHinted }) {
    if (tabMemory.get("rated") === link) return;
    tabMemory.set("rated", link);
    addReview(
      { deck: { key: PRACTICE }, card: { id: kind } },
      misses || !isRight ? AGAIN : isHinted ? HARD : GOOD,
    );
    this.#showDue();
  }
}

export const mount = (host) => mountPart(host, Practice, ...styled, ready);
