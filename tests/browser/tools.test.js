// Tests the report's interactive controls, and its layout with extreme content.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, assertNoOverflow, REPOSITORY, runPlan, openDetails, visitReport, writeScratchFile } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {(language: string) => string} */
const runTraitsPlan = (language) =>
  runPlan(
    writeScratchFile(
      `${language}.toml`,
      `[data]
       path = ${JSON.stringify(join(REPOSITORY, "examples/data/bfi.csv"))}
       labels = { A1 = "=1+1" }
       [[analysis]]
       name = "traits"
       kind = "efa"
       active = ["A1:C5"]
       factors = 2
       names = { Care = ["A2"] }
       [report]
       language = "${language}"`,
    ),
  );
const [english, portuguese] = [runTraitsPlan("en"), runTraitsPlan("pt")];

/** @type {(page: Page) => import("playwright-core").Locator} */
const locateLoadings = (page) =>
  page.locator("div.table", { has: page.locator("td.words", { hasText: "=1+1" }) }).first();

/** @type {(page: Page) => Promise<number[]>} */
async function readCareLoadings(page) {
  const column = (await locateLoadings(page).locator("thead th").allTextContents()).indexOf("Care");
  const texts = await locateLoadings(page).locator(`tbody tr > :nth-child(${column + 1})`).allTextContents();
  return texts.map((text) => Number(text.replace("−", "-").replace(",", ".")));
}

for (const [language, reportUrl] of Object.entries({ english, portuguese })) {
  test(`a column sorts descending, ascending and back to its original order in ${language}`, () =>
    visitReport(reportUrl, {}, async (page) => {
      const original = await readCareLoadings(page);
      assert(original.length === 10 && original.some((value) => value < 0) && original.every(Number.isFinite));
      const ascending = original.toSorted((a, b) => a - b);
      for (const expected of [ascending.toReversed(), ascending, original]) {
        await locateLoadings(page).getByRole("button", { name: "Care" }).press("Enter");
        assert.deepEqual(await readCareLoadings(page), expected);
      }
    }));
}

test("a copied table has plain numbers, bold loadings and no formula", () =>
  visitReport(english, { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    await locateLoadings(page).getByRole("button", { name: "Copy" }).click();
    await locateLoadings(page).getByText("Copied").waitFor();
    const [text, html] = await page.evaluate(async () => {
      const [item] = await navigator.clipboard.read();
      return Promise.all(["text/plain", "text/html"].map(async (type) => (await item.getType(type)).text()));
    });
    const [headings, ...rows] = text.split("\n").map((line) => line.split("\t"));
    assert.deepEqual(rows.map((row) => Number(row[headings.indexOf("Care")])), await readCareLoadings(page));
    assert(rows.find(([item]) => item === "A1")?.includes("'=1+1"));
    assert.match(html, /<table.*font-weight: bold[^>]*>-?0\.\d\d</s);
  }));

test("a figure is saved as SVG and as PNG, on white even in dark mode", () =>
  visitReport(english, { colorScheme: "dark" }, async (page) => {
    const figure = page.locator("figure").first();
    /** @type {(format: string) => Promise<Buffer>} */
    const save = async (format) => {
      const clicked = figure.getByRole("button", { name: `Save as ${format}` }).click();
      const [download] = await Promise.all([page.waitForEvent("download"), clicked]);
      assert.match(download.suggestedFilename(), new RegExp(`^traits_[a-z-]+\\.${format.toLowerCase()}$`));
      return readFileSync(await download.path());
    };
    assert.match((await save("SVG")).toString(), /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*<\/text>.*<\/svg>$/s);
    const [width, corner] = await page.evaluate(async (png) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
      const canvas = new OffscreenCanvas(1, 1).getContext("2d");
      canvas?.drawImage(image, 0, 0);
      return [image.width, [...(canvas?.getImageData(0, 0, 1, 1).data ?? [])]];
    }, [...(await save("PNG"))]);
    assert.equal(width, 3 * Number(await figure.locator("svg").getAttribute("width")));
    assert.deepEqual(corner, [255, 255, 255, 255]);
  }));

test("without scripts, all content is readable and there are no buttons", () =>
  visitReport(english, { javaScriptEnabled: false, viewport: PHONE }, async (page) => {
    assert.equal(await page.locator("button").count(), 0);
    assert.equal((await readCareLoadings(page)).length, 10);
    await page.locator("summary").first().click();
    assert(await page.locator("details table").first().isVisible());
  }));

test("print shows folded tables and no buttons", () =>
  visitReport(english, {}, async (page) => {
    const isTableVisible = () => page.locator("details table").first().evaluate((table) => table.checkVisibility());
    assert(!(await isTableVisible()));
    await page.emulateMedia({ media: "print" });
    assert((await isTableVisible()) && !(await page.locator(".tools").first().isVisible()));
  }));

test("decimal marks line up in every column", () =>
  visitReport(english, {}, async (page) => {
    await openDetails(page);
    const spreads = await page.$$eval("table", (tables) =>
      tables.flatMap((table) =>
        [...table.rows[0].cells].map((_, column) => {
          const cells = [...table.tBodies[0].rows].map((row) => row.cells[column]);
          const numbers = cells.filter((cell) => cell.matches("td:not(.words)") && /^−?\d+\./.test(cell.textContent));
          const offsets = numbers.map(({ firstChild, textContent }) => {
            const range = new Range();
            range.setStart(/** @type {Node} */ (firstChild), textContent.indexOf("."));
            return range.getBoundingClientRect().left;
          });
          return offsets.length > 1 ? Math.max(...offsets) - Math.min(...offsets) : NaN;
        }),
      ),
    );
    const measured = spreads.filter(Number.isFinite);
    assert(measured.length > 10 && Math.max(...measured) < 2, `they are up to ${Math.max(...measured)} pixels apart`);
  }));

/**
 * Returns a CSV file of 1,200 responses to `items`, from five factors.
 * @type {(items: string[]) => string}
 */
function generateResponses(items) {
  let state = 1;
  const drawUniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const generateRow = () => {
    const factors = Array.from({ length: 5 }, drawUniform);
    return items.map((_, item) => 1 + Math.floor(2.5 * (factors[item % 5] + drawUniform())));
  };
  return [items, ...Array.from({ length: 1200 }, generateRow)].join("\n");
}

test("500 items with long wording and hostile text fit a phone, and run nothing", async () => {
  const items = Array.from({ length: 500 }, (_, item) => (item ? `q${item}` : `<img src=x.png>${"x".repeat(150)}`));
  const wording = "I often find that a long question is hard to hold in mind. ".repeat(4).slice(0, 200);
  writeScratchFile("long.csv", generateResponses(items));
  const plan = `title = "</title><script>throw 1</script>${"W".repeat(80)}"
    [data]
    path = "long.csv"
    labels = { ${items.map((item) => `"${item}" = "${wording}"`).join(", ")} }
    [[analysis]]
    name = "long"
    kind = "efa"
    text = "<script>throw 2</script>\\n\\n![a picture](picture.png) <img src=y.png onerror='throw 3'>"
    active = ["*"]
    factors = 5`;
  await visitReport(runPlan(writeScratchFile("long.toml", plan)), { viewport: PHONE }, async (page) => {
    await openDetails(page);
    await assertNoOverflow(page);
    assert.equal(await page.locator("img, main script").count(), 0);
    const cells = page.locator("div.table td.words", { hasText: wording.trim() });
    assert((await cells.count()) >= 500);
    assert(((await cells.nth(5).boundingBox())?.height ?? Infinity) < PHONE.height / 4, "the wording is squeezed");
  });
});
