// @ts-check
// The Plots tab. It is the only part of the app that fetches plotly.js.

import { paletteFor, PALETTES } from "../player/palette.js";
import { mountPart, Part, styles } from "../ui/mounting.js";
import { element, problem, quiet } from "../ui/parts.js";

const styled = styles(new URL("plots.css", import.meta.url));

/** @type {Promise<any> | undefined} */
let loading;

/** @type {(src: string) => Promise<any>} */
const plotlyFrom = (src) =>
  (loading ??= new Promise((onload, onerror) =>
    document.head.append(element("script", { src, onload, onerror })),
  ).then(() => Reflect.get(window, "Plotly")));

/** @type {(figure: string, palette: Record<string, string>) => any} A figure comes in the light theme. */
function inTheme(figure, palette) {
  const swaps = new Map(Object.entries(PALETTES.light).map(([meaning, color]) => [color, palette[meaning]]));
  return JSON.parse(figure, (key, value) => (/color$/.test(key) && swaps.get(value)) || value);
}

class Plots extends Part {
  #shown = "";
  /** @type {any} */
  #plotly;

  /** @param {{ figures: string[], plotly: string, name: string }} data */
  async update({ figures, plotly, name }) {
    const palette = paletteFor(this.root.parentElement);
    const wanted = palette.ink + figures.join();
    if (this.#shown === wanted) return;
    this.#shown = wanted;
    this.root.classList.add("lab-plots");
    if (!this.#plotly) this.root.replaceChildren(quiet("Fetching the plots…"));
    this.#plotly = await plotlyFrom(plotly).catch(() => (loading = undefined));
    if (this.#shown !== wanted || this.signal.aborted) return;
    this.#clear();
    if (!this.#plotly) {
      this.#shown = "";
      return this.root.append(problem("The plots could not be fetched. Check the connection, and reload."));
    }
    const places = figures.map(() => this.root.appendChild(element("div")));
    for (const [i, figure] of figures.entries()) {
      const { data, layout } = inTheme(figure, palette);
      const filename = `${name} ${layout.title?.text || i + 1}`.replace(/[^\p{L}\d]+/gu, "-");
      const config = {
        ...{ responsive: true, displaylogo: false, displayModeBar: true, showSendToCloud: false },
        modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d", "resetCameraLastSave3d"],
        toImageButtonOptions: { format: "svg", filename, width: 800, height: 500 },
      };
      // A finger must be able to scroll the page. The magnifier button turns zooming on.
      if (matchMedia("(pointer: coarse)").matches && !layout.scene) layout.dragmode = false;
      this.#plotly.newPlot(places[i], { data, layout, config });
    }
  }

  #clear() {
    for (const place of this.root.children) this.#plotly?.purge(place);
    this.root.replaceChildren();
  }

  destroy() {
    this.#clear();
    super.destroy();
  }
}

/** @param {object} host */
export const mount = (host) => mountPart(host, Plots, styled);
