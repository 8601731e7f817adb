// Notices an agent that keeps making the same calls and getting the same results.
import { shorten } from '../../core/text.ts';
import { describeCall } from '../../protocol/events.ts';
import type { Entry, EntryBody, ToolCall } from '../../protocol/log.ts';
import type { Problem } from '../../protocol/problem.ts';

/** A loop goes through at most this many different steps. */
const LONGEST_CYCLE = 4;
const WARN_AT = 3;
const STOP_AT = 5;
/** How long something took differs from run to run, and is no progress. */
const TIMINGS = /(?<!\d)\d+(\.\d+)? ?(ms|s|secs?|seconds)\b|duration_ms:? [\d.]+/g;

interface Step {
  calls: ToolCall[];
  /** By call. */
  results: Map<string, string>;
  fingerprint?: string;
}

function fingerprintOf(step: Step): string {
  const { calls, results } = step;
  step.fingerprint ??= calls
    .map(({ callId, tool, input }) => {
      const result = results.get(callId) ?? '';
      return `${tool}${JSON.stringify(input)}${tool === 'bash' ? result.replace(TIMINGS, '') : result}`;
    })
    .join('\0');
  return step.fingerprint;
}

export class LoopWatch {
  private readonly steps: Step[] = [];
  private seen: number;

  constructor(private readonly entries: readonly Entry[]) {
    this.seen = entries.length;
  }

  /** After each step: words for the model at first, and a problem if it goes on regardless. */
  look(): { warning?: EntryBody; problem?: Problem } {
    const known = this.steps.at(-1);
    this.catchUp();
    const latest = this.steps.at(-1);
    const [call] = latest?.calls ?? [];
    if (!call || latest === known) return {};
    const { times, isNewRound } = this.repeats();
    if (times >= STOP_AT) {
      const { verb, subject } = describeCall(call);
      const message = `The agent is going round in circles: "${verb} ${shorten(subject, 80)}" gave the same result ${times} times.`;
      const hint = 'Tell it what to try instead, or go on from here.';
      return { problem: { code: 'loop', message, hint, remedy: { kind: 'retry' } } };
    }
    if (times !== WARN_AT || !isNewRound) return {};
    const text = `You have made the same calls ${times} times and got the same results. Try something else, or stop and say what is in the way.`;
    return { warning: { type: 'context', source: 'the loop check', text } };
  }

  private catchUp(): void {
    for (const entry of this.entries.slice(this.seen)) {
      if (entry.type === 'tool-result') {
        // Each long output goes to a file of another name.
        const { callId, text, outputFile = '' } = entry;
        this.steps.at(-1)?.results.set(callId, text.replace(outputFile, ''));
      }
      if (entry.type !== 'reply') continue;
      const calls = entry.parts.filter((part) => part.type === 'call');
      this.steps.push({ calls, results: new Map() });
    }
    this.seen = this.entries.length;
    this.steps.splice(0, this.steps.length - LONGEST_CYCLE * STOP_AT);
  }

  /** How often the latest cycle of steps has come round. */
  private repeats(): { times: number; isNewRound: boolean } {
    const latestFirst = this.steps.map(fingerprintOf).reverse();
    let most = { times: 1, isNewRound: true };
    for (let cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
      let length = cycle;
      while (length < latestFirst.length && latestFirst[length] === latestFirst[length - cycle])
        length++;
      const times = Math.floor(length / cycle);
      if (times > most.times) most = { times, isNewRound: length % cycle === 0 };
    }
    return most;
  }
}
