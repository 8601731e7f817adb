// npm run package [-- --target PLATFORM|host]
import { parseArgs } from 'node:util';
import { HOST_TARGET, packageExtension, RELEASE_TARGETS } from './editor/vsix.ts';

try {
  const { target } = parseArgs({ options: { target: { type: 'string' } } }).values;
  const only = target === 'host' ? HOST_TARGET : target;
  for (const each of only === undefined ? RELEASE_TARGETS : [only]) await packageExtension(each);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
