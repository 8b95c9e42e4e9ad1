// OpenAI's chat completions, which OpenCode and Pi speak.
/** @import { Api, Item } from "./api.mjs" */
import { dataEvents, texts } from "./api.mjs";

/**
 * @param {any} message
 * @returns {Item[]}
 */
function readMessage(message) {
  if (message.role === "tool") {
    return [{ kind: "result", id: message.tool_call_id, text: texts(message.content).join("\n") }];
  }
  const kind = message.role === "developer" ? "system" : message.role;
  /** @type {Item[]} */
  const items = texts(message.content).map((text) => ({ kind, text }));
  for (const call of message.tool_calls ?? []) {
    items.push({ kind: "call", id: call.id, name: call.function.name, input: JSON.parse(call.function.arguments) });
  }
  return items;
}

/** @type {Api} */
export const chat = {
  path: /\/chat\/completions$/,

  read: (body) => body.messages.flatMap(readMessage),

  stream(reply, usage, body) {
    const calls = reply.calls.map((call, index) => ({
      index,
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    }));
    const head = { id: reply.id, object: "chat.completion.chunk", created: 0, model: body.model };
    const events = dataEvents([
      { ...head, choices: [{ index: 0, delta: { role: "assistant", content: reply.text } }] },
      ...calls.map((call) => ({ ...head, choices: [{ index: 0, delta: { tool_calls: [call] } }] })),
      {
        ...head,
        choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
        usage: { prompt_tokens: usage.input, completion_tokens: usage.output, total_tokens: usage.input + usage.output },
      },
    ]);
    return `${events}data: [DONE]\n\n`;
  },
};
