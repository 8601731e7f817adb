import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { Literal } from './literal.tsx';
import { type PatchLine, parsePatch } from './patch.ts';

/** The browser lays out only the groups that are in view, which keeps a huge diff quick. */
const LINES_PER_GROUP = 200;

export const Diff = memo(({ patch }: { patch: string }): VNode => {
  const lines = parsePatch(patch);
  const groups: VNode[] = [];
  for (let start = 0; start < lines.length; start += LINES_PER_GROUP) {
    const group = lines.slice(start, start + LINES_PER_GROUP);
    groups.push(<div class="diff-group">{group.map(drawLine)}</div>);
  }
  const widest = lines.reduce((highest, line) => Math.max(highest, line.number ?? 0), 0);
  return (
    <div class="code diff" tabIndex={0} style={{ '--digits': String(widest).length }}>
      {groups}
    </div>
  );
});

function drawLine({ kind, text, number, changed }: PatchLine): VNode {
  return (
    <div class={`diff-line ${kind}`} data-number={number}>
      {changed ? (
        <>
          <Literal text={text.slice(0, changed.start)} />
          <mark>
            <Literal text={text.slice(changed.start, changed.end)} />
          </mark>
          <Literal text={text.slice(changed.end)} />
        </>
      ) : (
        <Literal text={text} />
      )}
    </div>
  );
}

export function LineCounts({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="line-counts">
      <span class="added">+{added}</span> <span class="removed">−{removed}</span>
    </span>
  );
}
