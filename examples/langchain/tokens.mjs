// Counts LangChain's messages as jevbench does.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { fromLangChain } from "./messages.mjs";

/** @import { BaseMessage } from "@langchain/core/messages" */

// trimMessages counts the whole list again for each message that it drops.
/** @type {WeakMap<BaseMessage, number>} */
const counted = new WeakMap();

/**
 * Sums the o200k tokens of each text, each call's arguments and each result.
 * @param {BaseMessage[]} messages
 */
export function tokenCounter(messages) {
  return messages.reduce((total, message) => total + countMessage(message), 0);
}

/** @param {BaseMessage} message */
function countMessage(message) {
  let tokens = counted.get(message);
  if (tokens === undefined) {
    const { content, tool_calls: calls = [] } = fromLangChain(message);
    const texts = Array.isArray(content) ? content.map((part) => String(part.text)) : [content ?? ""];
    const inputs = calls.map((call) => call.function.arguments);
    tokens = [...texts, ...inputs].reduce((total, text) => total + countText(text), 0);
    counted.set(message, tokens);
  }
  return tokens;
}

/**
 * The name of a special token, such as <|endoftext|>, counts as ordinary text.
 * @param {string} text
 */
function countText(text) {
  return countTokens(text, { disallowedSpecial: new Set() });
}
