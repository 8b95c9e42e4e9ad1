// The Vercel AI SDK's pruneMessages, set as in its guide to agent loops. Use it with messages=anthropic.
import { pruneMessages } from "ai";
import { readSettings, serve } from "../protocol.mjs";
import { fromModelMessage, toModelMessages } from "./messages.mjs";

// keep is the number of newest messages whose tool calls stay.
const { keep } = readSettings({ keep: 3 });

await serve((/** @type {import("./messages.mjs").Message[]} */ messages) => {
  const pruned = pruneMessages({
    messages: toModelMessages(messages),
    reasoning: "all",
    toolCalls: `before-last-${keep}-messages`,
    emptyMessages: "remove",
  });
  return pruned.map(fromModelMessage);
});
