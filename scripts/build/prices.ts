import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { runInNewContext } from 'node:vm';
import type { Provider } from '@pydantic/genai-prices';
import type { Plugin } from 'esbuild';

const FOLDER = 'dist/core/prices';
/** The library opens with its list of providers, which is nearly all of it. */
const PROVIDERS = /(?<=^const \w+ = )\[\n.*?\n\]/s;

/** A run asks for the prices of one or two providers, so each one's models go in a file. */
export const withPricesBeside: Plugin = {
  name: 'with-prices-beside',
  setup(bundler) {
    bundler.onLoad({ filter: /genai-prices.dist.index\.js$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const literal = PROVIDERS.exec(source)?.[0];
      if (!literal) throw new Error(`${path} no longer opens with its providers.`);
      await mkdir(FOLDER, { recursive: true });
      const providers: string[] = [];
      for (const provider of runInNewContext(literal) as Provider[]) {
        const { models, extractors: _unused, ...rest } = provider;
        await writeFile(`${FOLDER}/${rest.id}.json`, JSON.stringify(models));
        const getter = `get models() { return readBeside('./prices/${rest.id}.json'); }`;
        providers.push(`{ ...${JSON.stringify(rest)}, ${getter} }`);
      }
      const preamble = `import { createRequire } from 'node:module';
        const readBeside = createRequire(import.meta.filename);`;
      return { contents: preamble + source.replace(literal, () => `[${providers.join(',')}]`) };
    });
  },
};
