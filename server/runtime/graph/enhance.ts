// Tells the worker where to look first. It uses the index as it is, and never waits for it.
import { join } from 'node:path';
import { isAssent } from '../../context/classify/classify.ts';
import { REQUEST_IS_OUT_MS } from '../../core/duration.ts';
import { messageOf } from '../../core/failure.ts';
import { cutMiddle } from '../../core/text.ts';
import { stampOf } from '../../graph/index/store.ts';
import type { MayRead } from '../../graph/search/answer.ts';
import type { GraphAnswer, GraphHit } from '../../protocol/graph.ts';
import type { Conduct } from '../conduct.ts';
import { GraphAccess } from './access.ts';
import { Knowledge } from './knowledge.ts';
import { answerLines } from './text.ts';

const MOST_HITS = 5;
const MOST_ENTITIES = 2;
/** About 400 tokens. */
const LONGEST_TEXT = 1600;
const OPENING = 'The project’s index suggests these places, best first. They are leads, not facts:';

const readRuleOf =
  ({ parts, context }: Conduct): MayRead =>
  (path) =>
    parts.policy.decideRead('read_file', { path: join(context.root, path) }).verdict === 'allow';

function entitiesFor(turn: Conduct): GraphHit[] {
  try {
    return new Knowledge(turn.setup, readRuleOf(turn)).closeTo(turn.text ?? '', MOST_ENTITIES);
  } catch (error) {
    turn.gate.log.append({ type: 'notice', text: messageOf(error) });
    return [];
  }
}

async function hitsFor(turn: Conduct, access: GraphAccess): Promise<GraphAnswer | undefined> {
  const { text = '', context } = turn;
  const mayRead = readRuleOf(turn);
  try {
    const found = await access.search(text, MOST_HITS, mayRead);
    return {
      ...found,
      results: found.results.filter(({ path }) => stampOf(join(context.root, path))),
    };
  } catch {
    // The update that follows builds a damaged index again. The turn does without.
    return undefined;
  }
}

export async function enhance(turn: Conduct): Promise<void> {
  const { setup, text = '', gate, ledger } = turn;
  const access = await GraphAccess.open(setup);
  const found = access.graph.exists && !isAssent(text) ? await hitsFor(turn, access) : undefined;
  setTimeout(() => access.updateInBackground(), REQUEST_IS_OUT_MS).unref();
  const results = [...(found?.results ?? []), ...(isAssent(text) ? [] : entitiesFor(turn))];
  if (results.length === 0) return;
  const lines = answerLines({ results, commits: found?.commits ?? [] });
  const told = cutMiddle([OPENING, ...lines].join('\n'), LONGEST_TEXT);
  if (!ledger.contexts.has(told))
    gate.log.append({ type: 'context', source: 'the code graph', text: told });
}
