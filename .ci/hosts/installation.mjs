// jevbench's hook, installed in a sandbox by the real command, with a record of what it replies.
/** @import { Sandbox } from "./sandbox.mjs" */
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { requiredVariable } from "../variables.mjs";

/** A path that survives only if it is quoted well. */
const programName = `the user's "$tools"/jevbench`;

export class Installation {
  #sandbox;
  #host;
  #replies;

  /**
   * @param {Sandbox} sandbox
   * @param {string} host The name that `jevbench hook` has for the host.
   */
  constructor(sandbox, host) {
    this.#sandbox = sandbox;
    this.#host = host;
    this.#replies = join(sandbox.root, "replies.jsonl");
  }

  async install() {
    const program = join(this.#sandbox.root, programName);
    mkdirSync(dirname(program));
    symlinkSync(requiredVariable("JEVBENCH"), program);
    await this.#sandbox.run(program, ["hook", "install", this.#host]);
    this.#replaceProgram(`'${requiredVariable("JEVBENCH")}' "$@"`);
  }

  remove() {
    return this.#sandbox.run(requiredVariable("JEVBENCH"), ["hook", "remove", this.#host]);
  }

  /**
   * Makes the hook reply with a fixed text from now on.
   * @param {string} additionalContext
   */
  replyWith(additionalContext) {
    const reply = JSON.stringify({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } });
    this.#replaceProgram(`cat >/dev/null; cat '${this.#sandbox.write("fixed.json", `${reply}\n`)}'`);
  }

  /**
   * Returns each text that the hook has given the host.
   * @returns {string[]}
   */
  texts() {
    const lines = existsSync(this.#replies) ? readFileSync(this.#replies, "utf8").split("\n") : [];
    return lines.filter(Boolean).map((line) => JSON.parse(line).hookSpecificOutput.additionalContext);
  }

  /**
   * Puts a script in the place of the installed program. It records what a shell command prints.
   * @param {string} command
   */
  #replaceProgram(command) {
    rmSync(join(this.#sandbox.root, programName));
    chmodSync(this.#sandbox.write(programName, `#!/bin/sh\n${command} | tee -a '${this.#replies}'\n`), 0o700);
  }
}
