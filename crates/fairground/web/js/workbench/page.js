// Opens the workbench on a built-in game, a file, the rules in a link, or a new game.

import { ask } from "../api.js";
import { Workbench } from "./bench.js";
import { heading } from "./drafts.js";

/** @param {import("../types.js").Visit} visit */
export async function workbench(visit) {
  const found = await original(visit);
  // A text area knows only one kind of line end.
  const rules = found.rules.replaceAll(/\r\n?/g, "\n");
  const bench = new Workbench({ ...found, rules }, visit);
  visit.show(heading(found.name, rules).title, bench.element);
  await bench.openTab();
}

/**
 * @param {import("../types.js").Visit} visit
 * @returns {Promise<import("./drafts.js").Draft>}
 */
async function original(visit) {
  const [game, rules, name] = ["game", "rules", "name"].map((key) => visit.query.get(key));
  if (rules !== null) return { name: name ?? "game.fair", rules, query: { name, rules } };
  return { ...(await ask("rules", { name: game }, visit)), query: { game } };
}
