// A form that an MCP server asks a person to fill in. The panel and the terminal check it alike.

export type FormValue = string | number | boolean | string[];

export interface FormField {
  name: string;
  label: string;
  description?: string;
  kind: 'text' | 'number' | 'integer' | 'boolean' | 'choice' | 'choices';
  isRequired: boolean;
  initial?: FormValue;
  options?: { value: string; label: string }[];
  /** Bounds on a number, on the length of a text, or on how many are chosen. */
  least?: number;
  most?: number;
  /** `email`, `uri`, `date` or `date-time`. */
  format?: string;
}

export interface Form {
  kind: 'form';
  server: string;
  message: string;
  fields: FormField[];
  /** A web page on which the person answers, in the place of any fields. */
  url?: string;
}

const isDate = (shape: RegExp) => (text: string) =>
  shape.test(text) && !Number.isNaN(Date.parse(text));

const FORMATS = new Map<string, [isValid: (text: string) => boolean, fault: string]>([
  ['email', [(text) => /^[^\s@]+@[^\s@]+$/.test(text), 'Give an email address.']],
  ['uri', [(text) => URL.canParse(text), 'Give a whole address, such as https://example.com.']],
  ['date', [isDate(/^\d{4}-\d\d-\d\d$/), 'Give a date, such as 2030-12-31.']],
  [
    'date-time',
    [
      isDate(/^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/i),
      'Give a date and a time, such as 2030-12-31T09:00:00Z.',
    ],
  ],
]);

/** What was typed into a field, as the type that the field takes. Undefined when it is empty. */
export function valueOfText({ kind }: FormField, text: string): FormValue | undefined {
  if (text.trim() === '') return undefined;
  if (kind === 'number' || kind === 'integer') return Number(text);
  if (kind === 'choices') return text.split(',').map((item) => item.trim());
  if (kind === 'boolean' && /^\s*(y|yes|true|n|no|false)\s*$/i.test(text))
    return /^\s*[yt]/i.test(text);
  return text;
}

function outOfBounds({ least, most }: FormField, size: number, unit: string): string | undefined {
  if (least !== undefined && size < least) return `Give at least ${least}${unit}.`;
  return most !== undefined && size > most ? `Give at most ${most}${unit}.` : undefined;
}

/** What is wrong with a value, if anything is. */
export function faultOf(field: FormField, value: FormValue | undefined): string | undefined {
  const { kind, options = [], format = '' } = field;
  if (value === undefined) return field.isRequired ? 'This is required.' : undefined;
  switch (kind) {
    case 'boolean':
      return typeof value === 'boolean' ? undefined : 'Give yes or no.';
    case 'integer':
      return Number.isInteger(value) ? outOfBounds(field, +value, '') : 'Give a whole number.';
    case 'number':
      return Number.isFinite(value) ? outOfBounds(field, +value, '') : 'Give a number.';
    case 'choice':
    case 'choices': {
      const chosen = [value].flat();
      const known = options.map((option) => option.value);
      return chosen.every((item) => known.includes(String(item)))
        ? outOfBounds(field, chosen.length, '')
        : `Choose from: ${known.join(', ')}.`;
    }
    case 'text': {
      const [isValid, fault] = FORMATS.get(format) ?? [];
      if (isValid && !isValid(String(value))) return fault;
      return outOfBounds(field, [...String(value)].length, ' characters');
    }
  }
}
