import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { IconButton } from '../../controls/icon.tsx';

const PAGE_SIZE = 50;

interface PagedProps<Row> {
  /** What the rows are, in the plural. */
  noun: string;
  rows: Row[];
  /** Draws an `li` with a key. */
  children: (row: Row) => VNode;
}

/** A list that costs the same to draw however long it is. */
export function Paged<Row>({ noun, rows, children: draw }: PagedProps<Row>): VNode {
  const [wanted, setWanted] = useState(0);
  const list = useRef<HTMLUListElement>(null);
  const last = Math.max(0, Math.ceil(rows.length / PAGE_SIZE) - 1);
  const page = Math.min(wanted, last);
  const start = page * PAGE_SIZE;
  const shown = rows.slice(start, start + PAGE_SIZE);
  const turnTo = (next: number): void => {
    setWanted(next);
    list.current?.focus({ preventScroll: true });
    list.current?.scrollIntoView();
  };
  return (
    <>
      <ul class="list" aria-label={noun} tabIndex={-1} ref={list}>
        {shown.map(draw)}
      </ul>
      {last > 0 && (
        <div class="pager">
          <span class="muted">
            {start + 1}–{start + shown.length} of {rows.length.toLocaleString('en')} {noun}
          </span>
          <IconButton
            icon="chevron-left"
            label={`Previous ${noun}`}
            disabled={page === 0}
            onClick={() => turnTo(page - 1)}
          />
          <IconButton
            icon="chevron-right"
            label={`Next ${noun}`}
            disabled={page === last}
            onClick={() => turnTo(page + 1)}
          />
        </div>
      )}
    </>
  );
}

export function matches(query: string, texts: (string | undefined)[]): boolean {
  const text = texts.join('\n').toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

interface FilterProps {
  noun: string;
  query: string;
  onChange: (query: string) => void;
}

export function Filter({ noun, query, onChange }: FilterProps): VNode {
  return (
    <input
      type="text"
      class="filter"
      aria-label={`Filter ${noun}`}
      placeholder={`Filter ${noun}`}
      value={query}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}

interface FilteredProps<Row> extends PagedProps<Row> {
  textsOf: (row: Row) => (string | undefined)[];
  /** Shown beside the filter. */
  actions?: VNode;
}

export function Filtered<Row>({ textsOf, actions, ...list }: FilteredProps<Row>): VNode {
  const [query, setQuery] = useState('');
  const rows = useMemo(
    () => (query ? list.rows.filter((row) => matches(query, textsOf(row))) : list.rows),
    [list.rows, query, textsOf],
  );
  return (
    <>
      <div class="toolbar">
        <Filter noun={list.noun} query={query} onChange={setQuery} />
        {actions}
      </div>
      {rows.length === 0 && <p class="muted">No {list.noun} match.</p>}
      <Paged key={query} {...list} rows={rows} />
    </>
  );
}
