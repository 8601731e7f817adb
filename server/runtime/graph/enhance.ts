// Tells the worker where to look first. It uses the index as it is, and never waits for it.
import { join } from 'node:path';
import { isAssent } from '../../context/classify/classify.ts';
import { cutMiddle } from '../../core/text.ts';
import { stampOf } from '../../graph/index/store.ts';
import { answer } from '../../graph/search/answer.ts';
import type { GraphAnswer } from '../../protocol/graph.ts';
import type { Conduct } from '../conduct.ts';
import { GraphAccess } from './access.ts';
import { answerLines } from './text.ts';

const MOST_HITS = 5;
/** About 400 tokens. */
const LONGEST_TEXT = 1600;
const OPENING = 'The project’s index suggests these places, best first. They are leads, not facts:';

function hitsFor(
  { text = '', parts, context }: Conduct,
  { graph }: GraphAccess,
): GraphAnswer | undefined {
  const mayRead = (path: string): boolean => {
    const place = { path: join(context.root, path) };
    return parts.policy.decideRead('read_file', place).verdict === 'allow';
  };
  try {
    const found = graph.read((corpus) => answer(corpus, text, MOST_HITS, mayRead));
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
  const found = access.graph.exists && !isAssent(text) ? hitsFor(turn, access) : undefined;
  access.updateInBackground();
  if (!found?.results.length) return;
  const told = cutMiddle([OPENING, ...answerLines(found)].join('\n'), LONGEST_TEXT);
  if (!ledger.contexts.has(told))
    gate.log.append({ type: 'context', source: 'the code graph', text: told });
}
