export function formatCost(costUsd: number | null): string {
  if (costUsd === null) return 'Cost unknown';
  // Rounding would call a cheap conversation free.
  return costUsd > 0 && costUsd < 0.01 ? '<$0.01' : `$${costUsd.toFixed(2)}`;
}
