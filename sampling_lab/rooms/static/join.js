// A student's phone in a room. It keeps its own votes, and says them again until they are counted.

import { readNumber } from "../player/calculator.js";
import { element, markup, textButton } from "../player/dom.js";
import { Line } from "./line.js";

const PATIENCE = 4000; // milliseconds
const TROUBLES = { absent: "No such room is open yet", full: "The room is full" };
const [entry, status, stage, receipt, history] = ["entry", "link", "question", "receipt", "past"].map((id) =>
  document.getElementById(id),
);

const unsaved = new Map(); // in place of localStorage, where that is blocked
const memory = {
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(`lab ${name}`)) ?? unsaved.get(name);
    } catch {
      return unsaved.get(name);
    }
  },
  set(name, value) {
    unsaved.set(name, value);
    try {
      localStorage.setItem(`lab ${name}`, JSON.stringify(value));
    } catch {
      // It lasts until the page is reloaded.
    }
    return value;
  },
};

function square(point, onclick) {
  const picture = markup('<svg viewBox="-1 -1 2 2" role="img" aria-label="The square"></svg>').firstChild;
  const [x, y] = (point ?? []).map(Number);
  picture.innerHTML =
    (onclick ? "" : '<circle r="1" fill="none" stroke="var(--accent)" stroke-width="0.015"/>') +
    (point ? `<circle cx="${x}" cy="${-y}" r="0.05" fill="var(--accent)"/>` : "");
  picture.onclick = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
    onclick?.([x, -y].map((place) => Math.max(-1, Math.min(1, place))));
  };
  return picture;
}

class Phone {
  #drawn = "";
  #heard = 0;

  constructor(code) {
    this.code = code;
    this.line = new Line("phone", code, {
      open: () => {
        // One name for each room, so that two tabs are one voter and two rooms learn nothing of each other.
        this.line.send({
          phone:
            this.kept.phone ?? this.keep({ phone: crypto.getRandomValues(new Uint32Array(4)).join() }).phone,
        });
      },
      message: (said) => this.hear(said),
      down: (why) =>
        (status.textContent = this.kept.news?.isOver ? "" : `${TROUBLES[why] ?? "Reconnecting"}…`),
      isAlive: async () => {
        const asked = Date.now();
        this.line.send({});
        await new Promise((done) => setTimeout(done, PATIENCE));
        return this.#heard >= asked;
      },
    });
    addEventListener("storage", () => this.show());
    this.show();
  }

  /** `votes` has, by round, what was `asked`, `typed` and `given`, and the last `counted` receipt. */
  get kept() {
    return memory.get(`room ${this.code}`) ?? { votes: {} };
  }

  keep(changes) {
    return memory.set(`room ${this.code}`, { ...this.kept, ...changes });
  }

  note(round, changes) {
    const { votes } = this.kept;
    this.keep({ votes: { ...votes, [round]: { ...votes[round], ...changes } } });
  }

  hear(said) {
    this.#heard = Date.now();
    status.textContent = `Room ${this.code}`;
    if (said.receipt) {
      const { round, refused } = said.receipt;
      this.note(round, refused ? { refused } : { counted: said.receipt });
    } else if ("past" in said) {
      this.keep({ news: said });
      this.sent = null; // The room may be a new one, which has not heard the vote.
    } else return;
    if (said.isOver) this.line.close();
    this.send();
    this.show();
  }

  vote(given) {
    const { round, question, choices } = this.kept.news.poll;
    this.note(round, { given, refused: "", asked: { question, choices } });
    this.sent = null; // An answer that was refused gets its reply again.
    this.send();
    this.show();
  }

  guess(typed) {
    const { round } = this.kept.news.poll;
    this.note(round, { typed });
    try {
      this.vote(readNumber(typed));
    } catch (error) {
      this.note(round, { refused: error.message });
      this.show();
    }
  }

  send() {
    const { news, votes } = this.kept;
    const { round, isOpen } = news?.poll ?? {};
    const message = { round, given: votes[round]?.given };
    if (!isOpen || message.given === undefined || !this.line.isOpen) return;
    if (this.sent !== (this.sent = JSON.stringify(message))) this.line.send(message);
  }

