// An oscilloscope on any net or pin.

import { Chart } from "../chart/chart.js";
import { extent } from "../chart/scale.js";
import { html } from "../dom.js";
import { quantity } from "../format.js";
import { field, options } from "../widgets.js";

const WIDTHS = [2e-5, 1e-4, 1e-3, 0.01, 0.04, 0.2, 1, 5, 20];
/** A narrower screen than this shows too brief a moment to roll, and waits for a rising edge. */
const ROLLING = 0.2;
const MOST_SAMPLES = 4000;
const PIN_LEVELS = ["floats", "low", "high"];

/**
 * @param {import("../types.js").Machine} machine
 * @param {() => void} onChange
 */
export function oscilloscope({ nets, probes }, onChange) {
  const isPin = nets.length === 0;
  const points = isPin
    ? probes.map(({ name }) => name)
    : nets.filter((net) => net !== "0").map((net) => `v(${net})`);
  /** @type {number[][]} */
  let samples = [];
  /** The screen only grows, so that the picture does not jump. */
  let range = [0, 1];
  /** The frame that is under way still has the samples of the last setting. */
  let isStale = false;
  const onchange = () => {
    [samples, range, isStale] = [[], [0, 1], true];
    onChange();
  };
  const probe = html("select", { onchange }, options(points));
  const width = html(
    "select",
    { onchange },
    options(
      WIDTHS.map((seconds) => [`${seconds}`, quantity(seconds, "s")]),
      "0.04",
    ),
  );
  const chart = new Chart();
  const controls = html(
    "div",
    { class: "row fields" },
    field("Oscilloscope on", probe),
    field("Width of the screen", width),
  );

  return {
    element: html("div", { class: "stack tight", hidden: points.length === 0 }, controls, chart),
    request: () =>
      points.length ? { probe: probe.value, seconds: Number(width.value) } : undefined,
    /** @param {import("../types.js").Frame} frame */
    update({ scope, seconds: now }) {
      const [fresh, seconds] = [isStale ? [] : (scope ?? []), Number(width.value)];
      isStale = false;
      if (fresh.length === 0) return;
      samples = [...samples, ...fresh]
        .filter(([time]) => time >= now - 2 * seconds)
        .slice(-MOST_SAMPLES);
      range = extent([...range, ...fresh.map(([, value]) => value)]);
      const start =
        (seconds < ROLLING ? risingEdge(samples, now - seconds) : undefined) ?? now - seconds;
      const shown = samples.filter(([time]) => time >= start && time <= start + seconds);
      const room = (range[1] - range[0]) / 20;
      chart.show({
        title: `Oscilloscope on ${probe.value}`,
        height: 170,
        x: { range: [0, seconds], format: (time) => quantity(time, "s") },
        y: isPin
          ? { range: [-0.2, 2.2], names: PIN_LEVELS }
          : { range: [range[0] - room, range[1] + room], format: (volts) => quantity(volts, "V") },
        series: [
          {
            kind: "line",
            points: shown.map(([time, value]) => [time - start, isPin ? value + 1 : value]),
          },
        ],
      });
    },
  };
}

/**
 * The last time, up to `latest`, at which the samples rose through their middle.
 * @param {number[][]} samples
 * @param {number} latest
 */
function risingEdge(samples, latest) {
  const [low, high] = extent(samples.map(([, value]) => value));
  const middle = (low + high) / 2;
  return samples.findLast(
    ([time, value], at) =>
      time <= latest && at > 0 && samples[at - 1][1] < middle && value >= middle,
  )?.[0];
}
