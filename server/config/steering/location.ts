// Where the steering repository is on this machine.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { gitFoldersOf } from '../../workspace/git/folders.ts';
import { idOfLocation, isNetworkUrl, originIn } from '../../workspace/git/repository-id.ts';
import { digestOf, userFolder } from '../../workspace/places.ts';
import type { Configuration } from '../configuration.ts';

export interface SteeringLocation {
  /** The local clone, which has a working tree. It need not exist yet. */
  folder: string;
  /** The address of its `origin`. */
  remote?: string;
}

export const steeringHome = (): string => join(userFolder(), 'steering');

function inPlace(folder: string): SteeringLocation {
  const common = existsSync(join(folder, '.git')) ? gitFoldersOf(folder)?.common : undefined;
  return { folder, remote: common && originIn(common) };
}

/** A checkout that the setting names is used where it is. Anything else is cloned. */
export function steeringLocation({
  settings,
  folders,
}: Pick<Configuration, 'settings' | 'folders'>): SteeringLocation {
  const named = settings.steeringRepository;
  if (!named) return inPlace(join(steeringHome(), 'local'));
  const isUrl = isNetworkUrl(named) || named.startsWith('file://');
  const remote = isUrl ? named : resolve(folders[0] ?? '', named.replace(/^~(?=[\\/])/, homedir));
  if (!isUrl && existsSync(join(remote, '.git'))) return inPlace(remote);
  const name = `${basename(idOfLocation(remote))}-${digestOf(remote).slice(0, 8)}`;
  return { folder: join(steeringHome(), name), remote };
}
