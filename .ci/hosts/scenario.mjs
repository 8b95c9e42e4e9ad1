// The session that every host is taken through.
/** @import { Host, Tools } from "./drivers/driver.mjs" */
/** @import { Item } from "./mock/api.mjs" */
/** @import { ScriptedCall, Turn } from "./mock/model.mjs" */

/**
 * An action of the host, if any, and then one turn.
 * @typedef {object} Step
 * @property {string} name
 * @property {"compact" | "resume" | "rewind" | "fork"} [action]
 * @property {Turn} turn
 * @property {Turn} [subagent]
 * @property {boolean} [compacts] Whether the host must compact during the step.
 */

export const projectFiles = {
  "settings.conf": "name = café ☕\nport = 8080\n",
  "notes.txt": 'The <staging> server is "birch" & it is slow.\n',
};

/**
 * A turn in which the model makes each group of calls in one reply, and then answers.
 * Every text names the topic, so that the turn can be found in a log.
 * @param {string} topic
 * @param {(ScriptedCall[] | ((request: Item[]) => ScriptedCall[]))[]} groups
 * @returns {Turn}
 */
export function turn(topic, ...groups) {
  return {
    prompt: `Please see to ${topic}.`,
    reply(index, request) {
      if (index > groups.length) return undefined;
      if (index === groups.length) return { text: `Finished with ${topic}.` };
      const group = groups[index];
      return { text: `Step ${index + 1} for ${topic}.`, calls: Array.isArray(group) ? group : group(request) };
    },
  };
}

/**
 * A call that prints some 3,000 tokens, which no host cuts short.
 * @param {Tools} tools
 * @param {string} part
 */
export function longOutput({ shell }, part) {
  return shell(`seq -f '${part} of the archive, entry %g, was checked and found whole' 200`);
}

/**
 * A turn that fills the context until the host has compacted the turn before it, and then makes one more call.
 * It takes two turns because Gemini CLI keeps the current turn whole.
 * @param {Tools} tools
 * @param {Turn} before
 * @returns {Turn}
 */
export function overflowingTurn(tools, before) {
  const lastStep = "Last step for the archive.";
  return {
    prompt: "Please see to the archive.",
    reply(index, request) {
      const said = request.flatMap((item) => (item.kind === "assistant" ? [item.text] : []));
      if (said.includes(lastStep)) return { text: "Finished with the archive." };
      if (!said.includes(String(before.reply(0, [])?.text))) return { text: lastStep, calls: [tools.shell("echo archived")] };
      if (index === 20) return undefined;
      return { text: `Step ${index + 1} for the archive.`, calls: [longOutput(tools, `part ${index + 1}`)] };
    },
  };
}

/**
 * @param {Tools} tools
 * @returns {Step | undefined}
 */
function delegation({ shell, delegate, wait, report }) {
  if (!delegate) return undefined;
  const count = [shell("wc -l notes.txt")];
  const subagent = report ? turn("the line count", count, [report("It has one line.")]) : turn("the line count", count);
  const start = [delegate(subagent.prompt)];
  if (!wait) return { name: "a subagent", turn: turn("the delegation", start), subagent };

  /** @param {Item[]} request */
  const waitForIt = (request) => [wait(String(request.findLast((item) => item.kind === "result")?.text))];
  return { name: "a subagent", turn: turn("the delegation", start, waitForIt), subagent };
}

/**
 * Returns the steps that a host can take.
 * @param {Host} host
 * @param {Tools} tools
 * @param {string} project
 * @returns {Step[]}
 */
export function steps(host, tools, project) {
  const { shell, read, edit } = tools;
  const settings = `${project}/settings.conf`;
  const inventory = turn("the inventory", ...["row A", "row B", "row C", "row D"].map((part) => [longOutput(tools, part)]));
  // `run` drops a case as a repeat if another transcript has more than half of its past, so the fork needs much work of its own.
  const trials = Array.from({ length: 16 }, (_, index) => shell(`echo trial ${index + 1}`));
  /** @type {(Step | undefined)[]} */
  const all = [
    {
      name: "parallel calls",
      // The first call ends last, so a host that logs results as they come logs them out of order.
      turn: turn("the survey", [shell("sleep 0.3; seq 1000 1600"), read(settings), shell("cat notes.txt")]),
    },
    {
      name: "an edit and failures",
      turn: turn(
        "the port",
        [edit(settings, "port = 8080", "port = 9090")],
        [{ ...shell("echo 'no such target' >&2; exit 3"), fails: true }],
        [{ ...read(`${project}/missing.txt`), fails: true }, shell("grep 9090 settings.conf")],
      ),
    },
    { name: "a retry after a server error", turn: { ...turn("the outage", [shell("echo waiting")]), overloaded: true } },
    delegation(tools),
    host.rewind && { name: "a turn to take back", turn: turn("the wrong idea", [shell("seq 2000 2600")]) },
    host.rewind && { name: "a rewind", action: "rewind", turn: turn("the better idea", [shell("echo better")]) },
    host.compact && {
      name: "a compaction on command",
      action: "compact",
      compacts: true,
      turn: turn("the release", [shell("echo built"), shell("echo signed")]),
    },
    { name: "long results", turn: inventory },
    { name: "a compaction within a turn", compacts: true, turn: overflowingTurn(tools, inventory) },
    { name: "a resume", action: "resume", turn: turn("the next day", [shell("echo resumed")]) },
    host.fork && { name: "a fork", action: "fork", turn: turn("the experiment", trials.slice(0, 8), trials.slice(8)) },
    host.fork && { name: "a compaction of the fork", action: "compact", compacts: true, turn: turn("the findings", [shell("echo noted")]) },
  ];
  return all.filter((step) => step !== undefined);
}
