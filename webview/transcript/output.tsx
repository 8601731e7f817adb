import type { VNode } from 'preact';
import { Linked } from '../text/linked.tsx';

/** A tool's output, in a box that the keyboard can scroll. */
export function Output({ text, isFromEnd }: { text: string; isFromEnd?: boolean }): VNode {
  return (
    <div class={isFromEnd ? 'output from-end' : 'output'} tabIndex={0}>
      <pre class="code">
        <Linked text={text} />
      </pre>
    </div>
  );
}
