// Holds the context that jevbench rebuilt against the one that the model was sent.
/** @import { TestContext } from "node:test" */
/** @import { Item } from "./mock/api.mjs" */
/** @import { Exchange, ScriptedCall } from "./mock/model.mjs" */
/** @import { Outcome, Session } from "./session.mjs" */
import assert from "node:assert/strict";
import { differences } from "./differences.mjs";
import { rebuild } from "./jevbench.mjs";

/**
 * Checks that each form of the log gives the context that the model was sent.
 * @param {TestContext} t
 * @param {Session} session
 * @param {string} name
 * @param {Outcome} outcome
 */
export async function checkContext(t, session, name, { exchange, logs }) {
  const expected = comparable(expectedContext(session.driver.name, exchange, session.model.calls));
  for (const [index, log] of logs.entries()) {
    const title = index === 0 ? name : `${name}, exported`;
    await t.test(title, async () => {
      session.keep(title, { "log.json": log, "expected.json": expected });
      const { items, stderr } = await rebuild(log);
      const rebuilt = comparable(items);
      session.keep(title, { "rebuilt.json": rebuilt });
      assert.deepEqual(rebuilt, expected);
      assert.equal(stderr, "");
    });
  }
}

/**
 * Returns the context that jevbench must rebuild after an exchange: the request and then the reply, less the deliberate differences.
 * Most APIs have no flag for a failed call, so that comes from the script.
 * @param {string} host
 * @param {Exchange} exchange
 * @param {Map<string, ScriptedCall>} calls
 */
function expectedContext(host, { request, reply }, calls) {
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
function comparable(items) {
  return items.map((item) => ("id" in item ? { ...item, id: scriptedID(item.id) } : item));
}