  show() {
    const { news, votes } = this.kept;
    const { poll, past = [], title, isOver } = news ?? {};
    const mine = votes[poll?.round] ?? {};
    const point = poll?.kind === "finger" ? mine.given : mine.counted?.point;
    if (this.#drawn !== (this.#drawn = JSON.stringify([poll, title, isOver, point])))
      stage.replaceChildren(...(poll ? this.ask(poll, mine, point) : [this.waiting(news)]));
    for (const choice of stage.querySelectorAll("[data-choice]"))
      choice.ariaPressed = Number(choice.dataset.choice) === (poll.isOpen ? mine.given : mine.counted?.value);
    entry.hidden = Boolean(news);

    const answered = past.flatMap((each) => {
      const { counted, asked } =
        each.rounds.map((round) => votes[round]).findLast((vote) => vote?.counted) ?? {};
      if (!counted) return [];
      return { ...each, ...asked, isRight: each.right[0] <= counted.value && counted.value <= each.right[1] };
    });
    // A question that was reworded and asked again counts once.
    const judged = [...new Map(answered.map((each) => [each.scene, each])).values()];
    const now = judged.find(({ rounds }) => rounds.includes(poll?.round));
    const isRefused = mine.refused && poll.isOpen;
    receipt.className = now ? (now.isRight ? "right" : "wrong") : isRefused ? "wrong" : "";
    const verdict = now?.isRight ? "✓ You were right" : "✗ Your answer was not right";
    receipt.textContent = now ? `${verdict}${numberIn(poll, mine)}.` : poll ? stateOf(poll, mine) : "";
    const wrong = judged.filter(({ isRight }) => !isRight);
    const list = [element("h2", {}, "Questions to review"), element("ul", {}, ...wrong.map(toReview))];
    const score = element(
      "p",
      {},
      `You have got ${judged.length - wrong.length} of ${judged.length} right${isOver ? "" : " so far"}.`,
    );
    history.replaceChildren(...(judged.length ? [score] : []), ...(wrong.length ? list : []));
  }

  waiting(news) {
    if (!news) return "";
    const words = news.isOver
      ? "The room has closed. Thank you!"
      : "You have joined the room. The next question will appear here.";
    return element("div", {}, element("h1", {}, news.isOver ? "" : news.title), element("p", {}, words));
  }

  ask({ kind, question, choices, isOpen }, mine, point) {
    const off = isOpen ? {} : { disabled: "" };
    const parts = [markup(question, "h1")];
    if (kind === "choice")
      for (const [i, choice] of choices.entries()) {
        const node = textButton(element("b", {}, "ABCDEFGH"[i]), () => this.vote(i), {
          "data-choice": i,
          ...off,
        });
        node.append(markup(choice));
        parts.push(node);
      }
    else if (kind === "number") {
      const box = element("input", {
        "aria-label": "Your number",
        autocomplete: "off",
        maxlength: 40,
        ...off,
      });
      box.value = mine.typed ?? "";
      const onsubmit = (event) => event.preventDefault() || this.guess(box.value);
      parts.push(element("form", { onsubmit }, box, element("button", off, "Send")));
    } else if (kind === "finger") parts.push(square(point, (tapped) => isOpen && this.vote(tapped)));
    else if (!point)
      parts.push(textButton(kind === "darts" ? "Throw a dart" : "Take a sample", () => this.vote(true), off));
    else if (kind === "darts") parts.push(square(point));
    return parts;
  }
}

function toReview({ title, link, question = "", choices = [], right: [low, high] }) {
  const answer = choices.length ? markup(choices[low]) : String(Number(((low + high) / 2).toPrecision(4)));
  return element(
    "li",
    {},
    link ? element("a", { href: link, target: "_blank" }, title) : element("b", {}, title),
    markup(question, "p"),
    question && element("p", { class: "right" }, "Answer: ", answer),
  );
}

/** The number that was counted. The box may hold a later text, which could not be read. */
const numberIn = ({ kind }, { counted }) =>
  kind === "number" && counted ? ` (${Number(counted.value.toPrecision(6))})` : "";

function stateOf(poll, mine) {
  const { given, counted, refused } = mine;
  const yours = `Your answer${numberIn(poll, mine)} was counted.`;
  if (counted?.words) return counted.words;
  if (!poll.isOpen) return counted ? `Voting has closed. ${yours}` : "Voting has closed.";
  if (refused && counted) return `${refused} Your earlier answer${numberIn(poll, mine)} still counts.`;
  if (refused || given === undefined) return refused ?? "";
  if (JSON.stringify(counted?.given) !== JSON.stringify(given)) return "Sending…";
  return `${yours} You can still change it.`;
}

const typed = new URLSearchParams(location.search).get("room") ?? "";
const code = typed.replace(/[^a-z\d]/gi, "").toUpperCase();
entry.hidden = false;
entry.elements.room.value = code;
if (code) new Phone(code);
