// jevbench's extension for Pi. After each compaction it adds excerpts of what came before.
// `jevbench hook install pi` overwrites this file, and `jevbench hook remove pi` deletes it.
import { execFile } from "node:child_process";

const program = "jevbench";

/**
 * The parts of Pi's API that are used here.
 * @typedef {{sessionManager: {getSessionFile(): string | undefined}}} Context
 * @typedef {object} Pi
 * @property {(name: string, handler: (event: {willRetry?: boolean}, context: Context) => unknown) => void} on
 * @property {(message: object, options: object) => void} sendMessage
 */

/**
 * Returns the excerpts for a session, or "" if there are none or anything fails.
 * @param {string | undefined} log
 * @returns {Promise<string>}
 */
function excerptsOf(log) {
  return new Promise((resolve) => {
    const child = execFile(program, ["hook", "run", "pi"], { timeout: 10_000 }, (_error, reply) => {
      try {
        resolve(JSON.parse(reply).hookSpecificOutput.additionalContext);
      } catch {
        resolve("");
      }
    });
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify({ hook_event_name: "SessionStart", source: "compact", transcript_path: log }));
  });
}

/** @param {Pi} pi */
export default function (pi) {
  let resultsAwaitReply = false;
  pi.on("tool_execution_end", () => void (resultsAwaitReply = true));
  pi.on("turn_start", () => void (resultsAwaitReply = false));
  pi.on("agent_end", () => void (resultsAwaitReply = false));

  pi.on("session_compact", async ({ willRetry }, { sessionManager }) => {
    const content = await excerptsOf(sessionManager.getSessionFile());
    if (!content) return;
    // Only steering reaches a request that is about to be sent. At any other time it would cause a request of its own.
    const delivery = resultsAwaitReply || willRetry ? { deliverAs: "steer" } : { triggerTurn: false };
    pi.sendMessage({ customType: "jevbench-excerpts", content, display: false }, delivery);
  });
}
