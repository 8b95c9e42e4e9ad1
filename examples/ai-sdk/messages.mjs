// Converts between Anthropic's messages and the AI SDK's.

/**
 * @import { ModelMessage, TextPart, ToolCallPart, ToolResultPart } from "ai"
 * @typedef {{type: "tool_use", id: string, name: string, input: unknown}} ToolUse
 * @typedef {{type: "tool_result", tool_use_id: string, content: string, is_error?: boolean}} ToolResult
 * @typedef {Exclude<ModelMessage["content"], string>[number]} Part
 * @typedef {TextPart | ToolUse | ToolResult} Block
 * @typedef {{role: "user" | "assistant", content: string | Block[]}} Message
 */

/**
 * @template T
 * @param {string | T[]} content
 * @returns {(T | TextPart)[]}
 */
function partsOf(content) {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/**
 * A message that has results must have nothing else, as jevbench writes it.
 * @param {Message[]} messages
 * @returns {ModelMessage[]}
 */
export function toModelMessages(messages) {
  const calls = messages.flatMap((message) => partsOf(message.content)).filter((block) => block.type === "tool_use");
  const toolNames = new Map(calls.map((call) => [call.id, call.name]));
  return messages.map(({ role, content }) => {
    const blocks = partsOf(content);
    const results = blocks.filter((block) => block.type === "tool_result");
    if (results.length > 0) return { role: "tool", content: results.map((result) => toResultPart(result, toolNames)) };
    if (role === "user") return { role, content: blocks.filter((block) => block.type === "text") };
    const said = blocks.filter((block) => block.type !== "tool_result");
    return { role, content: said.map((block) => (block.type === "text" ? block : toCallPart(block))) };
  });
}

/**
 * @param {ToolUse} use
 * @returns {ToolCallPart}
 */
function toCallPart(use) {
  return { type: "tool-call", toolCallId: use.id, toolName: use.name, input: use.input };
}

/**
 * @param {ToolResult} result
 * @param {Map<string, string>} toolNames by the id of the call
 * @returns {ToolResultPart}
 */
function toResultPart(result, toolNames) {
  return {
    type: "tool-result",
    toolCallId: result.tool_use_id,
    toolName: toolNames.get(result.tool_use_id) ?? "",
    output: { type: result.is_error ? "error-text" : "text", value: result.content },
  };
}

/**
 * @param {ModelMessage} message
 * @returns {Message}
 */
export function fromModelMessage({ role, content }) {
  const parts = partsOf(/** @type {string | Part[]} */ (content));
  return { role: role === "assistant" ? role : "user", content: parts.map(fromPart) };
}

/**
 * @param {Part} part
 * @returns {Block}
 */
function fromPart(part) {
  if (part.type === "text") return part;
  if (part.type === "tool-call") return { type: "tool_use", id: part.toolCallId, name: part.toolName, input: part.input };
  if (part.type === "tool-result" && (part.output.type === "text" || part.output.type === "error-text")) {
    return { type: "tool_result", tool_use_id: part.toolCallId, content: part.output.value, is_error: part.output.type === "error-text" };
  }
  throw new Error(`cannot convert a part of type ${part.type}`);
}
