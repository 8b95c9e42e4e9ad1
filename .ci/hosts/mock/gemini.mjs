// Google's generateContent, which Gemini CLI speaks.
/** @import { Api, Item, Reply, Text, Usage } from "./api.mjs" */
import { dataEvents } from "./api.mjs";

/**
 * @param {Text["kind"]} kind
 * @param {any} part
 * @returns {Item}
 */
function readPart(kind, part) {
  if (part.functionCall) {
    const { id, name, args } = part.functionCall;
    return { kind: "call", id, name, input: args };
  }
  if (part.functionResponse) {
    const { id, response } = part.functionResponse;
    return { kind: "result", id, text: response.output ?? response.error };
  }
  if (part.text === undefined) throw new Error(`the mock cannot read a part with ${Object.keys(part)}`);
  return { kind, text: part.text };
}

/**
 * @param {{role: Text["kind"] | "model", parts: object[]}} content
 */
function readContent({ role, parts }) {
  return parts.map((part) => readPart(role === "model" ? "assistant" : role, part));
}

/**
 * @param {Reply} reply
 * @param {Usage} usage
 */
function document(reply, usage) {
  const calls = reply.calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));
  return {
    responseId: reply.id,
    candidates: [{ content: { role: "model", parts: [{ text: reply.text }, ...calls] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: usage.input, candidatesTokenCount: usage.output, totalTokenCount: usage.input + usage.output },
  };
}

/** @type {Api} */
export const gemini = {
  path: /:(streamG|g)enerateContent$/,

  read: (body) => [{ role: "system", parts: body.systemInstruction?.parts ?? [] }, ...body.contents].flatMap(readContent),

  stream: (reply, usage) => dataEvents([document(reply, usage)]),

  whole: (reply, usage, path) => (path.endsWith(":generateContent") ? document(reply, usage) : undefined),
};
