// Talks to a running host in lines of text or JSON.
/** @import { ChildProcessWithoutNullStreams } from "node:child_process" */
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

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

  /** Closes the host's input and waits for it to succeed. */
  async finish() {
    this.#child.stdin.end();
    const unread = await Array.fromAsync(this.#lines);
    const [status] = await this.#exited;
    if (status !== 0) throw new Error([`${this.#child.spawnfile} ended with status ${status}`, ...unread, await this.#errors].join("\n"));
  }

  /** @param {NodeJS.Signals} signal */
  async kill(signal) {
    this.#child.kill(signal);
    await this.#exited;
  }
}
