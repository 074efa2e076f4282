// The plain shapes and colours that drawings are made of.

import { svg } from "../../dom.js";

/** @import { Attributes, Child } from "../../dom.js" */

/** @type {Record<string, [dark: string, plain: string, bright: string]>} */
export const COLOURS = {
  red: ["#5c1a15", "#cf3f2e", "#ff6a52"],
  green: ["#17402a", "#2f9a58", "#5df08f"],
  yellow: ["#5e4712", "#e8ac2e", "#ffe05a"],
  blue: ["#172f55", "#3473c4", "#6db6ff"],
  orange: ["#5e3210", "#e07a22", "#ffab4a"],
  white: ["#5c574c", "#e9e1cf", "#ffd978"],
};
export const [STEEL, DARK_STEEL, BLACK] = ["#d5d2c8", "#86837b", "#1c1a1a"];

/**
 * @param {number} x
 * @param {number} y
 * @param {Child[]} shapes
 */
export function at(x, y, ...shapes) {
  return svg("g", { transform: `translate(${x} ${y})` }, ...shapes);
}

/**
 * @param {[x: number, y: number, width: number, height: number, radius?: number]} place
 * @param {string} fill
 * @param {Attributes} [more]
 */
export function box([x, y, width, height, rx], fill, more = {}) {
  return svg("rect", { x, y, width, height, rx, fill, ...more });
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {string} fill
 * @param {number} [size]
 */
export function label(x, y, text, fill, size = 16) {
  return svg("text", { x, y, fill, "font-size": size, "aria-hidden": true }, text);
}

/**
 * A machine's name, in letters that shrink to fit.
 * @param {string} text
 * @param {number} width
 * @param {number} size
 * @param {string} fill
 */
export function sign(text, width, size, fill) {
  const fitting = Math.min(size, width / (0.6 * text.length));
  return svg(
    "text",
    { class: "sign", y: fitting * 0.35, fill, "font-size": fitting, "aria-hidden": true },
    text,
  );
}

/**
 * @param {number} x
 * @param {number} y
 */
export function screw(x, y) {
  const slot = svg("path", {
    d: "M-4 0h8",
    stroke: "#55524b",
    "stroke-width": 1.6,
    transform: `rotate(${(x * 7 + y * 3) % 180})`,
  });
  return at(x, y, svg("circle", { r: 5.5, fill: STEEL, stroke: DARK_STEEL }), slot);
}
