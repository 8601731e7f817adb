// Keeps a copy on disk of the skills that each address of `skills.urls` serves.
import { existsSync, statSync } from 'node:fs';
import { mkdir, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod/v4';
import { messageOf } from '../../core/failure.ts';
import { formatBytes } from '../../core/text.ts';
import { ToolError } from '../../core/tool.ts';
import { type Network, proxyAgent } from '../../models/http.ts';
import { addressesOf, download, LARGEST_PAGE } from '../../tools/web/download.ts';
import { createWhole } from '../../workspace/drafts.ts';
import { fetchedSkillsFolder } from '../../workspace/places.ts';

const FRESH_MS = 24 * 60 * 60_000;
const REQUEST_MS = 5000;
const MOST_REDIRECTS = 5;
const MOST_FILES = 2000;
const MOST_BYTES = 100 * 1024 * 1024;
const AT_ONCE = 16;

const INDEX = z.object({
  skills: z.array(z.object({ name: z.string(), files: z.array(z.string()).default([]) })),
});

async function get(first: URL, network: Network): Promise<Buffer> {
  let url = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const agent = await proxyAgent(url, network);
    const addresses = agent ? [] : await addressesOf(url);
    const signal = AbortSignal.timeout(REQUEST_MS);
    const { status, location, body } = await download(url, addresses, agent, signal).catch(
      (error) => {
        if (signal.aborted)
          throw new Error(`${url.pathname} did not arrive within ${REQUEST_MS / 1000} s.`);
        if (!(error instanceof ToolError)) throw error;
        throw new Error(`${url.pathname} is over ${formatBytes(LARGEST_PAGE)}.`);
      },
    );
    if (status === 200) return body;
    if (status >= 400 || !location) throw new Error(`${url.pathname} gave HTTP ${status}.`);
    url = new URL(location, url);
  }
  throw new Error(`${first.pathname} redirects more than ${MOST_REDIRECTS} times.`);
}

/** Each file of each skill, as the parts of its path. */
function filesListedIn(index: Buffer): string[][] {
  let listed: z.infer<typeof INDEX>;
  try {
    listed = INDEX.parse(JSON.parse(new TextDecoder().decode(index)));
  } catch {
    throw new Error('Its index.json is not {"skills": [{"name": …, "files": […]}]}.');
  }
  const skills = listed.skills.filter(({ files }) => files.includes('SKILL.md'));
  if (skills.reduce((sum, { files }) => sum + files.length, 0) > MOST_FILES)
    throw new Error(`It lists over ${MOST_FILES} files.`);
  const paths = skills.flatMap(({ name, files }) =>
    files.map((file) => [name, ...file.split('/')]),
  );
  const stray = paths.find((parts) => parts.some((part) => /^\.{0,2}$|[\\/:]/.test(part)));
  if (stray) throw new Error(`${stray.join('/')} is not a path inside its skill.`);
  return paths;
}

async function copy(address: string, folder: string, network: Network): Promise<void> {
  if (!/^https?:\/\//i.test(address)) throw new Error('It must start with https://.');
  const base = address.replace(/(\/index\.json|\/)?$/, '/');
  const paths = filesListedIn(await get(new URL('index.json', base), network));
  await createWhole(folder, async (draft) => {
    let size = 0;
    while (paths.length > 0) {
      const batch = paths.splice(0, AT_ONCE).map(async (parts) => ({
        path: join(draft, ...parts),
        body: await get(new URL(parts.map(encodeURIComponent).join('/'), base), network),
      }));
      for (const { path, body } of await Promise.all(batch)) {
        size += body.length;
        if (size > MOST_BYTES) throw new Error(`Its files are over ${formatBytes(MOST_BYTES)}.`);
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, body, {
          mode: body.toString('latin1', 0, 2) === '#!' ? 0o700 : 0o600,
        });
      }
    }
    // Only now, so that a cut download never costs a good copy.
    await rm(folder, { recursive: true, force: true });
  });
}

/** Fetches what is missing or a day old. Resolves with a notice for each address that failed. */
export async function fetchSkills(urls: string[], network: Network): Promise<string[]> {
  const notices = urls.map(async (url) => {
    const folder = fetchedSkillsFolder(url);
    const fetchedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs;
    if (fetchedAt !== undefined && Date.now() - fetchedAt < FRESH_MS) return [];
    try {
      await copy(url, folder, network);
      return [];
    } catch (error) {
      const why = messageOf(error);
      const shown = url.replace(/\/\/[^/]*@/, '//');
      if (!existsSync(folder)) return `The skills at ${shown} could not be fetched. ${why}`;
      // Otherwise every turn without a network would wait again.
      await utimes(folder, new Date(), new Date());
      return `The skills at ${shown} could not be renewed, so their earlier copy is used. ${why}`;
    }
  });
  return (await Promise.all(notices)).flat();
}
