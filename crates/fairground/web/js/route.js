// Addresses within the page, such as `#/machine?name=hot-slot`.

/** @typedef {Record<string, string | string[] | null | undefined>} Query */

/**
 * @param {string} page
 * @param {Query} [query]
 */
export function address(page, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().map((one) => [name, one]),
  );
  return `#/${page}${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`;
}

export function current() {
  const [page, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { page, query: new URLSearchParams(query.join("?")) };
}

/** Begins the page anew, without loading it again. */
export function revisit() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
