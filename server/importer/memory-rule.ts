import { createDefinition } from '../config/templates.ts';
import { misuse } from '../core/failure.ts';
import { holdsKey } from '../core/likely-secrets.ts';
import type { MemoryPlace } from '../protocol/steering-requests.ts';
import { findMemory, forget, requirePerson } from '../runtime/memory/manage.ts';
import { projectFolders } from '../workspace/places.ts';
import { firstSentence, labelOf, slugOf } from './files/naming.ts';

/** The rule takes the memory's place. Resolves with its file, which is the user's for a user's memory. */
export async function promoteToRule(place: MemoryPlace, name?: string): Promise<string> {
  requirePerson();
  const { id, text, project, skill } = findMemory(place.project, place.id);
  if (skill) throw misuse(`${id} proposes a skill, not a rule.`, 'Promote it to a record.');
  if (holdsKey(text))
    throw misuse('The text seems to hold a key.', 'A key must stay out of git. Take it out.');
  const label = labelOf(firstSentence(text)) || 'A memory';
  const file = await createDefinition(
    'rule',
    name ?? `${slugOf(label) || 'memory'}-${id}`,
    project === undefined ? 'user' : 'project',
    project === undefined ? '' : (projectFolders(project)[0] ?? project),
    `---\ndescription: ${JSON.stringify(label)}\n---\n\n${text}\n`,
  );
  await forget(project, id);
  return file;
}
