// The files that a file names. The checks say which are missing; go to definition opens the rest.
import { existsSync } from 'node:fs';
import type { Range } from '../config/document.ts';
import { scriptsNamed } from '../config/scripts.ts';
import { findIncludes } from '../context/includes.ts';
import { resolveInclude } from '../context/instructions.ts';
import { narrowed, touches } from './members.ts';
import type { Reference } from './references.ts';
import type { ConfigSubject, InstructionSubject, Subject } from './subject.ts';

export interface Link {
  range: Range;
  /** The file as it is written. */
  written: string;
  /** Empty when there is nothing there. */
  targets: { path: string; line: number }[];
}

const ifThere = (paths: string[]): Link['targets'] =>
  paths.filter(existsSync).map((path) => ({ path, line: 1 }));

export function includeLinks({ path, text }: InstructionSubject): Link[] {
  // As in a run, a block comment includes nothing.
  const prose = text.replace(/^<!--(?:(?!^<!--|-->)[\s\S])*-->/gm, (comment) =>
    comment.replace(/./g, ' '),
  );
  return findIncludes(prose).flatMap(({ path: written, start, end, isExplicit }) => {
    const targets = ifThere([resolveInclude(path, written)]);
    return isExplicit || targets.length > 0 ? { range: { start, end }, written, targets } : [];
  });
}

export async function linksOf(
  { file, project }: ConfigSubject,
  { kind, name, range }: Reference,
): Promise<Link[]> {
  if (kind === 'script') {
    return scriptsNamed(name, file.place.folder ?? project.top).map(({ path, start, end }) => {
      const written = name.slice(start, end);
      return { range: narrowed(file.text, range, written), written, targets: ifThere([path]) };
    });
  }
  if (kind === 'instructions') {
    const { filesOfEntry } = await import('../runtime/guidance.ts');
    const files = await project.remember(`instructions ${name}`, () =>
      filesOfEntry(name, project.top),
    );
    return [{ range, written: name, targets: ifThere(files) }];
  }
  if (kind !== 'agent') return [];
  const agent = (await project.catalog('agent')).winners.get(name.normalize());
  const targets = agent?.file ? [{ path: agent.file.path, line: agent.lineOf([]) }] : [];
  return [{ range, written: name, targets }];
}

export async function linkAt(subject: Subject, offset: number): Promise<Link | undefined> {
  const isHere = ({ range }: { range: Range }): boolean => touches(range, offset);
  if (subject.kind === 'steering') return undefined;
  if (subject.kind === 'instructions') return includeLinks(subject).find(isHere);
  const reference = subject.references.find(isHere);
  return reference && (await linksOf(subject, reference)).find(isHere);
}
