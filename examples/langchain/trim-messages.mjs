// LangChain's trimMessages, set as its docs advise. Use it with messages=openai, and with budget= or tokens=.
import { trimMessages } from "@langchain/core/messages";
import { readSettings, refuse, serve } from "../protocol.mjs";
import { fromLangChain, toLangChain } from "./messages.mjs";
import { tokenCounter } from "./tokens.mjs";

// startOn is the kind of message with which the output must start.
const settings = readSettings({ startOn: "human" });
if (!["human", "ai", "any"].includes(settings.startOn)) refuse(`startOn=${settings.startOn}`, "human, ai or any");
const startOn = settings.startOn === "any" ? undefined : settings.startOn;

await serve(async (/** @type {import("./messages.mjs").Message[]} */ past, maxTokens) => {
  if (maxTokens === undefined) throw new Error("trimMessages needs a limit: add budget= or tokens= to the strategy");
  const trimmed = await trimMessages(past.map(toLangChain), { maxTokens, tokenCounter, strategy: "last", startOn });
  return trimmed.map(fromLangChain);
});
