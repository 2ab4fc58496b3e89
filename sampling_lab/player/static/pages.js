// What a clicker does to a lecture. It knows nothing of the page, and steers a `screen`.

const BACK_THROUGH_THE_RUN = [["isPastStart", "stop before"], ["isAsked", "question"], "scene before"];

/**
 * For each phase, what a press does: the first move whose condition holds, or else the last.
 * A move is a phase to enter, or one of the actions in `turn`. In "verdict" the votes stand beside the truth.
 */
const TURNS = {
  question: { back: ["scene before"], forward: [["hasVotes", "votes"], "run"] },
  votes: { back: [["mayArgue", "ask again"], "question"], forward: [["hasRun", "run"], "verdict"] },
  steps: { back: BACK_THROUGH_THE_RUN, forward: ["next stop"] },
  result: { back: BACK_THROUGH_THE_RUN, forward: [["hasGuesses", "verdict"], "next scene"] },
  verdict: { back: [["hasRun", "result"], "votes"], forward: ["next scene"] },
};

/**
 * @typedef {object} Screen
 * @property {number} step
 * @property {object} [room] With the `poll` of the slide on screen, if it has one.
 * @property {() => void} showPhase Shows the phase from its start.
 * @property {(direction: number) => void} moveToStop
 * @property {(number: number) => void} askFor Another slide, which `present` then gets.
 */

export class Pages {
  phase;
  #awaited;
  #finished = new Set();

  /** @param {Screen} screen */
  constructor(screen) {
    this.screen = screen;
  }

  get start() {
    return Math.min(this.slide.start ?? 0, this.slide.scene.steps);
  }

  get showsVotes() {
    return ["votes", "verdict"].includes(this.phase);
  }

  get isAnswered() {
    return ["result", "verdict"].includes(this.phase);
  }

  get #facts() {
    const { slide, screen } = this;
    const poll = screen.room?.poll;
    const isSampled = Boolean(poll?.isSampled);
    // Bars that cannot be fetched are passed over. The class's draws never give way to simulated ones.
    const hasVotes = poll?.hasVotes && (screen.room.isLive || isSampled);
    const hasRun = !isSampled && !("board" in slide);
    return {
      hasVotes,
      hasRun,
      isSampled,
      hasGuesses: hasVotes && hasRun && poll.kind === "number",
      mayArgue: poll && !poll.isOut && !isSampled,
      isAsked: Boolean(slide.experiment),
      isPastStart: screen.step > this.start,
    };
  }

  /** A slide's `id` stays through edits, and its `content` tells whether it has been edited. */
  present(slide) {
    const before = this.slide;
    const asked = (each) => JSON.stringify([each.poll?.kind, each.poll?.question, each.poll?.choices]);
    this.slide = slide;
    if (slide.id === before?.id && slide.content === before.content) {
      this.slide = { ...slide, scene: before.scene }; // The screen knows its scene by identity.
      return false;
    }
    const isBack = this.#awaited === slide.number && slide.number < before.number;
    this.#awaited = undefined;
    const { hasVotes, isSampled } = this.#facts;
    const isVoting = this.screen.room?.poll && slide.id === before?.id && asked(slide) === asked(before);
    if (isVoting) this.enter(this.phase);
    else if (isBack && (this.#finished.has(slide.id) || this.screen.room?.poll?.isOut))
      this.enter(isSampled && hasVotes ? "verdict" : "result");
    else this.enter(slide.experiment ? "question" : slide.scene.steps ? "steps" : "result");
    return true;
  }

  enter(phase) {
    this.#note(phase);
    this.screen.showPhase();
  }

  /** Whoever plays or steps has left the question. Returns whether the phase has changed. */
  stepped(step) {
    const phase = step >= this.slide.scene.steps ? "result" : "steps";
    if (phase === this.phase) return false;
    this.#note(phase);
    return true;
  }

  #note(phase) {
    this.phase = phase;
    if (this.isAnswered) this.#finished.add(this.slide.id);
    this.screen.room?.poll?.follow(this);
  }

  askAgain() {
    this.screen.room.poll.askAgain();
    this.enter("question");
  }

  turn(direction) {
    const [facts, { slide, screen }] = [this.#facts, this];
    const moves = TURNS[this.phase][direction > 0 ? "forward" : "back"];
    const move = moves.slice(0, -1).find(([fact]) => facts[fact])?.[1] ?? moves.at(-1);
    const turnScene = () => screen.askFor((this.#awaited = slide.number + direction));
    const actions = {
      run: () => this.enter(this.start < slide.scene.steps ? "steps" : "result"),
      "ask again": () => this.askAgain(),
      "next stop": () => screen.moveToStop(1),
      "stop before": () => screen.moveToStop(-1),
      "next scene": turnScene,
      "scene before": turnScene,
    };
    if (move in TURNS) this.enter(move);
    else actions[move]();
  }
}
