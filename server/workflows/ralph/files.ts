// The loop's two files. They are written as the turn's own changes, so a rewind takes back a
// story's `passes` together with its code.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { checkConfigText, failureOf } from '../../config/config-file.ts';
import { applyEdits } from '../../config/document.ts';
import type { Prd, Story } from '../../config/generated/prd.js';
import { editsToSet } from '../../config/json-edit.ts';
import { type Place, prdPlaces } from '../../config/places.ts';
import { Failure } from '../../core/failure.ts';
import { isInside } from '../../core/paths.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { type DecodedText, decodeText, utf8Text } from '../../workspace/encoding.ts';
import { projectFolders } from '../../workspace/places.ts';
import { realPath } from '../../workspace/real-path.ts';

const unusable = (message: string, hint: string): Failure =>
  new Failure({ code: 'settings', message, hint });

/** Throws the first error, with its line. */
export async function parsePrd(place: Place, text: string): Promise<Prd> {
  const file = await checkConfigText(place.path, place, text);
  const failure = failureOf(file);
  if (failure) throw new Failure({ ...failure.problem, hint: 'Fix that, and start it again.' });
  return file.value as Prd;
}

export class LoopFiles {
  readonly place: Place;
  /** Of the PRD, as people see it. */
  readonly name: string;
  private readonly progressPath: string;
  private readonly project: string;
  private readonly workspace: Workspace;

  constructor({ context: { root }, parts }: Conduct) {
    const folders = projectFolders(root);
    const found = folders
      .toReversed()
      .flatMap(prdPlaces)
      .find(({ path }) => existsSync(path));
    this.place = found ?? prdPlaces(root)[1];
    this.project = folders[0] ?? root;
    this.workspace = parts.workspace;
    this.name = parts.workspace.display(this.place.path);
    this.progressPath = join(dirname(this.place.path), 'progress.txt');
  }

  /** No rule is asked about these files, so a link must not make them stand for others. */
  private async open(given: string): Promise<DecodedText & { path: string; bytes?: Buffer }> {
    const path = await realPath(given);
    if (!isInside(this.project, path) || basename(path) !== basename(given))
      throw unusable(`${given} is a link to ${path}.`, 'Make it a file in this project.');
    const bytes = await this.workspace.read(path);
    const decoded = bytes ? await decodeText(bytes) : utf8Text(Buffer.alloc(0));
    if (!decoded) throw unusable(`${given} is not a text file.`, 'Move it away.');
    return { ...decoded, path, bytes };
  }

  private async change(
    given: string,
    edit: (text: string) => string | Promise<string>,
  ): Promise<void> {
    const { path, text, bytes, encode } = await this.open(given);
    const edited = await edit(text);
    if (edited === text) return;
    const encoded = encode(edited) ?? encode(edited.replace(/\P{ASCII}/gu, '?'));
    if (!encoded) throw unusable(`The encoding of ${given} can’t be written.`, 'Save it as UTF-8.');
    await this.workspace.write(path, encoded, bytes);
  }

  async read(): Promise<Prd | undefined> {
    const { bytes, text } = await this.open(this.place.path);
    return bytes && parsePrd(this.place, text);
  }

  /** One that is there is kept beside it, as `prd.1.json` and so on. */
  async create(prd: Prd): Promise<void> {
    const { path, bytes } = await this.open(this.place.path);
    const kept = (number: number): string => join(dirname(path), `prd.${number}.json`);
    let number = 1;
    while (existsSync(kept(number))) number++;
    if (bytes) await this.workspace.write((await this.open(kept(number))).path, bytes);
    await this.workspace.write(path, Buffer.from(`${JSON.stringify(prd, null, 2)}\n`), bytes);
  }

  /** Only the values that differ are touched. */
  setPasses(passes: (story: Story) => boolean): Promise<void> {
    return this.change(this.place.path, async (text) => {
      const { stories } = await parsePrd(this.place, text);
      const edits = stories.flatMap((story, index) =>
        passes(story) === (story.passes ?? false)
          ? []
          : editsToSet(text, ['stories', index, 'passes'], passes(story)),
      );
      return applyEdits(text, edits);
    });
  }

  async progress(): Promise<string> {
    return (await this.open(this.progressPath)).text;
  }

  addProgress(entry: string): Promise<void> {
    return this.change(this.progressPath, (text) => {
      const added = `${/[^\n]$/.test(text) ? '\n' : ''}\n${entry}\n`;
      return text + added.replace(/\r?\n/g, text.includes('\r\n') ? '\r\n' : '\n');
    });
  }
}
