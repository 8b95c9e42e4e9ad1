// Holds the context that jevbench rebuilt against the one that the model was sent.
/** @import { Item } from "./mock/api.mjs" */
/** @import { Exchange, ScriptedCall } from "./mock/model.mjs" */
import { differences } from "./differences.mjs";

/**
 * Returns the context that jevbench must rebuild after an exchange: the request and then the reply, less the deliberate differences.
 * Most APIs have no flag for a failed call, so that comes from the script.
 * @param {string} host
 * @param {Exchange} exchange
 * @param {Map<string, ScriptedCall>} calls
 */
export function expectedContext(host, { request, reply }, calls) {
  /** @type {Item[]} */
  let items = [...request, { kind: "assistant", text: reply.text }, ...reply.calls];
  items = items.map((item) => (item.kind === "result" ? { ...item, failed: calls.get(scriptedID(item.id))?.fails === true } : item));
  for (const difference of differences) {
    if ((difference.host ?? host) === host) items = difference.apply(items);
  }
  return items;
}

/**
 * Returns the ID that the mock gave a call. Gemini CLI logs it with the tool's name in front, and sends it with or without.
 * @param {string} id
 */
function scriptedID(id) {
  return id.replace(/^\w+__(?=call_)/, "");
}

/**
 * Returns items in the form in which they are compared.
 * @param {Item[]} items
 */
export function comparable(items) {
  return items.map((item) => ("id" in item ? { ...item, id: scriptedID(item.id) } : item));
}
