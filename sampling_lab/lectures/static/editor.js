// Writing lectures. Every key is saved at once; the page above follows through storage/link.js.

import { backupOffer, backupPanel, ready, storageWarnings } from "../storage/backup.js";
import { ShelfControls } from "../storage/controls.js";
import * as shelf from "../storage/shelf.js";
import { mountPart, Part } from "../ui/mounting.js";
import * as parts from "../ui/parts.js";
import { decoded, post } from "../ui/server.js";
import { addLecture, KIND, setText } from "./lectures.js";
import { SceneList } from "./scenes.js";

const { button, element, field, quiet, row } = parts;
const EXAMPLE =
  "# A tight envelope\nlink: /rejection?seed=7\nask: What fraction of the proposals is accepted?";
const PATIENCE = 3000; // milliseconds for the stage to follow

class Editor extends Part {
  id;
  #controls = new ShelfControls(KIND, this);
  #picker = parts.select("Lecture to edit", []);
  #text = element("textarea", { rows: 11, spellcheck: false, placeholder: EXAMPLE });
  #download = button("Download", () => this.#save());
  #present = button("Present it", () => this.#presentIt());
  #mistake = element("div");
  #refusal = element("div");
  #asking;
  #isHandedOver = false;
  #scenes = new SceneList(
    () => this.#text.value,
    (text) => this.#write(text),
    () => this.choose(addLecture("")),
  );

  get #isInUse() {
    return this.root.contains(document.activeElement);
  }

  open({ presented }) {
    const { undo, redo, remove, status, question, bin } = this.#controls;
    this.id = presented;
    this.#picker.onchange = () => this.choose(this.#picker.value);
    this.#text.oninput = () => this.#write(this.#text.value, "text");
    const opener = field(
      "Open a lecture file",
      parts.filePicker((file) => this.#openFile(file)),
    );
    const fresh = button("New lecture", () => this.choose(addLecture("")));
    this.root.append(
      element(
        "div",
        { class: "stack" },
        storageWarnings(this.signal),
        quiet(
          "To add a scene from any lesson, press Share and then Add to my lecture. " +
            "You can also write a lecture here.",
        ),
        row(field("Lecture to edit", this.#picker), fresh, opener),
        this.#refusal,
        this.#scenes.root,
        row(field("Lecture text", this.#text)),
        this.#mistake,
        row(this.#present, this.#download, undo, redo, remove, status),
        question,
        bin,
        backupOffer(this.signal),
        backupPanel(() => (this.presented ? this.choose(this.id) : this.show())),
      ),
    );
    shelf.log.addEventListener("elsewhere", () => this.show(), this);
    this.show();
  }

  update({ presented, problem }) {
    // The stage's own list leads here too. While one works here, it is a late echo of an earlier choice.
    if (presented !== this.presented && presented && !this.#isInUse && !this.#isHandedOver)
      this.id = presented;
    this.presented = presented;
    if (presented === this.id) this.#isHandedOver = false;
    this.show();
    const mistake = presented === this.id ? problem : "";
    if (mistake !== this.#mistake.textContent)
      this.#mistake.replaceChildren(mistake && parts.problem(mistake));
  }

  choose(id) {
    this.id = id;
    this.#refusal.replaceChildren();
    this.show();
    if (!this.id) return;
    shelf.use(this.id);
    this.#askStage();
  }

  /** The keys go to the stage, so that a clicker drives the lecture. */
  async #presentIt() {
    await this.#scenes.settle();
    this.choose(this.id);
    this.#isHandedOver = true;
    document.activeElement.blur();
    this.root.closest("[data-testid=stMain]").scrollTo(0, 0);
  }

  /** A trigger just after this one, such as the shelf's report, carries the old address and cancels it. */
  #askStage(retries = 2) {
    this.host.setTriggerValue("present", this.id);
    clearTimeout(this.#asking);
    const isOnline = () => this.root.closest("[data-test-connection-state=CONNECTED]");
    const isBehind = () =>
      isOnline() && (this.#isInUse || this.#isHandedOver) && this.id && this.presented !== this.id;
    if (retries) this.#asking = setTimeout(() => isBehind() && this.#askStage(retries - 1), PATIENCE);
  }

  show() {
    const lectures = shelf.list(KIND);
    const shown = lectures.find(({ id }) => id === this.id) ?? lectures[0];
    this.id = shown?.id;
    parts.offer(
      this.#picker,
      lectures.map(({ id, fields }) => [id, fields.name]),
      this.id,
    );
    this.#picker.closest("label").hidden = this.#download.hidden = this.#present.hidden = !shown;
    parts.fill(this.#text, shown?.fields.text ?? "");
    this.#scenes.update(this.id);
    this.#controls.update();
  }

  #write(text, box) {
    this.id ??= addLecture("");
    setText(this.id, text, box);
    this.show();
    if (this.presented !== this.id) this.#askStage();
  }

  async #save() {
    const { id } = this;
    const unfinished = await this.#scenes.settle();
    const { name, text } = shelf.get(id).fields;
    parts.download(unfinished.join("") + text, `${name}.lecture.txt`);
  }

  async #openFile(file) {
    try {
      const text = await decoded(post("read-lecture", file));
      const known = shelf.list(KIND).find(({ fields }) => fields.text === text);
      this.choose(known?.id ?? addLecture(text, file.name.replace(/(\.lecture)?(\.\w+)?$/i, "")));
      this.#isHandedOver = this.presented !== this.id; // The stage is asked again, wherever the focus is.
    } catch (error) {
      this.#refusal.replaceChildren(parts.problem(`${file.name}: ${error.message}`));
    }
  }
}

export const mount = (host) => mountPart(host, Editor, ready);
