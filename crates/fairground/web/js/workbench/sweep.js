// How the results move with one parameter, or with two.

import { ApiError } from "../api.js";
import { Chart, picture } from "../chart/chart.js";
import { fill, html } from "../dom.js";
import { stem } from "../format.js";
import { empty, fault, field, note, options, textInput } from "../widgets.js";
import { sliderRange } from "./parameters.js";

/** @import { Parameter } from "./parameters.js" */
/** @import { Failure, Figure } from "../types.js" */
/** @typedef {{ setting: string, x: number, values: Figure[] }} Point */
/** @typedef {{ columns: string[], points: Point[] | null, picture: string | null, warnings: string[], failure: Failure | null }} Sweep */

/** About how many values are offered at first. */
const VALUES = 20;

/**
 * @param {() => void} refresh
 * @returns {import("./bench.js").Pane}
 */
export function sweepPane(refresh) {
  const axes = [varied("Vary", refresh), varied("And also", refresh)];
  const shown = textInput({ placeholder: "every mean", size: 24 });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    refresh();
  };
  const last = html(
    "div",
    { class: "row fields" },
    field("Show, such as prob(total >= 10)", shown),
    html("button", { class: "primary" }, "Sweep"),
  );
  const form = html(
    "form",
    { class: "card stack tight", onsubmit },
    axes.map((axis) => axis.element),
    last,
  );
  const answer = html("div", { class: "answer stack" });

  return {
    element: html("div", { class: "stack" }, form, answer),
    async run(work) {
      const { parameters } = work.outline;
      form.hidden = parameters.length === 0;
      if (form.hidden) {
        fill(
          answer,
          empty(
            "A sweep varies a parameter, and these rules have none. Add a line such as `param sides = 6`.",
          ),
        );
        return;
      }
      const first = axes[0].choose(parameters, false);
      const second = axes[1].choose(
        parameters.filter(({ name }) => !first[0].startsWith(`${name}=`)),
        true,
      );
      const request = {
        vary: [...first, ...second],
        show: shown.value.trim() ? [shown.value.trim()] : [],
      };
      /** @type {Sweep} */
      const sweep = await work.ask("sweep", request);
      const { points } = sweep;
      const [file, along] = [stem(work.game.name), first[0].split("=")[0]];
      fill(
        answer,
        sweep.failure && fault(new ApiError(sweep.failure)),
        sweep.warnings.map(note),
        points && sweep.columns.map((title, column) => line(title, along, points, column, file)),
        sweep.picture !== null && html("div", { class: "card" }, picture(sweep.picture)),
        !sweep.failure &&
          html(
            "div",
            { class: "row" },
            !points && work.saveButton("sweep", "svg", request),
            work.saveButton("sweep", "csv", request),
          ),
      );
    },
  };
}

/**
 * The fields for one parameter and its values.
 * @param {string} label
 * @param {() => void} refresh
 */
function varied(label, refresh) {
  const onchange = () => {
    values.value = "";
    refresh();
  };
  const [name, values] = [html("select", { onchange }), textInput({ size: 16 })];
  const valuesField = field("Over, such as 2..20 or 1, 2, 5", values);
  const element = html("div", { class: "row fields" }, field(label, name), valuesField);
  return {
    element,
    /**
     * Offers these parameters, and gives the one that is chosen as `name=values`.
     * @param {Parameter[]} parameters
     * @param {boolean} isOptional
     */
    choose(parameters, isOptional) {
      const before = name.value;
      const chosen =
        parameters.find((one) => one.name === before) ?? (isOptional ? undefined : parameters[0]);
      fill(
        name,
        isOptional && options([["", "nothing"]]),
        options(
          parameters.map((one) => one.name),
          chosen?.name,
        ),
      );
      [element.hidden, valuesField.hidden] = [parameters.length === 0, !chosen];
      if (!chosen) return [];
      if (chosen.name !== before || !values.value.trim()) values.value = suggestion(chosen);
      return [`${chosen.name}=${values.value}`];
    },
  };
}

/** @param {Parameter} parameter */
function suggestion(parameter) {
  if (parameter.number === null)
    return /^(true|false)$/.test(parameter.value) ? "false, true" : parameter.value;
  const { min, max, parts } = sliderRange(parameter);
  // A game often grows steeply with a whole number, so such a sweep stops at the present value.
  const end = parts === 1 && parameter.number > 0 ? Math.max(parameter.number, 4) : max;
  const step = Math.ceil((end - min) / VALUES);
  const start = end - step * Math.floor((end - min) / step);
  const exact = (/** @type {number} */ count) =>
    count % parts === 0 ? `${count / parts}` : `${count}/${parts}`;
  return `${exact(start)}..${exact(end)}${step === parts ? "" : `:${exact(step)}`}`;
}

/**
 * @param {string} title
 * @param {string} along
 * @param {Point[]} unsorted
 * @param {number} column
 * @param {string} file
 */
function line(title, along, unsorted, column, file) {
  const sorted = unsorted.toSorted((a, b) => a.x - b.x);
  const points = sorted.map(({ x, values }) => [x, values[column].approx ?? NaN]);
  const chart = new Chart().show({
    title,
    height: 190,
    x: { label: along, isWhole: points.every(([x]) => Number.isInteger(x)) },
    y: {},
    series: [
      { kind: "line", points },
      { kind: "dots", points: points.length <= 50 ? points : [] },
    ],
    tips: sorted.map(({ x, setting, values }) => ({
      x,
      text: `${setting}\n${values[column].text}`,
    })),
  });
  const header = html(
    "header",
    { class: "row apart" },
    html("h2", {}, title),
    chart.saveButton(`${file}-sweep`),
  );
  return html("section", { class: "card stack tight" }, header, chart);
}
