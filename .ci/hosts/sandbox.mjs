// A new home and project for one host, and the programs that run in them.
/** @import { ChildProcessWithoutNullStreams } from "node:child_process" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { requiredVariable } from "../variables.mjs";

export const dummyKey = "dummy-key";

/** A running host. */
export class Program {
  #child;
  #exited;
  #errors;
  #lines;

  /** @param {ChildProcessWithoutNullStreams} child */
  constructor(child) {
    this.#child = child;
    this.#exited = once(child, "exit");
    this.#errors = text(child.stderr);
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    // If the host has gone, the next read reports that, with the host's own message.
    child.stdin.on("error", () => {});
  }

  /** @param {object} message */
  send(message) {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** @returns {Promise<string>} */
  async readLine() {
    const { done, value } = await this.#lines.next();
    if (done) throw new Error(`${this.#child.spawnfile} stopped early: ${await this.#errors}`);
    return value;
  }

  /**
   * Reads lines of JSON, and returns the first that is wanted.
   * @param {(message: any) => boolean} wanted
   */
  async receive(wanted) {
    for (;;) {
      const message = JSON.parse(await this.readLine());
      if (wanted(message)) return message;
    }
  }

  /** Closes the host's input, waits for it to succeed, and returns the output that has not been read. */
  async finish() {
    this.#child.stdin.end();
    const lines = await Array.fromAsync(this.#lines);
    const [status] = await this.#exited;
    if (status !== 0) throw new Error(`${this.#child.spawnfile} ended with status ${status}: ${await this.#errors}`);
    return lines.join("\n");
  }

  /** @param {NodeJS.Signals} signal */
  async kill(signal) {
    this.#child.kill(signal);
    await this.#exited;
  }
}

export class Sandbox {
  root = realpathSync(mkdtempSync(join(tmpdir(), "jevbench-host-")));
  home = join(this.root, "home");
  project = join(this.root, "project");
  /** @type {Program[]} */
  #programs = [];

  constructor() {
    for (const folder of ["home", "project", "tmp"]) mkdirSync(join(this.root, folder));
  }

  /**
   * Writes a file and returns its full path. An object is written as JSON.
   * @param {string} name The path below the sandbox's root.
   * @param {string | object} content
   */
  write(name, content) {
    const path = join(this.root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
    return path;
  }

  /**
   * Starts a host in the project. It inherits no variable from this process,
   * and is named by its full path so that a copy that is already on the machine is never used.
   * @param {string} name
   * @param {string[]} args
   * @param {Record<string, string>} [variables]
   */
  start(name, args, variables = {}) {
    const env = {
      HOME: this.home,
      TMPDIR: join(this.root, "tmp"),
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      NODE_COMPILE_CACHE: join(this.root, "compiled"),
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      ...variables,
    };
    const path = join(requiredVariable("HOST_PROGRAMS"), name);
    const program = new Program(spawn(path, args, { cwd: this.project, env }));
    this.#programs.push(program);
    return program;
  }

  async remove() {
    await Promise.all(this.#programs.map((program) => program.kill("SIGKILL")));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
