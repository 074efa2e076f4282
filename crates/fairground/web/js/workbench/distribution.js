// A report's odds as figures and as a plot, alone or beside those of another setting.

import { decimal } from "../format.js";
import { facts } from "../widgets.js";

/** @import { Plot, Series } from "../chart/plot.js" */
/** @typedef {keyof typeof MODES} Mode */
/** @typedef {{ approx: number, percent: string, text: string }} Chance */
/** @typedef {{ value: string, x: number | null } & Record<Mode, Chance>} Bar */

/**
 * @typedef {object} Report
 * @property {string} name
 * @property {boolean} is_player
 * @property {boolean} is_number
 * @property {import("../types.js").Figure | null} mean
 * @property {string | null} deviation
 * @property {string | null} median
 * @property {{ bars: Bar[], rest: string | null } | null} distribution
 */

/** @typedef {{ reports: Report[], terms: string, conclusion: string, claims: { line: number, holds: boolean | null }[] }} Odds */

export const MODES = { exactly: "Exactly", at_least: "At least", at_most: "At most" };
/** A few prizes far apart would be hairlines on a true scale, so they stand in turn. */
const [FEW, SPARSE] = [32, 128];

/** @param {{ name: string, is_player: boolean }} report */
export function titleOf({ name, is_player }) {
  return is_player ? `Winnings of ${name}` : name;
}

/**
 * @param {Report} report
 * @param {string} [whose]
 */
export function figures({ is_number, mean, deviation, median }, whose = "") {
  return facts({
    [(is_number ? "Mean" : "Chance of true") + whose]: mean?.text,
    [`Standard deviation${whose}`]: deviation,
    [`Median${whose}`]: median?.split(" ")[0],
  });
}

/**
 * @param {Report} report
 * @param {Mode} wanted
 * @param {Report} [pinned]
 * @returns {Plot}
 */
export function distributionPlot(report, wanted, pinned) {
  // Names have an order too, but nobody asks for "at least green".
  const mode = report.is_number ? wanted : "exactly";
  const [own, other] = [report, pinned].map(
    (one) => new Map(one?.distribution?.bars.map((bar) => [bar.value, bar])),
  );
  const all = [...new Map([...own, ...other]).values()];
  const isNumber = all.every(({ x }) => x !== null);
  if (isNumber) all.sort((a, b) => Number(a.x) - Number(b.x));
  const isInTurn = !isNumber || isSparse(all.map(({ x }) => Number(x)));
  const places = all.map(({ x }, at) => (isInTurn ? at : Number(x)));

  /** @param {Map<string, Bar>} bars */
  const points = (bars) =>
    all.flatMap(({ value }, at) =>
      bars.has(value) ? [[places[at], bars.get(value)?.[mode].approx ?? 0]] : [],
    );
  /** @type {Series[]} */
  const series = [{ kind: "bars", name: pinned && "now", points: points(own) }];
  if (pinned) series.push({ kind: "outline", name: "pinned", tone: 1, points: points(other) });

  /** @param {Bar | undefined} bar */
  const chance = (bar) => (bar ? `${bar[mode].percent}  (${bar[mode].text})` : "no such value");
  const tips = all.map(({ value }, at) => {
    const lines = pinned
      ? [`now: ${chance(own.get(value))}`, `pinned: ${chance(other.get(value))}`]
      : [chance(own.get(value))];
    return { x: places[at], text: [`${MODES[mode]} ${value}`, ...lines].join("\n") };
  });
  return {
    title: `${titleOf(report)}: the chance of ${MODES[mode].toLowerCase()} each value`,
    height: report.is_number ? 190 : 140,
    x: isInTurn
      ? { names: all.map(({ value }) => value) }
      : { isWhole: places.every(Number.isInteger) },
    y: { format: (share) => `${decimal(100 * share)}%` },
    series,
    tips,
  };
}

/** @param {number[]} places Ascending. */
function isSparse(places) {
  const gaps = places.slice(1).map((place, at) => place - places[at]);
  if (!gaps.every((gap) => gap > 0)) return true;
  return (
    places.length <= FEW &&
    (places.length === 1 || (places[places.length - 1] - places[0]) / Math.min(...gaps) > SPARSE)
  );
}
