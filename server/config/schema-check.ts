import type { ErrorObject, ValidateFunction } from 'ajv';
import { distance } from 'fastest-levenshtein';
import { isRecord } from '../core/text.ts';
import type { ConfigDocument, Finding, KeyPath } from './document.ts';
import type { Place } from './places.ts';
import {
  childSchema,
  memberAt,
  propertiesOf,
  type Schema,
  schemaOf,
  validatorOf,
} from './schema.ts';

type Reading = Pick<Place, 'format' | 'dialect'>;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

/** By the start of the pattern. */
const PATTERN_NAMES: [string, string][] = [
  ['^off$', 'a number or "off"'],
  ['^[a-z0-9](', 'lower-case letters and digits, with dots or hyphens between'],
  ['^[a-z0-9][', 'lower-case letters, digits and hyphens'],
  ['^oxagen:', 'oxagen:credential/ and a name, never the key itself'],
  ['^[^A-Z/]', 'host/owner/name, in lower case'],
  ['^\\S+__', 'server__tool or server__*'],
];

/** In our own files, a slip in one of these would drop a restriction, so it is an error. */
const GUARDING_KEYS =
  /^(permissions?|deny|ask|defaultMode|tools|disallowedTools|guard-.*|PreToolUse)$/;

/** Claude Code overlooks a wrong value. So can we, unless it might have been a restriction. */
const RESTRICTING = /^(permission|guard-|hooks$|disable|enabled$)|tools$/i;

const OWNERS = { oxagen: 'Oxagen', claude: 'Claude Code', neoism: 'Neoism', oculus: 'Oculus' };

/** Two letters that have changed places are one slip. */
function slips(word: string, choice: string): number {
  const edits = distance(word, choice);
  const letters = (text: string): string => [...text].sort().join('');
  return edits === 2 && letters(word) === letters(choice) ? 1 : edits;
}

export function likeliest(word: string, choices: string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');
  const [best] = choices
    .map((choice) => ({ choice, edits: slips(plain(word).slice(0, 100), plain(choice)) }))
    .sort((a, b) => a.edits - b.edits);
  const tolerated = Math.max(1, Math.min(2, word.length / 2.5));
  return best && best.edits <= tolerated ? best.choice : undefined;
}

/** What is wrong with a value, to follow its name: "must be a number". */
export function complaintOf({ keyword, params, message }: ErrorObject): string {
  if (keyword === 'type') {
    return `must be ${[params.type]
      .flat()
      .map((type) => TYPE_NAMES[type] ?? type)
      .join(' or ')}`;
  }
  if (keyword === 'enum') return `must be one of: ${params.allowedValues.join(', ')}`;
  if (keyword === 'required') return `needs "${params.missingProperty}"`;
  if (keyword === 'minLength' || (keyword === 'minItems' && params.limit === 1))
    return 'must not be empty';
  if (keyword === 'maxLength') return `must be at most ${params.limit} characters long`;
  if (keyword !== 'pattern') return message ?? 'is not valid';
  const named = PATTERN_NAMES.find(([start]) => params.pattern.startsWith(start));
  if (named) return `must be ${named[1]}`;
  return params.pattern.includes('allow')
    ? 'must be allow, ask or deny'
    : 'must be a duration, such as 5m';
}

/** A JSON pointer as keys and indexes. */
function pathOf(pointer: string, root: unknown): KeyPath {
  const path: KeyPath = [];
  for (const escaped of pointer.split('/').slice(1)) {
    const segment = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    path.push(Array.isArray(memberAt(root, path)) ? Number(segment) : segment);
  }
  return path;
}

const isEmpty = (value: unknown): boolean =>
  value === false || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);

/** The block, at most two levels down, that does take this key. */
function homeOf(key: string, schema: Schema, at: string[] = []): string[] | undefined {
  if (memberAt(schema.properties, [key])) return at;
  if (at.length === 2) return undefined;
  return propertiesOf(schema)
    .map(([name, child]) => homeOf(key, child, [...at, name]))
    .find(Boolean);
}

class KeyChecker {
  readonly findings: Finding[] = [];

  constructor(
    private readonly document: ConfigDocument,
    private readonly text: string,
    private readonly place: Reading,
  ) {}

