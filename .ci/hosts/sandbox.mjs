// A new home and project for one host, and the programs that run in them.
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { requiredVariable } from "../variables.mjs";
import { Program } from "./program.mjs";

export const dummyKey = "dummy-key";

/**
 * Returns a host's full path, so that a copy that is already on the machine is never used.
 * @param {string} name
 */
function hostProgram(name) {
  return join(requiredVariable("HOST_PROGRAMS"), name);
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
   * Starts a host in the project.
   * @param {string} name
   * @param {string[]} args
   * @param {Record<string, string>} variables
   */
  start(name, args, variables) {
    return this.#spawn(hostProgram(name), args, variables);
  }

  /**
   * Runs a host with its output sent straight to a file, and returns the file's full path.
   * @param {string} file The path below the sandbox's root.
   * @param {string} name
   * @param {string[]} args
   * @param {Record<string, string>} variables
   */
  async runInto(file, name, args, variables) {
    const path = this.write(file, "");
    await this.#spawn("/bin/sh", ["-c", 'exec "$@" >"$0"', path, hostProgram(name), ...args], variables).finish();
    return path;
  }

  /**
   * Runs any program with the sandbox's home, and waits for it to succeed.
   * @param {string} path
   * @param {string[]} args
   */
  run(path, args) {
    return this.#spawn(path, args, {}).finish();
  }

  /**
   * The program inherits no variable from this process.
   * @param {string} path
   * @param {string[]} args
   * @param {Record<string, string>} variables
   */
  #spawn(path, args, variables) {
    const env = {
      HOME: this.home,
      TMPDIR: join(this.root, "tmp"),
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      NODE_COMPILE_CACHE: join(this.root, "compiled"),
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      ...variables,
    };
    const program = new Program(spawn(path, args, { cwd: this.project, env }));
    this.#programs.push(program);
    return program;
  }

  async remove() {
    await Promise.all(this.#programs.map((program) => program.kill("SIGKILL")));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
