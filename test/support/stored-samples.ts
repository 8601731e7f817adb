// Lays out what a release stored, from test/fixtures/stored/, in a scratch home and project.
import { createHash } from 'node:crypto';
import { globSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeRepository, commit, gitIn } from './importing.ts';
import { remoteFixture } from './mcp/servers.ts';
import { world } from './oxagen.ts';
import { writeFiles } from './project.ts';

export const SAMPLES = 'test/fixtures/stored/1';

/** The names of folders are part of the format, so they are worked out here and not by the product. */
const hashOf = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);

function sampleFiles(folder, values) {
  const filled = (text) => text.replace(/\{\{(\w+)\}\}/g, (whole, name) => values[name] ?? whole);
  const paths = globSync(['**/*', '**/.*', '.*/**/*'], { cwd: join(SAMPLES, folder) });
  return Object.fromEntries(
    paths
      .filter((path) => statSync(join(SAMPLES, folder, path)).isFile())
      .map((path) => {
        const bytes = readFileSync(join(SAMPLES, folder, path));
        return [path, path.endsWith('.db') ? bytes : filled(bytes.toString())];
      }),
  );
}

/** `authorizations` has the header of each request to the samples' MCP servers. */
export async function storedWorld(options) {
  const authorizations = new Set();
  const { origin } = await remoteFixture({}, ({ url, headers }) => {
    authorizations.add(`${url} ${headers.authorization}`);
  });
  const place = await world(options);
  const [root, user] = [join(place.root, 'shop'), join(place.home, '.oxagen')];
  const data = join(user, 'workspaces', `shop-${hashOf(root)}`);
  const steering = join(user, 'steering/local');
  const values = {
    root,
    rootHash: hashOf(root).slice(0, 8),
    home: place.home,
    data,
    server: origin,
  };

  for (const folder of [root, steering]) mkdirSync(folder, { recursive: true });
  codeRepository(sampleFiles('project', values), {}, root);
  codeRepository(sampleFiles('steering', values), {}, steering);
  const [branch] = Object.keys(
    JSON.parse(readFileSync(`${SAMPLES}/user/steering/state/state.json`)).opened,
  );
  gitIn(steering, 'switch', '--quiet', '--create', branch);
  commit(steering, sampleFiles('steering-pr', values));
  values.proposal = gitIn(steering, 'rev-parse', 'HEAD');
  gitIn(steering, 'switch', '--quiet', 'main');

  writeFiles(data, sampleFiles('workspace', values));
  writeFiles(user, sampleFiles('user', values));
  writeFiles(place.home, sampleFiles('home', values));
  const state = join(user, `steering/state/${hashOf(steering)}.json`);
  renameSync(join(user, 'steering/state/state.json'), state);
  const account = hashOf(JSON.stringify([origin, 'acme', 'shop']));
  renameSync(join(user, 'knowledge/replica-1.db'), join(user, `knowledge/${account}-1.db`));

  const run = (args, more) => place.run(args, { cwd: root, ...more });
  async function json(...args) {
    const { stdout, stderr } = await run([...args, '--json']);
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }
  const read = (name) => readFileSync(join(root, name), 'utf8');
  return { ...place, root, user, data, state, steering, branch, authorizations, run, json, read };
}
