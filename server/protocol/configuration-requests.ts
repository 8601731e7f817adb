// What the palette's configuration commands ask of the server, and what they are told.
import type { DefinitionKind, DefinitionSummary, Dialect, Origin, Scope } from './configuration.ts';
import type { Decision } from './log.ts';
import type { CheckKind, InFolder, Method, Outcome } from './rpc.ts';

export interface SettingsFile {
  path: string;
  /** The path as it is shown: from the folder, or from `~`. */
  label: string;
  scope: Scope;
  dialect: Dialect;
  isUserConfig: boolean;
  exists: boolean;
  errors: number;
  warnings: number;
}

export interface ListedDefinition extends DefinitionSummary {
  line: number;
  /** Its file as it is shown, or "built in". */
  source: string;
}

/** Our own two kinds of file: settings.json in any scope, and the user's config.json. */
export type OwnFormat = 'settings' | 'config';

export interface SettingKey {
  /** Dotted. */
  key: string;
  description: string;
  /** Every value that it can take, when they are few. */
  choices?: string[];
  /** A value is added to a `list`. The keys of a `map` are the user's own names. */
  shape: 'value' | 'list' | 'map';
  isSecret: boolean;
}

export interface ValueInEffect {
  text: string;
  scope: Origin['scope'];
  /** The variable, or the file as it is shown. */
  source?: string;
  file?: string;
  line: number;
}

export interface PageSetting extends SettingKey {
  /** What Oxagen's own file of each scope says. */
  written: Partial<Record<Scope, string>>;
  /** The value that wins, or every item of a list. */
  inEffect: ValueInEffect[];
}

/** The effective settings as JSON with comments. Each comment that names a file has a link. */
export interface SettingsListing {
  text: string;
  /** `row` and the columns count from 0, in `text`. `line` counts from 1, in `file`. */
  links: { row: number; start: number; end: number; file: string; line: number }[];
}

/** `overriddenBy` names the source that still wins over what was written. */
export type Written = Outcome & { file?: string; overriddenBy?: string };

export interface ConfigurationRequests {
  /** Lowest first. Other tools' files are listed only if they exist. */
  'oxagen/settingsFiles': Method<InFolder, Outcome & { files?: SettingsFile[] }>;
  /** Where the folder's configuration can lie outside it. */
  'oxagen/outerPlaces': Method<InFolder, Outcome & { places?: { base: string; glob: string }[] }>;
  'oxagen/initSettings': Method<InFolder & { scope: Scope }, Written>;
  /** Every key that has an effect, or with `key` just that one. */
  'oxagen/settingKeys': Method<
    { format: OwnFormat; key?: string },
    Outcome & { keys?: SettingKey[] }
  >;
  /** With no `text`, the key is taken out of the scope's file. */
  'oxagen/setSetting': Method<InFolder & { key: string; text?: string; scope: Scope }, Written>;
  'oxagen/setConfig': Method<InFolder & { key: string; text: string }, Written>;
  'oxagen/pageSettings': Method<
    InFolder & { keys: string[] },
    Outcome & { settings?: PageSetting[] }
  >;
  'oxagen/effectiveSettings': Method<InFolder, Outcome & Partial<SettingsListing>>;
  'oxagen/definitions': Method<
    InFolder & { kind: DefinitionKind },
    Outcome & { definitions?: ListedDefinition[] }
  >;
  'oxagen/newDefinition': Method<
    InFolder & { kind: DefinitionKind; name: string; scope: Scope },
    Written
  >;
  /** What the gate would say in the default mode. Nothing is run. */
  'oxagen/check': Method<
    InFolder & { kind: CheckKind; subject: string },
    Outcome & { decision?: Decision }
  >;
}
