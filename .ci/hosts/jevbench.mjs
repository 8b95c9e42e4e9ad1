// Runs the binary that JEVBENCH names.
/** @import { Log } from "./drivers/driver.mjs" */
/** @import { Item } from "./mock/api.mjs" */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { requiredVariable } from "../variables.mjs";

/**
 * Returns a command's JSON and its standard error.
 * @param {string[]} args
 * @returns {Promise<{output: any, stderr: string}>}
 */
export async function jevbench(...args) {
  const program = requiredVariable("JEVBENCH");
  const { stdout, stderr } = await promisify(execFile)(program, [...args, "--format", "json"], { maxBuffer: 1 << 26 });
  return { output: JSON.parse(stdout), stderr };
}

/**
 * @param {any} message A message as `compact` prints it.
 * @returns {Item[]}
 */
function itemsOf({ role, text, toolUses, toolResults = [] }) {
  /** @type {Item[]} */
  const items = [];
  for (const result of toolResults) {
    items.push({ kind: "result", id: result.tool_use_id, text: result.text, failed: result.isError === true });
  }
  if (text) items.push({ kind: role, text });
  for (const use of toolUses) items.push({ kind: "call", id: use.tool_use_id, name: use.tool, input: use.input });
  return items;
}

/**
 * Returns the latest context that jevbench rebuilds from a log.
 * @param {Log} log
 * @returns {Promise<{items: Item[], stderr: string}>}
 */
export async function rebuild({ path, session }) {
  const choice = session ? ["--transcript", session] : [];
  const { output, stderr } = await jevbench("compact", path, "--strategy", "none", ...choice);
  return { items: output.messages.flatMap(itemsOf), stderr };
}
