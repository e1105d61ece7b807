// Runs plans into a scratch directory, and opens their reports in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { FACTORPLAN, CHROMIUM } = process.env;
assert(FACTORPLAN && CHROMIUM, "start these tests with .ci/browser");

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const PHONE = { width: 360, height: 740 };
export const DESKTOP = { width: 1280, height: 900 };

const scratchDirectory = mkdtempSync(join(tmpdir(), "factorplan-"));
const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
after(async () => {
  await browser.close();
  rmSync(scratchDirectory, { recursive: true });
});

/** @type {(name: string, text: string) => string} */
export function writeScratchFile(name, text) {
  writeFileSync(join(scratchDirectory, name), text);
  return join(scratchDirectory, name);
}

/**
 * Runs a plan, and returns its report's URL.
 * @type {(plan: string) => string}
 */
export const runPlan = (plan) => {
  const outputDirectory = join(scratchDirectory, "reports", basename(plan));
  execFileSync(FACTORPLAN, ["run", plan, "--out", outputDirectory], { stdio: "pipe" });
  return pathToFileURL(join(outputDirectory, "report.html")).href;
};

/**
 * Calls `action` on the report at `url`, offline, and fails if the page logs an error or requests another URL.
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: Page) => Promise<void>} action
 */
export async function visitReport(url, options, action) {
  const context = await browser.newContext({ viewport: DESKTOP, offline: true, ...options });
  const page = await context.newPage();
  /** @type {string[]} */
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`script: ${error.message}`));
  page.on("request", (request) => request.url() !== url && problems.push(`request: ${request.url()}`));
  try {
    await page.goto(url);
    await action(page);
    assert.deepEqual(problems, []);
  } finally {
    await context.close();
  }
}

/** @type {(page: Page) => Promise<void>} */
export const openDetails = (page) =>
  page.$$eval("details", (elements) => elements.forEach((details) => (details.open = true)));

/** @type {(page: Page) => Promise<void>} */
export async function assertNoOverflow(page) {
  const overflow = await page.$eval("html", (html) => html.scrollWidth - html.clientWidth);
  assert.equal(overflow, 0, "the page overflows horizontally");
}

/**
 * Runs axe-core's `rules`, or all of them by default.
 * @type {(page: Page, rules?: string[]) => Promise<void>}
 */
export async function assertAccessible(page, rules) {
  await page.evaluate(axe.source);
  const options = JSON.stringify({ resultTypes: ["violations"], preload: false, runOnly: rules });
  /** @type {axe.Result[]} */
  const violations = await page.evaluate(`axe.run(${options}).then((results) => results.violations)`);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
}
