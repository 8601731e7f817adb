import type { Intent, IntentOutcome, ToExtension, ToPanel, Update } from './messages.ts';
import type { ReadingPosition } from './transcript/reading-position.ts';

interface PageState {
  readingPositions?: [string, ReadingPosition][];
}

const vscode = acquireVsCodeApi<PageState>();
const waiting = new Map<number, (outcome: IntentOutcome) => void>();
// A reloaded page must not mistake an answer to its predecessor for its own.
let nextId = Date.now();

/** What VS Code keeps for the page, and gives back after a reload. */
export const pageState = {
  get: (): PageState => vscode.getState() ?? {},
  update: (change: PageState): void => void vscode.setState({ ...vscode.getState(), ...change }),
};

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
