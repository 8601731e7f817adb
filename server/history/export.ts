import { fenceFor } from '../core/markdown.ts';
import type { Entry } from '../protocol/log.ts';
import { type Block, blocksOf } from './transcript.ts';

function fenced(text: string, language: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function paragraphsOf(block: Block): string[] {
  switch (block.kind) {
    case 'message':
      return ['## You', block.text];
    case 'turn':
      return [`## Oxagen (${block.model})`];
    case 'answer':
      return [block.text];
    case 'call':
      return [
        ...block.steps.flatMap(paragraphsOf),
        fenced(`${block.title}\n${block.detail}`, block.isDiff ? 'diff' : ''),
      ];
    case 'summary':
      return ['### Summary of the conversation so far', block.text];
    case 'ending':
      return [`*${block.text}*`];
  }
}

export const toMarkdown = (title: string, entries: readonly Entry[]): string =>
  `${[`# ${title}`, ...blocksOf(entries).flatMap(paragraphsOf)].join('\n\n')}\n`;
