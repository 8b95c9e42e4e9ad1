// What the JavaScript adapters share: their settings, and the lines that they exchange with jevbench.
import split from "split2";

/**
 * Returns the defaults, changed by the NAME=VALUE arguments of the command. A bad argument ends the program.
 * @template {Record<string, string | number | boolean>} Settings
 * @param {Settings} defaults
 * @returns {Settings}
 */
export function readSettings(defaults) {
  const changes = process.argv.slice(2).map((argument) => {
    const [name, text] = argument.split(/=(.*)/s);
    if (!Object.hasOwn(defaults, name) || !text) refuse(argument, `NAME=VALUE, with one of these names: ${Object.keys(defaults).join(", ")}`);
    const type = typeof defaults[name];
    if (type === "number" && !/^(0|[1-9]\d*)$/.test(text)) refuse(argument, "a whole number");
    if (type === "boolean" && !/^(true|false)$/.test(text)) refuse(argument, "true or false");
    return [name, type === "string" ? text : JSON.parse(text)];
  });
  return { ...defaults, ...Object.fromEntries(changes) };
}

/**
 * Ends the program because of a bad argument.
 * @param {string} argument
 * @param {string} wanted
 * @returns {never}
 */
export function refuse(argument, wanted) {
  console.error(`bad setting ${argument}: want ${wanted}`);
  process.exit(2);
}

/**
 * Answers each line of standard input with the messages that compact returns, or with the error that it throws.
 * maxTokens is undefined unless the strategy has budget= or tokens=.
 * @template Message
 * @param {(messages: Message[], maxTokens: number | undefined) => Message[] | Promise<Message[]>} compact
 */
export async function serve(compact) {
  for await (const request of process.stdin.pipe(split(JSON.parse))) {
    try {
      console.log(JSON.stringify({ messages: await compact(request.messages, request.max_tokens) }));
    } catch (error) {
      console.log(JSON.stringify({ error: String(error) }));
    }
  }
}
