// Two texts of one game side by side, and the choice between them.

import { html } from "../dom.js";
import { button, prose } from "../widgets.js";

/** @typedef {{ title: string, text: string, action: string, choose: () => void }} Version */

/**
 * @param {string} cause
 * @param {[Version, Version]} versions
 * @param {() => void} keepBoth
 */
export function conflict(cause, versions, keepBoth) {
  const columns = versions.map(({ title, text, action, choose }, at) =>
    html(
      "div",
      { role: "group", "aria-label": title },
      html("div", { class: "row apart" }, html("h3", {}, title), button(action, choose)),
      html("pre", { class: "version", tabindex: 0 }, marked(text, versions[1 - at].text)),
    ),
  );
  return html(
    "section",
    { class: "note stack tight", "aria-label": "Two texts" },
    html(
      "div",
      { class: "row apart" },
      html("p", { role: "status" }, prose(cause)),
      button("Keep both", keepBoth, { class: "primary" }),
    ),
    html("div", { class: "versions" }, columns),
  );
}

/**
 * The text, with a mark on each line that the other lacks.
 * @param {string} text
 * @param {string} other
 */
function marked(text, other) {
  const shared = new Set(["", ...other.split("\n")]);
  const lines = new DocumentFragment();
  for (const line of text.split("\n"))
    lines.append(shared.has(line) ? line : html("mark", {}, line), "\n");
  return lines;
}
