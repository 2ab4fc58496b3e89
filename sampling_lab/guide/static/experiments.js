// A lesson's experiments, with ticks. Of several groups, the one in use is open.

import * as ticks from "../storage/ticks.js";
import { mountPart, Part } from "../ui/mounting.js";
import { element } from "../ui/parts.js";
import { link, showTicks, styled, tickMark } from "./links.js";

class Experiments extends Part {
  #links = new Map();

  open({ experiments, chapter }) {
    const nav = element("nav", { class: "lab-experiments", "aria-label": "Experiments" });
    if (chapter) nav.append(link(this, chapter, { class: "chapter" }, "Read the chapter first"));
    let list;
    for (const { id, name, group, link: href } of experiments) {
      if (group || !list) {
        list = element("ol");
        nav.append(group ? element("details", { name: "group" }, element("summary", {}, group), list) : list);
      }
      this.#links.set(id, link(this, href, {}, tickMark(id), element("span", {}, name)));
      list.append(element("li", {}, this.#links.get(id)));
      list.parentElement.querySelector("summary")?.append(tickMark(id));
    }
    delete this.root.dataset.ownKeys;
    this.root.append(nav);
    const show = () => showTicks(nav, ticks.ticked());
    ticks.log.addEventListener("change", show, this);
    show();
  }

  update({ chosen }) {
    for (const [id, node] of this.#links) node.ariaCurrent = id === chosen ? "page" : null;
    const group = this.#links.get(chosen)?.closest("details");
    if (group && chosen !== this.chosen) group.open = true;
    this.chosen = chosen;
  }
}

export const mount = (host) => mountPart(host, Experiments, styled);
