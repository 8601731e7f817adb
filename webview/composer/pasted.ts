// What a paste becomes.
import { type Attachment, LARGEST_IMAGE } from '../../server/protocol/attachments.ts';
import type { PanelProblem } from '../messages.ts';

const MOST_LINES = 20;
const MOST_CHARACTERS = 2000;
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

/** Undefined for a paste that is short enough to go in the field. */
export function longPaste(text: string): Attachment | undefined {
  const lines = text.trimEnd().split('\n').length;
  if (lines <= MOST_LINES && text.length <= MOST_CHARACTERS) return undefined;
  const [count, unit] = lines > 1 ? [lines, 'lines'] : [text.length, 'characters'];
  return { kind: 'text', label: `Pasted text (${count.toLocaleString('en')} ${unit})`, text };
}

export function imageProblem({ name, type, size }: File): PanelProblem | undefined {
  if (!IMAGE_TYPES.includes(type)) {
    const hint = 'Paste a PNG, JPEG, GIF or WebP image, or name the file with @.';
    return { code: 'attachment', message: `${name} can’t be pasted.`, hint };
  }
  if (size <= LARGEST_IMAGE) return undefined;
  const megabytes = (bytes: number): string => `${Math.ceil(bytes / 10_000) / 100} MB`;
  const message = `${name} is ${megabytes(size)}, and an image can be ${megabytes(LARGEST_IMAGE)} at most.`;
  return { code: 'attachment', message, hint: 'Crop it or scale it down, and paste it again.' };
}
