// @ts-check
// The page on which an instructor drops a class's files. Only a zip file goes to the server, to be unpacked.

import { markup } from "../player/dom.js";
import { asCsv } from "../ui/csv.js";
import { mountPart, Part, styles } from "../ui/mounting.js";
import { button, count, download, element, field, filePicker, longList } from "../ui/parts.js";
import { offer, panel, problem, quiet, row, select } from "../ui/parts.js";
import { parsed, post } from "../ui/server.js";
import { firstChoices, markClass, markTable, mistakes, sorted } from "./marking.js";
import { LARGEST_FILE } from "./work.js";

/**
 * @typedef {import("./marking.js").Entry} Entry
 * @typedef {import("./marking.js").Student} Student
 * @typedef {import("./work.js").Assignment} Assignment
 */

const styled = styles(new URL("marks.css", import.meta.url));
const [MOST_FILES, MOST_MISTAKES] = [10_000, 10];
const paragraph = (/** @type {(Node | string)[]} */ ...parts) => element("p", {}, ...parts);

/** @type {(file: File, path: string) => Promise<Entry[]>} */
async function entriesOf(file, path) {
  try {
    if (/\.zip$/i.test(path)) return await parsed(post("unzip", file, { name: path }));
    if (file.size > LARGEST_FILE) throw new Error("It is too large to be a file of answers.");
    return [{ path, text: await file.text() }];
  } catch (error) {
    return [{ path, problem: /** @type {Error} */ (error).message }];
  }
}

/**
 * The files in what was dropped. Safari turns a downloaded zip file into a folder.
 * @returns {Promise<[File, string][]>}
 */
async function filesIn(/** @type {any} */ entry) {
  if (entry.isFile)
    return [[await new Promise((done, fail) => entry.file(done, fail)), entry.fullPath.slice(1)]];
  const reader = entry.createReader();
  /** @type {any[]} */
  const found = [];
  for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length;)
    if (found.push(...(await Promise.all(some.map(filesIn))).flat()) > MOST_FILES) break;
  return found;
}

