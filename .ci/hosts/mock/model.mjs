// A loopback server that plays the model from a script, and records what it is sent.
/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { AddressInfo } from "node:net" */
/** @import { Api, Item, Reply } from "./api.mjs" */
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { inspect } from "node:util";

/**
 * @typedef {{name: string, input: unknown, fails?: boolean}} ScriptedCall
 * @typedef {{text: string, calls?: ScriptedCall[]}} ScriptedReply
 */

/**
 * A prompt and the model's replies to it.
 * @typedef {object} Turn
 * @property {string} prompt
 * @property {boolean} [overloaded] Whether the first try of the turn's second request fails, so that the host must try again.
 * @property {(index: number, request: Item[]) => ScriptedReply | undefined} reply Answers the turn's request of that index, from 0.
 */

/**
 * One request and its reply. A request for a summary has no turn.
 * @typedef {{turn?: Turn, body: unknown, request: Item[], reply: Reply}} Exchange
 */

/**
 * How to answer a host.
 * @typedef {object} Dialect
 * @property {Api} api
 * @property {RegExp} summaryRequest Matches the last message of a request for a summary.
 * @property {(text: string) => string} [summary] Puts a summary in the form that the host asks for.
 */

/**
 * Hosts log the usage that they are told, and jevbench checks it, so it must follow the real size.
 * @param {unknown} value
 */
function tokens(value) {
  return Math.ceil(JSON.stringify(value).length / 4);
}

/** @param {Item[]} request */
function lastItem(request) {
  return inspect(request.at(-1), { maxStringLength: 200 });
}

/**
 * @param {ServerResponse} response
 * @param {number} status
 * @param {string} message
 */
function refuse(response, status, message) {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ error: { code: status, message } }));
}

export class Model {
  /** @type {Exchange[]} */
  exchanges = [];
  /** Requests that the script had no answer for. @type {string[]} */
  errors = [];
  /** Each call that the model has made, by its ID. @type {Map<string, ScriptedCall>} */
  calls = new Map();
  /** @type {Turn[]} */
  #turns = [];
  /** @type {Set<Turn>} */
  #failed = new Set();
  #server = createServer((request, response) => this.#serve(request, response));
  #dialect;

  /** @param {Dialect} dialect */
  constructor(dialect) {
    this.#dialect = dialect;
  }

  /** Starts the server and returns its URL. */
  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${/** @type {AddressInfo} */ (this.#server.address()).port}`;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /**
   * Sets the turns that the next requests belong to: the user's, then any of subagents.
   * @param {Turn[]} turns
   */
  expect(turns) {
    this.#turns = turns;
  }

  /**
   * Returns a turn's exchanges so far.
   * @param {Turn} turn
   */
  exchangesOf(turn) {
    return this.exchanges.filter((exchange) => exchange.turn === turn);
  }

  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  async #serve(request, response) {
    const { api } = this.#dialect;
    const [path] = String(request.url).split("?");
    if (request.method !== "POST" || !api.path.test(path)) {
      response.writeHead(404).end();
      return;
    }
    try {
      const body = await json(request);
      if (this.#failsNow()) {
        refuse(response, 503, "The model is overloaded.");
        return;
      }
      const { request: items, reply } = this.#answer(body);
      const { tools = [], instructions = "" } = /** @type {any} */ (body);
      const usage = { input: tokens([instructions, tools, items]), output: tokens(reply) };
      const whole = api.whole?.(reply, usage, path, body);
      response.writeHead(200, { "content-type": whole ? "application/json" : "text/event-stream" });
      response.end(whole ? JSON.stringify(whole) : api.stream(reply, usage, body));
    } catch (error) {
      // No host retries after this status, so the test fails at once.
      this.errors.push(String(error));
      refuse(response, 400, String(error));
    }
  }

  /** Reports whether this is the one request that an overloaded turn fails. */
  #failsNow() {
    const [turn] = this.#turns;
    if (!turn?.overloaded || this.#failed.has(turn) || this.exchangesOf(turn).length === 0) return false;
    this.#failed.add(turn);
    return true;
  }

  /**
   * @param {unknown} body
   * @returns {Exchange}
   */
  #answer(body) {
    const { api, summaryRequest, summary = String } = this.#dialect;
    const request = api.read(body);
    const number = this.exchanges.length + 1;
    const last = request.findLast((item) => item.kind !== "system");
    const wantsSummary = last?.kind === "user" && summaryRequest.test(last.text);
    const turn = wantsSummary ? undefined : this.#turnOf(request);
    const scripted = turn ? this.#nextReply(turn, request) : { text: summary(`The work before request ${number} went well.`) };

    /** @type {Reply} */
    const reply = { id: `msg_${number}`, text: scripted.text, calls: [] };
    for (const [index, call] of (scripted.calls ?? []).entries()) {
      const id = `call_${number}_${index}`;
      reply.calls.push({ kind: "call", id, name: call.name, input: call.input });
      this.calls.set(id, call);
    }
    const exchange = { turn, body, request, reply };
    this.exchanges.push(exchange);
    return exchange;
  }

  /**
   * A request belongs to a subagent if it has that subagent's prompt. Otherwise it is the user's.
   * @param {Item[]} request
   */
  #turnOf(request) {
    const [main, ...subagents] = this.#turns;
    if (!main) throw new Error(`no turn is in progress for ${lastItem(request)}`);
    return subagents.find(({ prompt }) => request.some((item) => item.kind === "user" && item.text.includes(prompt))) ?? main;
  }

  /**
   * @param {Turn} turn
   * @param {Item[]} request
   */
  #nextReply(turn, request) {
    const reply = turn.reply(this.exchangesOf(turn).length, request);
    if (!reply) throw new Error(`"${turn.prompt}" has no reply left for ${lastItem(request)}`);
    return reply;
  }
}
