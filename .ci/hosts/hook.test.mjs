// Installs jevbench's hook in each real host that has one, and checks what the model is sent. Start it with ./run.
/** @import { TestContext } from "node:test" */
/** @import { Driver, Host, Tools } from "./drivers/driver.mjs" */
/** @import { Exchange, Turn } from "./mock/model.mjs" */
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { checkContext } from "./compare.mjs";
import { excerptsPattern } from "./differences.mjs";
import { claude } from "./drivers/claude.mjs";
import { codex } from "./drivers/codex.mjs";
import { pi } from "./drivers/pi.mjs";
import { Installation } from "./installation.mjs";
import { jevbench } from "./jevbench.mjs";
import { findLog } from "./logs.mjs";
import { longOutput, overflowingTurn, turn } from "./scenario.mjs";
import { Session } from "./session.mjs";

const otherHooks = '{\r\n\t"hooks": {\r\n\t\t"Stop": []\r\n\t}\r\n}';

/**
 * A host, the file below the home that the hook goes into, and what that holds beforehand, if it exists.
 * @typedef {{driver: Driver, name: string, file: string, before?: string}} Target
 * @type {Target[]}
 */
const targets = [
  { driver: codex, name: "codex", file: ".codex/hooks.json", before: otherHooks },
  { driver: claude, name: "claude-code", file: ".claude/settings.json", before: otherHooks },
  { driver: pi, name: "pi", file: ".pi/agent/extensions/jevbench.js" },
];

/**
 * A turn whose results are worth quoting, and name their topic.
 * The pause gives a host that writes its log in the background the time that a real model would.
 * @param {Tools} tools
 * @param {string} topic One word.
 */
function listing({ shell }, topic) {
  return turn(`the ${topic}`, [shell(`seq -f 'src/${topic}/part_%g.go: func Load_${topic}()' 150`)], [shell("sleep 0.3")]);
}

/**
 * A turn whose last reply fills the context. Pi compacts at its end, and the others at the start of the next.
 * @param {Tools} tools
 * @returns {Turn}
 */
function essay(tools) {
  const replies = [
    { text: "Reading for the essay.", calls: ["book A", "book B", "book C", "book D"].map((part) => longOutput(tools, part)) },
    { text: "An essay.".repeat(12_000) },
  ];
  return { prompt: "Please see to the essay.", reply: (index) => replies[index] };
}

/** @param {Exchange} exchange */
function textOf({ request }) {
  return request.map((item) => ("text" in item ? item.text : "")).join("\n");
}

/** @param {Exchange} exchange */
function excerptsIn(exchange) {
  return textOf(exchange).match(excerptsPattern) ?? [];
}

/** One host's session with the hook installed. */
class HookedSession {
  /**
   * @param {TestContext} t
   * @param {Session} session
   * @param {Host} host
   * @param {Installation} installation
   */
  constructor(t, session, host, installation) {
    this.t = t;
    this.session = session;
    this.host = host;
    this.installation = installation;
  }

  /**
   * Takes a turn. It fails if the host sends a request too many.
   * @param {Turn} turn
   * @param {Turn[]} subagents
   */
  async prompt(turn, ...subagents) {
    const { model } = this.session;
    model.expect([turn, ...subagents]);
    await this.host.prompt(turn.prompt);
    model.expect([]);
    assert.deepEqual(model.errors, [], `${turn.prompt} The host left the script.`);
  }

  /**
   * Takes a turn, and checks that jevbench reads from the log what the model was sent.
   * @param {Turn} turn
   */
  async take(turn) {
    await this.prompt(turn);
    const { model, logFolder } = this.session;
    const exchanges = model.exchangesOf(turn);
    const logs = [{ path: await findLog(logFolder, exchanges) }];
    await checkContext(this.t, this.session, turn.prompt, { exchange: exchanges[exchanges.length - 1], logs });
  }

  /**
   * Checks that every request since the last compaction has its summary, and the hook's newest text whole and once.
   * @param {string} moment
   * @param {RegExp} quoted Matches something that the text must have.
   */
  async checkExcerpts(moment, quoted) {
    await this.t.test(`excerpts ${moment}`, () => {
      const { exchanges } = this.session.model;
      const since = exchanges.slice(exchanges.findLastIndex((exchange) => !exchange.turn) + 1);
      const text = this.installation.texts().at(-1) ?? "";
      assert.match(text, quoted);
      assert.ok(since.length > 0);
      for (const exchange of since) {
        assert.match(textOf(exchange), /The work before request \d+ went well/);
        assert.deepEqual(excerptsIn(exchange), [text]);
      }
    });
  }
}

