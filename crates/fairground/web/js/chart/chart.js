// A plot on the page: it fits its box, and tells its values to the pointer and the arrow keys.

import { assign, download, html, svg, write } from "../dom.js";
import { button } from "../widgets.js";
import { draw, file } from "./plot.js";

/** @import { Plot } from "./plot.js" */

export class Chart extends HTMLElement {
  /** @type {Plot | undefined} */
  #plot;
  /** @type {ReturnType<typeof draw> | undefined} */
  #drawn;
  #width = 0;
  #pointed = -1;
  #picture = svg("svg");
  #cursor = html("div", { class: "cursor", hidden: true });
  #tip = html("div", { class: "tip", role: "status" });
  #observer = new ResizeObserver(([{ contentRect }]) => {
    // Drawing changes the height, which an observer may not do to what it observes.
    if (contentRect.width !== this.#width) requestAnimationFrame(() => this.#redraw());
  });

  constructor() {
    super();
    this.addEventListener("pointermove", (event) => this.#pointAt(event.clientX));
    this.addEventListener("pointerdown", (event) => this.#pointAt(event.clientX));
    this.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "mouse" && this.#point(-1),
    );
    this.addEventListener("blur", () => this.#point(-1));
    this.addEventListener("keydown", (event) => this.#step(event));
  }

  connectedCallback() {
    this.replaceChildren(this.#picture, this.#cursor, this.#tip);
    this.#observer.observe(this);
    this.#redraw();
  }

  disconnectedCallback() {
    this.#observer.disconnect();
  }

  /** @param {Plot} plot */
  show(plot) {
    this.#plot = plot;
    const label = plot.tips ? `${plot.title}. The arrow keys read its values.` : plot.title;
    assign(this, { class: "chart", role: "group", "aria-label": label, tabindex: plot.tips && 0 });
    this.#redraw();
    return this;
  }

  /** @param {string} name */
  saveButton(name) {
    const save = () => this.#plot && download(`${name}.svg`, "image/svg+xml", file(this.#plot));
    return button("Download chart", save, { class: "quiet" });
  }

  #redraw() {
    this.#width = this.getBoundingClientRect().width;
    if (!this.#plot || this.#width === 0) return;
    this.#drawn = draw(this.#plot, Math.floor(this.#width));
    this.#picture.replaceWith(
      (this.#picture = assign(this.#drawn.picture, { "aria-hidden": true })),
    );
    this.#point(this.#pointed);
  }

  /** @param {number} clientX */
  #pointAt(clientX) {
    const across = clientX - this.getBoundingClientRect().left;
    const distances = (this.#plot?.tips ?? []).map(({ x }) =>
      Math.abs((this.#drawn?.x.place(x) ?? 0) - across),
    );
    this.#point(
      distances.reduce((best, distance, at) => (distance < distances[best] ? at : best), 0),
    );
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const last = (this.#plot?.tips?.length ?? 0) - 1;
    /** @type {Record<string, number>} */
    const targets = {
      ArrowLeft: Math.max(this.#pointed - 1, 0),
      ArrowRight: this.#pointed + 1,
      Home: 0,
      End: last,
      Escape: -1,
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    this.#point(Math.min(targets[event.key], last));
  }

  /** @param {number} index */
  #point(index) {
    const tip = this.#plot?.tips?.[(this.#pointed = index)];
    this.#cursor.hidden = !tip;
    write(this.#tip, tip?.text ?? "");
    if (!tip || !this.#drawn) return;
    const { x, top, bottom, step } = this.#drawn;
    const [at, width] = [x.place(tip.x), Math.max(step, 2)];
    Object.assign(this.#cursor.style, {
      left: `${at - width / 2}px`,
      width: `${width}px`,
      top: `${top}px`,
      height: `${bottom - top}px`,
    });
    const own = this.#tip.offsetWidth;
    const beside = at > this.#width / 2 ? at - width / 2 - 8 - own : at + width / 2 + 8;
    this.#tip.style.left = `${Math.max(0, Math.min(beside, this.#width - own))}px`;
  }
}

customElements.define("fair-chart", Chart);

/**
 * A picture that the server drew.
 * @param {string} text
 */
export function picture(text) {
  const drawing = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  return html("div", { class: "picture", tabindex: 0 }, drawing);
}
