// Takes each real host through the scenario, and checks what jevbench makes of its logs. Start it with ./run.
/** @import { TestContext } from "node:test" */
/** @import { Driver } from "./drivers/driver.mjs" */
import { describe, test } from "node:test";
import { checkContext } from "./compare.mjs";
import { claude } from "./drivers/claude.mjs";
import { codex } from "./drivers/codex.mjs";
import { gemini } from "./drivers/gemini.mjs";
import { opencode } from "./drivers/opencode.mjs";
import { pi } from "./drivers/pi.mjs";
import { checkListing, checkRun } from "./folder.mjs";
import { steps } from "./scenario.mjs";
import { Session } from "./session.mjs";

/**
 * @param {TestContext} t
 * @param {Session} session
 * @param {string} moment
 */
async function checkFolder(t, session, moment) {
  await t.test(`corpus ls ${moment}`, () => checkListing(session));
  await t.test(`run ${moment}`, () => checkRun(session));
}

/**
 * @param {TestContext} t
 * @param {Driver} driver
 */
async function testHost(t, driver) {
  const session = new Session(driver);
  t.after(() => session.remove());
  const host = await session.open();
  try {
    for (const step of steps(host, driver.tools, session.sandbox.project)) {
      if (step.action === "fork") await checkFolder(t, session, "before the fork");
      const { main, subagent } = await session.take(host, step);
      await checkContext(t, session, step.name, main);
      if (subagent) await checkContext(t, session, "the subagent's own log", subagent);
    }
    await host.close();
  } finally {
    session.keep("end", { "requests.json": session.model.exchanges });
  }
  await checkFolder(t, session, "at the end");
}

// The slowest hosts go first. The time limit is there only to end a host that hangs.
describe("hosts", { concurrency: 3 }, () => {
  for (const driver of [gemini, opencode, codex, claude, pi]) {
    test(driver.name, { timeout: 600_000, concurrency: 1 }, (t) => testHost(t, driver));
  }
});
