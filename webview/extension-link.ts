import type { Intent, IntentOutcome, ToExtension, ToPanel, Update } from './messages.ts';

const vscode = acquireVsCodeApi();
const waiting = new Map<number, (outcome: IntentOutcome) => void>();
// A reloaded page must not mistake an answer to its predecessor for its own.
let nextId = Date.now();

export function request(intent: Intent): Promise<IntentOutcome> {
  const id = nextId++;
  vscode.postMessage({ id, intent } satisfies ToExtension);
  return new Promise((resolve) => waiting.set(id, resolve));
}

export function listen(onUpdate: (update: Update) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<ToPanel>) => {
    if (data.type !== 'outcome') return onUpdate(data);
    waiting.get(data.id)?.(data.outcome);
    waiting.delete(data.id);
  });
}
