// Puts a player into a Streamlit component.

import { element } from "./dom.js";

const load = (tag, attributes) =>
  new Promise((onload, onerror) => document.head.append(element(tag, { ...attributes, onload, onerror })));

export const styled = Promise.all([
  ...["player.css", "task.css", "presenter.css", "math.css"].map((name) =>
    load("link", { rel: "stylesheet", href: new URL(name, import.meta.url) }),
  ),
  document.fonts.ready,
]);

/** Streamlit calls again whenever the data or the theme changes. The player stays. */
export async function mountPlayer(host, Kind) {
  await styled;
  const parent = host.parentElement;
  if (!parent.isConnected) return;
  parent.mounted ??= new Kind(parent);
  parent.mounted.update(host);
}
