import type { Outcome } from '../../server/protocol/rpc.ts';
import type { Intents, ParamsOf, ToExtension, ToPage, Update } from './messages.ts';

const vscode = acquireVsCodeApi();
const waiting = new Map<number, (outcome: Outcome) => void>();
// A reloaded page must not mistake an answer to its predecessor for its own.
let nextId = Date.now();

export function ask<Name extends keyof Intents>(
  name: Name,
  params: ParamsOf<Name>,
): Promise<Intents[Name]['result']> {
  const id = nextId++;
  vscode.postMessage({ id, name, params } satisfies ToExtension);
  return new Promise((resolve) => waiting.set(id, resolve));
}

export function listen(onUpdate: (update: Update) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
    if (data.type !== 'outcome') return onUpdate(data);
    waiting.get(data.id)?.(data.outcome);
    waiting.delete(data.id);
  });
}
