import type { DeviceRequests, DownloadProgress } from '../protocol/device.ts';
import { loadSetup } from '../runtime/setup.ts';
import type { HandlersOf } from './handlers.ts';

const PROGRESS_EVERY_MS = 250;

const models = (): Promise<typeof import('../runtime/models/device-models.ts')> =>
  import('../runtime/models/device-models.ts');

export function deviceHandlers(
  report: (progress: DownloadProgress & { name: string }) => void,
): HandlersOf<DeviceRequests> {
  const pulls = new Map<string, AbortController>();
  return {
    'oxagen/deviceModels': async (_params, host) =>
      (await models()).listModels(await loadSetup(host)),
    async 'oxagen/offerModel'({ name }, host) {
      return {
        offer: await (await models()).offerModel(
          await loadSetup(host),
          name,
          new AbortController().signal,
        ),
      };
    },
    async 'oxagen/pullModel'({ name }, host) {
      const controller = pulls.get(name) ?? new AbortController();
      pulls.set(name, controller);
      const { signal } = controller;
      let reportedAt = 0;
      const onProgress = (progress: DownloadProgress): void => {
        if (progress.totalBytes && Date.now() - reportedAt < PROGRESS_EVERY_MS) return;
        if (progress.totalBytes) reportedAt = Date.now();
        report({ ...progress, name });
      };
      try {
        const [{ offerModel, pullModel }, setup] = await Promise.all([models(), loadSetup(host)]);
        await pullModel(setup, await offerModel(setup, name, signal), onProgress, signal);
        return {};
      } catch (error) {
        if (signal.aborted) return { isCancelled: true };
        throw error;
      } finally {
        pulls.delete(name);
      }
    },
    'oxagen/cancelPull': async ({ name }) => void pulls.get(name)?.abort(),
    'oxagen/useModel': async ({ name }, host) => ({
      model: await (await models()).useModel(await loadSetup(host), name),
    }),
    'oxagen/removeModel': async ({ name }, host) =>
      void (await (await models()).removeModel(await loadSetup(host), name)),
  };
}
