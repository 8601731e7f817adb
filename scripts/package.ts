// npm run package [-- --target PLATFORM]
import { parseArgs } from 'node:util';
import { packageExtension } from './editor/vsix.ts';

try {
  const { values } = parseArgs({ options: { target: { type: 'string' } } });
  await packageExtension(values.target);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
