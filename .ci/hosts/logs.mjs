// Finds the file in which a host has logged a turn.
/** @import { Exchange } from "./mock/model.mjs" */
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

/**
 * Waits until a file has the turn's first and last replies, since a host may report that it is idle before it has written them.
 * The last alone would not do, because a subagent's last reply is also in its parent's file.
 * @param {string} folder
 * @param {Exchange[]} exchanges The exchanges of the newest turn, which no fork has copied yet.
 */
export async function findLog(folder, exchanges) {
  const replies = [exchanges[0], exchanges[exchanges.length - 1]].map(({ reply }) => reply.text);
  for (let attempt = 0; attempt < 600; attempt++) {
    const files = globSync("**/*.jsonl", { cwd: folder }).map((name) => join(folder, name));
    const found = files.filter((file) => {
      const text = readFileSync(file, "utf8");
      return text.endsWith("\n") && replies.every((reply) => text.includes(reply));
    });
    if (found.length > 1) throw new Error(`one turn is in several logs: ${found.join(", ")}`);
    if (found.length === 1) return found[0];
    await setTimeout(50);
  }
  throw new Error(`no log in ${folder} has "${replies.join('" and "')}"`);
}
