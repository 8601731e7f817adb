// A model on loopback. It speaks each provider's wire format and refuses what that provider refuses.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { anthropic } from './wire/anthropic.ts';
import { demand, demandToolName, Rejection } from './wire/common.ts';
import { compatible } from './wire/compatible.ts';
import { gateway } from './wire/gateway.ts';
import { google } from './wire/google.ts';
import { openai } from './wire/openai.ts';

const FORMATS = { anthropic, openai, google, compatible, gateway };
const KEY = 'dummy-key-0123456789';
const USAGE = { input: 1000, cached: 0, output: 20 };
const BLAND = {
  text: JSON.stringify({
    steps: ['Do as asked.'],
    complete: true,
    confidence: 90,
    reasoning: 'The diff does it.',
  }),
};

function serverSentEvents(events) {
  return events
    .map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
    .join('');
}

async function drip(response, events, everyMs) {
  for (const event of events) {
    response.write(serverSentEvents([event]));
    await delay(everyMs);
  }
  response.end();
}

function send(response, { bytes, next, heartbeat }) {
  if (heartbeat) {
    const timer = setInterval(() => response.write(heartbeat), 5);
    response.on('close', () => clearInterval(timer));
  }
  if (next === 'end') response.end(bytes);
  else response.write(bytes, () => next === 'drop' && response.destroy());
}

function parseWellFormed(raw) {
  return JSON.parse(raw, (_key, value) => {
    demand(typeof value !== 'string' || value.isWellFormed(), 'no low surrogate in string');
    return value;
  });
}

/**
 * Plays `steps` in order, one for each request that offers tools. A step is one of:
 *
 * - `{ reasoning?, text?, calls?: [{ tool, input | raw, id? }], finish?: 'length', usage? }`,
 *   to which `cut: true` (drop the connection), `cut: 'cleanly'` (end it) or `stall: true`
 *   (go silent) can be added to withhold the reply's end, or `everyMs` to pause between its events;
 *   `ending` is a finish reason in the provider's own words, and `damage` gets the stream's bytes
 *   and gives `{ bytes, next: 'end' | 'drop' | 'stall', heartbeat? }`;
 * - `{ status, headers?, message?, body? }`, an HTTP error, whose `body` replaces the usual one;
 * - a function from the recorded request to one of those.
 *
 * Requests without tools, such as a judge's, take the steps of `playAside`, and then get "ok".
 * Any key but `key` gets 401.
 * With `agrees`, a planner or a judge that has no step gets a bland answer, and isn't recorded.
 */
export async function startScriptedModel(steps = [], { agrees = false } = {}) {
  let script = [...steps];
  let asides = [];
  let mostBytes = Infinity;
  const requests = [];
  const rejections = [];
  const arrivals = new EventEmitter();

  async function answer(incoming, response) {
    const path = new URL(incoming.url, 'http://model').pathname;
    const [formatName, format] = Object.entries(FORMATS).find(([, f]) => f.owns(path)) ?? [];
    if (!format) return response.writeHead(404).end('Not found');
    const fail = (status, message, headers, body = format.error(message, status)) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(typeof body === 'string' ? body : JSON.stringify(body));

    const raw = await readText(incoming);
    const request = {
      format: formatName,
      path,
      headers: incoming.headers,
      raw,
      time: performance.now(),
    };
    if (format.key(request) !== KEY) return fail(401, `Invalid key: ${format.key(request)}`);
    if (raw.length > mostBytes) return fail(400, 'prompt is too long');
    try {
      request.body = parseWellFormed(raw);
      request.model = format.model(request);
      request.tools = format.tools(request.body);
      request.results = format.results(request.body);
      request.tools.forEach(demandToolName);
      format.check(request.body, request.model);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      rejections.push(error.message);
      return fail(400, error.message);
    }
    const isBland =
      agrees && request.tools.length + asides.length === 0 && raw.includes('<request>');
    const serial = isBland ? 0 : requests.push(request);
    arrivals.emit('request');

    if (isBland) asides.push(BLAND);
    let step = request.tools.length > 0 ? script.shift() : (asides.shift() ?? { text: 'ok' });
    if (typeof step === 'function') step = await step(request);
    if (!step) return fail(400, 'The script has no more steps.');
    if (step.status)
      return fail(step.status, step.message ?? 'Scripted failure', step.headers, step.body);

    const calls = (step.calls ?? []).map((call, n) => ({ id: `call_${serial}_${n}`, ...call }));
    const finish = step.finish ?? (calls.length > 0 ? 'calls' : 'done');
    const reply = { ...step, calls, finish, serial, usage: { ...USAGE, ...step.usage } };
    const { body, end } = format.stream(reply, request.model);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (step.damage) send(response, step.damage(Buffer.from(serverSentEvents([...body, ...end]))));
    else if (step.stall) send(response, { bytes: serverSentEvents(body), next: 'stall' });
    else if (step.cut === true) send(response, { bytes: serverSentEvents(body), next: 'drop' });
    else if (step.everyMs) await drip(response, [...body, ...end], step.everyMs);
    else response.end(serverSentEvents(step.cut ? body : [...body, ...end]));
    request.answered = performance.now();
  }

  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    key: KEY,
    /** The accepted requests: `{ format, model, headers, raw, body, tools, results, time, answered }`. */
    requests,
    /** Why each malformed request was refused. */
    rejections,
    /** Replaces the steps that are left. */
    play(nextSteps) {
      script = [...nextSteps];
    },
    playAside(nextSteps) {
      asides = [...nextSteps];
    },
    /** Gives the model a context window. */
    refuseOver(bytes) {
      mostBytes = bytes;
    },
    async received(count) {
      while (requests.length < count) await once(arrivals, 'request');
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
