// What the page says of the work that it does: that it runs, what it did, or why it failed.
import type { ComponentChildren, VNode } from 'preact';
import type { Problem } from '../../server/protocol/problem.ts';
import type { Cleanup } from '../../server/protocol/steering.ts';
import { Button } from '../controls/button.tsx';
import { Disclosure } from '../controls/disclosure.tsx';
import { Icon, IconButton } from '../controls/icon.tsx';
import { attempt } from './actions.ts';
import { Link } from './controls/fields.tsx';
import { Paged } from './controls/paged.tsx';
import { type Report, update } from './state.ts';
import { counted, repositoryName } from './words.ts';

/** The button that was pressed may be gone, or far down the page. */
function takeFocus(card: HTMLElement | null): void {
  card?.scrollIntoView({ block: 'nearest' });
  if (document.hasFocus()) card?.focus();
}

export function Task({ task }: { task?: string }): VNode {
  return (
    <p class="remark" role="status">
      {task && <Icon name="loading" />}
      {task && `${task}…`}
    </p>
  );
}

interface ProblemProps {
  problem: Problem;
  /** It comes from a refresh, and not from something that the person did. */
  isUnasked?: boolean;
  children?: ComponentChildren;
}

export function ProblemNote({ problem, isUnasked, children }: ProblemProps): VNode {
  const { message, hint, remedy } = problem;
  const file = remedy?.kind === 'open-file' ? remedy : undefined;
  return (
    <div class="card problem" role="alert" tabIndex={-1} ref={isUnasked ? undefined : takeFocus}>
      <p class="card-title">
        <Icon name="error" />
        <span>{message}</span>
      </p>
      <p class="muted">{hint}</p>
      {(file || children) && (
        <div class="actions">
          {file && <Button label="Open the file" onPress={() => attempt('open-file', file)} />}
          {children}
        </div>
      )}
    </div>
  );
}

function whereItWaits({ branch, url, isPushed }: Cleanup): string {
  if (!branch) return 'there is nothing to remove.';
  if (url) return 'the cleanup PR is open. You review and merge it yourself.';
  const place = isPushed ? 'was pushed' : 'is in that repository';
  return `the cleanup branch ${branch} ${place}. You review and merge it yourself.`;
}

function CleanupOutcome({ cleanup }: { cleanup: Cleanup }): VNode {
  const { repository, url, removed, kept } = cleanup;
  const files = [
    ...removed.map(({ path, isWhole }) => ({
      path,
      fate: isWhole ? 'Deleted.' : 'Loses the imported statements.',
    })),
    ...kept.map(({ path, reason }) => ({ path, fate: `Stays. ${reason}` })),
  ];
  const summary = `Changes ${counted(removed.length, 'file')}${kept[0] ? `, and keeps ${kept.length}` : ''}`;
  return (
    <div>
      <p>
        {repositoryName(repository)}: {whereItWaits(cleanup)}{' '}
        {url && <Link label="Open the cleanup PR" onPress={() => attempt('open-link', { url })} />}
      </p>
      {removed.length > 0 && (
        <p class="muted">Once it merges, agents that don’t read steering lose the removed text.</p>
      )}
      {files.length > 0 && (
        <Disclosure class="detail" line={<span>{summary}</span>}>
          <Paged noun="files" rows={files}>
            {({ path, fate }) => (
              <li key={path} class="brief">
                <code>{path}</code> <span class="muted">{fate}</span>
              </li>
            )}
          </Paged>
        </Disclosure>
      )}
    </div>
  );
}

export function ReportNote({ report }: { report: Report }): VNode {
  return (
    <section class="card report" aria-label="Outcome" tabIndex={-1} ref={takeFocus}>
      <Icon name="check" />
      <div class="stack">
        {report.lines.map((line) => (
          <p key={line}>{line}</p>
        ))}
        {report.cleanups?.map((cleanup) => (
          <CleanupOutcome key={cleanup.repository} cleanup={cleanup} />
        ))}
      </div>
      <IconButton icon="close" label="Dismiss" onClick={() => update({ report: undefined })} />
    </section>
  );
}