class Marks extends Part {
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Assignment[]} */
  #assignments = [];
  #status = element("div", { role: "status" });
  #choice = select("Assignment", []);
  #results = element("div", { class: "stack" });

  open = (/** @type {any} */ { assignments }) => {
    this.#assignments = assignments;
    const picker = filePicker(() => this.#add(Promise.resolve([...picker.files].map((f) => [f, f.name]))));
    picker.multiple = true;
    const clear = button("Clear", () => ((this.#entries = []), (picker.value = ""), this.#show()));
    const zone = element("div", { class: "panel drop" }, row(field("The class's files", picker), clear));
    zone.append(quiet("You can also drop the files, a folder or a zip file anywhere on this page."));
    document.addEventListener("dragover", (event) => event.preventDefault(), this);
    document.addEventListener("drop", (event) => this.#drop(event), this);
    this.#choice.onchange = () => this.#show();
    this.root.classList.add("marks", "stack");
    this.root.append(zone, this.#status, this.#results);
  };

  #drop(/** @type {DragEvent} */ event) {
    event.preventDefault();
    const dropped = [...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
    this.#add(Promise.all(dropped.map(filesIn)).then((lists) => lists.flat()));
  }

  /** Late files can be added to those that are here. A file that is chosen again is read once. */
  async #add(/** @type {Promise<[File, string][]>} */ coming) {
    this.#status.replaceChildren(quiet("Reading the files…"));
    try {
      const files = (await coming).filter(([{ name }]) => !name.startsWith("."));
      if (files.length > MOST_FILES) throw new Error(`The limit is ${count(MOST_FILES, "file")} at a time.`);
      const read = (await Promise.all(files.map(([file, path]) => entriesOf(file, path)))).flat();
      const all = [...this.#entries, ...read];
      this.#entries = [...new Map(all.map((entry) => [JSON.stringify(entry), entry])).values()];
      this.#show();
    } catch (error) {
      this.#status.replaceChildren(problem(/** @type {Error} */ (error).message));
    }
  }

  #show() {
    const { files, unread } = sorted(this.#entries, this.#assignments);
    const found = [...files].filter(([, its]) => its.length).sort(([, a], [, b]) => b.length - a.length);
    const [assignment, handed] = found.find(([{ id }]) => id === this.#choice.value) ?? found[0] ?? [];
    const choices = found.map(([{ id, title }, its]) => [id, `${title} (${count(its.length, "file")})`]);
    offer(this.#choice, choices, assignment?.id);
    const { students, repeated } = assignment
      ? markClass(assignment, handed)
      : { students: [], repeated: [] };
    const foreign = found
      .filter(([other]) => other !== assignment)
      .flatMap(([{ title }, its]) =>
        its.map(({ path }) => ({ path, problem: `It has the answers to “${title}”.` })),
      );
    const left = [...unread, ...foreign, ...repeated];
    const finished = students.filter(({ isFinished }) => isFinished).length;
    const words = `${count(students.length, "student")} handed in, and ${finished} answered every question.`;
    const unmarked = left.length ? ` See the ${count(left.length, "note")} on files below.` : "";
    this.#status.replaceChildren(this.#entries.length ? paragraph(element("b", {}, words), unmarked) : "");
    const why = (/** @type {Entry} */ { path, problem }) => paragraph(element("b", {}, path), `: ${problem}`);
    this.#results.replaceChildren(
      found.length > 1 ? row(field("Assignment", this.#choice)) : "",
      left.length
        ? element(
            "section",
            { class: "panel" },
            ...longList("Damaged, foreign and repeated files", left, why),
          )
        : "",
      ...(assignment
        ? [studentPanel, mistakePanel, questionPanel].map((draw) => draw(assignment, students))
        : []),
    );
  }
}

/** @typedef {(assignment: Assignment, students: Student[]) => HTMLElement} Draw */

/** @type {Draw} */
function studentPanel(assignment, students) {
  const { questions, title } = assignment;
  const marked = questions.filter(({ role }) => role === "marked").length;
  const heads = ["Student", "Answered", "Right at the first try", "Right in the end", "Notes"];
  const rows = students.map(({ file, answered, isFinished, rightAtOnce, right, notes }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", title: file.path }, file.name.trim() || file.path),
      ...[`${answered} of ${questions.length}${isFinished ? " ✓" : ""}`, `${rightAtOnce} of ${marked}`]
        .concat(`${right} of ${marked}`, notes.join("\n"))
        .map((text) => element("td", {}, text)),
    ),
  );
  const head = element("tr", {}, ...heads.map((text) => element("th", { scope: "col" }, text)));
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows));
  const save = () => download(asCsv(markTable(assignment, students)), `${title} - marks.csv`);
  return panel(
    title,
    element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Students" }, table),
    row(button("Download the marks as CSV", save, { primary: true })),
  );
}

/** @type {Draw} */
function mistakePanel(assignment, students) {
  const items = mistakes(assignment, students)
    .slice(0, MOST_MISTAKES)
    .map(({ number, words, students: who }) => {
      const { title, scene } = assignment.questions[number - 1];
      const where = element("b", {}, `${count(who.size, "student")}, in question ${number} (${title}): `);
      return element(
        "li",
        {},
        where,
        words,
        " ",
        element(
          "a",
          { href: scene, target: "_blank" },
          scene.includes("chapter=course-") ? "Open the question ↗" : "Open the scene ↗",
        ),
      );
    });
  const none = quiet("No wrong answer matched a mistake that the app can name.");
  return panel("The commonest mistakes", items.length ? element("ul", {}, ...items) : none);
}

/** @type {Draw} */
function questionPanel({ questions }, students) {
  const parts = questions.map(({ role, title, html, versions }, i) => {
    const tried = students.filter(({ answers }) => answers[i].tries.length);
    const bar = (/** @type {Node | string} */ label, /** @type {number} */ value) =>
      element(
        "label",
        { class: "bar" },
        element("span", {}, label),
        element("progress", { value, max: students.length }),
        element("span", {}, String(value)),
      );
    const asked = html ? markup(html.question, "p") : versions[1] ? "" : paragraph(versions[0].question);
    const heading = element("h3", {}, `${i + 1}. ${title}`);
    if (role === "text") {
      const said = (/** @type {Student} */ { file, answers }) =>
        element("p", { class: "text" }, element("b", {}, `${file.name}: `), answers[i].tries[0].words);
      return [heading, asked, longList(`Answers to question ${i + 1}`, tried, said)[1]];
    }
    if (html?.choices.length) {
      const label = (/** @type {number} */ place) =>
        markup(html.choices[place] + (place === html.answer ? " <b>✓ correct</b>" : ""));
      return [heading, asked, ...firstChoices(tried, i, html.choices.length).map((n, k) => bar(label(k), n))];
    }
    const howMany = (/** @type {"isRight" | "isRightAtOnce"} */ how) =>
      tried.filter(({ answers }) => answers[i][how]).length;
    return [
      ...[heading, asked, bar("Answered", tried.length)],
      ...[
        bar("Right at the first try", howMany("isRightAtOnce")),
        bar("Right in the end", howMany("isRight")),
      ],
    ];
  });
  return panel(
    "First predictions and answers",
    ...parts.map((each) => element("div", { class: "stack" }, ...each)),
  );
}

export const mount = (/** @type {any} */ host) => mountPart(host, Marks, styled);
