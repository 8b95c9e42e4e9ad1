// Drives Claude Code through its stream of JSON on standard input and output.
/** @import { Driver } from "./driver.mjs" */
import { anthropic } from "../mock/anthropic.mjs";
import { dummyKey } from "../sandbox.mjs";
import { contextLimit } from "./driver.mjs";

const flags = ["--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json", "--allowedTools=Bash,Read,Edit,Agent"];

/** @type {Driver} */
export const claude = {
  name: "claude",
  api: anthropic,
  logFolder: ".claude/projects",
  summaryRequest: /create a detailed summary/,
  summary: (text) => `<summary>${text}</summary>`,
  compactionsInFork: 1,
  tools: {
    shell: (command) => ({ name: "Bash", input: { command } }),
    read: (path) => ({ name: "Read", input: { file_path: path } }),
    edit: (path, from, to) => ({ name: "Edit", input: { replace_all: false, file_path: path, old_string: from, new_string: to } }),
    delegate: (prompt) => ({
      name: "Agent",
      input: { description: "Count lines", prompt, subagent_type: "general-purpose", run_in_background: false },
    }),
  },

  async open(sandbox, url) {
    const variables = {
      ANTHROPIC_API_KEY: dummyKey,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_AUTO_COMPACT_WINDOW: "200000",
      CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: String((100 * contextLimit) / 200_000),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    };
    let program = sandbox.start("claude", flags, variables);
    let session = "";
    /** The last message of each turn. @type {string[]} */
    const turnEnds = [];

    /** @param {string} text */
    async function prompt(text) {
      program.send({ type: "user", message: { role: "user", content: text } });
      let last = "";
      const result = await program.receive((message) => {
        if (message.type === "assistant") last = message.uuid;
        return message.type === "result";
      });
      if (result.is_error) throw new Error(JSON.stringify(result));
      session = result.session_id;
      turnEnds.push(last);
    }

    /** @param {string[]} options */
    async function restart(...options) {
      await program.finish();
      program = sandbox.start("claude", [...flags, `--resume=${session}`, ...options], variables);
    }

    return {
      prompt,
      compact: () => prompt("/compact"),
      resume: () => restart(),
      rewind: () => restart(`--resume-session-at=${turnEnds.at(-2)}`),
      fork: () => restart("--fork-session"),
      close: () => program.finish(),
    };
  },
};
