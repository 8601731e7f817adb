// Lists a workspace's turns and sums their cost, from an index that follows the logs.

import { readFileSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { Failure } from '../core/failure.ts';
import { count } from '../core/text.ts';
import type { Behalf } from '../protocol/log.ts';
import { gatewayId } from '../protocol/model-names.ts';
import type { CostReport, ListedTurn, ModelCost } from '../protocol/replay.ts';
import { replaceSync } from '../workspace/drafts.ts';
import { namesIn } from '../workspace/look-up.ts';
import { conversationsFolder, EXTENSION, indexPath } from './store.ts';
import { addCost, addSpend, catchUp, emptyTally, type SpendRow, type Tally } from './tally.ts';

const INDEX_FORMAT = 2;
/** Reading this much again is quicker than writing a large index. */
const WORTH_STORING = 256 * 1024;

function readIndex(root: string): Map<string, Tally> {
  try {
    const { format, tallies } = JSON.parse(readFileSync(indexPath(root), 'utf8'));
    if (format === INDEX_FORMAT) return new Map(tallies);
  } catch {
    // It is rebuilt from the logs.
  }
  return new Map();
}

function storeIndex(root: string, tallies: Map<string, Tally>): void {
  try {
    const text = JSON.stringify({ format: INDEX_FORMAT, tallies: [...tallies] });
    replaceSync(indexPath(root), text);
  } catch {
    // The answer is the same without it.
  }
}

/** Synchronous, because thousands of promises cost several times what the reads do. */
function talliesOf(root: string): Map<string, Tally> {
  const stored = readIndex(root);
  const folder = conversationsFolder(root);
  const tallies = new Map<string, Tally>();
  let readBytes = 0;
  for (const name of namesIn(folder)) {
    if (!name.endsWith(EXTENSION)) continue;
    const path = folder + sep + name;
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    if (size === undefined) continue;
    const id = name.slice(0, -EXTENSION.length);
    const known = stored.get(id);
    const tally = known && known.size <= size ? known : emptyTally();
    stored.delete(id);
    readBytes += size - tally.size;
    if (tally.size < size) catchUp(tally, path, size);
    tallies.set(id, tally);
  }
  if (readBytes > WORTH_STORING || stored.size > 0) storeIndex(root, tallies);
  return tallies;
}

/** Of a conversation and of those that worked for it, or else of all. */
function chosen(root: string, conversationId?: string): [string, Tally][] {
  const all = [...talliesOf(root)];
  if (conversationId === undefined) return all;
  return all.filter(
    ([id, { behalves = {} }]) =>
      id === conversationId || Object.values(behalves).some(({ of }) => of === conversationId),
  );
}

/** The newest first. Rewound turns are among them, and a fork's copies are not. */
export function listTurns(root: string, conversationId?: string): ListedTurn[] {
  const own = new Map<string, ListedTurn[]>();
  const crew: [Behalf, ListedTurn][] = [];
  for (const [conversation, { turns, behalves }] of chosen(root, conversationId)) {
    const listed: ListedTurn[] = [];
    own.set(conversation, listed);
    for (const [entry, time, prompt, model, status, costUsd, durationMs] of turns) {
      const id = `${conversation}:${entry}`;
      const turn = { id, prompt, model, status, time, costUsd, durationMs };
      const behalf = behalves?.[entry];
      if (behalf) crew.push([behalf, { ...turn, prompt: behalf.title }]);
      else listed.push(turn);
    }
  }
  const leaderless: ListedTurn[] = [];
  for (const [{ of }, turn] of crew.sort(([, a], [, b]) => a.time - b.time)) {
    const lead = own.get(of)?.findLast(({ time }) => time <= turn.time);
    if (lead) join(lead, turn);
    else leaderless.push(turn);
  }
  return [...own.values(), leaderless]
    .flat()
    .reverse()
    .sort((a, b) => b.time - a.time);
}

/** The conversations that did nothing but work for this one. */
export function crewOf(root: string, conversationId: string): string[] {
  return chosen(root, conversationId)
    .filter(
      ([id, { turns, behalves }]) =>
        id !== conversationId && turns.every(([entry]) => behalves?.[entry]?.of === conversationId),
    )
    .map(([id]) => id);
}

function join(lead: ListedTurn, turn: ListedTurn): void {
  lead.crew ??= [];
  lead.crew.push(turn);
  lead.costUsd = addCost(lead.costUsd, turn.costUsd);
}

const noSuchTurn = (message: string): Failure =>
  new Failure({
    code: 'usage',
    message,
    hint: '"oxagen replay --list", or /traces in the panel, shows the turns.',
  });

/**
 * `name` counts back from the latest turn, or is an id. A conversation's id alone means its latest
 * turn, and may be cut short while it stays unique.
 */
export function findTurn(root: string, name: string, conversationId?: string): ListedTurn {
  const turns = listTurns(root, conversationId);
  if (turns.length === 0) throw noSuchTurn('No turn has been recorded here.');
  if (/^\d{1,7}$/.test(name)) {
    const turn = turns[Number(name) - 1];
    if (turn) return turn;
    throw noSuchTurn(`There is no turn ${name}: this folder has ${count(turns.length, 'turn')}.`);
  }
  const all = turns.flatMap((turn) => [turn, ...(turn.crew?.toReversed() ?? [])]);
  const exact = all.find(({ id }) => id === name || id.startsWith(`${name}:`));
  if (exact) return exact;
  const [start = '', entry] = name.split(':');
  const matches = all.filter(
    ({ id }) => id.startsWith(start) && (entry === undefined || id.endsWith(`:${entry}`)),
  );
  const [first] = matches;
  if (!first || !start) throw noSuchTurn(`There is no turn "${name}" here.`);
  if (new Set(matches.map(({ id }) => id.split(':')[0])).size === 1) return first;
  throw noSuchTurn(`"${name}" fits several conversations.`);
}

/** Of one conversation with its crew, or else of all that the workspace has. */
export function costReport(root: string, conversationId?: string): CostReport {
  const bySpelling: SpendRow[] = [];
  for (const [, { spend }] of chosen(root, conversationId))
    for (const row of spend) addSpend(bySpelling, row);
  // A setting may write claude-opus-4-6 where the picker writes claude-opus-4.6.
  const rows: SpendRow[] = [];
  for (const [model, ...sums] of bySpelling) {
    const same = rows.find(([other]) => gatewayId(other) === gatewayId(model));
    addSpend(rows, [same?.[0] ?? model, ...sums]);
  }
  rows.sort((a, b) => b[6] - a[6] || b[2] - a[2]);
  const models = rows.map((row): ModelCost => {
    const [model, requests, inputTokens, cacheReadTokens, cacheWriteTokens, ...rest] = row;
    const [outputTokens, knownUsd, unpriced] = rest;
    const usage = { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens };
    return { model, requests, ...usage, costUsd: unpriced > 0 ? null : knownUsd };
  });
  const knownUsd = rows.reduce((sum, row) => sum + row[6], 0);
  const isKnown = models.every(({ costUsd }) => costUsd !== null);
  return { totalUsd: isKnown ? knownUsd : null, knownUsd, models };
}
