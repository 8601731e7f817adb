// Only the judge makes a story pass. Which stories had passed is kept outside the workspace while
// an agent works, so that a `passes` that it sets is taken back, after a crash too.
import { mkdirSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Story } from '../../config/generated/prd.js';
import { Failure, undefinedIfMissing } from '../../core/failure.ts';
import { tryLock } from '../../workspace/lock.ts';
import { dataFolder, digestOf } from '../../workspace/places.ts';
import { safeWrite } from '../../workspace/safe-write.ts';
import { refuseNewer } from '../../workspace/stored-format.ts';
import type { LoopFiles } from './files.ts';

const WATCH_FORMAT = 1;

/** The same for as long as the story asks for the same. */
export const fingerprintOf = ({ id, title, description, acceptanceCriteria }: Story): string =>
  digestOf(JSON.stringify([id, title, description, acceptanceCriteria]));

export class PassWatch {
  readonly release: () => void;
  private readonly path: string;

  /** Throws when another loop works on the same PRD. */
  constructor(private readonly files: LoopFiles) {
    const folder = dataFolder(files.place.folder ?? '');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.path = join(folder, 'ralph.json');
    refuseNewer(this.path, WATCH_FORMAT);
    const release = tryLock(`${this.path}.lock`);
    if (!release) {
      const message = `A Ralph loop is already working on ${files.name}.`;
      throw new Failure({ code: 'busy', message, hint: 'Wait for it, or stop it there.' });
    }
    this.release = release;
  }

  begin(stories: Story[]): Promise<void> {
    const passed = stories.filter(({ passes }) => passes).map(({ id }) => String(id));
    return safeWrite(this.path, JSON.stringify({ format: WATCH_FORMAT, passed }), 0o600);
  }

  /** Gives the ids that were marked without the judge. `judged` is the story that it passed. */
  async settle(judged?: Story): Promise<string[]> {
    const stored = await readFile(this.path, 'utf8').catch(undefinedIfMissing);
    if (stored === undefined) return [];
    const passed = new Set<string>(JSON.parse(stored).passed);
    const unearned = new Set<string>();
    const earned = judged && fingerprintOf(judged);
    if (await this.files.read())
      await this.files.setPasses((story) => {
        const { id, passes = false } = story;
        if (passed.has(String(id))) return passes;
        if (id === judged?.id && fingerprintOf(story) === earned) return true;
        if (passes) unearned.add(String(id));
        return false;
      });
    await rm(this.path);
    return [...unearned];
  }
}
