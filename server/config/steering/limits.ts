// What each harness can take.
import type { Harness } from './harness-files.ts';

export const DEFAULT_BUDGET = 4000;

export interface HarnessLimits {
  label: string;
  /** The most tokens that its start hook takes. Absent when it documents no limit. */
  startTokens?: number;
  /** Where a skill's tool limit is enforced. Elsewhere the skill gets the main agent's rules. */
  holdsToolLimit: 'always' | 'in-subagent' | 'never';
}

const unlimited = (label: string): HarnessLimits => ({ label, holdsToolLimit: 'never' });

export const HARNESS_LIMITS = {
  oxagen: { label: 'Oxagen', startTokens: 64_000, holdsToolLimit: 'always' },
  // Both take 10,000 characters, which 2,500 tokens of four bytes never exceed.
  'claude-code': { label: 'Claude Code', startTokens: 2500, holdsToolLimit: 'in-subagent' },
  codex: { label: 'Codex', startTokens: 2500, holdsToolLimit: 'never' },
  cursor: unlimited('Cursor'),
  stella: unlimited('stella'),
  windsurf: unlimited('Windsurf'),
  cline: unlimited('Cline'),
  roo: unlimited('Roo'),
  copilot: unlimited('Copilot'),
  gemini: unlimited('Gemini'),
  opencode: unlimited('opencode'),
  neoism: unlimited('Neoism'),
  oculus: unlimited('Oculus'),
} satisfies Record<Harness | 'oxagen' | 'stella', HarnessLimits>;

export type Recipient = keyof typeof HARNESS_LIMITS;

/** A workspace's budget can lower a harness's limit, never raise it. */
export function roomFor(harness: Recipient, budget: number | null): number {
  const { startTokens = Infinity }: HarnessLimits = HARNESS_LIMITS[harness];
  return Math.min(startTokens, budget ?? Infinity);
}

/** The Skills tab's cell for a skill that has a tool limit. */
export function toolLimitCell(
  harness: Recipient,
  isSubagent: boolean,
): 'Holds' | 'Harness' | 'Falls back' {
  const { holdsToolLimit } = HARNESS_LIMITS[harness];
  if (holdsToolLimit === 'never') return 'Falls back';
  return holdsToolLimit === 'always' || isSubagent ? 'Holds' : 'Harness';
}