/** @param {HookedSession} s */
async function compactInEveryWay(s) {
  const { host } = s;
  const { tools } = s.session.driver;
  assert.ok(host.compact);

  await s.take(listing(tools, "billing"));
  await host.compact();
  await s.take(listing(tools, "search"));
  await host.resume();
  await s.take(turn("the next day"));
  await s.checkExcerpts("after a compaction on command, and a resume", /Load_billing/);

  const inventory = turn("the inventory", ...["row A", "row B", "row C", "row D"].map((part) => [longOutput(tools, part)]));
  await s.take(inventory);
  await s.take(overflowingTurn(tools, inventory));
  await host.resume();
  await s.take(listing(tools, "export"));
  await s.checkExcerpts("after a compaction within a turn, and a resume", /Load_search|of the archive/);

  await host.compact();
  await host.resume();
  await s.take(listing(tools, "import"));
  await s.checkExcerpts("if the user quits straight after a compaction", /Load_export/);

  await host.compact();
  await host.compact();
  await s.take(listing(tools, "routing"));
  await s.checkExcerpts("after two compactions in a row", /Load_import/);

  await s.prompt(essay(tools));
  await s.take(turn("the review"));
  await s.checkExcerpts("after a compaction between turns", /Load_routing|of the archive/);
}

/**
 * Has a subagent fill its context, and checks that it is then given no excerpt of its parent's.
 * @param {HookedSession} s
 */
async function compactASubagent(s) {
  const { model, driver } = s.session;
  const { shell, delegate, wait } = driver.tools;
  if (!delegate) return;
  const start = model.exchanges.length;
  const compaction = () => model.exchanges.findIndex((exchange, index) => index >= start && !exchange.turn);
  /** @type {Turn} */
  const subagent = {
    prompt: "Please see to the helper's list.",
    reply(index) {
      if (compaction() >= 0) return { text: "Finished with the list." };
      return { text: `Step ${index} for the list.`, calls: [shell(`sleep 0.1; seq -f 'src/helper${index}/part_%g.go: func Load_helper()' 300`)] };
    },
  };
  /** @type {Turn} */
  const parent = {
    prompt: "Please see to the delegation.",
    reply(index, request) {
      if (index === 0) return { text: "Listing.", calls: [shell("seq -f 'src/parent/part_%g.go: func Load_parent()' 50")] };
      if (index === 1) return { text: "Delegating.", calls: [delegate(subagent.prompt)] };
      if (index === 2 && wait) return { text: "Waiting.", calls: [wait(String(request.findLast((item) => item.kind === "result")?.text))] };
      return { text: "Finished with the delegation." };
    },
  };
  await s.prompt(parent, subagent);

  await s.t.test("a subagent's compaction", () => {
    assert.ok(compaction() >= 0, "the subagent was not compacted");
    const text = excerptsIn(model.exchanges[compaction() + 1]).join("");
    assert.doesNotMatch(text, /Load_parent/);
    // Codex runs no such hook for a subagent.
    assert.match(text, driver === codex ? /^$/ : /Load_helper/);
  });
}

/**
 * @param {TestContext} t
 * @param {Target} target
 */
async function testHook(t, { driver, name, file, before }) {
  const session = new Session(driver);
  t.after(() => session.remove());
  const path = join(session.sandbox.home, file);
  if (before) session.sandbox.write(`home/${file}`, before);
  const installation = new Installation(session.sandbox, name);
  await installation.install();
  const host = await session.open();
  await host.trustHooks?.();
  const hooked = new HookedSession(t, session, host, installation);

  await compactInEveryWay(hooked);
  await t.test("run", async () => assert.equal((await jevbench("run", session.logFolder)).stderr, ""));

  await host.compact?.();
  await hooked.take(turn("the interval"));
  await compactASubagent(hooked);

  const [opening, closing] = ["<jevbench-excerpts>\n", "\n</jevbench-excerpts>"];
  installation.replyWith(opening.padEnd(10_000 - closing.length, "x") + closing);
  await hooked.take(listing(driver.tools, "limits"));
  await host.compact?.();
  await hooked.take(turn("the longest text"));
  await hooked.checkExcerpts("of 10,000 bytes", /xxx/);
  await host.close();

  await installation.remove();
  assert.equal(existsSync(path) ? readFileSync(path, "utf8") : undefined, before);
}

describe("hook", { concurrency: 3 }, () => {
  for (const target of targets) {
    test(target.driver.name, { timeout: 600_000, concurrency: 1 }, (t) => testHook(t, target));
  }
});
