import { randomUUID } from 'node:crypto';
import type { Attachment } from '../../server/protocol/attachments.ts';
import type { ChipView } from '../../webview/composer/messages.ts';

const LONGEST_PREVIEW = 20_000;

const ICONS: Record<Attachment['kind'], string> = {
  file: 'file',
  text: 'note',
  image: 'file-media',
  diff: 'diff',
};

export interface Chip {
  id: string;
  label: string;
  icon: string;
  /** Problems have one for each file, so that the rules on reading apply to each. */
  attachments: Attachment[];
}

export function chipOf(attachment: Attachment, icon?: string): Chip {
  const { kind, label } = attachment;
  const usual = kind === 'file' && label.endsWith('/') ? 'folder' : ICONS[kind];
  return { id: randomUUID(), label, icon: icon ?? usual, attachments: [attachment] };
}

export function viewOf({ id, label, icon, attachments }: Chip): ChipView {
  const text = attachments.flatMap((each) => (each.kind === 'text' ? [each.text] : [])).join('\n');
  const rest = text.length - LONGEST_PREVIEW;
  const more = rest > 0 ? `\n… and ${rest.toLocaleString('en')} more characters, all sent` : '';
  return { id, label, icon, preview: text.slice(0, LONGEST_PREVIEW) + more || undefined };
}

export const withLines = (name: string, first: number, last: number): string =>
  first === last ? `${name}:${first}` : `${name}:${first}-${last}`;
