import { dirname } from 'node:path';
import { type Finding, START } from '../../config/document.ts';
import { InstructionReader } from '../../context/instructions.ts';
import { messageOf } from '../../core/failure.ts';
import { warning } from '../finding.ts';
import { includeLinks, type Link, linksOf } from '../links.ts';
import type { Reference } from '../references.ts';
import type { ConfigSubject, InstructionSubject } from '../subject.ts';

const missing = (links: Link[], code: string, what: string): Finding[] =>
  links
    .filter(({ targets }) => targets.length === 0)
    .map(({ range, written }) => warning(code, range, `There is no ${what} at ${written}.`));

export async function checkFiles(subject: ConfigSubject, reference: Reference): Promise<Finding[]> {
  // The user's own settings serve every project, and a relative path is one in each.
  const isRelative = !/(^|[\s"'])(~|\/|\$HOME|[a-z]:[\\/])/i.test(reference.name);
  if (subject.file.place.scope === 'user' && isRelative) return [];
  if (reference.kind === 'instructions' && reference.name.includes('://')) {
    const message = 'Instructions are read from files. An address is not fetched.';
    return [{ ...warning('no-effect', reference.range, message), severity: 'info' }];
  }
  const links = await linksOf(subject, reference);
  return reference.kind === 'script'
    ? missing(links, 'missing-script', 'script')
    : missing(links, 'missing-instructions', 'instruction file');
}

export async function checkInstructions(subject: InstructionSubject): Promise<Finding[]> {
  const overLimit = await new InstructionReader(dirname(subject.path), () => true)
    .read([subject.path])
    .then(
      () => [],
      (error) => [warning('over-limit', START, `${messageOf(error)} That stops a run.`)],
    );
  return [...overLimit, ...missing(includeLinks(subject), 'missing-include', 'file')];
}
