import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Becomes, FileChoice, LeftOut } from '../../../server/protocol/import.ts';
import { Disclosure } from '../../controls/disclosure.tsx';
import { Icon } from '../../controls/icon.tsx';
import { Literal } from '../../text/literal.tsx';
import { Paged } from '../controls/paged.tsx';
import { counted } from '../words.ts';
import { changeItem, readAndTick, tickFiles } from './actions.ts';
import { chosenItem, type Place, tallyOfFile } from './choices.ts';
import { ItemRow } from './item-row.tsx';

const BECOMES: Record<Becomes, string> = {
  records: 'Records',
  record: 'A record',
  skill: 'A skill',
  policies: 'Policies',
  servers: 'MCP servers',
  memories: 'Your memories',
  nothing: 'Nothing',
};

interface FileProps {
  place: Place;
  choice: FileChoice;
  /** How many of its conflicts need a choice. */
  undecided: number;
  /** Starts open, on its conflicts alone. */
  showsConflicts: boolean;
}

function LeftOutList({ parts, isOpen }: { parts: LeftOut[]; isOpen: boolean }): VNode {
  const lost = parts.filter(({ isLayout }) => !isLayout);
  const layout = parts.filter(({ isLayout }) => isLayout);
  const summary = lost.length > 0 ? counted(lost.length, 'part') : 'only headings and layout';
  const line = <span>Not imported: {summary}</span>;
  return (
    <Disclosure class="detail" line={line} isOpenByDefault={isOpen && lost.length > 0}>
      <Paged noun="parts that are not imported" rows={[...lost, ...layout]}>
        {({ line, text, reason }) => (
          <li key={`${line} ${text}`} class="brief">
            <span class="muted">Line {line}</span>{' '}
            <code>
              <Literal text={text} />
            </code>{' '}
            <span class="muted">{reason}</span>
          </li>
        )}
      </Paged>
    </Disclosure>
  );
}

function FileDetail({ place, choice, showsConflicts }: FileProps): VNode {
  const { items, leftOut, becomes } = place.file;
  const shown = showsConflicts ? items.filter(({ conflictsWith }) => conflictsWith) : items;
  return (
    <div class="file-detail stack">
      <Paged noun="items" rows={shown}>
        {(scanned) => {
          const item = chosenItem(choice, scanned);
          return (
            <ItemRow
              key={item.id}
              item={{ ...item, selected: item.selected && choice.selected }}
              onChange={(change) => changeItem(place, item.id, change)}
            />
          );
        }}
      </Paged>
      {leftOut.length > 0 && !showsConflicts && (
        <LeftOutList parts={leftOut} isOpen={becomes !== 'records'} />
      )}
    </div>
  );
}

export function FileRow(props: FileProps): VNode {
  const { place, choice, undecided, showsConflicts } = props;
  const { file } = place;
  const [isOpen, setOpen] = useState(showsConflicts);
  const { items } = tallyOfFile(file, choice);
  const total = counted(file.items.length, 'item');
  const isPartial = choice.selected && items < file.items.length;
  const hasDetail = file.items.length + file.leftOut.length > 0;
  return (
    <li>
      <div class="line file">
        <input
          type="checkbox"
          aria-label={`Import ${file.path}`}
          checked={choice.selected}
          disabled={!choice.selected && !file.isUnread && file.items.length === 0}
          onChange={({ currentTarget: { checked } }) =>
            file.isUnread ? readAndTick(place) : tickFiles([place], checked)
          }
        />
        <div class="body">
          <button
            type="button"
            class="flat path"
            aria-expanded={isOpen}
            disabled={!hasDetail}
            onClick={() => setOpen(!isOpen)}
          >
            <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
            <span>
              <Literal text={file.path} />
            </span>
          </button>
          {file.reason && !choice.selected && <p class="facts indented">{file.reason}</p>}
        </div>
        {undecided > 0 && <span class="tag warning">{counted(undecided, 'conflict')}</span>}
        {file.state === 'changed' && <span class="tag">changed</span>}
        <span class="becomes muted">{BECOMES[file.becomes]}</span>
        <span class="amount muted">
          {file.isUnread ? 'Not read' : isPartial ? `${items} of ${total}` : total}
        </span>
      </div>
      {isOpen && hasDetail && <FileDetail {...props} />}
    </li>
  );
}
