// The steering repository, as the importer works with it.
import { failureOf } from '../config/config-file.ts';
import { loadConfiguration } from '../config/configuration.ts';
import { memberAt } from '../config/schema.ts';
import { type SteeringLocation, steeringLocation } from '../config/steering/location.ts';
import { type Published, readPublished } from '../config/steering/published.ts';
import { Failure } from '../core/failure.ts';
import type { Environment } from '../core/paths.ts';
import type { Network } from '../models/http.ts';
import type { Host } from '../runtime/setup.ts';
import { fetchSteering } from '../workspace/git/steering-clone.ts';
import { gitEnvironment } from './git/sign-in.ts';

const STALL_MS = 60_000;

export interface Steering {
  location: SteeringLocation;
  env: Environment;
  network: Network;
  /** For a workspace.toml that we start. */
  names: { organization: string; workspace: string };
  /** Asks the editor for its sign-in at a GitHub host. */
  githubToken?(host: string): Promise<string | undefined>;
}

/** Other tools' settings may be broken or unapproved: they are what is being imported. */
export async function openSteering(
  host: Host,
  githubToken?: Steering['githubToken'],
): Promise<Steering> {
  const configuration = await loadConfiguration(host);
  const { files, settings, env } = configuration;
  const own = files.filter(({ place }) => place.dialect === 'oxagen');
  const failure = own.map(failureOf).find(Boolean);
  if (failure) throw failure;
  const naming = own.find(({ value }) => memberAt(value, ['steeringRepository']));
  const isHeldBack = configuration.trust.unapproved.some(({ description }) =>
    description.includes('steeringRepository'),
  );
  if (naming && isHeldBack) {
    throw new Failure({
      code: 'trust',
      message: 'This folder’s settings name a steering repository that you have not approved.',
      hint: 'Approve the settings in the chat, or run oxagen trust.',
    });
  }
  return {
    location: steeringLocation(configuration),
    env,
    network: { env, proxy: host.proxy, stallMs: STALL_MS },
    names: { organization: settings.org ?? 'local', workspace: settings.workspace ?? 'default' },
    githubToken,
  };
}

/** What is published, after a look at the remote. */
export async function refresh(steering: Steering): Promise<Published | undefined> {
  const { location } = steering;
  if (location.remote)
    await fetchSteering(location, await gitEnvironment(steering, location.remote));
  return readPublished(location);
}
