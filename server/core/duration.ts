const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** A timer that is set for longer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Of a duration such as `1h30m` or `2.5s`. Text with none gives zero. */
export function millisecondsOf(duration: string): number {
  return [...duration.matchAll(/([\d.]+)(ms|[smh])/g)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  );
}

/** Work that can wait starts this long into a turn, when the model is thinking anyway. */
export const REQUEST_IS_OUT_MS = 100;
