// The part of the Share dialog that adds the scene to one of the visitor's lectures.

import { health } from "../storage/database.js";
import { Draft } from "../storage/drafts.js";
import * as shelf from "../storage/shelf.js";
import { mountPart, Part } from "../ui/mounting.js";
import { button, element, field, row, select } from "../ui/parts.js";
import { addLecture, KIND, setText } from "./lectures.js";

const oneLine = (text) => text.replace(/[\s\x85]+/g, " ").trim();

class Adding extends Part {
  #title = element("input", { type: "text" });
  #question = element("input", { type: "text" });
  #lecture = select("Lecture", []);
  #outcome = element("p", { role: "status" });

  open({ title, question, link }) {
    this.#title.value = title;
    this.#question.placeholder = question;
    const boxes = { title: this.#title, question: this.#question };
    this.typed = new Draft(`scene from\n${link.replace(/&step=.*/, "")}`, boxes, this);
    this.#offerLectures();
    const add = button("Add to my lecture", () => this.#add());
    for (const box of [this.#title, this.#question])
      box.addEventListener("keydown", ({ key }) => key === "Enter" && this.#add());
    const fields = [
      field("Title in your lecture", this.#title),
      field("Question to ask first", this.#question),
    ];
    const rows = [...fields.map((each) => row(each)), row(field("Lecture", this.#lecture), add)];
    this.root.append(element("div", { class: "panel" }, ...rows, this.#outcome));
  }

  #offerLectures() {
    const choices = [...shelf.list(KIND).map(({ id, fields }) => [id, fields.name]), ["", "A new lecture"]];
    this.#lecture.replaceChildren(...select("", choices).children);
    this.#lecture.selectedIndex = 0;
  }

  async #add() {
    const id = this.#lecture.value || addLecture("");
    const question = oneLine(this.#question.value);
    const lines = [`# ${oneLine(this.#title.value)}`, `link: /${this.host.data.link}`];
    const scene = [...lines, ...(question ? [`ask: ${question}`] : [])].join("\n");
    const { text, name } = shelf.get(id).fields;
    const saving = text.trimEnd().endsWith(scene) || setText(id, `${text.trimEnd()}\n\n${scene}\n`);
    this.typed.discard();
    this.#offerLectures();
    this.#lecture.value = id;
    await saving;
    const warning = health.failures.has(shelf.log)
      ? " This browser cannot save the lecture, so download it from that page."
      : "";
    this.#outcome.textContent = `This scene is in your lecture “${name}”, on the Present page.${warning}`;
  }
}

export const mount = (host) => mountPart(host, Adding, shelf.ready);
