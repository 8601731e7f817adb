import type { Scope } from '../../server/protocol/configuration.ts';
import { pick } from '../dialogs.ts';

const SCOPES: Record<Scope, { label: string; description: string }> = {
  project: { label: 'Project', description: 'Everyone who works on it, through git' },
  local: { label: 'Local', description: 'Only you, in this project' },
  user: { label: 'User', description: 'Only you, in every project' },
};

/** With no folder, only the user's scope exists. */
export async function pickScope(folder: string | undefined, offered: Scope[]): Promise<Scope> {
  if (folder === undefined) return 'user';
  const items = offered.map((scope) => ({ scope, ...SCOPES[scope] }));
  return (await pick('For whom?', items)).scope;
}
