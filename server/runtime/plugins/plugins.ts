// Without any plugins, none of their code is loaded.
import { existsSync } from 'node:fs';
import { pluginFolders } from '../../config/places.ts';
import type { Setup } from '../setup.ts';

const hasPlugins = ({ settings, folders }: Setup): boolean =>
  Object.keys(settings.plugins ?? {}).length > 0 ||
  pluginFolders(folders).some(({ path }) => existsSync(path));

/** Lets `setup.trust` know what they need approved. */
export async function readPlugins(setup: Setup): Promise<void> {
  if (hasPlugins(setup)) (await import('./start.ts')).approvedPlugins(setup);
}

/** Once in a turn. From then on they are in `setup.plugins`, for every run and every model. */
export async function joinPlugins(
  setup: Setup,
  conversationId: string,
  signal: AbortSignal,
): Promise<void> {
  if (setup.plugins || !hasPlugins(setup)) return;
  const [{ startPlugins }, { turnPlugins }] = await Promise.all([
    import('./start.ts'),
    import('./hooks.ts'),
  ]);
  setup.plugins = await turnPlugins(
    await startPlugins(setup, signal),
    setup,
    conversationId,
    signal,
  );
}
