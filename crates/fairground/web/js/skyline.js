// The picture at the gate: a big wheel whose cars are dice, and two tents.

import { svg } from "./dom.js";

const [RED, TEAL, GOLD, CANVAS] = ["#c9402f", "#24807f", "#eeb03a", "#fff6e3"];
/** The places of each face's pips, on a grid of nine in reading order. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/**
 * A die around the origin.
 * @param {number} face
 * @param {number} size
 * @param {string} fill
 * @param {string} ink
 */
export function die(face, size, fill, ink) {
  const step = size * 0.26;
  const pips = [...PIPS[face - 1]].map(Number).map((at) => {
    return svg("circle", {
      cx: ((at % 3) - 1) * step,
      cy: (Math.floor(at / 3) - 1) * step,
      r: size * 0.09,
      fill: ink,
    });
  });
  return [
    svg("rect", { x: -size / 2, y: -size / 2, width: size, height: size, rx: size / 5, fill }),
    ...pips,
  ];
}

export function skyline() {
  return svg(
    "svg",
    { class: "skyline", viewBox: "0 0 640 300", "aria-hidden": true },
    svg("circle", { cx: 400, cy: 150, r: 148, fill: GOLD, opacity: 0.14 }),
    bunting(118, 118, 300, 96),
    wheel(400, 134, 104),
    tent(118, 118, 108, RED),
    tent(566, 186, 68, TEAL),
    svg("g", { transform: "translate(262 284)" }, die(5, 32, TEAL, CANVAS)),
    svg("g", { transform: "translate(297 286) rotate(-18)" }, die(2, 23, RED, CANVAS)),
  );
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function wheel(x, y, radius) {
  /** @type {(count: number, r: number) => number[][]} */
  const around = (count, r) =>
    Array.from({ length: count }, (_, at) =>
      [Math.sin, Math.cos].map((f) => r * f((2 * Math.PI * at) / count + 0.26)),
    );
  const cars = around(6, radius).map(([cx, cy], at) => {
    const car = die(at + 1, 36, [RED, TEAL, GOLD][at % 3], at % 3 === 2 ? "#2e2419" : CANVAS);
    return svg("g", { transform: `translate(${cx} ${cy + 16})` }, car);
  });
  return svg(
    "g",
    { transform: `translate(${x} ${y})` },
    svg("path", {
      class: "frame",
      "stroke-width": 1.2,
      d: around(12, radius)
        .map((end) => `M0 0L${end}`)
        .join(""),
    }),
    svg("circle", { class: "frame", r: radius, "stroke-width": 3 }),
    svg("circle", { class: "frame", r: radius * 0.62, "stroke-width": 1.2 }),
    around(24, radius).map(([cx, cy]) => svg("circle", { cx, cy, r: 4, fill: GOLD })),
    svg("path", { class: "frame", "stroke-width": 5, d: `M-66 ${300 - y}L0 0L66 ${300 - y}` }),
    cars,
    svg("circle", { r: 13, fill: RED }),
    svg("circle", { r: 5, fill: CANVAS }),
  );
}

/**
 * A tent that stands on the ground, with its peak at `x`, `top`.
 * @param {number} x
 * @param {number} top
 * @param {number} half
 * @param {string} colour
 */
function tent(x, top, half, colour) {
  const [height, panels] = [300 - top, 7];
  const [eave, width] = [height * 0.48, (2 * half) / panels];
  const lefts = Array.from({ length: panels }, (_, at) => at * width - half);
  const walls = lefts.map((left, at) => {
    const d = `M${left * 0.88} ${eave}h${width * 0.88}L${(left + width) * 0.96} ${height}H${left * 0.96}z`;
    return svg("path", { d, fill: at % 2 ? colour : "#f0dcb4" });
  });
  const roof = lefts.map((left, at) => {
    /** @param {number} end */
    const sag = (end) => `${end * 0.35} ${eave * 0.65}`;
    const d = `M0 0Q${sag(left)} ${left} ${eave}a${width / 2} ${width / 2.6} 0 0 0 ${width} 0Q${sag(left + width)} 0 0`;
    return svg("path", { d, fill: at % 2 ? CANVAS : colour });
  });
  const door = `M0 ${eave}Q${-half * 0.08} ${height * 0.85} ${-half * 0.36} ${height}H${half * 0.36}Q${half * 0.08} ${height * 0.85} 0 ${eave}`;
  return svg(
    "g",
    { transform: `translate(${x} ${top})` },
    svg("path", { class: "frame", "stroke-width": 2, d: "M0 4V-30" }),
    svg("path", { d: "M1-30l26 8-26 9z", fill: GOLD }),
    walls,
    svg("path", { d: door, fill: "#2e2419" }),
    roof,
  );
}

/**
 * @param {number} x1
 * @param {number} y1
 * @param {number} x2
 * @param {number} y2
 */
function bunting(x1, y1, x2, y2) {
  const sag = 30;
  /** @param {number} t */
  const at = (t) => [x1 + (x2 - x1) * t, y1 + (y2 - y1) * t + 4 * sag * t * (1 - t)];
  const flags = [0.2, 0.33, 0.46, 0.59, 0.72].map((t, index) => {
    const [x, y] = at(t + 0.05);
    return svg("path", {
      d: `M${at(t)}L${at(t + 0.1)}L${x} ${y + 19}z`,
      fill: [TEAL, GOLD, RED][index % 3],
    });
  });
  const d = `M${x1} ${y1}Q${(x1 + x2) / 2} ${(y1 + y2) / 2 + 2 * sag} ${x2} ${y2}`;
  return [...flags, svg("path", { class: "frame", "stroke-width": 1.2, d })];
}
