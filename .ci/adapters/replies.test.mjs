// Sends each adapter a short conversation, and checks its reply against what its library's docs promise.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { adapterNamed } from "./readme.mjs";

/**
 * Runs an adapter to its end.
 * @param {string} nameAndSettings
 * @param {object[]} requests
 * @param {NodeJS.ProcessEnv} variables
 */
function start(nameAndSettings, requests, variables = {}) {
  const [name, ...settings] = nameAndSettings.split(" ");
  const [program, script] = adapterNamed(name).command.split(" ");
  const input = requests.map((request) => JSON.stringify(request) + "\n").join("");
  return spawnSync(program, [script, ...settings], { input, encoding: "utf8", env: { ...process.env, ...variables } });
}

/**
 * Returns an adapter's reply to each request.
 * @param {Parameters<typeof start>} args
 */
function ask(...args) {
  const { status, stdout, stderr } = start(...args);
  assert.equal(status, 0, stderr);
  return stdout.trimEnd().split("\n").map((line) => JSON.parse(line));
}

// A line separator and the name of a special token are both ordinary text.
const output = "start\u2028<|endoftext|> " + "word ".repeat(200) + "end";

/**
 * A prompt, a call and its result, in OpenAI's form.
 * @param {string} id
 */
function openAITurn(id) {
  return [
    { role: "user", content: `prompt ${id}` },
    { role: "assistant", content: `reply ${id}`, tool_calls: [{ id, type: "function", function: { name: "Bash", arguments: '{"command":"ls"}' } }] },
    { role: "tool", tool_call_id: id, content: output },
  ];
}

/**
 * The same in Anthropic's form.
 * @param {string} id
 * @param {string} result
 */
function anthropicTurn(id, result = output) {
  return [
    { role: "user", content: [{ type: "text", text: `prompt ${id}` }] },
    { role: "assistant", content: [{ type: "text", text: `reply ${id}` }, { type: "tool_use", id, name: "Bash", input: { command: "ls" } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: result, is_error: false }] },
  ];
}

const openAI = ["a", "b", "c"].flatMap(openAITurn);
const anthropic = ["a", "b", "c"].flatMap((id) => anthropicTurn(id));
const rows = JSON.stringify(Array.from({ length: 300 }, (_, id) => ({ id, status: "passed", suite: "storage" })));
const withRows = [...anthropicTurn("rows", rows), ...anthropic];

test("ai-sdk-prune removes old calls with their results, and keeps the prose", () => {
  const [{ messages }] = ask("ai-sdk-prune keep=6", [{ messages: anthropic }]);
  assert.deepEqual(messages, [anthropic[0], { role: "assistant", content: [{ type: "text", text: "reply a" }] }, ...anthropic.slice(3)]);
});

test("langchain-clear clears old results, once it is triggered", () => {
  const cleared = openAI.with(2, { role: "tool", tool_call_id: "a", content: "[cleared]" });
  assert.deepEqual(ask("langchain-clear keep=2", [{ messages: openAI }]), [{ messages: cleared }]);
  assert.deepEqual(ask("langchain-clear keep=2 trigger=100000", [{ messages: openAI }]), [{ messages: openAI }]);
});

test("langchain-trim keeps the whole turns that fit, and needs a limit", () => {
  const [unlimited, two, none] = ask("langchain-trim", [{ messages: openAI }, { messages: openAI, max_tokens: 500 }, { messages: openAI, max_tokens: 100 }]);
  assert.match(unlimited.error, /add budget= or tokens=/);
  assert.deepEqual(two.messages, openAI.slice(3));
  assert.deepEqual(none.messages, []);
});

test("headroom shortens JSON in a result but not in a reply, and saves nothing", (t) => {
  const home = mkdtempSync(join(tmpdir(), "home-"));
  t.after(() => rmSync(home, { recursive: true }));
  // jevbench sends a reply as blocks. Headroom would rewrite a plain string.
  const withReply = [withRows[0], { role: "assistant", content: [{ type: "text", text: rows }] }, ...anthropic];
  const [{ messages }, second] = ask("headroom", [{ messages: withRows }, { messages: withReply }], { HOME: home });
  assert.deepEqual(second.messages[1].content, [{ type: "text", text: rows }]);
  assert.ok(messages[2].content[0].content.length < rows.length / 2);
  assert.deepEqual(messages.toSpliced(2, 1), withRows.toSpliced(2, 1));
  assert.deepEqual(readdirSync(home), []);
});

test("headroom reports an error when it runs without one of its parts", () => {
  const [reply] = ask("headroom", [{ messages: withRows }], { HEADROOM_DETECT_BACKEND: "python" });
  assert.match(reply.error, /^headroom warned: Content detection/);
});

test("litellm-trim cuts the middle out of the oldest message that it keeps, and hides no failure", () => {
  const broken = [{ role: "system", content: null }, ...openAI];
  const [unlimited, failed, { messages }] = ask("litellm-trim", [{ messages: openAI }, { messages: broken, max_tokens: 400 }, { messages: openAI, max_tokens: 400 }]);
  assert.match(unlimited.error, /add budget= or tokens=/);
  assert.match(failed.error, /^LiteLLM warned: Got exception while token trimming/);
  assert.match(messages[0].content, /^start.*\.\..*end$/s);
  assert.deepEqual(messages.slice(1), openAI.slice(6));
});

test("openai-agents-trim leaves a preview of results before the last two prompts", () => {
  const [{ messages }] = ask("openai-agents-trim", [{ messages: openAI }]);
  assert.match(messages[2].content, /^\[Trimmed: Bash output/);
  assert.ok(messages[2].content.includes(output.slice(0, 200)) && !messages[2].content.endsWith("end"));
  assert.deepEqual(messages.toSpliced(2, 1), openAI.toSpliced(2, 1));
});

test("strands-window starts its window at a prompt", () => {
  assert.deepEqual(ask("strands-window window_size=5", [{ messages: anthropic }]), [{ messages: anthropic.slice(6) }]);
});

test("a bad setting ends an adapter, and is named", () => {
  for (const [command, wanted] of [
    ["langchain-clear kep=3", "NAME=VALUE, with one of these names: keep, trigger, clearToolInputs"],
    ["langchain-clear keep=-1", "a whole number"],
    ["langchain-clear clearToolInputs=yes", "true or false"],
    ["langchain-trim startOn=user", "human, ai or any"],
    ["strands-window window=3", "NAME=VALUE, with one of these names: window_size"],
    ["strands-window window_size=many", "a whole number"],
  ]) {
    const { status, stderr } = start(command, []);
    assert.equal(stderr, `bad setting ${command.split(" ")[1]}: want ${wanted}\n`);
    assert.equal(status, 2);
  }
});
