// What a later release has stored is neither read nor written over. See docs/storage.md.
import { readFileSync } from 'node:fs';
import { Failure } from '../core/failure.ts';

/** Throws when the JSON file's `format` is above `known`. A missing or damaged file passes. */
export function refuseNewer(file: string, known: number): void {
  let format: number;
  try {
    ({ format } = JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return;
  }
  if (!(format > known)) return;
  throw new Failure({
    code: 'newer-format',
    message: `${file} is from a later version of Oxagen (format ${format}), and was left as it is.`,
    hint: 'Update Oxagen, or move the file away.',
  });
}
