// Only writing into a file keeps its hard links and another user's ownership, and that takes more
// than one step. So a whole copy lies beside it meanwhile, from which a shell can finish the job.
import { spawn } from 'node:child_process';
import { open, rename, rm } from 'node:fs/promises';

// Its input closes when the write is over, or when we are killed.
const FINISHER = 'read -r _; [ -f "$1" ] && cat "$1" >"$2" && rm "$1"';

function startFinisher(copy: string, path: string): () => void {
  if (process.platform === 'win32') return () => {};
  const child = spawn('/bin/sh', ['-c', FINISHER, 'sh', copy, path], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    cwd: '/',
    env: { PATH: process.env.PATH },
  }).on('error', () => {});
  return () => child.stdin.on('error', () => {}).end();
}

/** `draft` holds `bytes` already. */
export async function writeInPlace(
  path: string,
  bytes: Buffer,
  draft: string,
  mode: number | undefined,
): Promise<void> {
  // No longer named as a draft, so that nothing sweeps away what may be the only whole text.
  const copy = draft.replace(/\.tmp$/, '-whole.tmp');
  const file = await open(path, 'r+');
  const release = startFinisher(copy, path);
  try {
    if (mode !== undefined) await file.chmod(mode);
    const { size } = await file.stat();
    await rename(draft, copy);
    // It grows first, because a full disk must be met while the old text is still there.
    try {
      for (let at = size; at < bytes.length;)
        at += (await file.write(bytes, at, bytes.length - at, at)).bytesWritten;
    } catch (error) {
      await file.truncate(size);
      await rm(copy);
      throw error;
    }
    await file.writeFile(bytes.subarray(0, size));
    await file.truncate(bytes.length);
    await file.datasync();
    await rm(copy);
  } finally {
    release();
    await file.close();
  }
}
