// The setting `runtime.onDevice`, with paths that mean the same from any working folder.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Configuration } from '../../config/configuration.ts';
import { layersSetting } from '../../config/layers.ts';
import { type DeviceSettings, isLocalFile } from '../../models/device/store.ts';

export function deviceSettingsOf({ settings, layers, folders }: Configuration): DeviceSettings {
  const device: DeviceSettings = { ...settings.runtime?.onDevice };
  for (const key of ['cacheDir', 'modelId'] as const) {
    const path = device[key];
    if (!path || path.startsWith('~') || (key === 'modelId' && !isLocalFile(path))) continue;
    const [layer] = layersSetting(layers, ['runtime', 'onDevice', key]);
    if (!layer?.file) continue;
    const project = layer.file.place.folder ?? folders[0] ?? '';
    device[key] = resolve(layer.scope === 'user' ? homedir() : project, path);
  }
  return device;
}
