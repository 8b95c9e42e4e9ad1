// Drives OpenCode 2 through its HTTP server.
/** @import { Driver } from "./driver.mjs" */
import { join } from "node:path";
import { chat } from "../mock/chat.mjs";
import { dummyKey } from "../sandbox.mjs";
import { contextLimit } from "./driver.mjs";

const variables = {
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_FILEWATCHER: "1",
  OPENCODE_DISABLE_FREE_MODELS: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_SERVER_PASSWORD: dummyKey,
};

/** @param {string} url */
function settings(url) {
  return {
    model: "mock/scripted",
    update: "disable",
    share: "disabled",
    snapshots: false,
    permissions: [{ action: "*", resource: "*", effect: "allow" }],
    compaction: { keep: { tokens: 300 }, buffer: 4000 },
    providers: {
      mock: {
        package: "aisdk:@ai-sdk/openai-compatible",
        settings: { baseURL: `${url}/v1`, apiKey: dummyKey },
        models: { scripted: { limit: { context: contextLimit + 4000, output: 4000 } } },
      },
    },
  };
}

/** @type {Driver} */
export const opencode = {
  name: "opencode",
  api: chat,
  logFolder: ".local/share/opencode",
  summaryRequest: /summar.*template/is,
  summary: (text) => `## Objective\n- ${text}`,
  tools: {
    shell: (command) => ({ name: "shell", input: { command } }),
    read: (path) => ({ name: "read", input: { path } }),
    edit: (path, oldString, newString) => ({ name: "edit", input: { path, oldString, newString } }),
    delegate: (prompt) => ({ name: "subagent", input: { agent: "general", description: "Count lines", prompt } }),
  },

  async open(sandbox, url) {
    sandbox.write("home/.config/opencode/opencode.json", settings(url));

    async function serve() {
      const program = sandbox.start("opencode", ["serve", "--hostname", "127.0.0.1", "--port", "0"], variables);
      const line = await program.readLine();
      return { program, url: line.slice(line.indexOf("http://127.0.0.1:")) };
    }
    let server = await serve();

    /**
     * Sends a POST if there is a body, and otherwise a GET.
     * @param {string} path
     * @param {object} [body]
     */
    async function api(path, body) {
      const response = await fetch(`${server.url}/api/${path}`, {
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json", authorization: `Basic ${btoa(`opencode:${dummyKey}`)}` },
        body: JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${path}: status ${response.status}: ${text}`);
      return text ? JSON.parse(text).data : undefined;
    }

    // A session that has a title does not ask the model for one.
    let session = await api("session", { title: "Scripted", location: { directory: sandbox.project } });
    let lastPrompt = "";
    const untilIdle = () => api(`experimental/session/${session.id}/wait`, {});

    return {
      async prompt(text) {
        const message = await api(`session/${session.id}/prompt`, { text });
        lastPrompt = message.id;
        await untilIdle();
      },
      async compact() {
        await api(`session/${session.id}/compact`, {});
        await untilIdle();
      },
      async resume() {
        await server.program.kill("SIGTERM");
        server = await serve();
      },
      async rewind() {
        await api(`session/${session.id}/revert/stage`, { messageID: lastPrompt, files: false });
      },
      async fork() {
        session = await api(`session/${session.id}/fork`, {});
      },
      close: () => server.program.kill("SIGTERM"),

      async logs(subagent) {
        const [{ id }] = subagent ? await api(`session?parentID=${session.id}`) : [session];
        const database = join(sandbox.home, opencode.logFolder, "opencode.db");
        // Through a pipe, a long export is sometimes cut short.
        const exported = await sandbox.runInto(`exports/${id}.json`, "opencode", ["session", "export", "--server", server.url, id], variables);
        return [{ path: database, session: id }, { path: exported }];
      },
    };
  },
};
