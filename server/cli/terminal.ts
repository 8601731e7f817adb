import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Approver } from '../agent/executor.ts';
import { describeEstimate, type Scope } from '../protocol/engine.ts';
import type { ApprovalAnswer, ApprovalRequest } from '../protocol/events.ts';
import { type Form, type FormValue, faultOf, valueOfText } from '../protocol/form.ts';
import type { Preview } from '../protocol/log.ts';

/** Control characters from a model or a file could redraw the screen, so they are spelled out. */
export function inert(text: string): string {
  return text.replace(
    /\r(?!\n)|[^\P{Cc}\t\r\n]|\p{Bidi_Control}/gu,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}

export function tell(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

function describe(preview: Preview): string {
  switch (preview.kind) {
    case 'command':
      return `Run in ${preview.cwd}:\n${preview.command}`;
    case 'diff':
      return `${preview.isNew ? 'Create' : 'Change'} ${preview.path}:\n${preview.patch}`;
    case 'read':
      return `Read ${preview.path}`;
    case 'fetch':
      return `Fetch ${preview.url}`;
    case 'mcp':
      return `Call ${preview.tool} of ${preview.server}:\n${JSON.stringify(preview.input, null, 2)}`;
    case 'form':
      return `The MCP server ${preview.server} asks: ${preview.message}`;
    case 'task':
      return `Start the subagent ${preview.agent}:\n${preview.prompt}`;
    case 'skill':
      return `Load the skill ${preview.name}`;
    case 'question':
      return [preview.question, ...preview.options.map((option) => `  - ${option}`)].join('\n');
    case 'scope':
      return `${preview.prompt}\n\n${describeEstimate(preview)}`;
    case 'memory':
      return `Propose to remember:\n${preview.text}`;
    case 'todo':
      return 'Update the plan';
  }
}

/** Long enough for the terminal to hand over what was typed ahead. */
const TYPE_AHEAD_MS = 100;

async function readAnswer(prompt: string, signal?: AbortSignal): Promise<string> {
  const { createInterface } = await import('node:readline');
  // The terminal keeps doing the line editing, so Ctrl+C stays an interrupt.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  const closed = once(lines, 'close').then(() => ['']);
  try {
    // A "y" typed before the question was shown must not answer it.
    await delay(TYPE_AHEAD_MS, undefined, { signal });
    process.stderr.write(inert(prompt));
    if (process.stdin.readableEnded) return '';
    const [line] = await Promise.race([once(lines, 'line'), closed]);
    return line.trim();
  } finally {
    lines.close();
  }
}

async function fillIn(form: Form, signal: AbortSignal): Promise<ApprovalAnswer> {
  const question = form.url
    ? `Open this page, at ${new URL(form.url).host}:\n${form.url}\nDone?`
    : 'Answer?';
  const consent = await readAnswer(`\n${describe(form)}\n${question} [y/N] `, signal);
  if (!/^y(es)?$/i.test(consent)) return { allow: false };
  const values = new Map<string, FormValue | undefined>();
  for (const field of form.fields) {
    const { name, label, description, options, initial } = field;
    const choices = options?.map(({ value }) => value).join(', ');
    const hints = [description, choices, initial === undefined ? '' : `Enter for ${initial}`];
    const prompt = `${[label, ...hints.filter(Boolean)].join('; ')}\n> `;
    while (!values.has(name)) {
      if (process.stdin.readableEnded) return { allow: false };
      const value = valueOfText(field, await readAnswer(prompt, signal)) ?? initial;
      const fault = faultOf(field, value);
      if (fault) tell(fault);
      else values.set(name, value);
    }
  }
  return { allow: true, values: Object.fromEntries(values) };
}

async function confirmScope(
  scope: Scope,
  reason: string,
  signal: AbortSignal,
): Promise<ApprovalAnswer> {
  const answer = await readAnswer(
    `\n${describe(scope)} ${reason}\nRun? [y/N; or give another prompt] `,
    signal,
  );
  if (/^(no?)?$/i.test(answer)) return { allow: false };
  return { allow: true, note: /^y(es)?$/i.test(answer) ? undefined : answer };
}

async function ask(request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer> {
  const { preview, reason, rules } = request;
  if (preview.kind === 'form') return fillIn(preview, signal);
  if (preview.kind === 'scope') return confirmScope(preview, reason, signal);
  if (preview.kind === 'question')
    return { allow: true, note: await readAnswer(`\n${describe(preview)}\n> `, signal) };
  const keep = rules ? `; c or a keeps ${rules.join(', ')} for this conversation or always` : '';
  const answer = await readAnswer(
    `\n${describe(preview)}\n${reason}\nAllow? [y/N${keep}; or say what to do instead] `,
    signal,
  );
  if (/^y(es)?$/i.test(answer)) return { allow: true };
  if (request.rules && /^[ca]$/i.test(answer)) {
    return { allow: true, remember: /a/i.test(answer) ? 'always' : 'conversation' };
  }
  return { allow: false, note: /^no?$/i.test(answer) ? undefined : answer };
}

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** False when no person is at the terminal. */
export async function confirm(question: string, signal?: AbortSignal): Promise<boolean> {
  return hasTerminal() && /^y(es)?$/i.test(await readAnswer(`${question} [y/N] `, signal));
}

/** Undefined when no person is at the terminal. Questions are asked one at a time. */
export function terminalApprover(): Approver | undefined {
  if (!hasTerminal()) return undefined;
  let previous: Promise<unknown> = Promise.resolve();
  return (request, signal) => {
    const answer = previous.then(() => ask(request, signal));
    previous = answer.catch(() => {});
    return answer;
  };
}
