// Converts between OpenAI's chat messages and LangChain's.
import { AIMessage, ToolMessage, coerceMessageLikeToMessage } from "@langchain/core/messages";

/**
 * @import { BaseMessage, MessageContent } from "@langchain/core/messages"
 * @typedef {{id?: string, type: "function", function: {name: string, arguments: string}}} ToolCall
 * @typedef {{role: string, content: MessageContent | null, tool_calls?: ToolCall[], tool_call_id?: string}} Message
 */

/** @param {Message} message */
export function toLangChain(message) {
  return coerceMessageLikeToMessage({ ...message, content: message.content ?? "" });
}

/**
 * @param {BaseMessage} message
 * @returns {Message}
 */
export function fromLangChain(message) {
  const { content } = message;
  if (ToolMessage.isInstance(message)) return { role: "tool", content, tool_call_id: message.tool_call_id };
  if (AIMessage.isInstance(message)) return { role: "assistant", content, tool_calls: message.tool_calls?.map(fromToolCall) };
  return { role: message.type === "human" ? "user" : message.type, content };
}

/**
 * @param {import("@langchain/core/messages").ToolCall} call
 * @returns {ToolCall}
 */
function fromToolCall({ id, name, args }) {
  return { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
}
