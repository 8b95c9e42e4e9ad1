// Drives Codex through its app server, which speaks JSON-RPC on standard input and output.
/** @import { Driver } from "./driver.mjs" */
import { responses } from "../mock/responses.mjs";
import { dummyKey } from "../sandbox.mjs";
import { contextLimit } from "./driver.mjs";

/** @param {string} url */
function settings(url) {
  return `
model = "gpt-5.5"
model_provider = "mock"
model_auto_compact_token_limit = ${contextLimit}
approval_policy = "never"
sandbox_mode = "danger-full-access"
allow_login_shell = false
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
features.apps = false
features.plugins = false
features.shell_snapshot = false

[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`;
}

/** @type {Driver} */
export const codex = {
  name: "codex",
  api: responses,
  logFolder: ".codex/sessions",
  summaryRequest: /CONTEXT CHECKPOINT COMPACTION/,
  compactionsInFork: 1,
  tools: {
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    read: (path) => ({ name: "exec_command", input: { cmd: `cat ${path}` } }),
    edit: (path, from, to) => ({
      name: "apply_patch",
      input: `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
    }),
    delegate: (message) => ({ name: "multi_agent_v1.spawn_agent", input: { message } }),
    wait: (started) => ({ name: "multi_agent_v1.wait_agent", input: { targets: [JSON.parse(started).agent_id], timeout_ms: 120_000 } }),
  },

  async open(sandbox, url) {
    sandbox.write("home/.codex/config.toml", settings(url));
    const start = () => sandbox.start("codex", ["app-server"], { MOCK_KEY: dummyKey });
    let server = start();
    let requests = 0;

    /**
     * @param {string} method
     * @param {object} params
     */
    async function call(method, params) {
      const id = ++requests;
      server.send({ id, method, params });
      const { result, error } = await server.receive((message) => message.id === id);
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    }

    async function initialize() {
      await call("initialize", { clientInfo: { name: "jevbench", version: "1" }, capabilities: { experimentalApi: true } });
      server.send({ method: "initialized" });
    }

    /** Does what a user does in Codex's own list of hooks. */
    async function trustHooks() {
      const { data } = await call("hooks/list", { cwds: [sandbox.project] });
      for (const { key, currentHash } of data[0].hooks) {
        const edit = { keyPath: "hooks.state", value: { [key]: { trusted_hash: currentHash } }, mergeStrategy: "upsert" };
        await call("config/batchWrite", { edits: [edit], reloadUserConfig: true });
      }
    }

    await initialize();
    let { thread } = await call("thread/start", { cwd: sandbox.project });
    let lastTurn = "";

    /**
     * Starts a turn and waits for its end.
     * @param {string} method
     * @param {object} params
     */
    async function turn(method, params) {
      server.send({ id: ++requests, method, params: { threadId: thread.id, ...params } });
      const end = await server.receive((m) => m.error || (m.method === "turn/completed" && m.params.threadId === thread.id));
      const error = end.error ?? end.params.turn.error;
      if (error) throw new Error(`${method}: ${error.message}`);
      lastTurn = end.params.turn.id;
    }

    return {
      prompt: (text) => turn("turn/start", { input: [{ type: "text", text }] }),
      compact: () => turn("thread/compact/start", {}),
      async resume() {
        await server.finish();
        server = start();
        await initialize();
        await call("thread/resume", { threadId: thread.id });
      },
      async rewind() {
        await call("thread/revert", { threadId: thread.id, beforeTurnId: lastTurn });
      },
      async fork() {
        ({ thread } = await call("thread/fork", { threadId: thread.id }));
      },
      trustHooks,
      close: () => server.finish(),
    };
  },
};
