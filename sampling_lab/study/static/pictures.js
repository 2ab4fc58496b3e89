// A card's pictures, with any masks that hide parts of them.

import { isPicture, picture as ownPicture } from "../storage/pictures.js";
import { element, quiet } from "../ui/parts.js";
import { coursePicture } from "./server.js";

const SVG = "http://www.w3.org/2000/svg";

/** Those of a deck that has been read and not saved yet. */
export const previewed = new Map();

export const findPicture = async (id) =>
  previewed.get(id) ?? (await ownPicture(id)) ?? coursePicture(id).catch(() => undefined);

function maskLayer(masks, isAnswered) {
  const layer = document.createElementNS(SVG, "svg");
  layer.setAttribute("viewBox", "0 0 1 1");
  layer.setAttribute("preserveAspectRatio", "none");
  for (const { points, asked } of masks) {
    const shape = layer.appendChild(document.createElementNS(SVG, "polygon"));
    shape.setAttribute("points", points.join(" "));
    if (asked) shape.classList.add(isAnswered ? "lifted" : "asked");
  }
  return layer;
}

function framed({ id, masks }, isAnswered) {
  const frame = element("span", { class: "picture" });
  findPicture(id).then((url) => {
    if (!isPicture(url)) return frame.append(quiet("A picture is missing. Import the deck again to get it."));
    const alt = masks.length
      ? "A picture in which the part that you must name is marked"
      : "A picture on the card";
    frame.append(element("img", { src: url, alt }), masks.length ? maskLayer(masks, isAnswered) : "");
  });
  return frame;
}

export const picturesOn = ({ pictures = [] }, side, isAnswered = true) =>
  pictures.filter((each) => each.side === side).map((each) => framed(each, isAnswered));
