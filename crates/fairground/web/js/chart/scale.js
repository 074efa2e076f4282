// From values to pixels along one axis, with round ticks.

import { brief } from "../format.js";

/**
 * @typedef {object} Axis
 * @property {string} [label]
 * @property {string[]} [names] What stands at 0, 1, 2 and so on.
 * @property {boolean} [isWhole]
 * @property {boolean} [isLog]
 * @property {[number, number]} [range] Without it, the axis fits the data.
 * @property {(value: number) => string} [format]
 */

/** @typedef {{ place: (value: number) => number, ticks: [value: number, label: string][] }} Scale */

/**
 * @param {number[]} values
 * @returns {[number, number]}
 */
export function extent(values) {
  const finite = values.filter(Number.isFinite);
  if (finite.length === 0) return [0, 1];
  return [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
}

/**
 * The least of 1, 2 or 5 times a power of ten that is not below `least`.
 * @param {number} least
 */
export function roundStep(least) {
  const unit = 10 ** Math.floor(Math.log10(least));
  return unit * ([1, 2, 5].find((times) => unit * times >= least) ?? 10);
}

/**
 * @param {Axis} axis
 * @param {[number, number]} range
 * @param {[number, number]} pixels
 * @param {number} mostTicks
 * @param {boolean} [endsOnTicks]
 * @returns {Scale}
 */
export function scale(axis, [low, high], [from, to], mostTicks, endsOnTicks = false) {
  if (high - low <= Math.abs(high) * 1e-9) {
    const room = Math.abs(high) / 10 || 1;
    [low, high] = [low - room, high + room];
  }
  const warp = axis.isLog ? Math.log10 : (/** @type {number} */ value) => value;
  [low, high] = [warp(low), warp(high)];
  const least = (high - low) / Math.max(mostTicks, 1);
  const step =
    axis.names || axis.isLog ? Math.ceil(least) : roundStep(Math.max(least, axis.isWhole ? 1 : 0));
  if (endsOnTicks)
    [low, high] = [Math.floor(low / step + 1e-9) * step, Math.ceil(high / step - 1e-9) * step];

  const first = Math.ceil(low / step - 1e-9);
  const ticks = Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, at) => {
    const value = axis.isLog ? 10 ** ((first + at) * step) : (first + at) * step + 0;
    return /** @type {[number, string]} */ ([
      value,
      axis.names?.[value] ?? (axis.format ?? brief)(value),
    ]);
  });
  const place = (/** @type {number} */ value) =>
    from + ((warp(value) - low) / (high - low)) * (to - from);
  return { place: (value) => Math.round(place(value) * 10) / 10, ticks };
}
