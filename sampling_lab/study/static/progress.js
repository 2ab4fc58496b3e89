// Progress: what is known by topic, what falls due, and what is missed most.

import { AGAIN } from "./card.js";
import { dayName, itemsOf, today } from "./collection.js";
import { experimentLink, wholeCard } from "./text.js";
import { count, element, field, groupBy, list, panel, quiet, remember, row, select } from "../ui/parts.js";

const STAGES = ["known", "learning", "new"];
const DAYS_AHEAD = 14;
const MOST_MISSED = 10;

const stageOf = ({ memory }) => (memory ? (memory.known ? "known" : "learning") : "new");

export function progressView(app) {
  const { decks } = app;
  const choice = select(
    "Deck",
    decks.map((deck) => [deck.key, app.titleOf(deck)]),
  );
  remember(choice, app.choices, "deck");
  const charts = element("div");
  const draw = () => {
    const items = itemsOf(decks[choice.selectedIndex]);
    charts.replaceChildren(byTopic(items), forecast(items), mostMissed(items));
  };
  choice.onchange = draw;
  draw();
  return element("div", {}, decks.length > 1 ? row(field("Deck", choice)) : "", charts);
}

function tally(items) {
  const groups = groupBy(items, stageOf);
  return STAGES.map((stage) => [stage, groups.get(stage)?.length ?? 0]);
}

function byTopic(items) {
  const legend = tally(items).map(([stage, n]) =>
    element("span", {}, element("i", { class: stage }), `${n} ${stage}`),
  );
  const bars = [...groupBy(items, ({ card }) => card.topic || "No topic")].flatMap(([topic, cards]) => {
    const counts = tally(cards);
    const label = `${topic}: ${counts.map(([stage, n]) => `${n} ${stage}`).join(", ")}`;
    const pieces = counts
      .filter(([, n]) => n)
      .map(([stage, n]) => element("span", { class: stage, style: `flex: ${n}` }, String(n)));
    return [
      element("span", {}, topic),
      element("div", { class: "bar", role: "img", "aria-label": label }, ...pieces),
    ];
  });
  const reviews = items.reduce((sum, { history }) => sum + history.length, 0);
  return panel(
    "By topic",
    element("div", { class: "row legend" }, ...legend),
    element("div", { class: "bars" }, ...bars),
    quiet(
      `You have done ${count(reviews, "review")} so far. ` +
        "A card counts as known when you are likely to remember it for a week.",
    ),
  );
}

function forecast(items) {
  const first = today();
  const byDay = groupBy(items, ({ memory }) => memory && Math.max(first, memory.due));
  const counts = Array.from({ length: DAYS_AHEAD }, (_, ahead) => byDay.get(first + ahead)?.length ?? 0);
  const columns = counts.map((n, ahead) => {
    const name = (options) => dayName(first + ahead, options);
    const label = `${name({ weekday: "long", month: "long", day: "numeric" })}: ${n} due`;
    return element(
      "div",
      { role: "img", "aria-label": label },
      n ? String(n) : "",
      element("i", { style: `height: ${(6 * n) / Math.max(1, ...counts)}rem` }),
      element("span", {}, name({ weekday: "short" }).slice(0, 2)),
      element("span", {}, name({ day: "numeric" })),
    );
  });
  return panel(
    "Due in the next two weeks",
    element("div", { class: "columns" }, ...columns),
    quiet("The first column is today, and includes overdue cards. New cards are not counted."),
  );
}

function mostMissed(items) {
  const entries = items
    .map(({ card, history }) => ({ card, misses: history.filter(([, rating]) => rating === AGAIN).length }))
    .filter(({ misses }) => misses)
    .sort((a, b) => b.misses - a.misses)
    .slice(0, MOST_MISSED)
    .map(({ card, misses }) =>
      element(
        "div",
        {},
        element("strong", {}, misses > 1 ? `Missed ${misses} times` : "Missed once"),
        wholeCard(card),
        experimentLink(card),
      ),
    );
  return panel("Missed most", entries.length ? list(entries) : quiet("No card has been missed yet."));
}
