import { SCOPE_NAMES, type Scope } from '../../server/protocol/configuration.ts';
import { pick } from '../dialogs.ts';

/** With no folder, only the user's scope exists. */
export async function pickScope(folder: string | undefined, offered: Scope[]): Promise<Scope> {
  if (folder === undefined) return 'user';
  const items = offered.map((scope) => ({ scope, ...SCOPE_NAMES[scope] }));
  return (await pick('For whom?', items)).scope;
}
