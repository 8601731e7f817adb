import { fstatSync } from 'node:fs';
import { formatBytes } from '../core/text.ts';
import { decodeText } from '../workspace/encoding.ts';
import { usageFailure } from './arguments.ts';

const PATIENCE_MS = 3000;

/** What was piped or redirected in, or nothing. */
export async function readPipedInput(limit: number): Promise<string> {
  const input = fstatSync(0);
  if (input.isCharacterDevice()) return '';

  // A shell's pipe is worth waiting for. A socket is how a parent program leaves input unused.
  const timer = setTimeout(() => {
    const note = input.isSocket() ? 'No input came; going on without it.' : 'Waiting for input…';
    process.stderr.write(`${note} (Add </dev/null if there is none.)\n`);
    if (input.isSocket()) process.stdin.push(null);
  }, PATIENCE_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    clearTimeout(timer);
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) throw usageFailure(`The input is over the limit of ${formatBytes(limit)}.`);
  }
  clearTimeout(timer);
  const decoded = await decodeText(Buffer.concat(chunks));
  if (!decoded) throw usageFailure('The input is binary data, not text.');
  return decoded.text;
}
