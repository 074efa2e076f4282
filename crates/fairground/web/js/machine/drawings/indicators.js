// What a machine shows. Each is drawn around the origin, and has its state in words too.

import { assign, svg, write } from "../../dom.js";
import { decimal, quantity } from "../../format.js";
import { NOTICED, spoken } from "../rig.js";
import { BLACK, COLOURS, DARK_STEEL, STEEL, box } from "./shapes.js";

/** @import { Rig } from "../rig.js" */

const SEGMENTS = [
  "M-8-22h16",
  "M12-18v14",
  "M12 4v14",
  "M-8 22h16",
  "M-12 4v14",
  "M-12-18v14",
  "M-8 0h16",
  "M19 23h0.1",
];

/**
 * A lit lamp also has rays, for those who cannot tell its colours apart.
 * @param {Rig} rig
 * @param {string} name
 * @param {number} r
 */
export function lamp(rig, name, r) {
  const item = rig.item(name);
  const [dark, , bright] = COLOURS[item.colour];
  const rays = Array.from({ length: 8 }, (_, turn) =>
    svg("path", { d: `M0 ${-r * 1.38}v${-r * 0.3}`, transform: `rotate(${turn * 45 + 22.5})` }),
  );
  const halo = svg(
    "g",
    { stroke: bright, "stroke-width": Math.max(r / 8, 2), "stroke-linecap": "round", opacity: 0 },
    svg("circle", { r: r * 1.55, fill: bright, stroke: "none", opacity: 0.25 }),
    rays,
  );
  const glow = svg(
    "g",
    { opacity: 0 },
    svg("circle", { r, fill: bright }),
    svg("circle", { r: r * 0.55, fill: "#fff", opacity: 0.6 }),
  );
  const element = svg(
    "g",
    { role: "img" },
    halo,
    svg("circle", { r: r * 1.2, fill: STEEL, stroke: DARK_STEEL, "stroke-width": 1.5 }),
    svg("circle", { r, fill: dark }),
    glow,
    svg("ellipse", {
      cx: -r * 0.3,
      cy: -r * 0.45,
      rx: r * 0.36,
      ry: r * 0.2,
      fill: "#fff",
      opacity: 0.35,
      transform: "rotate(-14)",
    }),
  );
  rig.onFrame(({ panel }) => {
    const level = panel[name] ?? 0;
    // The eye sees a lamp at half power as nearly full, and does not see the ripple of the mains.
    assign(glow, { opacity: Math.min(1, Math.round(Math.sqrt(Math.max(level, 0)) * 6) / 4) });
    assign(halo, { opacity: Number(level > NOTICED) });
    const state = panel[name] === null ? "out of sight" : level > NOTICED ? "lit" : "dark";
    assign(element, { "aria-label": `${spoken(item)}: ${state}` });
  });
  return element;
}

/**
 * @param {Rig} rig
 * @param {string} name
 * @param {number} r
 */
export function beeper(rig, name, r) {
  const holes = [0, 1, 2].flatMap((ring) =>
    Array.from({ length: ring * 6 || 1 }, (_, hole) =>
      svg("circle", {
        cx: ring * r * 0.34,
        r: r / 11,
        fill: BLACK,
        transform: `rotate(${(hole * 60) / (ring || 1)})`,
      }),
    ),
  );
  const arcs = [1.25, 1.5].flatMap((far) =>
    [1, -1].map(
      (side) =>
        `M${side * r * far * 0.87} ${-r * far * 0.5}A${r * far} ${r * far} 0 0 ${Number(side > 0)} ${side * r * far * 0.87} ${r * far * 0.5}`,
    ),
  );
  const waves = svg("path", {
    d: arcs.join(""),
    fill: "none",
    stroke: "#ffe05a",
    "stroke-width": 3.5,
    "stroke-linecap": "round",
    opacity: 0,
  });
  const element = svg(
    "g",
    { role: "img" },
    waves,
    svg("circle", { r, fill: STEEL, stroke: DARK_STEEL, "stroke-width": 1.5 }),
    holes,
  );
  rig.onFrame(({ panel }) => {
    const isSounding = (panel[name] ?? 0) > NOTICED;
    assign(waves, { opacity: Number(isSounding) });
    assign(element, {
      "aria-label": `${spoken(rig.item(name))}: ${isSounding ? "sounding" : "silent"}`,
    });
  });
  return element;
}

/**
 * Four drums. A longer number shows its last digits, as on the real thing.
 * @param {Rig} rig
 * @param {string} name
 */
