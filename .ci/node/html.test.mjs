// Opens the HTML reports in headless Chromium. JEVBENCH and CHROMIUM name the two programs.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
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
  const page = await browser.newPage({ viewport: { width: 390, height: 800 }, hasTouch: true });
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
  assert.match(await page.locator("h2").first().innerText(), /^What was measured/);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("pre").last().textContent(), "jevbench run logs --seed 1 --keep-names --format html > jevbench-report.html\n");

  const table = page.locator("table", { hasText: hostile }).first();
  const facts = async () => (await table.locator("td:nth-child(2)").allTextContents()).map(Number);
  const rising = (await facts()).sort((a, b) => a - b);
  await table.getByRole("button", { name: "Sort by facts" }).click();
  assert.deepEqual(await facts(), rising);
  await table.getByRole("button", { name: "Sort by facts" }).click();
  assert.deepEqual(await facts(), rising.reverse());

  const [download] = await Promise.all([page.waitForEvent("download"), page.locator(".save").first().click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /^<svg [^]*foresight pruning[^]*<\/svg>$/);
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

/**
 * Runs a command from a page in a shell, as it was printed.
 * @param {string} command
 * @param {Record<string, string>} variables
 */
function runInShell(command, variables = {}) {
  const PATH = `${dirname(requiredVariable("JEVBENCH"))}:${process.env.PATH}`;
  return spawnSync("sh", ["-c", command], { encoding: "utf8", env: { ...process.env, PATH, ...variables } });
}

/**
 * Returns the command under a title.
 * @param {import("playwright-core").Page} page
 * @param {string} title
 */
const commandUnder = (page, title) => page.locator("section", { hasText: title }).locator("pre").innerText();

test("the commands run as printed, once the hidden path is set", async (t) => {
  cpSync("logs", "acme", { recursive: true });
  const LOGS = resolve("acme");
  const page = await open(t, "run", LOGS, "--max-cuts", "1", "--by", "kind", "--strategy", "fast-jev", "--strategy", "recency");
  assert.doesNotMatch(await page.content(), /acme/);

  const reproduce = await commandUnder(page, "To reproduce this");
  assert.match(reproduce, /--max-cuts 1 .*--by kind/);
  assert.match(runInShell(reproduce).stderr, /LOGS: path of the transcripts/);
  assert.equal(runInShell(reproduce, { LOGS }).status, 0);
  const again = await browser.newPage();
  await again.setContent(readFileSync("jevbench-report.html", "utf8"));
  /** @param {import("playwright-core").Page} shown */
  const byKind = (shown) => shown.locator("section", { hasText: "facts by kind" }).allTextContents();
  assert.notDeepEqual(await byKind(page), []);
  assert.deepEqual(await byKind(again), await byKind(page));

  const lost = runInShell(await commandUnder(page, "To see what was lost"), { LOGS });
  assert.equal(lost.status, 0, lost.stderr);
  assert.match(lost.stdout, /lost/i);

  const rounds = await open(t, "rounds", LOGS, "--window", "30000", "--strategy", "mask", "--reuse");
  assert.equal(runInShell(await commandUnder(rounds, "To reproduce this"), { LOGS }).status, 0);
});

test("a saved chart has its colours without any CSS", async (t) => {
  const page = await open(t, "run", "logs");
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator(".save").first().click()]);
  await page.setContent(readFileSync(await download.path(), "utf8").replace(/<style>[^]*<\/style>| style="[^"]*"/g, ""));
  /** @param {string} selector */
  const fills = (selector) => page.locator(selector).evaluateAll((shapes) => shapes.map((shape) => getComputedStyle(shape).fill));
  assert.deepEqual(await fills("rect"), ["rgb(255, 255, 255)"]);
  const series = await fills("g");
  assert.ok(series.length > 1);
  assert.equal(new Set(series).size, series.length);
});

test("the sliders have names, and agree with the figures after Back", async () => {
  writeFileSync("sweep.html", jevbench("calibrate", "logs", "--format", "html"));
  const page = await browser.newPage();
  await page.goto(pathToFileURL("sweep.html").href);
  await page.getByRole("slider", { name: "Keep results from" }).fill("10");
  await page.getByRole("slider", { name: "Keep calls from" }).fill("20");
  const figures = await page.locator("output").allTextContents();
  await page.goto("about:blank");
  await page.goBack();
  assert.equal(await page.locator("#result").inputValue(), "10");
  assert.deepEqual(await page.locator("output").allTextContents(), figures);
});

test("times and amounts sort by value", async (t) => {
  const page = await open(t, "run", "logs");
  const table = page.locator("table", { hasText: "inputs-first" }).first();
  const cells = table.locator("td:nth-child(3)");
  /** @param {string[]} texts What to put in the column before its heading is pressed. */
  const sorted = async (texts) => {
    await cells.evaluateAll((all, texts) => all.forEach((cell, i) => (cell.textContent = texts[i] ?? "-")), texts);
    await table.locator("th:nth-child(3) .sort").click();
    return (await cells.allTextContents()).slice(0, texts.length);
  };
  assert.deepEqual(await sorted(["71 s", "2 min", "557 ms", "1,200 ms", "<0.1 ms"]), ["<0.1 ms", "557 ms", "1,200 ms", "71 s", "2 min"]);
  assert.deepEqual(await sorted(["-$16.15", "? (n=3)", "$2.00"]), ["$2.00", "-$16.15", "? (n=3)"]);
});

test("row names stay in view on a phone, and leave room for figures", async (t) => {
  const page = await open(t, "run", "logs", "--keep-names");
  const scroller = page.locator(".scroll", { hasText: hostile }).first();
  assert.ok((await scroller.evaluate((box) => (box.scrollTo(box.scrollWidth, 0), box.scrollLeft))) > 100);
  const name = await scroller.locator("td").first().boundingBox();
  assert.ok(name && name.x >= 0 && name.x + name.width < 200);
});

test("a term shows its meaning by touch and by keyboard", async (t) => {
  const page = await open(t, "run", "logs");
  const meaning = page.locator(":popover-open");
  await page.getByRole("button", { name: "floor", exact: true }).first().tap();
  assert.match(await meaning.innerText(), /the prose and the pinned calls/);
  const box = await meaning.boundingBox();
  assert.ok(box && box.x >= 0 && box.x + box.width <= 390 && box.y >= 0 && box.y + box.height <= 800);
  await page.locator("h1").tap();
  assert.equal(await meaning.count(), 0);

  await page.locator("td").getByRole("button", { name: "recency", exact: true }).first().press("Enter");
  assert.match(await meaning.innerText(), /keeps the newest calls/);
  await page.keyboard.press("Escape");
  assert.equal(await meaning.count(), 0);

  const listed = await page.locator("#glossary dt").allTextContents();
  assert.ok(listed.includes("floor") && !listed.includes("plus-2q"));
});
