import { useLayoutEffect, useState } from 'preact/hooks';
import type { ImportSource, LinkedRepository, Scan } from '../../server/protocol/import.ts';
import type { Problem } from '../../server/protocol/problem.ts';
import type { Cleanup } from '../../server/protocol/steering.ts';
import type { Overview, SkillDraft } from '../../server/protocol/steering-requests.ts';
import type { Folder } from '../messages.ts';
import type { Choices } from './import/choices.ts';

export const TABS = ['Records', 'Skills', 'Memories', 'Repositories'] as const;
export type Tab = (typeof TABS)[number];

/** How the Import step was entered. With no sources, it reads every known repository. */
export interface Door {
  sources?: ImportSource[];
  /** Starts on the files that changed since the import. */
  isReview?: boolean;
}

/** What the last action brought about. */
export interface Report {
  lines: string[];
  cleanups?: Cleanup[];
}

export interface State {
  tab: Tab;
  folders: Folder[];
  overview?: Overview;
  repositories?: LinkedRepository[];
  /** Why a list may be out of date. Unlike `problem`, it goes when a refresh succeeds. */
  outdated: Partial<Record<'overview' | 'repositories' | 'remote', Problem>>;
  draft?: SkillDraft;
  /** Set while the Import step is shown. */
  door?: Door;
  scan?: Scan;
  choices: Choices;
  wantsCleanup: boolean;
  /** What is being done, such as "Merging". */
  task?: string;
  problem?: Problem;
  report?: Report;
}

let state: State = {
  tab: 'Records',
  folders: [],
  outdated: {},
  choices: new Map(),
  wantsCleanup: true,
};
let redraw: ((state: State) => void) | undefined;

export const getState = (): State => state;

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  redraw?.(state);
}

/** For the root component alone. */
export function usePageState(): State {
  const [shown, setShown] = useState(state);
  useLayoutEffect(() => {
    redraw = setShown;
  }, []);
  return shown;
}
