// A replay as lines of text.
import { count, shorten } from '../../core/text.ts';
import { describeCall } from '../../protocol/events.ts';
import type {
  CallItem,
  FileDiff,
  RerunReport,
  StepItem,
  Timeline,
  TimelineItem,
} from '../../protocol/replay.ts';
import {
  contextTitle,
  describeCost,
  describeDecision,
  describeRerun,
  describeRouting,
  describeScores,
  describeSetting,
  describeStep,
  describeVerdict,
  facts,
  formatCount,
  formatDuration,
  NO_MESSAGE,
  stepTitle,
  verdictLines,
} from '../../protocol/replay-text.ts';

const FEW_LINES = 6;
const LONGEST_LINE = 200;

/** Gives as much of a long text as the reader asked for. */
type Excerpt = (text: string | undefined) => string[];

const indented = (lines: string[]): string[] =>
  lines.flatMap((line) => line.split('\n')).map((line) => `  ${line}`);

const whole: Excerpt = (text) => (text ? text.trimEnd().split('\n') : []);

const start: Excerpt = (text) => {
  const lines = whole(text);
  const more = lines.length - FEW_LINES;
  const shown = lines.slice(0, FEW_LINES).map((line) => shorten(line, LONGEST_LINE));
  return more > 0 ? [...shown, `… ${count(more, 'more line')}`] : shown;
};

function callLines(item: CallItem, excerpt: Excerpt): string[] {
  const { call, preview, result, durationMs, items } = item;
  const { verb, subject } = describeCall(call);
  const outcome = facts(
    result?.status ?? 'no result',
    result?.summary,
    durationMs !== undefined && formatDuration(durationMs),
  );
  const isPlain = result?.status === 'ok' && preview?.kind !== 'command';
  const output = preview?.kind === 'diff' && isPlain ? preview.patch : result?.text;
  const isWorthShowing = excerpt === whole || (!isPlain && result?.status !== 'refused');
  return [
    `${verb} ${excerpt(subject).join('\n')} (${outcome})`,
    ...indented([
      ...whole(describeDecision(item)),
      ...items.flatMap((inner) => itemLines(inner, excerpt)),
      ...(isWorthShowing ? excerpt(output).map((line) => `| ${line}`) : []),
    ]),
  ];
}

function stepLines(step: StepItem, excerpt: Excerpt): string[] {
  return [
    `${stepTitle(step)}: ${describeStep(step)}`,
    ...indented([
      ...step.switches.map(({ from, to, cause }) => `Switched from ${from} to ${to}: ${cause}`),
      ...(excerpt === whole ? whole(step.reasoning).map((line) => `(${line})`) : []),
      ...excerpt(step.text),
      ...step.calls.flatMap((call) => callLines(call, excerpt)),
    ]),
  ];
}

function itemLines(item: TimelineItem, excerpt: Excerpt): string[] {
  switch (item.type) {
    case 'step':
      return stepLines(item, excerpt);
    case 'call':
      return callLines(item, excerpt);
    case 'unanswered':
      return [`${stepTitle(item)}: ${item.model}. ${item.cause}`];
    case 'context':
      return [
        facts(contextTitle(item), item.scores && describeScores(item.scores)),
        ...indented(excerpt(item.text)),
      ];
    case 'cut':
      return [`Cut: ${item.what}`, ...indented((item.isList ? whole : excerpt)(item.text))];
    case 'verdict':
      return [`Verdict: ${describeVerdict(item)}`, ...indented(verdictLines(item))];
    case 'notice':
      return [`Note: ${item.text}`];
  }
}

const diffLines = (files: FileDiff[]): string[] =>
  files.flatMap(({ path, patch, added, removed }) => [
    '',
    patch === undefined ? `${path} changed` : `${path} +${added} -${removed}`,
    ...indented(whole(patch)),
  ]);

export function timelineLines(timeline: Timeline, isVerbose?: boolean): string[] {
  const { id, time, prompt, routing, system, tools } = timeline;
  const { earlierMessages, items, files, status, durationMs, costUsd, problem, isRewound } =
    timeline;
  const excerpt = isVerbose ? whole : start;
  return [
    `Turn ${facts(id, new Date(time).toLocaleString(), isRewound && 'rewound since')}`,
    'Prompt:',
    ...indented(excerpt(prompt || NO_MESSAGE)),
    `Model: ${describeSetting(timeline)}`,
    ...(routing ? [`Route: ${describeRouting(routing)}`] : []),
    `Given: a system prompt of ${formatCount(system.length)} characters, ${count(tools.length, 'tool')}, ${count(earlierMessages, 'earlier message')}`,
    ...(isVerbose ? indented([...whole(system), `Tools: ${tools.join(', ')}`]) : []),
    '',
    ...items.flatMap((item) => itemLines(item, excerpt)),
    ...diffLines(files),
    '',
    `Result: ${facts(status, formatDuration(durationMs), describeCost(costUsd), problem)}`,
  ];
}

export function rerunLines(report: RerunReport): string[] {
  const { difference, files, caveats } = report;
  return [
    describeRerun(report),
    ...(difference?.recorded === undefined ? [] : [`  Then: ${difference.recorded}`]),
    ...(difference?.now === undefined ? [] : [`  Now:  ${difference.now}`]),
    ...caveats.map((caveat) => `Note: ${caveat}`),
    ...diffLines(files),
  ];
}
