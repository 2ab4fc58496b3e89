// The network, drawn as the lessons draw it, with a button over each node. A drag makes an arrow.

import { Graph } from "../player/graph.js";
import { arrowHead } from "../player/marks.js";
import { paletteFor } from "../player/palette.js";
import { element } from "../ui/parts.js";

const [ROW, TALLEST, SHORTEST_DRAG] = [95, 620, 12]; // pixels

export class Picture {
  #canvas = element("canvas");
  #nodes = element("div");
  root = element(
    "div",
    { class: "picture", role: "group", "aria-label": "The network" },
    this.#canvas,
    this.#nodes,
  );

  constructor(onSelect, onArrow, signal) {
    Object.assign(this, { onSelect, onArrow });
    this.#nodes.onpointerdown = (event) => this.#drag(event);
    const resizing = new ResizeObserver(() => this.draw());
    resizing.observe(this.root);
    signal.addEventListener("abort", () => resizing.disconnect());
  }

  /** `graph` has the `names`, `x`, `y`, `tails` and `heads` of a Graph layer. */
  show(graph, selected) {
    // The list of variables beside the picture serves the keyboard.
    const node = (name) =>
      element(
        "button",
        { type: "button", tabindex: -1, title: name, onclick: () => this.arrow || this.onSelect(name) },
        name,
      );
    if (JSON.stringify(graph.names) !== JSON.stringify(this.graph?.names))
      this.#nodes.replaceChildren(...graph.names.map(node));
    Object.assign(this, { graph, selected });
    this.root.style.height = `${Math.min(TALLEST, ROW * new Set(graph.y).size)}px`;
    this.draw();
  }

  #drag({ target: from, pointerId, button, clientX: x0, clientY: y0 }) {
    if (button || from === this.#nodes) return;
    from.setPointerCapture(pointerId);
    const nodeAt = ({ clientX, clientY }) => {
      const node = document.elementFromPoint(clientX, clientY);
      return node !== from && node?.parentNode === this.#nodes ? node : undefined;
    };
    from.onpointermove = (event) => {
      if (!this.arrow && Math.hypot(event.clientX - x0, event.clientY - y0) < SHORTEST_DRAG) return;
      const { left, top } = this.root.getBoundingClientRect();
      const ends = [x0 - left, y0 - top, event.clientX - left, event.clientY - top];
      this.arrow = { ends, head: nodeAt(event)?.title };
      this.draw();
    };
    from.onpointerup = () => this.arrow?.head && this.onArrow(from.title, this.arrow.head);
    // The click that ends a drag comes first, and must find the arrow still there.
    from.onlostpointercapture = () =>
      setTimeout(() => {
        from.onpointermove = this.arrow = null;
        this.draw();
      });
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.root;
    if (!this.graph || !width) return;
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = Object.assign(this.#canvas.getContext("2d"), { textBaseline: "middle" });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const view = {
      pen,
      zoom: 1,
      palette: paletteFor(this.root),
      family: getComputedStyle(this.root).fontFamily,
      box: { left: 3, right: width - 3 },
      toX: (x) => x * width,
      toY: (y) => (1 - y) * height,
      layouts: new Map(),
    };
    const ring = this.graph.names.map((name) =>
      name === (this.arrow?.head ?? this.selected) ? "active" : "none",
    );
    const look = { ring, edge_color: "muted", arrows: true, opacity: 1 };
    const { centres, size } = Graph(view, { ...this.graph, ...look });
    if (this.arrow) drawArrow(pen, view.palette.active, ...this.arrow.ends);
    centres.forEach(([x, y], i) => {
      const place = { left: x - size[0], top: y - size[1], width: 2 * size[0], height: 2 * size[1] };
      for (const [side, pixels] of Object.entries(place)) this.#nodes.children[i].style[side] = `${pixels}px`;
    });
  }
}

function drawArrow(pen, color, x0, y0, x1, y1) {
  Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: 3 });
  pen.stroke(new Path2D(`M${x0} ${y0}L${x1} ${y1}`));
  arrowHead(pen, x1, y1, Math.atan2(y1 - y0, x1 - x0), 16);
}
