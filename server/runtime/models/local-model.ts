// Tests a model of a local server, and makes it the user's own.
import { ownPlace, setValue } from '../../config/edit.ts';
import { Failure } from '../../core/failure.ts';
import { findLocalServer } from '../../models/local-servers.ts';
import { type Access, routeTo } from '../../models/route.ts';
import type { LocalChoice } from '../../protocol/local-servers.ts';
import { type Host, loadSetup } from '../setup.ts';
import { tryModel } from './key-test.ts';

/** The first request loads the weights. */
const PATIENCE_MS = 180_000;

/** A model that takes no tools would pass a test without one, and then fail every turn. */
const SAMPLE_TOOL = {
  name: 'wait',
  description: 'Does nothing.',
  inputSchema: { type: 'object', properties: {} },
};

/** An entry for another address stays as it is: its key must not go to this one. */
function entryName(wanted: string, baseUrl: string, { providers }: Access): string {
  let name = wanted;
  for (let n = 2; (providers[name]?.baseUrl ?? baseUrl) !== baseUrl; n++) name = `${wanted}-${n}`;
  return name;
}

/** Gives its slug. Nothing is saved unless the model answers. */
export async function adoptLocalModel(
  host: Host,
  { server: id, model }: LocalChoice,
): Promise<string> {
  const [{ access, network }, server] = await Promise.all([
    loadSetup(host),
    findLocalServer(id, host.env),
  ]);
  if (!server?.models.some(({ name }) => name === model)) {
    const hint = 'Check that its server still runs, and look again.';
    throw new Failure({ code: 'unknown-model', message: `${model} is no longer there.`, hint });
  }
  const baseUrl = `${server.address}/v1`;
  const provider = entryName(id, baseUrl, access);
  const slug = `${provider}/${model}`;
  const before = access.providers[provider];
  const providers = { [provider]: { ...before, baseUrl } };
  await tryModel(routeTo(slug, { ...access, providers }), { ...network, stallMs: PATIENCE_MS }, [
    SAMPLE_TOOL,
  ]);

  const usable = server.models.filter(
    ({ name, callsTools }) => name === model || callsTools !== false,
  );
  const told = usable.filter(({ readsImages }) => readsImages !== undefined);
  const entry = {
    baseUrl,
    models: [...new Set([...(before?.models ?? []), ...usable.map(({ name }) => name)])],
    readsImages: {
      ...Object.fromEntries(told.map(({ name, readsImages }) => [name, readsImages])),
      ...before?.readsImages,
    },
  };
  const place = ownPlace('user', '');
  // Key by key, so that the rest of an entry stays as it was written.
  for (const [key, value] of Object.entries(entry))
    await setValue(place, ['providers', provider, key], value);
  await setValue(place, ['model'], slug);
  return slug;
}
