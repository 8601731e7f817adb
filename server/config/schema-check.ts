import type { ErrorObject, ValidateFunction } from 'ajv';
import { distance } from 'fastest-levenshtein';
import { isRecord } from '../core/text.ts';
import type { Finding, JsonDocument, KeyPath } from './json-document.ts';

/** The part of JSON Schema that is read at run time. `inactive` marks a key that has no effect. */
export interface Schema {
  type?: string | string[];
  enum?: string[];
  default?: unknown;
  inactive?: boolean;
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text in quotes',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list, in [ ]',
  object: 'an object, in { }',
};

/** A slip in one of these would drop a restriction, so it stops a run rather than warns. */
const GUARDING_KEYS = new Set(['permissions', 'deny', 'ask', 'defaultMode']);

export function likeliest(word: string, choices: string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');
  const [best] = choices
    .map((choice) => ({ choice, edits: distance(plain(word).slice(0, 100), plain(choice)) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(1, Math.min(2, word.length / 2.5))
    ? best.choice
    : undefined;
}

/** What is wrong with a value, to follow its name: "must be a number". */
export function complaintOf({ keyword, params, message }: ErrorObject): string {
  if (keyword === 'type') return `must be ${TYPE_NAMES[params.type] ?? params.type}`;
  if (keyword === 'enum') return `must be one of: ${params.allowedValues.join(', ')}`;
  if (keyword === 'required') return `needs "${params.missingProperty}"`;
  if (keyword === 'minLength') return 'must not be empty';
  return message ?? 'is not valid';
}

/** A JSON pointer as keys and indexes. */
function pathOf(pointer: string, root: unknown): KeyPath {
  let value = root;
  return pointer
    .split('/')
    .slice(1)
    .map((escaped) => {
      const segment = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      const key = Array.isArray(value) ? Number(segment) : segment;
      value = (value as Record<string, unknown>)[key];
      return key;
    });
}

const isEmpty = (value: unknown): boolean =>
  value === false || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);

/** Keys that the schema doesn't know, or that do nothing. */
function keyFindings(
  document: JsonDocument,
  schema: Schema,
  value: unknown,
  at: KeyPath,
): Finding[] {
  if (!isRecord(value)) return [];
  const { properties = {}, additionalProperties } = schema;
  return Object.entries(value).flatMap(([key, member]): Finding[] => {
    const path = [...at, key];
    const known = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    if (known === false) {
      const likely = likeliest(key, Object.keys(properties));
      const severity = GUARDING_KEYS.has(likely ?? key) ? 'error' : 'warning';
      const advice = likely ? `Did you mean "${likely}"?` : 'It has no effect.';
      const message = `"${path.join('.')}" is not a setting. ${advice}`;
      return [{ range: document.rangeOf(path, 'key'), severity, code: 'unknown-key', message }];
    }
    if (typeof known !== 'object') return [];
    if (!known.inactive) return keyFindings(document, known, member, path);
    if (isEmpty(member)) return [];
    const message = `"${path.join('.')}" has no effect in this version of Oxagen.`;
    return [{ range: document.rangeOf(path, 'key'), severity: 'info', code: 'inactive', message }];
  });
}

export function schemaFindings(
  document: JsonDocument,
  schema: Schema,
  validate: ValidateFunction,
): Finding[] {
  const { value } = document;
  if (value === undefined) return [];
  validate(value);
  const wrongValues = (validate.errors ?? [])
    .filter(({ keyword }) => keyword !== 'additionalProperties')
    .map((error): Finding => {
      const path = pathOf(error.instancePath, value);
      return {
        range: document.rangeOf(path, error.keyword === 'required' ? 'key' : 'value'),
        severity: 'error',
        code: 'invalid-value',
        message: `${path.length > 0 ? `"${path.join('.')}"` : 'The file'} ${complaintOf(error)}.`,
      };
    });
  return [...wrongValues, ...keyFindings(document, schema, value, [])];
}
