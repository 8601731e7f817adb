// Finds the items that repeat, contradict or succeed what is published or was found before them.

import type { SteeringRecord } from '../config/steering/record-fields.ts';
import { loadOf, sourcePathOf } from '../config/steering/record-fields.ts';
import type { Rival, ScannedFile } from '../protocol/import.ts';
import type { Load } from '../protocol/steering.ts';
import type { Draft } from './files/draft.ts';
import { type Claim, claimsOf, gistOf } from './statements/claims.ts';

const LANGUAGES =
  /\b(python|go|golang|rust|java|javascript|typescript|ruby|php|swift|kotlin|yaml|json|makefiles?|sql|css|html|markdown|shell|frontend|backend)\b/g;
const SUCCESSOR_LIKENESS = 0.6;

interface Known {
  /** A draft, or a published record's lineage. */
  owner: Draft | string;
  source: string;
  /** Empty when it holds everywhere. */
  repositories: string[];
  path?: string;
  globs: string[];
  load: Load;
  title: string;
  wording: string;
  /** A skill's name. */
  name?: string;
  gist: string;
}

const shareRepository = (a: Known, b: Known): boolean =>
  a.repositories.some((id) => b.repositories.includes(id)) ||
  a.repositories.length + b.repositories.length === 0;

const isSameFile = (a: Known, b: Known): boolean => a.path === b.path && shareRepository(a, b);

/** Wherever `narrow` applies, `wide` does too. */
function covers(wide: Known, narrow: Known): boolean {
  const isInside = (glob: string): boolean =>
    wide.globs.some(
      (outer) => outer === glob || (outer.endsWith('/**') && glob.startsWith(outer.slice(0, -2))),
    );
  return (
    (wide.repositories.length === 0 || shareRepository(wide, narrow)) &&
    (wide.globs.length === 0 || (narrow.globs.length > 0 && narrow.globs.every(isInside)))
  );
}

/** "Use tabs" means one thing under "Go" and another under "Python". */
function isSameSetting(a: Known, b: Known): boolean {
  if (isSameFile(a, b) && typeof a.owner === typeof b.owner) return a.title === b.title;
  const [ours, theirs] = [a, b].map(({ title }) => title.toLowerCase().match(LANGUAGES));
  return !ours || !theirs || ours.some((language) => theirs.includes(language));
}

function likeness(a: string, b: string): number {
  const [ours, theirs] = [new Set(a.split(' ')), new Set(b.split(' '))];
  return ours.intersection(theirs).size / ours.union(theirs).size;
}

function append<Value>(index: Map<string, Value[]>, key: string, value: Value): void {
  if (!index.get(key)?.push(value)) index.set(key, [value]);
}

const claimKey = ({ subject }: Claim, isFor: boolean): string => `${isFor} ${subject}`;
const gistKey = ({ gist, name }: Known): string => `${name ?? ''} ${gist}`;

function rivalOf({ owner, source }: Known, text: string): Rival {
  return { text, source, isPublished: typeof owner === 'string' };
}

function withTitle(text: string): Pick<Known, 'title' | 'wording'> {
  const [heading = '', title = ''] = /^## (.*)\n\n(?=\S)/.exec(text) ?? [];
  return { title, wording: text.slice(heading.length) };
}

export class Rivals {
  private readonly byGist = new Map<string, Known[]>();
  private readonly byClaim = new Map<string, [Known, Claim][]>();
  private readonly publishedByPath = new Map<string, Known[]>();

  constructor(records: SteeringRecord[]) {
    for (const { fields, body } of records) {
      if (fields.status !== 'active') continue;
      const known = this.describe(body, {
        owner: fields.lineage,
        source: fields.lineage,
        repositories: fields.scope === 'repository' ? (fields.repos ?? []) : [],
        path: sourcePathOf(fields),
        globs: fields.applies_to ?? [],
        load: loadOf(fields),
        name: fields.name,
      });
      this.remember(known, this.claims(known));
      if (known.path) append(this.publishedByPath, known.path, known);
    }
  }

