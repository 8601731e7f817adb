// An elicitation as a form, and the person's answer as the server expects it.
import type { ElicitRequestParams, ElicitResult } from '@modelcontextprotocol/client';
import type { ApprovalAnswer } from '../protocol/events.ts';
import { type Form, type FormField, type FormValue, faultOf } from '../protocol/form.ts';

interface Choices {
  enum?: string[];
  enumNames?: string[];
  oneOf?: { const: string; title: string }[];
  anyOf?: Choices['oneOf'];
}

/** The protocol's kinds of property, all in one. */
interface Property extends Choices, Partial<Record<Bound, number>> {
  type: 'string' | 'number' | 'integer' | 'boolean' | 'array';
  title?: string;
  description?: string;
  default?: FormValue;
  format?: string;
  items?: Choices;
}

type Bound = 'minimum' | 'maximum' | 'minLength' | 'maxLength' | 'minItems' | 'maxItems';

function optionsOf({ enum: values, enumNames, oneOf, anyOf }: Choices): FormField['options'] {
  return (
    (oneOf ?? anyOf)?.map((option) => ({ value: option.const, label: option.title })) ??
    values?.map((value, index) => ({ value, label: enumNames?.[index] ?? value }))
  );
}

function fieldOf(name: string, property: Property, isRequired: boolean): FormField {
  const { type, title = name, description, format } = property;
  const options = optionsOf(property.items ?? property);
  const textKind = options ? 'choice' : 'text';
  return {
    name,
    label: title,
    description,
    kind: type === 'string' ? textKind : type === 'array' ? 'choices' : type,
    isRequired,
    initial: property.default,
    options,
    least: property.minimum ?? property.minLength ?? property.minItems,
    most: property.maximum ?? property.maxLength ?? property.maxItems,
    format,
  };
}

/** Undefined for an address that is no web page, since opening that could start a program. */
export function formOf(server: string, params: ElicitRequestParams): Form | undefined {
  if (params.mode === 'url') {
    const page = URL.parse(params.url);
    // A user name can be made to look like the host.
    if (!page || !/^https?:$/.test(page.protocol) || page.username) return undefined;
    return { kind: 'form', server, message: params.message, fields: [], url: page.href };
  }
  const { properties, required = [] } = params.requestedSchema;
  const fields = Object.entries(properties).map(([name, property]) =>
    fieldOf(name, property as Property, required.includes(name)),
  );
  return { kind: 'form', server, message: params.message, fields };
}

/** With nobody to answer, the form is declined. */
export function resultOfAnswer({ fields, url }: Form, answer?: ApprovalAnswer): ElicitResult {
  if (!answer?.allow) return { action: 'decline' };
  if (url) return { action: 'accept' };
  const content = new Map<string, FormValue>();
  for (const field of fields) {
    const value = answer.values?.[field.name] ?? field.initial;
    if (faultOf(field, value)) return { action: 'cancel' };
    if (value !== undefined) content.set(field.name, value);
  }
  return { action: 'accept', content: Object.fromEntries(content) };
}
