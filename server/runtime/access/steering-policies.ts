// Picks the published policies that are about this run. With none, Cedar is never loaded.
import { join } from 'node:path';
import { cached } from '../../config/steering/cache.ts';
import { steeringFormatOf } from '../../config/steering/layout.ts';
import type { Steering } from '../../config/steering/published.ts';
import { type Statement, statementsIn } from '../../policy/cedar/text.ts';
import type { RuleSource } from '../../policy/sources.ts';
import { idOfLocation, isNetworkUrl } from '../../workspace/git/repository-id.ts';
import type { RuleBook } from './rules.ts';

/** People also write a repository as its address. */
const idOf = (written: string): string =>
  isNetworkUrl(written) ? idOfLocation(written) : written.toLowerCase().replace(/(\.git)?\/?$/, '');

/** `skill` is the lineage of the skill that runs. */
export async function policySources(
  { folder, commit, texts, ids }: Steering,
  book: RuleBook,
  skill?: string,
): Promise<RuleSource[]> {
  function isInScope({ annotations, skill: own, text }: Statement): boolean {
    // A missing semicolon or quote would hide the policies after it in this one.
    if ((text.match(/\b(forbid|permit)\s*\(\s*principal\b/g) ?? []).length > 1) return true;
    const repository = idOf(annotations.get('repository') ?? '');
    return (!repository || ids.includes(repository)) && (own === undefined || own === skill);
  }
  const statements = [...texts]
    .filter(([path]) => steeringFormatOf(path) === 'policy')
    .flatMap(([path, text]) =>
      statementsIn(text)
        .filter(isInScope)
        .map((statement) => ({ ...statement, file: join(folder, path) })),
    );
  if (statements.length === 0) return [];
  const part = JSON.stringify([skill, statements]);
  const forbids = await cached({ folder, commit, part }, async () =>
    (await import('../../policy/cedar/policy-set.ts')).forbidsIn(statements, skill),
  );
  const { cedarSource } = await import('../../policy/cedar/source.ts');
  return [cedarSource(forbids, { bounds: book.bounds, anchors: book.usualAnchors, skill })];
}
