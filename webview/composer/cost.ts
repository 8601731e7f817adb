export function formatCost(costUsd: number | null): string {
  if (costUsd === null) return 'Cost unknown';
  // Rounding would call a cheap conversation free.
  return costUsd > 0 && costUsd < 0.01 ? '<$0.01' : `$${costUsd.toFixed(2)}`;
}

const formatTokens = new Intl.NumberFormat('en', { notation: 'compact' }).format;

export interface ContextUse {
  /** As of the latest reply. Unknown from a compaction to the next reply. */
  contextTokens?: number;
  window?: number;
}

export function describeContext({ contextTokens, window }: ContextUse): {
  share: number;
  text: string;
  title: string;
} {
  if (contextTokens === undefined)
    return { share: 0, text: '–', title: 'The next reply tells how much context is in use' };
  const tokens = formatTokens(contextTokens);
  if (window === undefined)
    return { share: 0, text: tokens, title: `${tokens} tokens of context. The limit is unknown` };
  const share = Math.min(contextTokens / window, 1);
  const title = `${tokens} of ${formatTokens(window)} tokens of context`;
  return { share, text: `${Math.ceil(share * 100)}%`, title };
}
