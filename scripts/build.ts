import { rm } from 'node:fs/promises';
import { bundleEditor } from './build/editor.ts';
import { compileSchemas } from './build/schemas.ts';
import { bundleServer } from './build/server.ts';

await rm('dist', { recursive: true, force: true });
await compileSchemas();
await Promise.all([bundleServer(), bundleEditor()]);
