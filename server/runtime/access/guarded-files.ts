// A script can change a file that no command may name. This notices, undoes and reports that.
import { displayPath } from '../../core/paths.ts';
import type { CommandResult } from '../../core/workspace.ts';
import type { Boundaries } from '../../policy/built-in.ts';
import type { RuleSource } from '../../policy/sources.ts';
import { type Breach, FileGuard } from '../../workspace/guard/file-guard.ts';
import { denialOf, guardedPaths } from './denied-paths.ts';

const MOST_LISTED = 10;

export interface GuardedFiles {
  watch(run: () => Promise<CommandResult>): Promise<CommandResult>;
  close(): void;
}

export function guardedFiles(
  sources: RuleSource[],
  bounds: Boundaries,
  notify: (text: string) => void,
  savedSince?: (time: number) => string[],
): GuardedFiles {
  const guard = new FileGuard(guardedPaths(sources, bounds), bounds.workspace, bounds.project);

  function describe({ path, guardedAs, change, failure }: Breach): string {
    const { text, file, line } = denialOf(sources, 'write', guardedAs) ?? {};
    const where = file ? ` (${displayPath(bounds.project, file)}:${line})` : '';
    const undone = change === 'created' ? 'It was removed.' : 'It was put back.';
    return (
      `${displayPath(bounds.workspace, path)} was ${change} while a command ran, which the rule ` +
      `${text}${where} forbids. ${failure ? `That could not be undone: ${failure}.` : undone}`
    );
  }

  function report(breaches: Breach[], keptIn?: string): string {
    const failed = breaches.filter(({ failure }) => failure);
    const ordered = [...failed, ...breaches.filter(({ failure }) => !failure)];
    const lines = ordered.slice(0, MOST_LISTED).map(describe);
    if (ordered.length > MOST_LISTED) {
      const undone = breaches.length - failed.length;
      lines.push(`In all, ${undone} of ${breaches.length} such changes were undone.`);
    }
    if (keptIn) lines.push(`What was replaced is kept in ${keptIn}.`);
    return lines.join('\n');
  }

  return {
    close: () => guard.close(),
    async watch(run) {
      const startedAt = Date.now();
      const snapshot = guard.record();
      const result = await run();
      const { breaches, keptIn } = guard.putBack(snapshot, new Set(savedSince?.(startedAt)));
      if (breaches.length === 0) return result;
      const text = report(breaches, keptIn);
      notify(text);
      const remark = `${text}\nDo not work around this. Tell the user what you need.`;
      return { ...result, brokeRule: true, remarks: [...(result.remarks ?? []), remark] };
    },
  };
}
