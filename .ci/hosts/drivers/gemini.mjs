// Drives Gemini CLI with one headless run for each prompt. It has no fork, and /rewind needs a terminal.
// So does /compress: a headless run starts it, does not wait, and sends the command to the model as a prompt.
/** @import { Driver } from "./driver.mjs" */
import { gemini as api } from "../mock/gemini.mjs";
import { dummyKey } from "../sandbox.mjs";
import { contextLimit } from "./driver.mjs";

const settings = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  model: { name: "gemini-2.5-pro", compressionThreshold: contextLimit / 2 ** 20 },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
  telemetry: { enabled: false },
  tools: { useRipgrep: false },
};

/** @type {Driver} */
export const gemini = {
  name: "gemini",
  api,
  logFolder: ".gemini/tmp",
  summaryRequest: /<state_snapshot>/,
  summary: (text) => `<state_snapshot>${text}</state_snapshot>`,
  tools: {
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    read: (path) => ({ name: "read_file", input: { file_path: path } }),
    edit: (path, from, to) => ({ name: "replace", input: { file_path: path, instruction: "Edit.", old_string: from, new_string: to } }),
    delegate: (prompt) => ({ name: "invoke_agent", input: { agent_name: "generalist", prompt } }),
    report: (response) => ({ name: "complete_task", input: { result: { response } } }),
  },

  async open(sandbox, url) {
    sandbox.write("home/.gemini/settings.json", settings);
    const variables = { GEMINI_API_KEY: dummyKey, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: "true" };
    /** @type {string[]} */
    let session = [];

    /** @param {string} text */
    async function prompt(text) {
      await sandbox.start("gemini", ["--yolo", ...session, "--prompt", text], variables).finish();
      session = ["--resume", "latest"];
    }

    return {
      prompt,
      async resume() {},
      async close() {},
    };
  },
};
