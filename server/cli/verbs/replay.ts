import { oneLine } from '../../core/text.ts';
import { listTurns } from '../../history/turn-index.ts';
import type { ListedTurn } from '../../protocol/replay.ts';
import { formatUsd, NO_MESSAGE } from '../../protocol/replay-text.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines, printTable } from '../output.ts';
import type { Verb } from '../verbs.ts';

const USAGE =
  'Use: oxagen replay --list [N] | oxagen replay [N|ID] [--step NAME | --rerun] | ' +
  'oxagen replay N|ID --fork STEP [-m MODEL] [--restore] ["prompt"]';
const RECENT = 20;

function list(root: string, { words: [wanted], json, resume }: Arguments): void {
  if (wanted !== undefined && !/^[1-9]\d*$/.test(wanted)) throw usageFailure(USAGE);
  const all = listTurns(root, resume);
  const turns = all.slice(0, Number(wanted ?? (json ? all.length : RECENT)));
  if (json) {
    printJson(turns);
    return;
  }
  const localTime = (time: number): string =>
    new Date(time - new Date(time).getTimezoneOffset() * 60_000)
      .toISOString()
      .slice(0, 16)
      .replace('T', ' ');
  const row = ({ id, time, status, costUsd, model, prompt }: ListedTurn, number = ''): string[] => [
    number,
    id.replace(/(?<=^(?:crew-)?[\da-f]{8})-[\da-f-]{27}(?=:)/, ''),
    localTime(time),
    status,
    formatUsd(costUsd),
    model,
    `${number ? '' : '  '}${oneLine(prompt || NO_MESSAGE, 70)}`,
  ];
  printTable(
    turns.flatMap((turn, index) => [
      row(turn, String(index + 1)),
      ...(turn.crew ?? []).map((each) => row(each)),
    ]),
  );
  if (all.length === 0) printLines(['No turn has been recorded here.']);
  if (turns.length < all.length)
    printLines([`"oxagen replay --list ${all.length}" shows them all.`]);
}

export const replayVerb: Verb = async (args, _name, report) => {
  const { words, fork, model, restore } = args;
  const actions = [args.list, args.rerun, args.step, fork].filter((flag) => flag !== undefined);
  const isForkOnly = words.length > 1 || model !== undefined || restore;
  if (actions.length > 1 || (isForkOnly && fork === undefined)) throw usageFailure(USAGE);
  const host = await commandHost(args);
  if (!args.list) return (await import('./replay-turn.ts')).replayTurn(args, host, report);
  list(host.root, args);
  return 0;
};
