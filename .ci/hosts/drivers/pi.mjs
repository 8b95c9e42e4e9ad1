// Drives Pi through its RPC mode. It has no subagents.
/** @import { Driver } from "./driver.mjs" */
import { chat } from "../mock/chat.mjs";
import { dummyKey } from "../sandbox.mjs";
import { contextLimit } from "./driver.mjs";

/** RPC mode has no command to move within a session's tree, but an extension may add one. */
const rewindExtension = `
export default (pi) => pi.registerCommand("rewind", { handler: (entryId, context) => context.navigateTree(entryId) });
`;

/** @type {Driver} */
export const pi = {
  name: "pi",
  api: chat,
  logFolder: ".pi/agent/sessions",
  summaryRequest: /<conversation>|# Conversation/,
  tools: {
    shell: (command) => ({ name: "bash", input: { command } }),
    read: (path) => ({ name: "read", input: { path } }),
    edit: (path, oldText, newText) => ({ name: "edit", input: { path, edits: [{ oldText, newText }] } }),
  },

  async open(sandbox, url) {
    const models = [{ id: "scripted", contextWindow: contextLimit + 16_000 }];
    sandbox.write("home/.pi/agent/models.json", {
      providers: { mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: dummyKey, models } },
    });
    sandbox.write("home/.pi/agent/settings.json", { compaction: { keepRecentTokens: 100, reserveTokens: 16_000 } });
    const flags = ["--offline", "--mode", "rpc", "--model", "mock/scripted", "--extension", sandbox.write("rewind.js", rewindExtension)];
    const variables = { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1" };
    let program = sandbox.start("pi", flags, variables);

    /**
     * @param {string} type
     * @param {object} [fields]
     */
    async function command(type, fields) {
      program.send({ type, ...fields });
      const { success, error, data } = await program.receive((message) => message.type === "response");
      if (!success) throw new Error(`${type}: ${error}`);
      return data;
    }

    return {
      async prompt(message) {
        await command("prompt", { message });
        await program.receive((event) => event.type === "agent_settled");
      },
      compact: () => command("compact"),
      async resume() {
        await program.finish();
        program = sandbox.start("pi", [...flags, "--continue"], variables);
      },
      async rewind() {
        const { messages } = await command("get_fork_messages");
        await command("prompt", { message: `/rewind ${messages.at(-1).entryId}` });
      },
      fork: () => command("clone"),
      close: () => program.finish(),
    };
  },
};
