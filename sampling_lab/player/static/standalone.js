// A page with no server: it plays the scene, presents the slides, or shows the chapter that it holds.

import { Player } from "./player.js";
import "./terms.js";

const main = document.querySelector("main");
const shown = JSON.parse(document.getElementById("shown").textContent);

/** The address keeps the slide's number, so that a reload stays there. */
async function present(slides) {
  const { Presenter } = await import("./presenter.js");
  const presenter = new Presenter(main, (number) => (location.hash = number));
  const show = () => {
    const wanted = Number(location.hash.slice(1));
    const number = slides[wanted - 1] ? wanted : 1;
    const slide = slides[number - 1];
    const place = { id: number, number, count: slides.length, next: slides[number]?.title };
    presenter.present({ ...slide, ...place, scene: JSON.parse(slide.scene) });
  };
  addEventListener("hashchange", show);
  show();
  return presenter;
}

function play({ scene, step, experiment, shows }) {
  const [player, unpacked] = [new Player(main), JSON.parse(scene)];
  player.load(unpacked, { experiment, shows, step: step ?? unpacked.opening });
  return player;
}

if (shown.chapter) main.mounted = (await import("./chapter-file.js")).read(main, shown.chapter);
else main.mounted = shown.slides ? await present(shown.slides) : play(shown);
matchMedia("(prefers-color-scheme: dark)").onchange = () => main.mounted.arrange();
