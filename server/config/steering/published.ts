// What is published: the committed tree of the default branch, never the working tree.
import type { Problem } from '../../protocol/problem.ts';
import { cached } from './cache.ts';
import type { SteeringLocation } from './location.ts';
import { publishedRef } from './published-ref.ts';
import type { SteeringRecord } from './record-fields.ts';

export { publishedRef };

/** `time` is when it last changed, in milliseconds since 1970. */
export type PublishedRecord = SteeringRecord & { time: number };

export interface Published {
  commit: string;
  folder: string;
  paths: Set<string>;
  /** Of policy/, tools/, imports/, workspace.toml and steering/governance.toml. */
  texts: Map<string, string>;
  /** Archived ones too. */
  records: PublishedRecord[];
  /** In tokens. Null when it is off. */
  budget: number | null;
  /** The addresses in workspace.toml. */
  links: string[];
  /** The files that can't be read. Any of them stops a run. */
  problems: Problem[];
}

/** The part that a run needs: the active records that reach its repository, and no imports/. */
export type Steering = Omit<Published, 'paths'> & { ids: string[] };

/** Undefined when there is no clone or no commit. Callers share the result, and must not change it. */
export async function readPublished({ folder }: SteeringLocation): Promise<Published | undefined> {
  const commit = publishedRef(folder)?.commit;
  return commit === undefined ? undefined : whole(folder, commit);
}

const whole = (folder: string, commit: string): Promise<Published> =>
  cached({ folder, commit, part: '' }, async () =>
    (await import('./read-commit.ts')).readCommit(folder, commit),
  );

/** `ids` are those of the run's repository. */
export async function readSteering(folder: string, ids: string[]): Promise<Steering | undefined> {
  // Policies must not lapse between adding a remote and the first push.
  const commit = publishedRef(folder, true)?.commit;
  if (commit === undefined) return undefined;
  return cached({ folder, commit, part: ids.join('\n') }, async () => {
    const { paths: _paths, texts, records, ...rest } = await whole(folder, commit);
    return {
      ...rest,
      ids,
      texts: new Map([...texts].filter(([path]) => !path.startsWith('imports/'))),
      records: records.filter(
        ({ fields: { status, scope, repos = [] } }) =>
          status === 'active' && (scope !== 'repository' || repos.some((id) => ids.includes(id))),
      ),
    };
  });
}
