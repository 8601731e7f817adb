import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { safeWrite } from '../workspace/safe-write.ts';
import { configFile } from './layers.ts';
import { readSettingsFile } from './settings-file.ts';

/** Changes one value of config.json and keeps its comments. A broken file is left alone. */
export async function setConfigValue(key: string, value: string): Promise<string> {
  const path = configFile();
  const text = (await readSettingsFile(path, 'config'))?.text ?? '{}\n';
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await safeWrite(path, applyEdits(text, modify(text, [key], value, { formattingOptions })), 0o600);
  return path;
}
