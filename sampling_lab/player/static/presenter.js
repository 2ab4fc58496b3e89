// A player that a clicker drives through a lecture: question, votes, steps, result, next scene.

import { element, markup, textButton } from "./dom.js";
import { SpeakerNotes } from "./notes.js";
import { glide } from "./pace.js";
import { Pages } from "./pages.js";
import { Player, prefersStillness } from "./player.js";

const LINE = 20; // pixels; less than this is only a margin
const UNREACHABLE = [
  "Phones cannot reach this computer.",
  "Use the same network as the class, and restart the app with --host 0.0.0.0.",
];

/** It is the screen that pages.js steers. */
export class Presenter extends Player {
  pages = new Pages(this);
  room = null;
  #heading = element("h1");
  #count = element("span");
  #badge = element("b", { class: "lab-badge" });
  #invitation = element("div", { class: "lab-invitation" });
  #board = element("div", { class: "lab-board", tabindex: 0 });
  #again = textButton("Ask again", () => this.pages.askAgain());
  #loaded;

  /** `turn(number)` asks for another slide, which `present` then gets. */
  constructor(parent, turn) {
    super(parent);
    this.turn = turn;
    this.notes = new SpeakerNotes(this);
    this.root.classList.add("lab-presenter");
    const clicker = [textButton("Back", () => this.turnPage(-1)), textButton("Next", () => this.turnPage(1))];
    const header = element(
      "header",
      { class: "lab-heading" },
      this.#heading,
      this.#badge,
      this.#count,
      this.#again,
      ...clicker,
    );
    this.root.firstElementChild.prepend(header);
    this.overlay.before(this.#board);
    this.root.append(this.#invitation);
    this.controls.tools.prepend(textButton("Notes", () => this.notes.open()));
  }

  get slide() {
    return this.pages.slide;
  }

  get phase() {
    return this.pages.phase;
  }

  present(slide) {
    this.#heading.textContent = slide.title;
    this.#count.textContent = `${slide.number} / ${slide.count}`;
    if (!this.pages.present(slide)) this.#phaseChanged();
    this.arrange();
    this.notes.show();
  }

  showPhase() {
    const { slide, start, phase } = this.pages;
    if (this.boarded !== (this.boarded = slide.board)) {
      this.#board.replaceChildren(markup(slide.board ?? ""));
      this.#board.scrollTo(0, 0);
    }
    this.root.classList.toggle("lab-bare", "board" in slide);
    this.root.dataset.phase = phase;
    const { scene } = slide;
    const asked = this.isAsking ? scene.opening : (slide.start ?? scene.opening);
    const step = { question: asked, steps: start, result: scene.steps }[phase];
    // The votes may be slow to come. Until then, this slide's own picture stays as it is.
    if (step !== undefined || this.stagedId !== slide.id) this.#show(scene, step ?? 0);
    this.stagedId = slide.id;
    this.#phaseChanged();
  }

  #show(scene, step) {
    const { experiment, shows = [] } = this.slide;
    this.root.classList.toggle("lab-boarded", scene === this.slide.scene && "board" in this.slide);
    this.isStaging = true;
    if (this.#loaded === (this.#loaded = scene)) this.seek(step);
    else this.load(scene, { step, experiment, shows: scene === this.slide.scene ? shows : [] });
    this.isStaging = false;
  }

  #phaseChanged() {
    this.root.dataset.phase = this.phase;
    this.prediction.show(this.pages.isAnswered);
    if (this.room?.isOn) this.room.tell();
    this.roomChanged();
  }

  roomOpened() {
    this.pages.enter(this.slide.experiment ? "question" : this.phase);
  }

  roomChanged() {
    if (!this.slide) return;
    const { room, root } = this;
    const { showsVotes } = this.pages;
    const picture = room?.picture;
    if (
      picture &&
      picture !== this.#loaded &&
      (showsVotes || (room.poll.isSampled && this.phase === "question"))
    )
      this.#show(picture, picture.steps);
    const invitation = room?.isOn ? room.kept : this.slide;
    if (this.invited !== (this.invited = invitation)) this.#invite(invitation);
    root.classList.toggle("lab-in-room", Boolean(room?.isOn));
    root.classList.toggle("lab-voting", showsVotes || (this.phase === "question" && Boolean(room?.poll)));
    this.#again.hidden = !(room?.poll && !room.poll.isOpen && ["question", "votes"].includes(this.phase));
    this.#badge.hidden = !room?.isOn;
    if (!room?.isOn) return ["data-room", "data-votes"].forEach((name) => this.#badge.removeAttribute(name));
    Object.assign(this.#badge.dataset, { room: room.kept.code, votes: room.votes });
    const counts = room.poll
      ? `${room.votes} of ${Math.max(room.votes, room.phones)} voted`
      : `${room.phones} joined`;
    this.#badge.textContent = `${room.kept.code} · ${room.isLive ? counts : "reconnecting"}`;
  }

  #invite({ qr, address, code }) {
    if (code && address === null)
      return this.#invitation.replaceChildren(
        ...UNREACHABLE.map((line) => element("p", { role: "alert" }, line)),
      );
    const place = address?.replace(/^http:\/\/|\/$/g, "");
    const lines = code
      ? [`${place}/join`, element("b", {}, code)]
      : qr
        ? ["Follow on your phone", place]
        : [];
    this.#invitation.replaceChildren(
      qr ? element("img", { src: qr, alt: `QR code of this ${code ? "room" : "scene"}` }) : "",
      ...lines.map((line) => element("p", {}, line)),
    );
  }

