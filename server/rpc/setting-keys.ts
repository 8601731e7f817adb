// The keys that "Set a Setting" offers, from the schemas.
import { isSecretName } from '../config/keys.ts';
import { allowsType, propertiesOf, type Schema, schemaAt, schemaOf } from '../config/schema.ts';
import { parseAssignment } from '../config/set.ts';
import type { OwnFormat, SettingKey } from '../protocol/configuration-requests.ts';

function describe(format: OwnFormat, key: string): SettingKey {
  const { path, isList } = parseAssignment(format, key);
  const schema = schemaAt(format, path) ?? {};
  const isMap = schema.type === 'object';
  return {
    key,
    description: schema.description ?? '',
    choices: schema.enum ?? (schema.type === 'boolean' ? ['true', 'false'] : undefined),
    shape: (isList && 'list') || (isMap && 'map') || 'value',
    isSecret: allowsType(schema, 'string') && isSecretName(path.at(-1) ?? ''),
  };
}

function keysUnder(schema: Schema, prefix: string): string[] {
  return propertiesOf(schema)
    .filter(([name, { inactive }]) => !inactive && name !== '$schema')
    .flatMap(([name, child]) =>
      child.properties ? keysUnder(child, `${prefix}${name}.`) : `${prefix}${name}`,
    );
}

export function settingKeys(format: OwnFormat, only?: string): SettingKey[] {
  const keys = only === undefined ? keysUnder(schemaOf(format), '') : [only];
  return keys.map((key) => describe(format, key));
}
