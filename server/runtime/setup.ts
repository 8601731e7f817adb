// Reads everything that a turn depends on. It is read anew for each turn, and then stays fixed.
import { describeFinding, failureOf } from '../config/config-file.ts';
import {
  type Configuration,
  type ConfigurationRequest,
  loadConfiguration,
} from '../config/configuration.ts';
import { defaultModeOf } from '../config/default-mode.ts';
import type { Definition } from '../config/definitions/definition.ts';
import { loadDefinitions, missingSkillFolders } from '../config/definitions/load.ts';
import type { Settings } from '../config/generated/settings.js';
import { gatherKeys, type Keyring } from '../config/keys.ts';
import { memberAt } from '../config/schema.ts';
import { openSteering } from '../config/steering/open.ts';
import type { Steering } from '../config/steering/published.ts';
import { idleVariableNotes } from '../config/variables.ts';
import type { Network } from '../models/http.ts';
import type { Access } from '../models/route.ts';
import type { Throttle } from '../models/throttle.ts';
import type { DefinitionKind } from '../protocol/configuration.ts';
import type { Mode } from '../protocol/modes.ts';
import type { Problem } from '../protocol/problem.ts';
import { PROVIDER_IDS } from '../protocol/providers.ts';
import type { EditorState } from '../protocol/rpc.ts';
import { storedSecrets } from '../workspace/credentials.ts';
import type { DebugLog } from './debug-log.ts';
import { deviceSettingsOf } from './models/device-settings.ts';
import type { TurnPlugins } from './plugins/hooks.ts';

const MOST_NOTICES = 20;
const RESTRICTED = 'In Restricted Mode, this folder’s hooks, variables and endpoints are left out.';

/** What the editor or the command brings to a run. */
export interface Host extends EditorState, ConfigurationRequest {
  /** Takes the lines of the debug log. */
  onDebug?(line: string): void;
  isSealed?: boolean;
  /** The log is on, whatever the settings say. */
  isDebugging?: boolean;
}

/** What a setup was loaded from. */
export interface Origin {
  host: Host;
  choices: Settings[];
}

export interface Setup extends Configuration, Keyring {
  access: Access;
  network: Network;
  defaultMode: Mode;
  isFolderTrusted: boolean;
  /** What the person should know of the settings, short of an error. */
  notices: string[];
  /** Set in a worktree or a scratch copy of this project. */
  copyOf?: string;
  /** Its commands reach nothing beyond the copy. */
  isSealed?: boolean;
  /** Shared by the agents of a fleet. */
  throttle?: Throttle;
  origin: Origin;
  /** What is published for this repository. Absent when nothing is. */
  steering?: Steering;
  /** Absent while debugging is off. */
  debug?: DebugLog;
  /** Present once a turn has started them. */
  plugins?: TurnPlugins;
  /** All of a kind, as `loadDefinitions` gives them. They are read on first use. */
  definitions(kind: DefinitionKind): Promise<Definition[]>;
}

function noticesOf({ files, variablesUsed, env }: Configuration): string[] {
  const findings = files.flatMap((file) => {
    const { dialect, scope } = file.place;
    // Other tools' files are full of keys that are none of our business.
    const matters = ({ severity, code }: (typeof file.findings)[number]): boolean =>
      dialect === 'oxagen' || (scope !== 'user' && (severity === 'warning' || code === 'inactive'));
    return file.findings.filter(matters).map((finding) => describeFinding(file, finding));
  });
  const unset = [...variablesUsed].filter(([, value]) => value === undefined);
  return [
    ...findings,
    ...unset.map(([name]) => `The settings use the variable ${name}, which is not set.`),
    ...idleVariableNotes(env, variablesUsed),
  ].slice(0, MOST_NOTICES);
}

/** Throws when a settings file is broken. `choices` are flags or picks in the panel. */
export async function loadSetup(host: Host, choices: Settings[] = []): Promise<Setup> {
  const configuration = await loadConfiguration(host, choices);
  const { files, layers, settings, env, trust } = configuration;
  const failure = files.map(failureOf).find(Boolean);
  if (failure) throw failure;

  const stored = files.find(({ place }) => place.format === 'config')?.value;
  const config = Object.fromEntries(
    PROVIDER_IDS.map((provider) => [provider, memberAt(stored, [`${provider}Key`])]),
  );
  const keyring = gatherKeys({ editor: host.keys, env, config, settings });
  keyring.secrets.add(storedSecrets());
  const { providers = {}, enabledProviders: enabled, disabledProviders: disabled } = settings;
  const usesGateway = !disabled?.some((name) => /^(gateway|vercel)$/i.test(name));
  const keys = usesGateway ? keyring.keys : { ...keyring.keys, gateway: undefined };
  const isFolderTrusted = host.folderTrusted || trust.isFolderKnown;
  const loaded: Partial<Record<DefinitionKind, Promise<Definition[]>>> = {};
  const debug =
    host.onDebug && (host.isDebugging || settings.debug)
      ? (await import('./debug-log.ts')).debugLog(keyring.secrets, host.onDebug)
      : undefined;
  const stallMs = settings.stallTimeout * 1000;
  const network = { env, proxy: host.proxy, stallMs, traffic: debug?.traffic };
  const notices = [
    ...noticesOf(configuration),
    ...(host.isRestricted && trust.unapproved.length > 0 ? [RESTRICTED] : []),
  ];
  const steering = await openSteering(configuration, { copyOf: host.copyOf, notices });
  const hasServers = steering?.texts.keys().some((path) => path.startsWith('tools/servers/'));
  const servers = steering && hasServers && (await import('../config/steering/servers.ts'));
  const served = servers && (await servers.withSteeringServers(configuration, steering, notices));
  async function load(kind: DefinitionKind): Promise<Definition[]> {
    const urls = settings.skills?.urls ?? [];
    if (kind === 'skill' && urls.length > 0)
      notices.push(
        ...(await (await import('./definitions/fetched-skills.ts')).fetchSkills(urls, network)),
      );
    if (kind === 'skill') notices.push(...missingSkillFolders(configuration));
    return loadDefinitions(kind, configuration, steering);
  }
  return {
    ...configuration,
    ...served,
    ...keyring,
    access: {
      keys,
      providers,
      env,
      enabled,
      disabled,
      prices: settings.prices,
      device: deviceSettingsOf(configuration),
    },
    network,
    debug,
    defaultMode: defaultModeOf(layers, isFolderTrusted),
    isFolderTrusted,
    copyOf: host.copyOf,
    isSealed: host.isSealed,
    origin: { host, choices },
    steering,
    notices,
    definitions(kind) {
      loaded[kind] ??= load(kind);
      return loaded[kind];
    },
  };
}

/** When this is false, nothing of MCP is loaded. */
export const hasMcpServers = ({ settings }: Setup): boolean =>
  Object.keys(settings.mcpServers ?? {}).length > 0;

/** Covers what has been read so far. */
export function trustProblem({ trust }: Configuration): Problem | undefined {
  if (trust.unapproved.length === 0) return undefined;
  return {
    code: 'trust',
    message: 'There are settings here that can run code, or send your keys or files elsewhere.',
    hint: 'Approve them only if you trust where they came from.',
    remedy: {
      kind: 'trust',
      items: trust.unapproved.map(({ description }) => description),
      digest: trust.digest,
    },
  };
}
