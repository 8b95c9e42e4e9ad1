// Takes one host through steps, and keeps account of the transcripts that its logs must hold.
/** @import { Driver, Host, Log } from "./drivers/driver.mjs" */
/** @import { Exchange, Turn } from "./mock/model.mjs" */
/** @import { Step } from "./scenario.mjs" */
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findLog } from "./logs.mjs";
import { Model } from "./mock/model.mjs";
import { Sandbox } from "./sandbox.mjs";
import { projectFiles } from "./scenario.mjs";

/**
 * The last exchange of a turn, and the logs that must give its context.
 * @typedef {{exchange: Exchange, logs: Log[]}} Outcome
 */

/**
 * A transcript that the log folder must hold, and the kind of step that added it.
 * @typedef {{log: Log, compactions: number, origin: "start" | "subagent" | "rewind" | "fork"}} Transcript
 */

export class Session {
  sandbox = new Sandbox();
  /** The transcripts in the log folder, the current one last. @type {Transcript[]} */
  transcripts = [];
  /** How many times the host has compacted. A fork's copy of a compaction is not another. */
  compactions = 0;
  /** The model's last reply to the user. */
  #lastReply = "";

  /** @param {Driver} driver */
  constructor(driver) {
    this.driver = driver;
    this.model = new Model(driver);
    this.logFolder = join(this.sandbox.home, driver.logFolder);
  }

  async open() {
    for (const [name, content] of Object.entries(projectFiles)) this.sandbox.write(`project/${name}`, content);
    return this.driver.open(this.sandbox, await this.model.listen());
  }

  async remove() {
    this.model.close();
    await this.sandbox.remove();
  }

  /**
   * Takes a step. It fails if the host did not do what the step is there to test.
   * @param {Host} host
   * @param {Step} step
   * @returns {Promise<{main: Outcome, subagent?: Outcome}>}
   */
  async take(host, step) {
    const start = this.model.exchanges.length;
    this.model.expect([]);
    if (step.action) await host[step.action]?.();
    this.model.expect(step.subagent ? [step.turn, step.subagent] : [step.turn]);
    await host.prompt(step.turn.prompt);

    assert.deepEqual(this.model.errors, [], `${step.name}: the host left the script`);
    const compacted = this.model.exchanges.slice(start).some((exchange) => !exchange.turn);
    assert.equal(compacted, step.compacts === true, `${step.name}: whether the host asked for a summary`);

    const main = await this.#outcome(host, step.turn, false);
    assert.deepEqual(main.exchange.reply.calls, [], `${step.name}: the host stopped before the end of the turn`);
    if (this.#lastReply && !compacted) {
      const remembered = JSON.stringify(main.exchange.request).includes(this.#lastReply);
      assert.equal(remembered, step.action !== "rewind", `${step.name}: whether the host sent the turn before`);
    }
    this.#lastReply = main.exchange.reply.text;
    if (compacted) this.compactions++;
    this.#count(step, main.logs[0]);
    if (!step.subagent) return { main };

    const subagent = await this.#outcome(host, step.subagent, true);
    this.transcripts.unshift({ log: subagent.logs[0], compactions: 0, origin: "subagent" });
    return { main, subagent };
  }

  /**
   * If KEEP names a folder, copies the logs as they are now into a folder below it, with some values as JSON.
   * @param {string} name
   * @param {Record<string, unknown>} files
   */
  keep(name, files) {
    if (!process.env.KEEP) return;
    const folder = join(process.env.KEEP, this.driver.name, name.replaceAll(/\W+/g, "-"));
    mkdirSync(folder, { recursive: true });
    if (existsSync(this.logFolder)) cpSync(this.logFolder, join(folder, "logs"), { recursive: true });
    const exports = join(this.sandbox.root, "exports");
    if (existsSync(exports)) cpSync(exports, join(folder, "exports"), { recursive: true });
    for (const [file, value] of Object.entries(files)) writeFileSync(join(folder, file), JSON.stringify(value, null, 2));
  }

  /**
   * @param {Host} host
   * @param {Turn} turn
   * @param {boolean} ofSubagent
   * @returns {Promise<Outcome>}
   */
  async #outcome(host, turn, ofSubagent) {
    const exchanges = this.model.exchangesOf(turn);
    const exchange = exchanges.at(-1);
    assert.ok(exchange, `the host never sent "${turn.prompt}"`);
    if (host.logs) return { exchange, logs: await host.logs(ofSubagent) };
    return { exchange, logs: [{ path: await findLog(this.logFolder, exchanges) }] };
  }

  /**
   * @param {Step} step
   * @param {Log} log The log that has the step's turn.
   */
  #count(step, log) {
    const current = this.transcripts.at(-1);
    if (!current) {
      this.transcripts.push({ log, compactions: 0, origin: "start" });
    } else if (step.action === "fork") {
      const compactions = Math.min(current.compactions, this.driver.compactionsInFork ?? Infinity);
      this.transcripts.push({ log, compactions, origin: "fork" });
    } else if (step.action === "rewind" && log.path !== current.log.path) {
      // Codex goes on in a new file, and leaves the old one as it was.
      this.transcripts.push({ log, compactions: current.compactions, origin: "rewind" });
    } else if (step.compacts) {
      current.compactions++;
    }
  }
}
