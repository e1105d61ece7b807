// Checks every pipeline's report on a desktop, on a phone in dark mode, and in print.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, assertAccessible, assertNoOverflow, REPOSITORY, runPlan, openDetails, visitReport } from "./support.js";

const plans = readdirSync(join(REPOSITORY, "pipelines")).filter((file) => /\.(toml|yaml)$/.test(file));
assert(plans.length > 0);

for (const plan of plans) {
  test(plan, async () => {
    const reportUrl = runPlan(join(REPOSITORY, "pipelines", plan));
    await visitReport(reportUrl, {}, async (page) => {
      assert((await page.locator("figure svg").count()) > 0);
      const brokenLinks = await page.$$eval("a[href^='#']", (links) =>
        links.map((link) => link.getAttribute("href") ?? "").filter((target) => !document.querySelector(target)),
      );
      assert.deepEqual(brokenLinks, []);
      await openDetails(page);
      await assertNoOverflow(page);
      await assertAccessible(page);

      await page.setViewportSize(PHONE);
      await page.emulateMedia({ colorScheme: "dark" });
      await assertNoOverflow(page);
      await assertAccessible(page, ["color-contrast", "scrollable-region-focusable"]);

      // The width between the margins of an A4 page.
      await page.setViewportSize({ width: 642, height: 900 });
      await page.emulateMedia({ media: "print" });
      await page.$$eval(".table:has(.wide)", (wideTables) => wideTables.forEach((table) => table.remove()));
      await assertNoOverflow(page);
    });
  });
}
