// Runs a checkout of fast-jev-compaction, or a fork, as a jevbench strategy:
//
//   jevbench run --strategy 'exec:cmd=node examples/bridge/bridge.mjs ../plugin/dist/index.js keepThreshold=0.3'
//
// The module must export compact(messages, asker, options). Any further arguments are its options.
import { pathToFileURL } from "node:url";

// Standard output is for replies, so whatever the plugin logs goes to standard error.
console.log = console.info = console.debug = console.error;

const [modulePath, ...settings] = process.argv.slice(2);
const { compact } = await import(pathToFileURL(modulePath).href);

/** @param {string} setting */
function parseSetting(setting) {
  const [name, value] = setting.split(/=(.*)/s);
  try {
    return [name, JSON.parse(value)];
  } catch {
    return [name, value];
  }
}
const options = Object.fromEntries(settings.map(parseSetting));

const asker = {
  /**
   * @param {unknown} state
   * @param {object} questions
   */
  async ask(state, questions) {
    const response = await fetch(`${process.env.TYPESAFE_BASE_URL}/v1/systemone`, {
      method: "POST",
      headers: { authorization: `Bearer ${process.env.TYPESAFE_API_KEY}`, "content-type": "application/json" },
      body: JSON.stringify({ model: options.model ?? "jev-latest", state, questions }),
    });
    if (!response.ok) throw new Error(`status ${response.status}: ${await response.text()}`);
    return response.json();
  },
};

// Only a line feed ends a request; some versions of readline also split at U+2028.
let pending = "";
let linesRead = 0;
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = (pending + chunk).split("\n");
  pending = lines.pop() ?? "";
  for (const line of lines) {
    linesRead++;
    let reply;
    try {
      const result = await compact(JSON.parse(line).messages, asker, options);
      reply = { messages: result.messages };
    } catch (error) {
      reply = { error: String(error) };
    }
    process.stdout.write(JSON.stringify({ ...reply, reply_to: linesRead }) + "\n");
  }
}
