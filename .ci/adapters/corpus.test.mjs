// Runs each adapter through jevbench, on a small synthetic corpus. JEVBENCH names the binary.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { requiredVariable } from "../variables.mjs";
import { adapterNamed, adapters } from "./readme.mjs";

const jevbench = requiredVariable("JEVBENCH");
const folder = mkdtempSync(join(tmpdir(), "adapters-"));
after(() => rmSync(folder, { recursive: true }));

const corpus = join(folder, "corpus");
execFileSync(jevbench, ["corpus", "synth", "--out", corpus, "--count", "2", "--calls", "80"], { stdio: "pipe" });

/**
 * Returns a strategy's row of the report.
 * @param {string} strategy
 * @param {string[]} others the corpus and any flags
 */
function run(strategy, others = [corpus]) {
  const report = execFileSync(jevbench, ["run", ...others, "--strategy", strategy, "--format", "json"], { encoding: "utf8" });
  return JSON.parse(report).rows[0];
}

/**
 * The settings with which each adapter has nothing to remove.
 * @type {Record<string, string>}
 */
const turnedOff = {
  "ai-sdk-prune": "keep=100000",
  "langchain-clear": "keep=100000",
  "langchain-trim": "startOn=any",
  headroom: "optimize=0",
  "litellm-trim": "",
  "openai-agents-trim": "recent_turns=100000",
  "strands-window": "window_size=100000",
};

test("the README has every adapter, with its pinned version", () => {
  assert.deepEqual(adapters.map((adapter) => adapter.name), Object.keys(turnedOff));
  const npm = Object.entries(JSON.parse(readFileSync("examples/package.json", "utf8")).dependencies).map((pin) => pin.join("=="));
  const pins = [...npm, ...readFileSync("examples/requirements.txt", "utf8").split("\n")];
  for (const { library, version } of adapters) assert.ok(pins.includes(`${library}==${version}`), `${library} is not pinned to ${version}`);
});

for (const { name, strategy } of adapters) {
  test(`${name} compacts every case`, () => {
    const row = run(strategy);
    assert.deepEqual(row.outcomes, { compacted: 8 });
    assert.ok(row.reduction_tokens > 0.1, `it removed ${row.reduction_tokens} of the tokens`);
    assert.ok(row.recall > 0.2 && row.recall < 1, `its recall is ${row.recall}`);
  });

  test(`${name} loses nothing when it is turned off`, () => {
    const row = run(`${strategy.replace("budget=20%", "tokens=1000000")} ${turnedOff[name]}`);
    assert.deepEqual(row.outcomes, { compacted: 8 });
    assert.equal(row.recall, 1);
    assert.deepEqual([row.reduction_messages, row.reduction_chars, row.reduction_tokens], [0, 0, 0]);
    assert.deepEqual(Object.keys(row.risks).filter((flag) => row.risks[flag] > 0), []);
  });
}

test("langchain-trim counts tokens exactly as jevbench does", () => {
  const oneCase = [join(corpus, "synth-00.json"), "--cases", "end"];
  const { tokens_kept: whole } = run("none", oneCase);
  const { strategy } = adapterNamed("langchain-trim");
  const fits = run(`${strategy.replace("budget=20%", `tokens=${whole}`)} startOn=any`, oneCase);
  assert.equal(fits.tokens_kept, whole);
  const tight = run(`${strategy.replace("budget=20%", `tokens=${whole - 1}`)} startOn=any`, oneCase);
  assert.deepEqual(tight.outcomes, { compacted: 1 });
  assert.ok(tight.tokens_kept < whole);
});

test("changing langchain-clear's keep from 20 to 18 fails the gate", () => {
  const { strategy } = adapterNamed("langchain-clear");
  const base = join(folder, "base");
  run(`${strategy} keep=20`, [corpus, "--out", base]);
  const gate = (/** @type {number} */ keep) =>
    spawnSync(jevbench, ["gate", base, "--corpus", corpus, "--strategy", `${strategy} keep=${keep}`], { encoding: "utf8" });
  assert.equal(gate(20).status, 0);
  const changed = gate(18);
  assert.equal(changed.status, 1);
  assert.match(changed.stdout, /recall fell/);
});
