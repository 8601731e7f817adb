// Runs and the editor read a settings file through the same function, so they can't disagree.
import { readFile, stat } from 'node:fs/promises';
import type { ValidateFunction } from 'ajv';
import configSchema from '../../schemas/config.schema.json' with { type: 'json' };
import settingsSchema from '../../schemas/settings.schema.json' with { type: 'json' };
import { Failure, messageOf, undefinedIfMissing } from '../core/failure.ts';
import { formatBytes } from '../core/text.ts';
import { decodeText } from '../workspace/encoding.ts';
import { validate as validateConfig } from './generated/config.js';
import { validate as validateSettings } from './generated/settings.js';
import { type JsonDocument, LARGEST_DOCUMENT, lineAt, parseJsonDocument } from './json-document.ts';
import { type Schema, schemaFindings } from './schema-check.ts';

export const FORMATS = {
  settings: { schema: settingsSchema as Schema, validate: validateSettings },
  config: { schema: configSchema as Schema, validate: validateConfig },
} satisfies Record<string, { schema: Schema; validate: ValidateFunction }>;

export type Format = keyof typeof FORMATS;

export interface SettingsFile extends JsonDocument {
  path: string;
  text: string;
}

export function checkSettingsText(text: string, format: Format): JsonDocument {
  const { schema, validate } = FORMATS[format];
  const document = parseJsonDocument(text);
  const findings = [...document.findings, ...schemaFindings(document, schema, validate)];
  return { ...document, findings: findings.sort((a, b) => a.range.start - b.range.start) };
}

function broken(path: string, line: number, cause: string): Failure {
  return new Failure({
    code: 'settings',
    message: `${path}:${line}: ${cause}`,
    hint: 'Fix the file. Nothing runs until then, so that none of its rules is dropped.',
    remedy: { kind: 'open-file', path, line },
  });
}

async function readText(path: string): Promise<string | undefined> {
  const info = await stat(path).catch(undefinedIfMissing);
  if (!info) return undefined;
  const fits = info.isFile() && info.size <= LARGEST_DOCUMENT;
  const decoded = fits ? await decodeText(await readFile(path)) : undefined;
  if (decoded) return decoded.text;
  throw new Error(`This is not a text file of at most ${formatBytes(LARGEST_DOCUMENT)}.`);
}

/** Undefined when there is no such file. Throws when it has an error. */
export async function readSettingsFile(
  path: string,
  format: Format,
): Promise<SettingsFile | undefined> {
  const text = await readText(path).catch((error) => {
    throw broken(path, 1, messageOf(error));
  });
  if (text === undefined) return undefined;
  const document = checkSettingsText(text, format);
  const error = document.findings.find(({ severity }) => severity === 'error');
  if (error) throw broken(path, lineAt(text, error.range.start), error.message);
  return { ...document, path, text };
}
