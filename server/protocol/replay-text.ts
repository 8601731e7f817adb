// The words of a replay, for the panel and the terminal alike.
import type { Routing, Scores, Verdict } from './engine.ts';
import type { Usage } from './log.ts';
import type { CallItem, RerunReport, StepItem, Timeline, TimelineItem } from './replay.ts';

export const NO_MESSAGE = '(went on from where it stopped)';

/** One request often costs less than a cent. */
export function formatUsd(costUsd: number | null): string {
  if (costUsd === null) return 'unknown';
  if (costUsd > 0 && costUsd < 0.0001) return '<$0.0001';
  return `$${costUsd.toFixed(costUsd > 0 && costUsd < 1 ? 4 : 2)}`;
}

export const describeCost = (costUsd: number | null): string =>
  costUsd === null ? 'cost unknown' : formatUsd(costUsd);

/** Intl would take the command longer to load than to do its work. */
export const formatCount = (amount: number): string =>
  String(amount).replace(/\B(?=(\d{3})+$)/g, ',');

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

export const facts = (...all: (string | false | undefined)[]): string =>
  all.filter(Boolean).join(' · ');

const describeUsage = ({ inputTokens, cacheReadTokens, outputTokens }: Usage): string =>
  `${formatCount(inputTokens)} in${cacheReadTokens > 0 ? ` (${formatCount(cacheReadTokens)} cached)` : ''}, ` +
  `${formatCount(outputTokens)} out`;

export const stepTitle = ({ name }: Pick<StepItem, 'name'>): string =>
  /^\d/.test(name) ? `Step ${name}` : name.replace(/^./, (first) => first.toUpperCase());

export const describeStep = ({ model, usage, costUsd, durationMs }: StepItem): string =>
  facts(
    model,
    usage && describeUsage(usage),
    costUsd !== undefined && describeCost(costUsd),
    formatDuration(durationMs),
  );

export const describeSetting = ({ model, effort, mode, agent, sandbox }: Timeline): string =>
  facts(
    model,
    effort && `${effort} effort`,
    mode && `${mode} mode`,
    agent && `agent ${agent}`,
    sandbox && `sandbox ${sandbox}`,
  );

export const contextTitle = ({ stage, source }: TimelineItem & { type: 'context' }): string =>
  stage ? { plan: 'Plan', revise: 'Sent back', report: 'Report' }[stage] : `Context from ${source}`;

export const describeRouting = ({ kind, tier, lens, category, reason }: Routing): string =>
  [facts(kind, tier && `${tier} tier`, lens && `${lens} lens`, category), reason]
    .filter(Boolean)
    .join('. ');

export const describeScores = ({ completeness, complexity }: Scores): string =>
  `completeness ${completeness}, complexity ${complexity}`;

export const describeVerdict = ({ status, round, confidence }: Verdict): string =>
  facts(status, `round ${round}`, confidence !== undefined && `confidence ${confidence}`);

export const verdictLines = ({ reasoning, findings, remainingWork, opinions }: Verdict): string[] =>
  [
    reasoning,
    ...findings.map((finding) => `Finding: ${finding}`),
    ...remainingWork.map((work) => `Left to do: ${work}`),
    ...opinions.map(
      ({ model, isComplete, confidence, problem }) =>
        `${model}: ${problem ?? facts(isComplete ? 'complete' : 'incomplete', confidence !== undefined && `confidence ${confidence}`)}`,
    ),
  ].filter(Boolean);

export function describeDecision({ decision, result }: CallItem): string | undefined {
  if (!decision) return undefined;
  const { verdict, reason } = decision;
  const asked = result?.status === 'refused' ? 'Not approved' : 'Approved';
  const outcome = { allow: 'Allowed', deny: 'Denied', ask: asked }[verdict];
  return `${outcome}: ${reason.replace(/\.$/, '')}`;
}

export const describeRerun = ({ step, difference }: RerunReport): string =>
  difference
    ? `Step ${step} differs, at ${difference.call}. ${difference.reason}`
    : 'Every step came out the same.';
