import { linkThrough } from './link.ts';
import type { Intent, IntentOutcome, ToExtension, Update } from './messages.ts';
import type { ReadingPosition } from './transcript/reading-position.ts';

interface PageState {
  readingPositions?: [string, ReadingPosition][];
}

const vscode = acquireVsCodeApi<PageState>();
const link = linkThrough<Omit<ToExtension, 'id'>, IntentOutcome, Update>(vscode);

/** What VS Code keeps for the page, and gives back after a reload. */
export const pageState = {
  get: (): PageState => vscode.getState() ?? {},
  update: (change: PageState): void => void vscode.setState({ ...vscode.getState(), ...change }),
};

export const request = (intent: Intent): Promise<IntentOutcome> => link.request({ intent });

export const { listen } = link;
