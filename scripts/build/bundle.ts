import { type BuildOptions, type BuildResult, build } from 'esbuild';

/** Each source file that has left code in a bundle, for the third-party notices. */
export const bundledFiles = new Set<string>();

export async function bundle<Options extends BuildOptions>(
  options: Options,
): Promise<BuildResult<Options>> {
  const result = await build({ ...(options as BuildOptions), metafile: true });
  for (const { inputs } of Object.values(result.metafile.outputs)) {
    for (const [file, { bytesInOutput }] of Object.entries(inputs))
      if (bytesInOutput > 0) bundledFiles.add(file);
  }
  return result as BuildResult<Options>;
}