  private describe(text: string, known: Omit<Known, 'title' | 'wording' | 'gist'>): Known {
    const parts = withTitle(text);
    return { ...known, ...parts, gist: known.name ? text : gistOf(parts.wording) };
  }

  /** A skill, or a rule that must be asked for, demands nothing of an ordinary run. */
  private claims({ name, load, title, wording }: Known): Claim[] {
    return name || load === 'mention' ? [] : claimsOf(`# ${title}\n\n${wording}`);
  }

  private remember(known: Known, claims: Claim[]): void {
    append(this.byGist, gistKey(known), known);
    for (const claim of claims) append(this.byClaim, claimKey(claim, claim.isFor), [known, claim]);
  }

  private markDuplicate(draft: Draft, known: Known): boolean {
    const isAsReady = ({ load }: Known): boolean =>
      load === known.load || load === 'always' || load === 'match';
    const isOwn = (other: Known): boolean =>
      typeof other.owner === 'string' && isSameFile(other, known);
    const twin = this.byGist.get(gistKey(known))?.find(
      (other) =>
        isSameSetting(other, known) &&
        // A whole file's settings may have changed while its text did not.
        (isOwn(other) ? draft.statement : covers(other, known) && isAsReady(other)),
    );
    if (!twin) return false;
    draft.isCarried = isOwn(twin);
    draft.item.duplicateOf = rivalOf(twin, twin.wording);
    draft.item.selected = false;
    draft.item.reason = draft.isCarried ? 'Already imported.' : `It repeats ${twin.source}.`;
    return true;
  }

  private markConflict(draft: Draft, known: Known, claims: Claim[]): void {
    for (const claim of claims) {
      const [other, opposite] =
        this.byClaim
          .get(claimKey(claim, !claim.isFor))
          ?.find(
            ([other]) =>
              other.owner !== draft.succeeds &&
              (covers(other, known) || covers(known, other)) &&
              isSameSetting(other, known),
          ) ?? [];
      if (!other || !opposite) continue;
      draft.rival = other.owner;
      draft.item.conflictsWith = rivalOf(other, opposite.sentence);
      draft.item.reason = `“${claim.sentence}” contradicts ${other.source}.`;
      return;
    }
  }

  /** Marks the drafts of one file. `repositories` are its repository's ids. */
  compare(drafts: Draft[], { path, state }: ScannedFile, repositories: string[]): void {
    const all = drafts.map((draft) => {
      const { text, line, appliesTo: globs = [], load = 'always' } = draft.item;
      const source = `${path}:${line}`;
      const name = draft.item.type === 'skill' ? draft.fields?.name : undefined;
      return this.describe(text, { owner: draft, source, repositories, path, globs, load, name });
    });
    const gists = new Set(all.map(({ gist }) => gist));
    const earlier = (this.publishedByPath.get(path) ?? []).filter(
      (other) => all[0] && isSameFile(other, all[0]),
    );
    const gone = new Set(earlier.filter(({ gist }) => !gists.has(gist)));
    // After a cleanup all of a file's statements are gone, and a new one is no rewording of them.
    const wasCleaned = gone.size === earlier.length;

    for (const known of all) {
      const draft = known.owner as Draft;
      if (!draft.item.selected || this.markDuplicate(draft, known)) continue;
      if (!draft.statement) {
        const before = earlier.find(({ name }) => drafts.length === 1 || name === known.name);
        draft.succeeds = before?.source;
      }
      const claims = this.claims(known);
      this.markConflict(draft, known, claims);
      if (draft.statement && !draft.rival && !wasCleaned) {
        const before = [...gone].find(
          ({ title, gist }) =>
            title === known.title && likeness(gist, known.gist) >= SUCCESSOR_LIKENESS,
        );
        if (before && gone.delete(before)) draft.succeeds = before.source;
      }
      if (draft.succeeds) draft.item.detail = `It replaces the record ${draft.succeeds}.`;
      // What is not about to be imported is no one's rival.
      if (state === 'new' || state === 'changed') this.remember(known, claims);
    }
  }
}
