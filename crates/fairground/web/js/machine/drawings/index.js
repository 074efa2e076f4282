// A machine gets the drawing that is made for its panel, whatever the machine is called.

import { assign, svg } from "../../dom.js";
import { Rig } from "../rig.js";
import { coinBox } from "./coin-box.js";
import { plainPanel } from "./plain-panel.js";
import { relayCabinet } from "./relay-cabinet.js";
import { throwingBooth } from "./throwing-booth.js";

/** @import { Panel, Sight } from "../../types.js" */

/**
 * @typedef {object} Drawing
 * @property {Record<string, string[]>} items The names that the panel has of each kind, and no others.
 * @property {[width: number, height: number]} size
 * @property {(rig: Rig) => SVGElement[]} draw
 * @property {Sight} pose How it is shown in the gallery.
 */

const DRAWINGS = [throwingBooth, relayCabinet, coinBox];

/** @param {Panel} panel */
export function drawingFor({ items }) {
  return DRAWINGS.find((drawing) => {
    const isDrawn = items.every(({ kind, name }) => drawing.items[kind]?.includes(name));
    return isDrawn && items.length === Object.values(drawing.items).flat().length;
  });
}

/** @param {Rig} rig */
export function face(rig) {
  const drawing = drawingFor(rig.panel);
  if (!drawing) return plainPanel(rig);
  const attributes = {
    viewBox: `0 0 ${drawing.size.join(" ")}`,
    role: "group",
    "aria-label": rig.panel.title,
  };
  const picture = svg("svg", { class: "drawing", ...attributes }, drawing.draw(rig));
  rig.onFrame(({ probes }) => assign(picture, { class: probes ? "drawing opened" : "drawing" }));
  return picture;
}

/** @param {Panel} panel */
export function still(panel) {
  const rig = new Rig(panel, () => {});
  const picture = face(rig);
  rig.paint(drawingFor(panel)?.pose ?? { panel: {} });
  return picture;
}
