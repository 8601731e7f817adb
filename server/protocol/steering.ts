// The words of steering-record/v1, and the branches on which changes to steering wait.

export const RECORD_KINDS = [
  'business-rule',
  'code-rule',
  'constraint',
  'procedure',
  'skill',
  'fact',
  'preference',
  'memory',
] as const;
export const FORCES = ['must', 'should', 'may', 'info'] as const;
export const LOADS = ['always', 'match', 'relevant', 'mention'] as const;

export type RecordKind = (typeof RECORD_KINDS)[number];
export type Force = (typeof FORCES)[number];
export type Load = (typeof LOADS)[number];

export const SKILL_NAME = /^[a-z0-9](?:[a-z0-9-]{0,62}[a-z0-9])?$/;

export function forcesOf(kind: RecordKind): readonly Force[] {
  if (kind === 'fact' || kind === 'memory') return ['info'];
  return kind === 'preference' ? ['may', 'info'] : FORCES;
}

export const tokensOf = (text: string): number =>
  Math.ceil(new TextEncoder().encode(text).length / 4);

/** A steering PR: a branch of the steering repository that is not merged yet. */
export interface Proposal {
  branch: string;
  title: string;
  /** Markdown. */
  body: string;
  /** The pull request, on GitHub. */
  url?: string;
  /** The branch that must merge first, when a large import was split. */
  after?: string;
}

/** One file of a proposal. A side is absent when the file isn't there, or isn't text. */
export interface ProposedFile {
  path: string;
  before?: string;
  after?: string;
}

export interface Cleanup {
  repository: string;
  /** Absent when there was nothing to remove. */
  branch?: string;
  url?: string;
  isPushed: boolean;
  removed: { path: string; isWhole: boolean }[];
  kept: { path: string; reason: string }[];
}

/** What a merge, or a look at the remote, brought about. */
export interface Progress {
  merged: string[];
  /** Later parts of a split import whose pull requests were opened. */
  opened: Proposal[];
  cleanups: Cleanup[];
  notices: string[];
}

export const CUT_REASONS = {
  budget: 'there was no room left',
  duplicate: 'the same text was already given',
  tier: 'only must and should are given at the start',
  target: 'waiting for a tool, skill or agent',
  superseded: 'a newer record has the same lineage',
} as const;

export type CutReason = keyof typeof CUT_REASONS;

/** The records that a run was given at one time, and those that were cut, by lineage. */
export interface Delivery {
  /** Of the steering repository. */
  commit: string;
  tokens: number;
  given: string[];
  cut: Partial<Record<CutReason, string[]>>;
}
