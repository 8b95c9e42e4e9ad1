// Checks what jevbench finds in a host's whole log folder.
/** @import { Session } from "./session.mjs" */
import assert from "node:assert/strict";
import { jevbench } from "./jevbench.mjs";

/** @typedef {{path: string, compactions: number, left_out: object, skipped?: string}} Entry */

/**
 * Checks that `corpus ls` finds each transcript with its compactions, and nothing else.
 * @param {Session} session
 */
export async function checkListing({ logFolder, transcripts }) {
  /** @type {{output: Entry[], stderr: string}} */
  const { output, stderr } = await jevbench("corpus", "ls", logFolder);
  const read = output.filter((entry) => !entry.skipped);
  const listed = read.map(({ path, compactions }) => [path, compactions]);
  const expected = transcripts.map(({ log, compactions }) => [log.session ? `${log.path}#${log.session}` : log.path, compactions]);
  assert.deepEqual(listed.sort(), expected.sort());
  const unknown = read.flatMap((entry) => Object.keys(entry.left_out)).filter((kind) => kind.includes("unknown"));
  assert.deepEqual(unknown, []);
  assert.equal(stderr, "");
}

/**
 * Checks that `run` makes one case of each compaction, measures each transcript, and warns of nothing.
 * @param {Session} session
 */
export async function checkRun({ logFolder, transcripts, compactions }) {
  const { output, stderr } = await jevbench("run", logFolder);
  assert.equal(stderr, "");
  assert.equal(output.corpus.unreadable_files, 0, "unreadable files");
  assert.equal(output.corpus.cases_by_kind.boundary, compactions, "cases at a compaction");

  // After a fork, whether the parent has a case of its own depends on how much of it the host has copied.
  if (transcripts.some(({ origin }) => origin === "fork")) return;
  // A file that a rewind left behind only repeats the cases of the one that goes on.
  const measured = transcripts.filter(({ origin }) => origin !== "rewind");
  assert.equal(output.corpus.transcripts, measured.length, "transcripts");
  assert.equal(output.corpus.sessions, 1, "a subagent counts with its parent");
}
