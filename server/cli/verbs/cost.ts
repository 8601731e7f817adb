import { costReport, findTurn, listTurns } from '../../history/turn-index.ts';
import { formatCount, formatUsd } from '../../protocol/replay-text.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines, printTable } from '../output.ts';
import type { Verb } from '../verbs.ts';

/** Undefined for the whole workspace. */
function conversationOf(root: string, args: Arguments): string | undefined {
  if (args.resume !== undefined) return findTurn(root, args.resume).id.split(':')[0];
  return args.session || args.continue ? listTurns(root)[0]?.id.split(':')[0] : undefined;
}

export const costVerb: Verb = async (args) => {
  if (args.words.length > 0)
    throw usageFailure('Use: oxagen cost [--session | --resume ID] [--json]');
  const { root } = await commandHost(args);
  const conversationId = conversationOf(root, args);
  const report = costReport(root, conversationId);
  const { totalUsd, knownUsd, models } = report;
  if (args.json) {
    printJson({ ...report, conversationId });
    return 0;
  }
  if (models.length > 0) {
    printTable([
      ['Model', 'Requests', 'Input', 'Of it cached', 'Output', 'Cost'],
      ...models.map(({ model, requests, inputTokens, cacheReadTokens, outputTokens, costUsd }) => [
        model,
        ...[requests, inputTokens, cacheReadTokens, outputTokens].map(formatCount),
        formatUsd(costUsd),
      ]),
    ]);
  }
  const known =
    totalUsd === null && knownUsd > 0 ? ` (${formatUsd(knownUsd)} where the price is known)` : '';
  const scope = conversationId ? `the conversation ${conversationId}` : root;
  printLines([`Total for ${scope}: ${formatUsd(totalUsd)}${known}`]);
  return 0;
};
