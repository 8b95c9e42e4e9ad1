// Opens the HTML reports in headless Chromium. JEVBENCH and CHROMIUM name the two programs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { requiredVariable } from "../variables.mjs";

/** @param {string[]} args */
const jevbench = (...args) => execFileSync(requiredVariable("JEVBENCH"), args, { encoding: "utf8", maxBuffer: 1 << 26, stdio: "pipe" });
const browser = await chromium.launch({ executablePath: requiredVariable("CHROMIUM") });
after(() => browser.close());

/**
 * Shows a command's page on a phone, and fails if the page has an error, asks for anything, or is too wide.
 * @param {import("node:test").TestContext} t
 * @param {string[]} args
 */
async function open(t, ...args) {
  const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  await page.route("**", (route) => (problems.push(route.request().url()), route.abort()));
  await page.setContent(jevbench(...args, "--format", "html"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  t.after(() => assert.deepEqual(problems, []));
  return page;
}

const hostile = "<img src=x onerror=alert(1)>.json";
jevbench("corpus", "synth", "--out", "logs", "--count", "8");
renameSync("logs/synth-00.json", `logs/${hostile}`);

test("a run has the verdict first, keeps names as text, sorts, and saves its chart", async (t) => {
  const page = await open(t, "run", "logs", "--keep-names");
  assert.match(await page.locator("p").first().innerText(), /^Verdict: /);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("pre").last().textContent(), "jevbench run logs --seed 1 --keep-names\n");

  const table = page.locator("table", { hasText: hostile }).first();
  const facts = async () => (await table.locator("td:nth-child(2)").allTextContents()).map(Number);
  const rising = (await facts()).sort((a, b) => a - b);
  await table.getByRole("button", { name: "facts" }).click();
  assert.deepEqual(await facts(), rising);
  await table.getByRole("button", { name: "facts" }).click();
  assert.deepEqual(await facts(), rising.reverse());

  const [download] = await Promise.all([page.waitForEvent("download"), page.locator(".save").first().click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /^<svg [^]*recency[^]*<\/svg>$/);
});

test("the sliders show the sweep", async (t) => {
  writeFileSync("scores.csv", "transcript,keep_call,keep_result,needed\na,0.3,0.1,1\na,0.3,0.2,0\na,0.3,0.3,0\na,0.3,0.4,1\n");
  const page = await open(t, "calibrate", "--scores", "scores.csv");
  const shown = () => page.locator("#reduction, #miss").allTextContents();
  assert.deepEqual(await shown(), ["100.0%", "100.0%"]);
  await page.locator("#result").fill("25");
  assert.deepEqual(await shown(), ["50.0%", "50.0%"]);

  const corpus = await open(t, "calibrate", "logs");
  await corpus.locator("#call").fill("0");
  const cut = parseFloat(await corpus.locator("#reduction").innerText());
  await corpus.locator("#call").fill("100");
  assert.ok(parseFloat(await corpus.locator("#reduction").innerText()) > cut);
});

test("rounds are drawn", async (t) => {
  const page = await open(t, "rounds", "logs", "--window", "30000");
  assert.equal(await page.getByRole("img", { name: "Decay over rounds" }).count(), 1);
});
