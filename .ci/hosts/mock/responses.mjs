// OpenAI's Responses API, which Codex speaks.
/** @import { Api, Call, Item } from "./api.mjs" */
import { namedEvents, texts } from "./api.mjs";

/**
 * @param {any} item
 * @returns {Item[]}
 */
function readItem(item) {
  switch (item.type) {
    case "message":
      return texts(item.content).map((text) => ({ kind: item.role === "developer" ? "system" : item.role, text }));
    case "function_call":
      return [{ kind: "call", id: item.call_id, name: item.name, input: JSON.parse(item.arguments) }];
    case "custom_tool_call":
      return [{ kind: "call", id: item.call_id, name: item.name, input: item.input }];
    case "function_call_output":
    case "custom_tool_call_output":
      return [{ kind: "result", id: item.call_id, text: texts(item.output).join("\n") }];
    default:
      throw new Error(`the mock cannot read an item of type ${item.type}`);
  }
}

/**
 * A call whose input is free text, such as a patch, is a custom tool call.
 * A name such as "space.tool" is that of a tool in a namespace.
 * @param {Call} call
 */
function writeCall({ id, name, input }) {
  if (typeof input === "string") return { type: "custom_tool_call", call_id: id, name, input };
  const [tool, namespace] = name.split(".").reverse();
  return { type: "function_call", call_id: id, namespace, name: tool, arguments: JSON.stringify(input) };
}

/** @type {Api} */
export const responses = {
  path: /\/responses$/,

  read: (body) => body.input.flatMap(readItem),

  stream(reply, usage) {
    const output = [
      { type: "message", id: reply.id, role: "assistant", content: [{ type: "output_text", text: reply.text }] },
      ...reply.calls.map(writeCall),
    ];
    const tokens = { input_tokens: usage.input, output_tokens: usage.output, total_tokens: usage.input + usage.output };
    return namedEvents([
      { type: "response.created", response: { id: reply.id } },
      ...output.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id: reply.id, usage: tokens } },
    ]);
  },
};
