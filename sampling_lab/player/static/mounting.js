// Puts a player into a Streamlit component, once plotly.js and the styles have loaded.

import { element } from "./dom.js";

let loading;

const loaded = (node) =>
  new Promise((onload, onerror) => {
    node.addEventListener("load", onload);
    node.addEventListener("error", onerror);
  });
const added = (tag, attributes) => document.head.appendChild(element(tag, attributes));

/** A page that opens on a player has asked for plotly.js already. */
export const libraries = (plotly) =>
  (loading ??= Promise.all([
    window.Plotly ??
      loaded(document.querySelector("#arriving ~ #plotly") ?? added("script", { src: plotly })),
    loaded(added("link", { rel: "stylesheet", href: new URL("player.css", import.meta.url) })),
    document.fonts.ready,
  ]));

/** Streamlit calls again whenever the data or the theme changes. The player stays. */
export async function mountPlayer(host, Kind) {
  await libraries(host.data.plotly);
  const parent = host.parentElement;
  if (!parent.isConnected) return;
  parent.mounted ??= new Kind(parent, window.Plotly);
  parent.mounted.update(host);
}
