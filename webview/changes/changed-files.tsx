import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { useEffect, useState } from 'preact/hooks';
import type { ChangedFile } from '../../server/protocol/review-requests.ts';
import { Icon, IconButton } from '../controls/icon.tsx';
import { request } from '../extension-link.ts';
import { LineCounts } from '../text/diff.tsx';
import type { ReviewIntent } from './messages.ts';

const MOST_ROWS = 200;
const ICONS = { created: 'diff-added', changed: 'diff-modified', deleted: 'diff-removed' };

const act = (action: ReviewIntent['action'], path?: string): void =>
  void request({ type: 'review', action, path });

/** The next row moves up under the second half of a double click. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

function FileRow({ file }: { file: ChangedFile }): VNode {
  const { path, name, kind, added, removed, isOutdated, summary } = file;
  const slash = name.lastIndexOf('/');
  return (
    <li class={kind}>
      <button
        type="button"
        class="flat changed-file"
        title={`${name} (${kind})`}
        onClick={() => act('openChangedFile', path)}
      >
        <Icon name={isOutdated ? 'warning' : ICONS[kind]} />
        <span class="file-name">{name.slice(slash + 1)}</span>
        <span class="file-folder muted">{name.slice(0, Math.max(slash, 0))}</span>
        {isOutdated && <span class="muted">Out of date</span>}
        {!isOutdated && summary && <span class="muted">{summary.type}</span>}
        {!isOutdated && added + removed > 0 && <LineCounts added={added} removed={removed} />}
      </button>
      <IconButton icon="diff" label={`Compare ${name}`} onClick={() => act('compareFile', path)} />
      <IconButton
        icon={isOutdated ? 'close' : 'check'}
        label={`${isOutdated ? 'Dismiss' : 'Keep'} ${name}`}
        onClick={() => act('keepFile', path)}
      />
      <IconButton
        icon="discard"
        label={`Undo ${name}`}
        disabled={isOutdated}
        onClick={() => act('undoFile', path)}
      />
    </li>
  );
}

export const ChangedFiles = memo(({ files = [] }: { files?: ChangedFile[] }): VNode | null => {
  const [isOpen, setOpen] = useState(true);
  useEffect(() => act('list'), []);
  if (files.length === 0) return null;
  const total = (side: 'added' | 'removed'): number =>
    files.reduce((sum, file) => sum + file[side], 0);
  return (
    <section class="changes" aria-label="Changed files">
      <header>
        <button
          type="button"
          class="flat changed-file"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
          <span class="file-name">{files.length === 1 ? '1 file' : `${files.length} files`}</span>
          <LineCounts added={total('added')} removed={total('removed')} />
        </button>
        <IconButton
          icon="diff-multiple"
          label="Show all changes"
          onClick={() => act('showChanges')}
        />
        <IconButton icon="check-all" label="Keep all" onClick={() => act('keepAll')} />
        <IconButton icon="discard" label="Undo all" onClick={() => act('undoAll')} />
      </header>
      {isOpen && (
        <ul onClickCapture={ignoreSecondClick}>
          {files.slice(0, MOST_ROWS).map((file) => (
            <FileRow key={file.path} file={file} />
          ))}
          {files.length > MOST_ROWS && <li class="muted">and {files.length - MOST_ROWS} more</li>}
        </ul>
      )}
    </section>
  );
});
