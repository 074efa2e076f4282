// Believe it or not: an enamelled panel in a wooden cabinet.

import { svg } from "../../dom.js";
import { flap, lever, pushButton, toggleSwitch } from "./controls.js";
import { counter, lamp } from "./indicators.js";
import { at, box, label, screw, sign } from "./shapes.js";

/** @import { Rig } from "../rig.js" */

const [INK, ENAMEL] = ["#3a2c1c", "#f3e8cd"];

/** @type {import("./index.js").Drawing} */
export const relayCabinet = {
  items: {
    switch: ["mains"],
    lamp: ["ready", "says_green", "says_red", "hidden_green", "hidden_red"],
    button: ["select", "believe", "reset"],
    flap: ["flap"],
    counter: ["player_points", "machine_points"],
    lever: ["zero_player", "zero_machine"],
  },
  size: [520, 500],
  pose: { panel: { mains: 1, ready: 1, says_red: 1, player_points: 4, machine_points: 7 } },
  draw: (rig) => [
    ...cabinet(),
    at(260, 52, sign(rig.panel.title, 380, 34, "#f6d488")),
    at(146, 136, score(rig, "player", -1)),
    at(374, 136, score(rig, "machine", 1)),
    label(146, 216, "The machine says", INK),
    at(146, 282, box([-98, -54, 196, 108, 8], "#2b2523"), ...pair(rig, "says", 22)),
    label(374, 216, "The ball really is", INK),
    at(374, 282, flap(rig, "flap", 192, 104, "Doubt", ...pair(rig, "hidden", 17, 6))),
    ...[
      ["select", "Select", "blue"],
      ["believe", "Believe", "yellow"],
      ["reset", "Reset", "white"],
    ].map(([name, words, colour], place) =>
      at(90 + place * 96, 390, pushButton(rig, name, 26, colour), label(0, 56, words, INK)),
    ),
    svg("path", { d: "M334 356v92", stroke: "#cbbb94", "stroke-width": 2 }),
    at(374, 390, toggleSwitch(rig, "mains"), label(0, 56, "Mains", INK)),
    at(440, 390, lamp(rig, "ready", 13), label(0, 56, "Ready", INK)),
  ],
};

function cabinet() {
  const grain =
    "M12 130q5 90 0 170t2 150M20 110q-4 120 1 330M506 120q-5 100 0 190t-1 140M499 150q4 110 0 280";
  return [
    svg("ellipse", { cx: 260, cy: 493, rx: 250, ry: 7, opacity: 0.16 }),
    ...[50, 420].map((x) => box([x, 474, 50, 19, 5], "#3a2414")),
    svg("path", {
      d: "M2 78Q2 26 70 16Q260-10 450 16Q518 26 518 78V468q0 16-16 16H18q-16 0-16-16z",
      fill: "#7a4524",
    }),
    svg("path", {
      d: "M26 80Q28 42 76 33Q260 6 444 33Q492 42 494 80z",
      fill: "#5a3018",
      stroke: "#d9a441",
      "stroke-width": 1.5,
    }),
    svg("path", { d: grain, fill: "none", stroke: "#5a3018", opacity: 0.6 }),
    box([28, 92, 464, 372, 10], ENAMEL, { stroke: "#4a2712", "stroke-width": 3 }),
    ...[40, 480].flatMap((x) => [screw(x, 104), screw(x, 452)]),
  ];
}

/**
 * @param {Rig} rig
 * @param {"player" | "machine"} whose
 * @param {number} side Where the lever is.
 */
function score(rig, whose, side) {
  return [
    at(
      -side * 14,
      0,
      counter(rig, `${whose}_points`),
      label(0, 47, whose === "player" ? "You" : "Machine", INK),
    ),
    at(side * 70, 0, lever(rig, `zero_${whose}`), label(0, 46, "zero", "#6b5b45", 14)),
  ];
}

/**
 * @param {Rig} rig
 * @param {string} prefix
 * @param {number} radius
 * @param {number} [drop]
 */
function pair(rig, prefix, radius, drop = 0) {
  return ["green", "red"].map((colour, place) =>
    at(
      place * 92 - 46,
      0,
      at(0, drop - 11, lamp(rig, `${prefix}_${colour}`, radius)),
      label(0, 43, colour, ENAMEL),
    ),
  );
}
