// Finds the steering of a project. With no steering repository, this loads nothing more.
import { existsSync } from 'node:fs';
import { projectFolders } from '../../workspace/places.ts';
import type { Configuration } from '../configuration.ts';
import { steeringLocation } from './location.ts';
import type { Steering } from './published.ts';

export interface Opening {
  /** The project that this one is a scratch copy of. */
  copyOf?: string;
  /** Takes what the person should know. */
  notices?: string[];
  /** Use only what is on this machine already. */
  isOffline?: boolean;
  /** The process ends at once, so it must wait for a fetch to get anything from it. */
  isBrief?: boolean;
}

export async function openSteering(
  configuration: Configuration,
  opening: Opening = {},
): Promise<Steering | undefined> {
  const { settings, env } = configuration;
  const folders = opening.copyOf ? projectFolders(opening.copyOf) : configuration.folders;
  const location = steeringLocation({ settings, folders });
  if (!location.remote && !existsSync(location.folder)) return undefined;
  return (await import('./current.ts')).currentSteering(location, folders[0], env, opening);
}
