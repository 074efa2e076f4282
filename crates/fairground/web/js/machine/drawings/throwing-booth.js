// Tin Can Alley: a booth with a display for its shelf of cans.

import { svg } from "../../dom.js";
import { pushButton } from "./controls.js";
import { display } from "./indicators.js";
import { at, box, label, screw, sign } from "./shapes.js";

const [RED, CANVAS, NIGHT] = ["#c9402f", "#fff6e3", "#23304f"];
/** @type {Record<string, number[]>} */
const GLYPHS = {
  x: [0, 0, 17, 10, 4, 10, 17, 0],
  o: [0, 0, 14, 17, 17, 17, 14, 0],
  " ": Array(8).fill(0),
};
const POSE = ["x xxx xx  xxx xx", " xx x xxxo x xxx"];

/** @type {import("./index.js").Drawing} */
export const throwingBooth = {
  items: { display: ["lcd"], button: ["button"], serial: ["log"] },
  size: [520, 440],
  pose: {
    panel: {},
    screen: {
      rows: POSE,
      dots: POSE.map((row) => [...row].map((cell) => GLYPHS[cell])),
      backlight: true,
    },
  },
  draw: (rig) => [
    svg("ellipse", { cx: 260, cy: 432, rx: 256, ry: 8, opacity: 0.16 }),
    box([26, 90, 468, 230], NIGHT),
    ...[16, 490].map(post),
    box([42, 140, 436, 160, 7], "#1f7a4d"),
    ...[53, 467].flatMap((x) => [screw(x, 151), screw(x, 289)]),
    ...Array.from({ length: 16 }, (_, pin) =>
      svg("circle", { cx: 78 + pin * 10, cy: 149, r: 2.6, fill: "#f3c24f" }),
    ),
    at(260, 222, display(rig, 404, 108)),
    ...awning(),
    at(
      260,
      38,
      box([-160, -32, 320, 60, 14], NIGHT, { stroke: "#eeb03a", "stroke-width": 4 }),
      at(0, -2, sign(rig.panel.title, 284, 36, CANVAS)),
    ),
    box([16, 326, 488, 104, 4], "#b5382a"),
    box([30, 340, 460, 78, 6], "none", { stroke: "#eeb03a", "stroke-width": 2 }),
    box([4, 312, 512, 18, 5], "#c98f4e"),
    box([4, 324, 512, 6, 3], "#96622c"),
    at(104, 411, cans()),
    at(260, 379, pushButton(rig, "button", 25, "yellow")),
    label(392, 385, rig.item("button").label, CANVAS, 19),
  ],
};

function awning() {
  return Array.from({ length: 13 }, (_, stripe) => {
    const d = `M${39 + stripe * 34} 44h34L${(stripe + 1) * 40} 104a20 20 0 0 1-40 0z`;
    const shade = svg("path", { d: `M${stripe * 40} 104a20 20 0 0 0 40 0z`, opacity: 0.12 });
    return svg("g", {}, svg("path", { d, fill: stripe % 2 ? CANVAS : RED }), shade);
  });
}

/** @param {number} x */
function post(x) {
  const twists = Array.from({ length: 7 }, (_, turn) => `M0 ${18 + turn * 30}l14-10v14l-14 10z`);
  return at(x, 96, box([0, 0, 14, 222], "#f0dcb4"), svg("path", { d: twists.join(""), fill: RED }));
}

function cans() {
  const can = () => [
    box([-9, -21, 18, 20, 2], "#d5d2c8"),
    box([-9, -16, 18, 10], NIGHT),
    box([-6, -21, 3, 20], "#fff", { opacity: 0.35 }),
  ];
  const stack = [
    [-20, 0],
    [0, 0],
    [20, 0],
    [-10, -21],
    [10, -21],
    [0, -42],
  ].map(([x, y]) => at(x, y, can()));
  const flight = svg("path", {
    d: "M88-14Q74-44 52-44",
    fill: "none",
    stroke: CANVAS,
    "stroke-width": 2,
    "stroke-dasharray": "2 6",
    "stroke-linecap": "round",
  });
  return [...stack, flight, svg("circle", { cx: 40, cy: -43, r: 8, fill: "#eeb03a" })];
}
