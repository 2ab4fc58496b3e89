// The presenter's record of a room: each question that was put, with its rounds of ballots.

import { newId, printOf } from "../storage/log.js";

const keyOf = (id, { kind, question, choices }) => JSON.stringify([id, kind, question, choices]);
const newRound = () => ({ id: newId(), ballots: [] });

class Poll {
  rounds = [newRound()];
  isOpen = true;

  /** Whether the class makes this slide's picture. */
  get isSampled() {
    return !["choice", "number"].includes(this.kind);
  }

  /** Whether the class has seen the answer, and has not been asked again since. */
  get isOut() {
    return Boolean(this.rounds.at(-1).isOut);
  }

  get hasVotes() {
    return this.rounds.some(({ ballots }) => ballots.length);
  }

  /** The last two. A round that closed with no vote does not hide those before it. */
  get shownRounds() {
    const isShown = (round) =>
      round.ballots.length || (round === this.rounds.at(-1) && (this.isOpen || !this.hasVotes));
    return this.rounds.filter(isShown).slice(-2);
  }

  /** A vote closes when its question is left, and opens again only if nothing of it has been shown. */
  follow({ phase, showsVotes, isAnswered }) {
    if (phase !== "question") this.isOpen = false;
    else if (!this.wasShown && !this.isOut) this.isOpen = true;
    if (showsVotes) this.wasShown = true;
    if (isAnswered) for (const round of this.rounds) round.isOut = true;
  }

  askAgain() {
    if (this.rounds.at(-1).ballots.length || this.isOut) this.rounds.push(newRound());
    Object.assign(this, { isOpen: true, wasShown: false });
  }

  get rows() {
    const { title, question, choices, right } = this;
    return this.rounds.flatMap(({ ballots }, round) => {
      const counts = new Map(ballots.length ? choices.map((_, i) => [String(i), 0]) : []);
      for (const [, value] of ballots) counts.set(String(value), (counts.get(String(value)) ?? 0) + 1);
      return [...counts].map(([value, count]) => {
        const verdict = right ? (right[0] <= value && value <= right[1] ? "right" : "wrong") : "";
        const answer =
          choices[value] ?? (value === "true" ? "a sample" : value.includes(",") ? value : Number(value));
        return [title, question, round + 1, answer, count, verdict];
      });
    });
  }
}

export class Polls {
  #byKey;

  /** `stored` is what JSON made of an earlier one. */
  constructor(stored = {}) {
    this.#byKey = new Map(
      Object.entries(stored).map(([key, poll]) => [key, Object.assign(new Poll(), poll)]),
    );
  }

  toJSON() {
    return Object.fromEntries(this.#byKey);
  }

  /** A poll belongs to its scene, wherever that moves. Votes on another wording would not be votes on this one. */
  of({ id, title, poll }) {
    if (!poll || poll.kind === "open") return undefined;
    const key = keyOf(id, poll);
    if (!this.#byKey.has(key)) this.#byKey.set(key, new Poll());
    return Object.assign(this.#byKey.get(key), { right: null, ...poll, title, scene: printOf(id) });
  }

  /** Gives a question that has been put the answer that its scene now has. */
  correct(id, question, choices, right) {
    const poll = this.#byKey.get(
      keyOf(id, { kind: choices.length ? "choice" : "number", question, choices }),
    );
    if (poll) poll.right = right;
  }

  /** The server may have lost ballots, but it never takes one back. */
  hear(roundId, ballots) {
    for (const { rounds } of this.#byKey.values())
      for (const round of rounds)
        if (round.id === roundId) round.ballots = [...new Map([...round.ballots, ...ballots])];
  }

  /** What the server is told. A right answer is in it only once the class has been shown it. */
  told(slide, isShown) {
    const poll = this.of(slide);
    const past = [...this.#byKey.values()]
      .map(({ scene, title, right, link, rounds }) => {
        const ids = rounds.filter(({ isOut }) => isOut).map(({ id }) => id);
        return { scene, title, right, link, rounds: ids };
      })
      .filter(({ right, rounds }) => right && rounds.length);
    if (!poll) return { poll: null, past };
    const { kind, question, choices, isOpen, shownRounds: rounds } = poll;
    return {
      poll: { kind, question, choices, isOpen, isShown, rounds, right: poll.isOut ? poll.right : null },
      past,
    };
  }

  get rows() {
    return [...this.#byKey.values()].flatMap((poll) => poll.rows);
  }
}
