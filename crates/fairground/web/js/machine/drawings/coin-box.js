// Hot Slot: a tin box with sixteen slots, one of them live.

import { assign, svg } from "../../dom.js";
import { coinSlot, pushButton, toggleSwitch } from "./controls.js";
import { beeper, lamp } from "./indicators.js";
import { at, box, label, screw, sign } from "./shapes.js";

/** @import { Rig } from "../rig.js" */

const [CANVAS, DEEP] = ["#fff6e3", "#123f42"];
const SLOTS = Array.from({ length: 16 }, (_, number) => `slot${number}`);
const TEST_LAMPS = { clock: "clk", bit8: "8", bit4: "4", bit2: "2", bit1: "1" };
/** The multiplexer, whose channel is the live slot. */
const SELECTOR = "XU3";

/** @type {import("./index.js").Drawing} */
export const coinBox = {
  items: {
    switch: ["power"],
    button: ["button"],
    beeper: ["beeper"],
    lamp: ["ready", ...Object.keys(TEST_LAMPS)],
    slot: SLOTS,
  },
  size: [520, 480],
  pose: {
    panel: { power: 1, ready: 1, beeper: 1, slot1: 1, slot6: 1, slot8: 1, slot11: 1, slot14: 1 },
  },
  draw: (rig) => [
    svg("ellipse", { cx: 260, cy: 472, rx: 254, ry: 8, opacity: 0.16 }),
    box([4, 20, 512, 450, 26], DEEP),
    box([4, 6, 512, 448, 26], "#1f7376"),
    box([14, 16, 492, 428, 18], "none", { stroke: "#54a9a5", "stroke-width": 2 }),
    ...[30, 490].flatMap((x) => [screw(x, 32), screw(x, 428)]),
    at(
      260,
      62,
      box([-170, -32, 340, 64, 32], "#c9402f", { stroke: "#eeb03a", "stroke-width": 4 }),
      sign(rig.panel.title, 210, 42, CANVAS),
    ),
    ...[126, 394].map((x) => at(x, 62, flame())),
    at(100, 160, pushButton(rig, "button", 30, "red"), label(0, 58, "New round", CANVAS)),
    at(100, 270, beeper(rig, "beeper", 30)),
    at(66, 352, toggleSwitch(rig, "power"), label(0, 50, "Power", CANVAS, 15)),
    at(134, 352, lamp(rig, "ready", 12), label(0, 50, "Ready", CANVAS, 15)),
    box([178, 112, 314, 276, 14], DEEP),
    ...SLOTS.map((name, number) =>
      at(221 + (number % 4) * 76, 143 + Math.floor(number / 4) * 66, slot(rig, name, number)),
    ),
    label(236, 420, "test lamps", "#bfe3de", 14),
    ...Object.entries(TEST_LAMPS).map(([name, words], place) =>
      at(302 + place * 36, 406, lamp(rig, name, 6), label(0, 25, words, "#bfe3de", 13)),
    ),
  ],
};

/**
 * @param {Rig} rig
 * @param {string} name
 * @param {number} number
 */
function slot(rig, name, number) {
  const live = box([-35, -26, 70, 63, 10], "#c9402f", {
    stroke: "#ffe05a",
    "stroke-width": 2,
    "stroke-dasharray": "5 4",
    opacity: 0,
  });
  rig.onFrame(({ probes }) => assign(live, { opacity: Number(probes?.[SELECTOR] === number) }));
  return [
    live,
    coinSlot(rig, name),
    svg("g", { "pointer-events": "none" }, label(0, 32, `${number}`, "#bfe3de", 14)),
  ];
}

function flame() {
  return [
    svg("path", {
      d: "M1-21c3 10 13 14 13 26a14 14 0 0 1-28 0c0-6 3-9 5-13 1 4 2 5 4 6 0-8 2-14 6-19z",
      fill: "#eeb03a",
    }),
    svg("path", { d: "M0 0c2 4 7 7 7 12a7 7 0 0 1-14 0c0-5 5-7 7-12z", fill: CANVAS }),
  ];
}
