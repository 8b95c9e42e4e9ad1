// What the test needs from each host.
/** @import { Dialect, ScriptedCall } from "../mock/model.mjs" */
/** @import { Sandbox } from "../sandbox.mjs" */

/**
 * @typedef {Dialect & Setup} Driver
 * @typedef {object} Setup
 * @property {string} name
 * @property {string} logFolder The folder, below the home, that a user would give to jevbench.
 * @property {number} [compactionsInFork] The most of its parent's compactions that a fork inherits; by default all.
 * @property {Tools} tools
 * @property {(sandbox: Sandbox, url: string) => Promise<Host>} open Points the host at the model's URL and starts a session.
 */

/**
 * The host's own tool for each job.
 * @typedef {object} Tools
 * @property {(command: string) => ScriptedCall} shell
 * @property {(path: string) => ScriptedCall} read
 * @property {(path: string, from: string, to: string) => ScriptedCall} edit Replaces one line.
 * @property {(prompt: string) => ScriptedCall} [delegate] Starts a subagent.
 * @property {(started: string) => ScriptedCall} [wait] Waits for a subagent, given the result of starting it, if that does not wait.
 * @property {(report: string) => ScriptedCall} [report] Ends a subagent, if a plain reply does not.
 */

/**
 * A host with a session open. Each action returns when the host is idle again.
 * @typedef {object} Host
 * @property {(text: string) => Promise<void>} prompt
 * @property {() => Promise<void>} [compact] Compacts at the user's command.
 * @property {() => Promise<void>} resume Goes on in a new process, which has only the log to go by.
 * @property {() => Promise<void>} [rewind] Takes back the last turn.
 * @property {() => Promise<void>} [fork] Goes on in a copy of the session.
 * @property {() => Promise<void>} [trustHooks] Approves the installed hooks, if the host asks its user for that.
 * @property {() => Promise<void>} close
 * @property {(subagent: boolean) => Promise<Log[]>} [logs] For a host that keeps no file for each session, returns
 *   the session's or its subagent's log in each form, the one in the log folder first.
 */

/**
 * A file, and the session's ID if the file holds several.
 * @typedef {{path: string, session?: string}} Log
 */

/** About how many tokens a context may reach. Each driver has its host compact at this size. */
export const contextLimit = 40_000;
