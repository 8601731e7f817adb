// Which existing files an empty conversation would start from, whichever tool they were written for.
import { existsSync } from 'node:fs';
import { DEFINITION_KINDS, definitionPlaces } from '../config/places.ts';
import { count } from '../core/text.ts';
import type { FoundConfiguration } from '../protocol/rpc.ts';
import { startingInstructionFiles } from '../runtime/guidance.ts';
import type { Setup } from '../runtime/setup.ts';
import { labelOf } from './folders.ts';

export async function foundConfiguration(setup: Setup): Promise<FoundConfiguration[]> {
  const { files, folders, env } = setup;
  const found: FoundConfiguration[] = [];
  const note = (path: string, holds: string): number =>
    found.push({ label: labelOf(folders[0], path), holds });

  for (const path of startingInstructionFiles(setup))
    if (existsSync(path)) note(path, 'instructions');
  for (const { path, place } of files) {
    const isDenyOnly = place.scope === 'user' && place.dialect === 'claude';
    note(path, isDenyOnly ? 'deny rules' : place.format === 'mcp' ? 'MCP servers' : 'settings');
  }
  for (const kind of DEFINITION_KINDS) {
    const definitions = await setup.definitions(kind);
    for (const { path } of definitionPlaces(kind, folders, env)) {
      const inside = definitions.filter(({ file }) => file?.place.path === path);
      if (inside.length > 0) note(path, count(inside.length, kind));
    }
  }
  return found;
}
