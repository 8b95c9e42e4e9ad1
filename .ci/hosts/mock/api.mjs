// What the modules for the four model APIs have in common.

/**
 * One piece of a conversation, whatever API or log it came from.
 * @typedef {{kind: "system" | "user" | "assistant", text: string}} Text
 * @typedef {{kind: "call", id: string, name: string, input: unknown}} Call
 * @typedef {{kind: "result", id: string, text: string, failed?: boolean}} Result
 * @typedef {Text | Call | Result} Item
 */

/**
 * What the model answers to one request. Its ID is unique within a test.
 * @typedef {{id: string, text: string, calls: Call[]}} Reply
 * @typedef {{input: number, output: number}} Usage
 */

/**
 * @typedef {object} Api
 * @property {RegExp} path Matches the paths at which the API asks for a reply.
 * @property {(body: any) => Item[]} read Returns a request's conversation. It throws on content that it does not know.
 * @property {(reply: Reply, usage: Usage, body: any) => string} stream Returns a reply as server-sent events.
 * @property {(reply: Reply, usage: Usage, path: string, body: any) => object | undefined} [whole]
 *   Returns a reply as one document, if the request wants that.
 */

/**
 * Formats events that have no name.
 * @param {object[]} events
 */
export function dataEvents(events) {
  return events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
}

/**
 * Formats events that are named after their type.
 * @param {({type: string} & Record<string, unknown>)[]} events
 */
export function namedEvents(events) {
  return events.map((event) => `event: ${event.type}\n${dataEvents([event])}`).join("");
}

/**
 * Returns the texts of a message's content, which is a string, a list of text blocks or absent.
 * @param {string | {type: string, text?: string}[] | null | undefined} content
 * @returns {string[]}
 */
export function texts(content) {
  if (!content) return [];
  if (typeof content === "string") return [content];
  return content.map((block) => {
    if (block.text === undefined) throw new Error(`the mock cannot read a block of type ${block.type}`);
    return block.text;
  });
}
