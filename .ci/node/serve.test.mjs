// Points TypeSafe's own SDK at `jevbench serve`. JEVBENCH names the binary.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import * as sdk from "@typesafe-ai/sdk";
import { requiredVariable } from "../variables.mjs";

/**
 * Starts a server for one test, and returns a client of it.
 * @param {import("node:test").TestContext} t
 * @param {string[]} flags
 * @param {ConstructorParameters<typeof sdk.TypeSafeClient>[0]} settings
 */
async function serve(t, flags, settings = {}) {
  const server = spawn(requiredVariable("JEVBENCH"), ["serve", "--listen", "127.0.0.1:0", "--require-key", "made-up", ...flags]);
  t.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  return new sdk.TypeSafeClient({ apiKey: "made-up", baseURL: String(line).trim(), retry: { maxRetries: 0 }, ...settings });
}

const small = { state: "a build log", questions: { call_t1: sdk.noul("Keep it?") } };

test("answers both kinds of question", async (t) => {
  const client = await serve(t, []);
  // A state this long is sent compressed, where Node has zstd.
  const { model, answers, usage } = await client.systemOne({
    state: { history: Array(500).fill("ran the tests") },
    questions: { result_t1: sdk.noul("Keep it?"), phase: sdk.choice("Where are we?", { early: null, late: "near the end", lost: null }) },
  });
  assert.equal(model, "sim");
  assert.ok(answers.result_t1.noul >= 0.05 && answers.result_t1.noul <= 0.27);
  const { choice, probabilities } = answers.phase;
  assert.equal(probabilities[choice], Math.max(...Object.values(probabilities)));
  assert.ok(Math.abs(probabilities.early + probabilities.late + probabilities.lost - 1) < 1e-9);
  assert.ok(Number(usage.input_tokens) > 1500 && Number(usage.output_tokens) > 0);
  assert.match(JSON.stringify(await client.models.list()), /jev-latest/);
});

test("refuses what the service refuses", async (t) => {
  const client = await serve(t, []);
  /**
   * @param {object} request
   * @param {typeof sdk.BadRequestError} kind
   * @param {string} text
   */
  const refused = (request, kind, text) =>
    assert.rejects(client.systemOne({ ...small, ...request }), (error) => error instanceof kind && JSON.stringify(error.body).includes(text));
  await refused({ state: "word ".repeat(33_000) }, sdk.BadRequestError, "max_tokens_exceeded");
  await refused({ model: "jev-9.9.9" }, sdk.BadRequestError, "Unknown model: jev-9.9.9");
  await assert.rejects((await serve(t, [], { apiKey: "wrong" })).systemOne(small), sdk.AuthenticationError);
});

for (const [fault, kind, status] of /** @type {const} */ ([
  ["blocked", sdk.PermissionDeniedError, 403],
  ["rate_limited", sdk.RateLimitError, 429],
  ["unavailable", sdk.InternalServerError, 529],
  ["billing", sdk.APIError, 402],
  ["hang", sdk.APITimeoutError, undefined],
])) {
  test(`injects ${fault}`, async (t) => {
    const client = await serve(t, ["--fault", fault], fault === "hang" ? { timeout: 200 } : {});
    await assert.rejects(client.systemOne(small), (error) => error instanceof kind && Reflect.get(error, "status") === status);
  });
}
