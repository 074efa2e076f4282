// Starts the program in a folder of its own, and a browser to visit it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const PROGRAM = resolve(
  process.env.FAIRGROUND ?? `${import.meta.dirname}/../../target/debug/fairground`,
);
const QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"].map(
  (it) => `--disable-${it}`,
);
/** Only a failing test waits this long. */
const PATIENCE_MS = 60_000;

/** @param {Record<string, string>} files What the served folder holds. */
export async function openStage(files) {
  const folder = mkdtempSync(join(tmpdir(), "fairground-"));
  Object.entries(files).forEach(([name, text]) => writeFileSync(join(folder, name), text));
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: QUIET });
  const server = spawn(PROGRAM, ["serve", "--port", "0"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [origin] = await once(createInterface(server.stdout), "line");

  return {
    folder,
    /**
     * Runs `act` on a page in a fresh profile, and fails on any error in its console.
     * @param {string} address
     * @param {(page: import("playwright-core").Page) => Promise<void>} act
     * @param {import("playwright-core").BrowserContextOptions} [options]
     */
    async visit(address, act, options = {}) {
      const context = await browser.newContext({
        baseURL: origin,
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      context.setDefaultTimeout(PATIENCE_MS);
      const errors = [];
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (thrown) => errors.push(thrown.error().stack));
      context.on(
        "request",
        (request) =>
          request.url().startsWith(origin) || errors.push(`it asked for ${request.url()}`),
      );
      try {
        const page = await context.newPage();
        await page.goto(address);
        await act(page);
      } finally {
        await context.close();
        assert.deepEqual(errors, []);
      }
    },
    async close() {
      server.kill();
      await browser.close();
      rmSync(folder, { recursive: true });
    },
  };
}