  /** A lecture that has its own question has chosen what to show with it. */
  get isAsking() {
    const { experiment, hidesAnswer } = this.slide;
    return this.phase === "question" && Boolean(experiment.id || hidesAnswer);
  }

  show(step) {
    const isByHand = !this.isStaging && (step !== this.step || this.playing) && !this.pages.showsVotes;
    if (isByHand && this.#loaded === this.slide.scene && this.pages.stepped(step)) this.#phaseChanged();
    super.show(step);
    this.prediction.show(this.pages.isAnswered);
  }

  /** With no run on screen to step through, a stray key must not give the answer away. */
  meaningOf(key) {
    const isVoting = this.pages.showsVotes || (this.phase === "question" && this.room?.poll);
    const pages = { ArrowRight: "PageDown", " ": "PageDown", ArrowLeft: "PageUp", Home: "", End: "" };
    return isVoting || "board" in this.slide ? (pages[key] ?? key) : key;
  }

  /** Whoever has scrolled back to the slide from a form that still has the focus means the clicker for it. */
  claims({ key }, target) {
    const isOnScreen = this.root.getBoundingClientRect().top >= 0;
    return key.startsWith("Page") && isOnScreen && target.getBoundingClientRect?.().top > innerHeight;
  }

  /** A text that is longer than the slide is paged through first. */
  turnPage(direction) {
    const { scrollTop, clientHeight, scrollHeight } = this.#board;
    const unseen = direction > 0 ? scrollHeight - clientHeight - scrollTop : scrollTop;
    if (unseen > LINE) this.#board.scrollBy(0, direction * (clientHeight - 2 * LINE));
    else this.pages.turn(direction);
  }

  moveToStop(direction) {
    const stop = this.nextStop(direction) ?? (direction > 0 ? this.scene.steps : 0);
    if (direction < 0) this.seek(Math.max(stop, this.pages.start));
    else if (this.playing || prefersStillness()) this.seek(stop);
    else this.run(glide(stop - this.step), stop);
  }

  askFor(wanted) {
    const { number, count } = this.slide;
    if (wanted > count) this.#count.textContent = `${number} / ${count} · the end`;
    if (wanted < 1 || wanted > count) return;
    this.#count.textContent = "sampling…";
    this.turn(wanted);
  }
}
