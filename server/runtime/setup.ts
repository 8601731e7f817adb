// Reads everything that a turn depends on. It is read anew for each turn, and then stays fixed.
import { defaultModeOf } from '../config/default-mode.ts';
import type { Settings } from '../config/generated/settings.js';
import { gatherKeys, type Keyring } from '../config/keys.ts';
import { mergeSettings, type ResolvedSettings, readLayers } from '../config/layers.ts';
import {
  readApprovals,
  saveApprovals,
  type TrustItem,
  trustItems,
  withoutItems,
} from '../config/trust.ts';
import { expandVariables, settingsFromVariables } from '../config/variables.ts';
import type { Environment } from '../core/paths.ts';
import type { Network } from '../models/http.ts';
import type { Access } from '../models/route.ts';
import type { Mode } from '../protocol/modes.ts';
import type { Problem } from '../protocol/problem.ts';
import type { EditorState } from '../protocol/rpc.ts';
import { digestOf, projectFolders } from '../workspace/places.ts';

/** What the editor or the command brings to a run. */
export interface Host extends EditorState {
  /** The workspace's real path. Absent when no folder is open. */
  root?: string;
  env: Environment;
  /** Apply the folder's settings whether or not they were approved. */
  trustAll?: boolean;
}

export interface Setup extends Keyring {
  /** From the project's root down to the workspace. */
  folders: string[];
  settings: ResolvedSettings;
  access: Access;
  network: Network;
  defaultMode: Mode;
  /** The folder's settings that were left out for want of approval. */
  unapproved: TrustItem[];
  notices: string[];
}

/** `choices` are flags or picks in the panel, and win over everything else. */
export async function loadSetup(host: Host, choices: Settings[] = []): Promise<Setup> {
  const folders = host.root === undefined ? [] : projectFolders(host.root);
  const [project] = folders;
  const [{ layers, keys: config, notices }, approvals] = await Promise.all([
    readLayers(folders),
    project === undefined ? undefined : readApprovals(project),
  ]);
  const unapproved = trustItems(project ?? '', layers).filter(
    ({ digest }) => !host.trustAll && !approvals?.includes(digest),
  );
  const fromFiles = mergeSettings(layers.map((layer) => withoutItems(layer, unapproved)));

  const onUnset = (name: string): void => {
    notices.push(`The settings use the variable ${name}, which is not set.`);
  };
  const env = { ...expandVariables(fromFiles.env ?? {}, host.env, onUnset), ...host.env };
  const providers = expandVariables(fromFiles.providers ?? {}, env, onUnset);
  const settings = mergeSettings([
    fromFiles,
    { providers },
    ...settingsFromVariables(env),
    ...choices,
  ]);
  const keyring = gatherKeys({ editor: host.keys, env, config, settings });
  const isFolderTrusted = host.folderTrusted || Boolean(host.trustAll || approvals);
  return {
    ...keyring,
    folders,
    settings,
    access: { keys: keyring.keys, providers, env },
    network: { env, proxy: host.proxy, stallMs: settings.stallTimeout * 1000 },
    defaultMode: defaultModeOf(layers, isFolderTrusted),
    unapproved,
    notices,
  };
}

export const trustDigest = ({ unapproved }: Setup): string =>
  digestOf(unapproved.map(({ digest }) => digest).join());

export function trustProblem(setup: Setup): Problem | undefined {
  if (setup.unapproved.length === 0) return undefined;
  return {
    code: 'trust',
    message: 'This folder has settings that can run code or send your keys elsewhere.',
    hint: 'Approve them only if you trust where they came from.',
    remedy: {
      kind: 'trust',
      items: setup.unapproved.map(({ description }) => description),
      digest: trustDigest(setup),
    },
  };
}

export async function approveSetup({ folders: [project], unapproved }: Setup): Promise<void> {
  if (project !== undefined) await saveApprovals(project, unapproved);
}
