// What ends a turn that runs away: its cost, its steps, its time, and going round in circles.
// They cover everything in the turn: subagents, the planner, judges and summaries.
import type { Approver } from '../../agent/executor.ts';
import type { ResolvedSettings } from '../../config/layers.ts';
import { LONGEST_TIMER_MS, millisecondsOf } from '../../core/duration.ts';
import { Failure } from '../../core/failure.ts';
import { count } from '../../core/text.ts';
import type { Problem } from '../../protocol/problem.ts';
import type { Ledger } from '../ledger.ts';
import type { TurnRequest } from '../turn.ts';

const UNATTENDED_DURATION = '1h';

/** Ends the turn as stopped, not as failed. */
export class SafeguardReached extends Failure {}

const dollars = (amount: number): string =>
  `$${amount >= 0.1 ? amount.toFixed(2) : Number(amount.toPrecision(2))}`;

export class Safeguards {
  /** Aborts when the person stops the turn, and when its time is up. */
  readonly signal: AbortSignal;
  /** Once set, it stops every agent in the turn. */
  tripped: Problem | undefined;
  /** What turns on its behalf have cost, until that is in its own log. */
  spentElsewhereUsd = 0;
  private readonly outerLimit?: () => Problem | undefined;
  private readonly controller = new AbortController();
  private readonly duration: string;
  private leftMs: number;
  private timer: NodeJS.Timeout | undefined;
  private runningSince = 0;
  /** The clock runs while nothing holds it. The turn's start lets go of the first hold. */
  private holds = 1;

  constructor(
    private readonly settings: ResolvedSettings,
    private readonly ledger: Ledger,
    { signal, approve, outerLimit }: Pick<TurnRequest, 'signal' | 'approve' | 'outerLimit'>,
  ) {
    this.outerLimit = outerLimit;
    this.signal = AbortSignal.any([signal, this.controller.signal]);
    this.duration = settings.maxQueryDuration ?? (approve ? 'off' : UNATTENDED_DURATION);
    this.leftMs = millisecondsOf(this.duration) || Infinity;
  }

  runClock(): void {
    if (--this.holds > 0 || this.leftMs > LONGEST_TIMER_MS) return;
    this.runningSince = performance.now();
    this.timer = setTimeout(() => this.timeUp(), this.leftMs);
  }

  holdClock(): void {
    if (this.holds++ > 0 || !this.timer) return;
    clearTimeout(this.timer);
    this.leftMs -= performance.now() - this.runningSince;
  }

  /** Waiting for a person doesn't count. */
  offTheClock(approve: Approver): Approver {
    return (request, signal) => {
      this.holdClock();
      return approve(request, signal).finally(() => this.runClock());
    };
  }

  private timeUp(): void {
    this.tripped = {
      code: 'max-duration',
      message: `The turn reached its time limit of ${this.duration}.`,
      hint: 'Go on from here, or raise the maxQueryDuration setting.',
      remedy: { kind: 'retry' },
    };
    this.controller.abort();
  }

  /** Why no further request may start, if there is a reason. */
  reached(): Problem | undefined {
    const { maxSteps, costCeiling } = this.settings;
    const { ceilingFromUsd, allSteps } = this.ledger;
    const spentUsd = this.ledger.spentUsd + this.spentElsewhereUsd;
    const given = this.tripped ?? this.outerLimit?.();
    if (given) return given;
    if (typeof costCeiling === 'number' && spentUsd - ceilingFromUsd >= costCeiling) {
      return {
        code: 'cost-ceiling',
        message: `This conversation has cost ${dollars(spentUsd)}; its ceiling is ${dollars(ceilingFromUsd + costCeiling)}.`,
        hint: 'To go on, raise the ceiling with /budget or the costCeiling setting.',
        remedy: { kind: 'allow-more', usd: costCeiling },
      };
    }
    if (allSteps < maxSteps) return undefined;
    return {
      code: 'max-steps',
      message: `The turn reached its limit of ${count(maxSteps, 'step')}.`,
      hint: 'Go on from here, or raise the maxSteps setting.',
      remedy: { kind: 'retry' },
    };
  }

  throwIfReached(): void {
    const problem = this.reached();
    if (problem) throw new SafeguardReached(problem);
  }
}