export function counter(rig, name) {
  const places = [-39, -13, 13, 39];
  const digits = places.map((x) =>
    svg("text", { class: "digits", x, y: 9, fill: "#fffaf0", "font-size": 26 }),
  );
  const drums = places.flatMap((x) => [
    box([x - 11, -19, 22, 38, 3], "#34302e"),
    box([x - 11, -11, 22, 22], "#46413e"),
  ]);
  const element = svg(
    "g",
    { role: "img" },
    box([-58, -25, 116, 50, 7], BLACK, { stroke: STEEL, "stroke-width": 3 }),
    drums,
    digits,
  );
  rig.onFrame(({ panel }) => {
    const shown = `${panel[name] ?? "----"}`.padStart(4, "0").slice(-4);
    digits.forEach((digit, place) => write(digit, shown[place]));
    assign(element, {
      "aria-label": `${spoken(rig.item(name))}: ${panel[name] ?? "out of sight"}`,
    });
  });
  return element;
}

/**
 * Seven segments and a point.
 * @param {Rig} rig
 * @param {string} name
 */
export function digit(rig, name) {
  const item = rig.item(name);
  const shapes = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
  const stroke = { "stroke-width": 5, "stroke-linecap": "round", stroke: COLOURS[item.colour][2] };
  const lit = svg("path", stroke);
  const element = svg(
    "g",
    { role: "img" },
    box([-23, -31, 48, 62, 5], BLACK),
    svg("path", { ...stroke, d: SEGMENTS.join(""), opacity: 0.12 }),
    lit,
  );
  rig.onFrame(({ panel }) => {
    const bits = panel[name] ?? 0;
    assign(lit, { d: SEGMENTS.filter((_, bit) => (bits >> bit) & 1).join("") });
    // Some decoders draw 6 and 9 without their tails.
    const shown = { 0x7c: 6, 0x67: 9 }[bits & 0x7f] ?? shapes.indexOf(bits & 0x7f);
    assign(element, { "aria-label": `${spoken(item)}: ${shown < 0 ? "no digit" : shown}` });
  });
  return element;
}

/**
 * @param {Rig} rig
 * @param {string} name
 */
export function meter(rig, name) {
  const item = rig.item(name);
  const reading = svg("text", { class: "digits", y: 6, fill: "#22301a", "font-size": 17 });
  const element = svg(
    "g",
    { role: "img" },
    box([-52, -19, 104, 38, 6], "#c3d1a8", { stroke: BLACK, "stroke-width": 4 }),
    reading,
  );
  rig.onFrame(({ panel }) => {
    const value = panel[name];
    const text =
      value == null ? "----" : item.unit ? quantity(value, item.unit) : decimal(value, 4);
    write(reading, text);
    assign(element, { "aria-label": `${spoken(item)}: ${text}` });
  });
  return element;
}

/**
 * A character display, dot by dot, as large as fits the glass.
 * @param {Rig} rig
 * @param {number} width
 * @param {number} height
 */
export function display(rig, width, height) {
  const glass = box([-width / 2, -height / 2, width, height, 5], "#a9c93c", {
    stroke: BLACK,
    "stroke-width": 14,
    "paint-order": "stroke",
  });
  const [ghosts, dark] = [svg("path", { opacity: 0.09 }), svg("path")];
  const matrix = svg("g", { fill: "#17260b" }, ghosts, dark);
  const element = svg("g", { role: "img" }, glass, matrix);
  let shown = "";
  rig.onFrame(({ screen }) => {
    if (!screen || shown === (shown = JSON.stringify(screen))) return;
    const [across, down] = [screen.dots[0].length * 6 - 1, screen.dots.length * 9 - 1];
    const size = Math.min((width - 16) / across, (height - 16) / down);
    assign(matrix, { transform: `scale(${size}) translate(${-across / 2} ${-down / 2})` });
    assign(ghosts, { d: dots(screen.dots.map((row) => row.map((cell) => cell.map(() => 31)))) });
    assign(dark, { d: dots(screen.dots) });
    assign(glass, { fill: screen.backlight ? "#a9c93c" : "#5f7136" });
    assign(element, { "aria-label": `display: ${screen.rows.join(" / ")}` });
  });
  return element;
}

/** @param {number[][][]} rows Each cell is eight lines of five bits. */
function dots(rows) {
  let path = "";
  rows.forEach((cells, row) =>
    cells.forEach((lines, column) =>
      lines.forEach((bits, line) => {
        for (let dot = 0; dot < 5; dot++) {
          if (bits & (16 >> dot)) path += `M${column * 6 + dot} ${row * 9 + line}h.88v.88h-.88z`;
        }
      }),
    ),
  );
  return path;
}
