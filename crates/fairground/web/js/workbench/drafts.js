// Edits are kept in the browser, so that a reload loses no text. The server never writes a file.

import { capitalised, stem } from "../format.js";

/** @import { Query } from "../route.js" */

/**
 * @typedef {object} Draft
 * @property {string} name
 * @property {string} rules
 * @property {Query} query The address that opens it.
 * @property {string} [folder] For a file, the folder that was served.
 */

const PREFIX = "draft ";
const LONGEST_TITLE = 30;

/** @param {Draft} draft */
function key({ query, folder }) {
  return PREFIX + JSON.stringify([folder, query]);
}

/**
 * @param {Draft} original
 * @returns {string}
 */
export function recall(original) {
  return JSON.parse(localStorage.getItem(key(original)) ?? "null")?.rules ?? original.rules;
}

/**
 * Gives whether there was room.
 * @param {Draft} original
 * @param {string} rules
 */
export function keep(original, rules) {
  try {
    if (rules === original.rules) localStorage.removeItem(key(original));
    else localStorage.setItem(key(original), JSON.stringify({ ...original, rules }));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} folder
 * @returns {Draft[]}
 */
export function drafts(folder) {
  const keys = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
  return keys
    .sort()
    .map((name) => JSON.parse(localStorage[name]))
    .filter((draft) => (draft.folder ?? folder) === folder);
}

/**
 * A game's title and what it says of itself, from a first line such as `# Pig: roll for points.`
 * @param {string} name
 * @param {string} rules
 */
export function heading(name, rules) {
  const line = /^#(.*)/.exec(rules)?.[1].trim() ?? "";
  const colon = line.indexOf(":");
  if (colon > 0 && colon <= LONGEST_TITLE)
    return { title: line.slice(0, colon), about: capitalised(line.slice(colon + 1).trim()) };
  return { title: capitalised(stem(name).replaceAll(/[-_]/g, " ")), about: line };
}
