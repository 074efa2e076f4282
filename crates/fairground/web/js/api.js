// The client of the JSON API, which docs/web.md describes.

/** @import { Failure, Progress } from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {AbortSignal} signal Aborting it stops the work on the server too.
 * @property {(progress: Progress) => void} [onProgress]
 * @property {(partial: any) => void} [onPartial]
 */

export class ApiError extends Error {
  /** @param {Partial<Failure> & { message: string }} failure */
  constructor(failure) {
    super(failure.message);
    /** @type {Failure} */
    this.failure = { status: 2, place: null, notes: [], hints: [], text: "", ...failure };
  }
}

/**
 * @param {string} task
 * @param {object} request
 * @param {Partial<Listener> & { isUrgent?: boolean }} listener
 * @returns {Promise<any>}
 */
export async function ask(task, request, { signal, onProgress, onPartial, isUrgent }) {
  // A browser opens six connections to a server, which long work can fill, and six more for
  // requests without credentials.
  const credentials = isUrgent ? "omit" : "same-origin";
  for await (const line of lines(task, request, { signal, credentials })) {
    signal?.throwIfAborted();
    const news = JSON.parse(line);
    if ("result" in news) return news.result;
    if (news.error) throw new ApiError(news.error);
    if (news.progress) onProgress?.(news.progress);
    if (news.partial) onPartial?.(news.partial);
  }
  throw new ApiError({
    message: "the work ended without an answer",
    hints: ["the terminal may say why"],
  });
}

/**
 * Starts a machine or a game, which lasts until the signal is aborted.
 * @param {string} task
 * @param {object} request
 * @param {Listener} listener
 */
export async function openSession(task, request, listener) {
  const { signal } = listener;
  const opening = await ask(task, request, listener);
  const path = `session/${opening.session}`;
  signal.addEventListener("abort", () => {
    // If this is lost, the server ends the session by itself.
    fetch(`/api/${path}`, { method: "DELETE", keepalive: true }).catch(() => {});
  });
  return { opening, ask: (/** @type {object} */ question) => ask(path, question, { signal }) };
}

/**
 * @param {string} task
 * @param {object} request
 * @param {RequestInit} options
 */
async function* lines(task, request, options) {
  try {
    const headers = { "content-type": "application/json" };
    const body = JSON.stringify(request);
    const response = await fetch(`/api/${task}`, { method: "POST", headers, body, ...options });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece; (piece = await reader?.read()) && !piece.done;) {
      const parts = piece.value.split("\n");
      parts[0] = rest + parts[0];
      rest = parts.pop() ?? "";
      yield* parts;
    }
    if (rest) yield rest;
  } catch {
    options.signal?.throwIfAborted();
    throw new ApiError({
      message: "the server does not answer",
      hints: ["is `fairground serve` still running?"],
    });
  }
}
