// What a hand can move. Each is drawn around the origin.

import { assign, svg, write } from "../../dom.js";
import { BLACK, COLOURS, DARK_STEEL, STEEL, at, box, sign } from "./shapes.js";

/** @import { Child } from "../../dom.js" */
/** @import { Rig } from "../rig.js" */

/**
 * @param {Rig} rig
 * @param {string} name
 * @param {number} r
 * @param {string} [colour]
 */
export function pushButton(rig, name, r, colour = rig.item(name).colour) {
  const [dark, plain] = COLOURS[colour];
  const cap = svg(
    "g",
    { class: "moves cap" },
    svg("circle", { cy: -5, r, fill: plain }),
    svg("circle", { cy: -5, r: r * 0.74, fill: "#fff", opacity: 0.13 }),
    svg("path", {
      d: `M${-r * 0.62} ${-5 - r * 0.4}a${r * 0.74} ${r * 0.74} 0 0 1 ${r * 0.7} ${-r * 0.34}`,
      fill: "none",
      stroke: "#fff",
      "stroke-width": r / 10,
      "stroke-linecap": "round",
      opacity: 0.6,
    }),
  );
  const rim = svg("circle", { r: r + 7, fill: STEEL, stroke: DARK_STEEL, "stroke-width": 1.5 });
  return rig.control(
    name,
    [-r - 11, -r - 11, 2 * r + 22, 2 * r + 22],
    rim,
    svg("circle", { r: r + 1, fill: dark }),
    cap,
  );
}

/**
 * Up is on.
 * @param {Rig} rig
 * @param {string} name
 */
export function toggleSwitch(rig, name) {
  const handle = svg("path", {
    class: "moves handle",
    d: "M-3.5 0l-3 19a6.6 6.6 0 1 0 13 0l-3-19a3.5 3.5 0 0 0-7 0z",
    fill: "#f4f1e8",
    stroke: "#55524b",
  });
  const plate = box([-17, -29, 34, 58, 7], BLACK, { stroke: DARK_STEEL, "stroke-width": 1.5 });
  const state = svg("text", { "font-size": 12, fill: "#f4f1e8", "aria-hidden": true });
  rig.onFrame(({ panel }) =>
    write(assign(state, { y: panel[name] ? 23 : -15 }), panel[name] ? "on" : "off"),
  );
  return rig.control(
    name,
    [-27, -33, 54, 66],
    plate,
    state,
    svg("circle", { r: 9, fill: DARK_STEEL }),
    handle,
  );
}

/**
 * @param {Rig} rig
 * @param {string} name
 */
export function lever(rig, name) {
  const knob = box([-14, -21, 28, 15, 5], STEEL, { class: "moves lever", stroke: "#55524b" });
  return rig.control(name, [-23, -30, 46, 60], box([-4, -22, 8, 44, 4], BLACK), knob);
}

/**
 * A sprung shutter, which slides up to show what lies behind it.
 * @param {Rig} rig
 * @param {string} name
 * @param {number} width
 * @param {number} height
 * @param {string} words
 * @param {Child[]} behind
 */
export function flap(rig, name, width, height, words, ...behind) {
  const shutter = svg(
    "g",
    { class: "moves shutter" },
    box([0, 0, width, height], "#d9a441"),
    box([5, 5, width - 10, height - 10, 4], "none", { stroke: "#a6761d", "stroke-width": 1.5 }),
    at(width / 2, height * 0.42, sign(words, width - 24, 27, "#4a2f0b")),
    box([width * 0.3, height * 0.87, width * 0.4, height * 0.08, 3], "#6b4710"),
  );
  const opening = svg("svg", { width, height }, shutter);
  const frame = box([0, 0, width, height, 3], "none", { stroke: "#8a6420", "stroke-width": 5 });
  const control = rig.control(name, [-6, -6, width + 12, height + 12], opening, frame);
  return svg(
    "g",
    {},
    at(-width / 2, -height / 2, box([0, 0, width, height], BLACK)),
    ...behind,
    at(-width / 2, -height / 2, control),
  );
}

/**
 * @param {Rig} rig
 * @param {string} name
 */
export function coinSlot(rig, name) {
  const coin = svg(
    "g",
    { class: "moves coin" },
    svg("path", {
      d: "M-19 9a20 20 0 1 1 38 0z",
      fill: "#f3c24f",
      stroke: "#9c6b12",
      "stroke-width": 1.5,
    }),
    svg("path", {
      d: "M-13.5 9a15 15 0 1 1 27 0",
      fill: "none",
      stroke: "#c9931f",
      "stroke-width": 1.5,
    }),
    svg("path", {
      d: "M0-8l2.4 5 5.4.8-3.9 3.8.9 5.4L0 4.4-4.8 7l.9-5.4-3.9-3.8 5.4-.8z",
      fill: "#b47f16",
    }),
  );
  const plate = box([-29, -2, 58, 18, 9], STEEL, { stroke: DARK_STEEL, "stroke-width": 1.5 });
  return rig.control(name, [-33, -24, 66, 60], plate, box([-22, 4, 44, 6, 3], BLACK), coin);
}
