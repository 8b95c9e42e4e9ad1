// The deliberate differences between what a model is sent and what jevbench rebuilds.
// Anything else that differs is a fault in a reader.
/** @import { Item } from "./mock/api.mjs" */

/**
 * @typedef {object} Difference
 * @property {string} [host] The only host that it applies to.
 * @property {string} reason
 * @property {(sent: Item[]) => Item[]} apply Returns what jevbench must have in place of the items that were sent.
 */

/**
 * Replaces a match in user messages, and drops a message of which nothing is left.
 * @param {RegExp} pattern
 * @param {string} replacement
 * @returns {Difference["apply"]}
 */
function inUserText(pattern, replacement) {
  return (items) =>
    items.flatMap((item) => {
      if (item.kind !== "user") return [item];
      const text = item.text.replace(pattern, replacement);
      return text ? [{ ...item, text }] : [];
    });
}

/** Matches each text that jevbench's hook has added. */
export const excerptsPattern = /<jevbench-excerpts>\n.*?\n<\/jevbench-excerpts>/gs;

/** @type {Difference[]} */
export const differences = [
  {
    reason: "The hook's excerpts are a user message of their own, even if they are sent in a system or developer message.",
    apply: (items) =>
      items.flatMap((item) => {
        if (item.kind !== "system") return [item];
        return [item, ...(item.text.match(excerptsPattern) ?? []).map((text) => ({ kind: /** @type {const} */ ("user"), text }))];
      }),
  },
  {
    reason: "System and developer messages are left out.",
    apply: (items) => items.filter((item) => item.kind !== "system"),
  },
  {
    host: "claude",
    reason: "The reminder of how to sign commits is left out, like the system prompt.",
    apply: inUserText(/^<system-reminder>\nAttribution for git commits [^<]*<noreply@[^<]*<\/system-reminder>\n?$/, ""),
  },
  {
    host: "claude",
    reason: "The host adds a line feed to each message about a slash command when it joins them for sending.",
    apply: inUserText(/^(<(?:local-command-caveat|command-name|local-command-stdout)>.*>)\n$/s, "$1"),
  },
  {
    host: "claude",
    reason: "It does the same to a summary that those messages follow directly.",
    apply: inUserText(/^(This session is being continued .*\.jsonl)\n$/s, "$1"),
  },
  {
    host: "claude",
    reason: "A note about a file is logged after the three messages about /compact, and sent before them. jevbench keeps the log's order.",
    apply(items) {
      const texts = items.map((item) => (item.kind === "user" ? item.text : ""));
      const note = texts.findIndex((text) => text.startsWith("<system-reminder>\nNote: the file "));
      if (note < 0 || !texts[note + 2]?.startsWith("<command-name>/compact<")) return items;
      return items.toSpliced(note, 4, ...items.slice(note + 1, note + 4), items[note]);
    },
  },
  {
    host: "claude",
    reason: "After /compact, the hook's excerpts are logged before the next prompt, and sent after it. jevbench keeps the log's order.",
    apply(items) {
      const texts = items.map((item) => (item.kind === "user" ? item.text : ""));
      const excerpts = texts.findIndex((text) => text.match(excerptsPattern));
      const echo = texts.findIndex((text) => text.startsWith("<local-command-stdout>"));
      if (excerpts < 0 || echo < 0) return items;
      return items.toSpliced(excerpts - 1, 2, items[excerpts], items[excerpts - 1]);
    },
  },
  {
    host: "codex",
    reason: 'A patch is free text. jevbench puts it under "input", because plugins expect an object.',
    apply: (items) =>
      items.map((item) => (item.kind === "call" && item.name === "apply_patch" ? { ...item, input: { input: item.input } } : item)),
  },
  {
    host: "gemini",
    reason: "The result of the call that ends a subagent is logged, and never sent.",
    apply(items) {
      const last = items.at(-1);
      if (last?.kind !== "call" || last.name !== "complete_task") return items;
      return [...items, { kind: "result", id: last.id, text: "Output submitted and task completed.", failed: false }];
    },
  },
];
