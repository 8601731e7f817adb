// A root neoism.json holds Neoism's "agent" block bare, where "agent" names agents. People also
// write it as they do .neoism/config.json, with the block around the settings.
import { isRecord } from '../core/text.ts';
import type { ConfigDocument, Finding } from './document.ts';
import { childSchema, memberAt, schemaAt, schemaOf } from './schema.ts';

const isSetting = (key: string): boolean =>
  key !== '$schema' && childSchema(schemaOf('neoism-agent'), key) !== undefined;

/** An agent may have a setting's name, such as "formatter". */
const isAgent = (name: string, value: unknown): boolean =>
  isRecord(value) &&
  Object.keys(value).some((field) => schemaAt('neoism-agent', ['agent', name, field]));

function settingInBlock(value: unknown): string | undefined {
  const block = memberAt(value, ['agent']);
  return Object.entries(isRecord(block) ? block : {}).find(
    ([key, member]) => isSetting(key) && !isAgent(key, member),
  )?.[0];
}

const settingBesideBlock = (value: unknown): string | undefined =>
  Object.keys(value ?? {}).find((key) => key !== 'agent' && isSetting(key));

export const isWrapped = (value: unknown): boolean =>
  settingInBlock(value) !== undefined && settingBesideBlock(value) === undefined;

/** Read in either way, a file with settings in both places would lose some. */
export function halfWrappedFindings({ value, rangeOf }: ConfigDocument): Finding[] {
  const [inside, beside] = [settingInBlock(value), settingBesideBlock(value)];
  if (inside === undefined || beside === undefined) return [];
  const message = `"${inside}" is inside the "agent" block, but "${beside}" is beside it. Put all settings in one of the two places.`;
  return [{ range: rangeOf(['agent'], 'key'), severity: 'error', code: 'misplaced-key', message }];
}
