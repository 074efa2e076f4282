// Draws bars, lines and bands as one SVG that can stand alone.

import { svg } from "../dom.js";
import { brief } from "../format.js";
import { extent, scale } from "./scale.js";

/** @import { Axis, Scale } from "./scale.js" */

/**
 * @typedef {object} Series
 * @property {"bars" | "outline" | "line" | "dots" | "band" | "trace" | "level"} kind
 * @property {number[][]} points Each is `[x, y]`, or for a band or trace `[x, low, high]`. A level has one.
 * @property {string} [name] For the legend.
 * @property {0 | 1 | 2} [tone]
 */

/**
 * @typedef {object} Plot
 * @property {string} title
 * @property {Axis} x
 * @property {Axis} y
 * @property {Series[]} series
 * @property {number} [height]
 * @property {{ x: number, text: string }[]} [tips] What the pointer shows, from left to right.
 */

const TONES = ["#1f7f83", "#b93526", "#c98a12"];
const LETTER = 7;
const RIGHT = 24;
const LONGEST_LABEL = 16;

/**
 * @param {Plot} plot
 * @param {number} width
 */
export function draw(plot, width) {
  const { series } = plot;
  const key = legend(series, width);
  const height = (plot.height ?? 220) + key.height;
  const [top, bottom] = [key.height + 10, height - (plot.x.label ? 40 : 24)];

  const gap = barGap(series);
  const heights = series.flatMap(({ points }) => points.flatMap((point) => point.slice(1)));
  const range = plot.y.range ?? extent(gap ? [0, ...heights] : heights);
  const y = scale(plot.y, range, [bottom, top], (bottom - top) / 30, !plot.y.range);
  const left = 12 + LETTER * Math.max(3, ...y.ticks.map(([, label]) => label.length));

  const places = series.flatMap(({ kind, points }) =>
    kind === "level" ? [] : points.map(([at]) => at),
  );
  const [low, high] = plot.x.range ?? extent(places);
  const longest = Math.min(
    extent((plot.x.names ?? ["00000"]).map((name) => name.length))[1],
    LONGEST_LABEL,
  );
  const ticks = (width - left - RIGHT) / (LETTER * longest + (plot.x.names ? 8 : 22));
  const x = scale(plot.x, [low - gap / 2, high + gap / 2], [left, width - RIGHT], ticks);
  const step = Math.max(x.place(low + gap) - x.place(low), 1);
  // Where there is room, each bar has its own label.
  if (gap && !plot.x.names && places.every((at) => LETTER * brief(at).length + 12 < step)) {
    x.ticks = [...new Set(places)].map((at) => [at, brief(at)]);
  }

  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      width,
      height,
      fill: "#6b5b45",
      "font-size": 12,
      "font-family": "system-ui, sans-serif",
    },
    key.entries,
    y.ticks.flatMap(([value, label]) => [
      svg("path", {
        class: "grid",
        d: `M${left} ${y.place(value)}H${width - RIGHT}`,
        stroke: "#e3d3b3",
      }),
      svg("text", { x: left - 6, y: y.place(value) + 4, "text-anchor": "end" }, label),
    ]),
    // This inner picture cuts off what lies beyond the axes.
    svg(
      "svg",
      {
        y: top - 6,
        width,
        height: bottom - top + 10,
        viewBox: `0 ${top - 6} ${width} ${bottom - top + 10}`,
      },
      series.map((one) => marks(one, x, y, step, [left, width - RIGHT])),
    ),
    svg("path", { class: "axis", d: `M${left} ${bottom}H${width - RIGHT}`, stroke: "#9a8666" }),
    x.ticks.map(([value, label]) =>
      svg(
        "text",
        { x: x.place(value), y: bottom + 17, "text-anchor": "middle" },
        cut(label, LONGEST_LABEL),
      ),
    ),
    svg(
      "text",
      { x: (left + width - RIGHT) / 2, y: height - 5, "text-anchor": "middle", "font-weight": 600 },
      plot.x.label,
    ),
  );
  return { picture, x, top, bottom, step };
}

/**
 * The text of an SVG file of the plot, with its title.
 * @param {Plot} plot
 */