  check(schema: Schema, value: unknown, at: KeyPath, isInactive: boolean): void {
    const members = Array.isArray(value)
      ? value.entries()
      : Object.entries(isRecord(value) ? value : {});
    for (const [key, member] of members) {
      const path = [...at, key];
      const child = childSchema(schema, key);
      if (!child) {
        if (schema.additionalProperties === false && typeof key === 'string')
          this.unknown(path, schema);
        continue;
      }
      if (child.inactive && !isInactive && !isEmpty(member)) {
        this.report(
          path,
          'info',
          'inactive',
          `"${path.join('.')}" has no effect in this version of Oxagen.`,
        );
      }
      this.check(child, member, path, isInactive || Boolean(child.inactive));
    }
  }

  private unknown(path: KeyPath, parent: Schema): void {
    const { dialect, format } = this.place;
    const key = String(path.at(-1));
    const isOwn = dialect === 'oxagen';
    const likely = likeliest(key, Object.keys(parent.properties ?? {}));
    // Claude Code has many keys that we don't know, some with names that we use elsewhere.
    const isMovable = dialect !== 'claude' || /^(allow|ask|deny|defaultMode)$/.test(key);
    const home = isMovable ? homeOf(key, schemaOf(format)) : undefined;
    const severity = isOwn && GUARDING_KEYS.test(likely ?? key) ? 'error' : 'warning';
    if (home) {
      const where = home.length > 0 ? `inside "${home.join('.')}"` : 'at the top level';
      this.report(
        path,
        severity,
        'misplaced-key',
        `"${key}" has no effect here. It belongs ${where}.`,
      );
    } else if (likely) {
      const range = this.document.rangeOf(path, 'key');
      const text = this.text.slice(range.start, range.end).replace(key, () => likely);
      const fix = { title: `Change to "${likely}"`, edits: [{ range, text }] };
      this.report(
        path,
        severity,
        'unknown-key',
        `"${path.join('.')}" is not a key. Did you mean "${likely}"?`,
        fix,
      );
    } else if (isOwn) {
      this.report(
        path,
        severity,
        'unknown-key',
        `"${path.join('.')}" is not a key. It has no effect.`,
      );
    } else {
      const message = `"${path.join('.')}" is left to ${OWNERS[dialect]}. It has no effect in Oxagen.`;
      this.report(path, 'info', 'foreign-key', message);
    }
  }

  private report(
    path: KeyPath,
    severity: Finding['severity'],
    code: string,
    message: string,
    fix?: Finding['fix'],
  ): void {
    this.findings.push({ range: this.document.rangeOf(path, 'key'), severity, code, message, fix });
  }
}

export async function schemaFindings(
  document: ConfigDocument,
  text: string,
  place: Reading,
): Promise<Finding[]> {
  return findingsBy(await validatorOf(place.format), document, text, place);
}

/** A wrong value that is only warned about is taken out of the document's value. */
export function findingsBy(
  validate: ValidateFunction,
  document: ConfigDocument,
  text: string,
  place: Reading,
): Finding[] {
  const { value } = document;
  if (value === undefined) return [];
  validate(value);
  const overlooked: KeyPath[] = [];
  const wrongValues = (validate.errors ?? [])
    .filter(({ keyword }) => keyword !== 'additionalProperties' && keyword !== 'if')
    .map((error): Finding => {
      const path = pathOf(error.instancePath, value);
      const range = document.rangeOf(path, error.keyword === 'required' ? 'key' : 'value');
      const given = memberAt(value, path);
      const likely =
        typeof given === 'string' ? likeliest(given, error.params.allowedValues ?? []) : undefined;
      const member = path.slice(0, path.findLastIndex((key) => typeof key === 'string') + 1);
      const isOverlooked =
        place.dialect === 'claude' &&
        member.length > 0 &&
        error.keyword !== 'required' &&
        !path.some((key) => RESTRICTING.test(String(key))) &&
        // Without its arguments, such as --read-only, a program does something else.
        (member.at(-1) !== 'args' || memberAt(value, member) === null);
      if (isOverlooked) overlooked.push(member);
      return {
        range,
        severity: isOverlooked ? 'warning' : 'error',
        code: 'invalid-value',
        message: `${path.length > 0 ? `"${path.join('.')}"` : 'The file'} ${complaintOf(error)}.${isOverlooked ? ' It is left out.' : ''}`,
        fix: likely
          ? { title: `Change to "${likely}"`, edits: [{ range, text: JSON.stringify(likely) }] }
          : undefined,
      };
    });
  for (const path of overlooked) {
    const holder = memberAt(value, path.slice(0, -1));
    if (isRecord(holder)) Reflect.deleteProperty(holder, path.at(-1) ?? '');
  }
  const keys = new KeyChecker(document, text, place);
  keys.check(schemaOf(place.format), value, [], false);
  return [...wrongValues, ...keys.findings];
}
