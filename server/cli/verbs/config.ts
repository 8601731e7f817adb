import { configValues, setConfig } from '../../config/set.ts';
import { usageFailure } from '../arguments.ts';
import { printJson, printLines, printTable } from '../output.ts';
import type { Verb } from '../verbs.ts';

const asText = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value);

export const configVerb: Verb = async ({ words: [key, text, ...rest], json }) => {
  if (rest.length > 0) throw usageFailure('Use: oxagen config [KEY [VALUE]]');
  if (key !== undefined && text !== undefined) {
    const file = await setConfig(key, text);
    if (json) printJson({ file });
    else printLines([`Wrote ${file}`]);
    return 0;
  }
  const values = await configValues(key);
  if (json) printJson(values);
  else if (key) printLines(Object.values(values).map(asText));
  else printTable(Object.entries(values).map(([name, value]) => [name, asText(value)]));
  return 0;
};