export function file(plot) {
  const { picture } = draw({ ...plot, height: 320 }, 740);
  const height = Number(picture.getAttribute("height")) + 56;
  const page = svg(
    "svg",
    { viewBox: `0 0 760 ${height}`, width: 760, height, role: "img" },
    svg("title", {}, plot.title),
    svg("rect", { width: "100%", height: "100%", fill: "#fff" }),
    svg(
      "text",
      { x: 20, y: 28, fill: "#2e2419", "font-family": "sans-serif", "font-weight": "bold" },
      plot.title,
    ),
    svg("g", { transform: "translate(10 44)" }, picture),
  );
  return new XMLSerializer().serializeToString(page);
}

/**
 * The least distance between two bars, or 0 if there are none.
 * @param {Series[]} series
 */
function barGap(series) {
  const bars = series.filter(({ kind }) => kind === "bars" || kind === "outline");
  const places = [...new Set(bars.flatMap(({ points }) => points.map(([x]) => x)))].sort(
    (a, b) => a - b,
  );
  const gaps = places.slice(1).map((place, at) => place - places[at]);
  return gaps.length ? extent(gaps)[0] : places.length;
}

/**
 * @param {Series} series
 * @param {Scale} x
 * @param {Scale} y
 * @param {number} step The room for one bar.
 * @param {[number, number]} ends
 */
function marks({ kind, points, tone = 0 }, x, y, step, ends) {
  const isFinite = (/** @type {number[] | undefined} */ point) => !!point?.every(Number.isFinite);
  const placed = points
    .filter(isFinite)
    .map(([at, ...rest]) => [x.place(at), ...rest.map(y.place)]);
  // A line breaks where a value is missing.
  const isJoined = points.flatMap((point, at) =>
    isFinite(point) ? [isFinite(points[at - 1])] : [],
  );
  const width = step < 5 ? step : Math.min(step * 0.82, 72);
  const floor = y.place(0);
  /** @param {number[][]} corners */
  const through = (corners) =>
    corners.length ? `M${corners.map(([a, b]) => `${a} ${b}`).join("L")}` : "";
  const boxes = () =>
    placed.map(([at, top]) => `M${at - width / 2} ${floor}V${top}h${width}V${floor}`).join("");
  const band = () => through([...placed, ...placed.map(([at, , high]) => [at, high]).reverse()]);
  const shapes = {
    bars: boxes,
    outline: () => (step < 8 ? through(placed) : boxes()),
    line: () => placed.map(([a, b], at) => `${isJoined[at] ? "L" : "M"}${a} ${b}`).join(""),
    dots: () => placed.map(([a, b]) => `M${a} ${b}h0.01`).join(""),
    band,
    trace: band,
    level: () => placed.map(([, level]) => `M${ends[0]} ${level}H${ends[1]}`).join(""),
  };
  return mark(kind, tone, shapes[kind]());
}

/**
 * Each kind differs from the others in more than its colour.
 * @param {Series["kind"]} kind
 * @param {number} tone
 * @param {string} d
 */
function mark(kind, tone, d) {
  const stroked = {
    fill: "none",
    stroke: "currentColor",
    "stroke-width": 2,
    "stroke-linejoin": "round",
  };
  const looks = {
    bars: { fill: "currentColor" },
    outline: stroked,
    line: stroked,
    dots: { ...stroked, "stroke-width": 7, "stroke-linecap": "round" },
    band: { fill: "currentColor", opacity: 0.2 },
    trace: { ...stroked, fill: "currentColor" },
    level: { ...stroked, "stroke-dasharray": "6 4" },
  };
  return svg("path", { class: `tone-${tone}`, color: TONES[tone], d, ...looks[kind] });
}

/**
 * @param {Series[]} series
 * @param {number} width
 */
function legend(series, width) {
  let [x, y] = [0, 0];
  const entries = series.flatMap(({ name, kind, tone = 0 }) => {
    if (!name) return [];
    const label = cut(name, Math.floor((width - 30) / LETTER));
    const length = 36 + LETTER * label.length;
    if (x > 0 && x + length > width + 16) [x, y] = [0, y + 18];
    const swatch = mark(
      kind,
      tone,
      ["bars", "outline", "band"].includes(kind) ? "M2 3h16v10H2z" : "M2 8h16",
    );
    const entry = svg(
      "g",
      { transform: `translate(${x} ${y})` },
      swatch,
      svg("text", { x: 24, y: 12 }, label),
    );
    x += length;
    return [entry];
  });
  return { entries, height: entries.length ? y + 20 : 0 };
}

/**
 * @param {string} text
 * @param {number} most
 */
function cut(text, most) {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
