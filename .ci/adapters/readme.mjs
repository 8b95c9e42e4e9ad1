// Reads the table of adapters in examples/README.md, so that the tests run just what it tells users to run.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const row = /\| `(?<library>[^`]+)` (?<version>[\d.]+) \| `(?<strategy>exec:name=(?<name>[^,]+),.*?cmd=(?<command>[^`]+))`/g;

/** @typedef {{library: string, version: string, strategy: string, name: string, command: string}} Adapter */

export const adapters = Array.from(readFileSync("examples/README.md", "utf8").matchAll(row), (match) => /** @type {Adapter} */ (match.groups));

/** @param {string} name */
export function adapterNamed(name) {
  const adapter = adapters.find((candidate) => candidate.name === name);
  assert.ok(adapter, `examples/README.md has no adapter named ${name}`);
  return adapter;
}
