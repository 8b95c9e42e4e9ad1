// Anthropic's Messages API, which Claude Code speaks.
/** @import { Api, Item, Text } from "./api.mjs" */
import { namedEvents, texts } from "./api.mjs";

/**
 * @param {Text["kind"]} role
 * @param {any} block
 * @returns {Item}
 */
function readBlock(role, block) {
  switch (block.type) {
    case "text":
      return { kind: role, text: block.text };
    case "tool_use":
      return { kind: "call", id: block.id, name: block.name, input: block.input };
    case "tool_result":
      return { kind: "result", id: block.tool_use_id, text: texts(block.content).join("\n") };
    default:
      throw new Error(`the mock cannot read a block of type ${block.type}`);
  }
}

/**
 * @param {{role: Text["kind"], content: string | object[]}} message
 * @returns {Item[]}
 */
function readMessage({ role, content }) {
  if (typeof content === "string") return [{ kind: role, text: content }];
  return content.map((block) => readBlock(role, block));
}

/** @type {Api} */
export const anthropic = {
  path: /\/v1\/messages$/,

  read: (body) => [{ role: "system", content: body.system ?? [] }, ...body.messages].flatMap(readMessage),

  stream(reply, usage, body) {
    const blocks = [
      { start: { type: "text", text: "" }, delta: { type: "text_delta", text: reply.text } },
      ...reply.calls.map((call) => ({
        start: { type: "tool_use", id: call.id, name: call.name, input: {} },
        delta: { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      })),
    ];
    const message = {
      id: reply.id,
      type: "message",
      role: "assistant",
      model: body.model,
      content: [],
      usage: { input_tokens: usage.input, output_tokens: 1 },
    };
    return namedEvents([
      { type: "message_start", message },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: "content_block_start", index, content_block: start },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: reply.calls.length > 0 ? "tool_use" : "end_turn" },
        usage: { output_tokens: usage.output },
      },
      { type: "message_stop" },
    ]);
  },
};
