// A real steering repository beside a scratch project.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { recordPath, renderRecord } from '../../server/config/steering/record-fields.ts';
import { world } from './oxagen.ts';
import { cleanEnvironment, scratchFolder, writeFiles } from './project.ts';

export const REPOSITORY = 'example.com/acme/shop';
const ENVIRONMENT = cleanEnvironment(scratchFolder());
let clock = 1_700_000_000;

export function git(cwd, ...args) {
  const date = `${clock++} +0000`;
  return execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
    cwd,
    env: { ...ENVIRONMENT, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    stdio: 'pipe',
  })
    .toString()
    .trim();
}

export function commit(folder, files = {}) {
  writeFiles(folder, files);
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '--allow-empty', '-m', 'Change');
}

export function steeringRepository(files, folder = scratchFolder(), ...options) {
  mkdirSync(folder, { recursive: true });
  git(folder, 'init', '-q', '-b', 'main', ...options);
  commit(folder, files);
  return folder;
}

/** `from` is the source that it was imported from, such as `AGENTS.md#L3`. */
export function fieldsOf(lineage, { from, ...more } = {}) {
  return {
    schema: 'steering-record/v1',
    lineage,
    label: 'A record',
    kind: 'code-rule',
    force: 'must',
    scope: more.repos ? 'repository' : 'workspace',
    status: 'active',
    origin: 'user',
    provenance: from
      ? { source: 'import', uri: `oxagen:import/${from}` }
      : { source: 'proposal', uri: 'oxagen:written' },
    ...more,
  };
}

/** As one file, to spread among others. */
export function record(lineage, body, more) {
  const fields = fieldsOf(lineage, more);
  return { [recordPath(fields)]: renderRecord(fields, body) };
}

export const skill = (name, body, more) =>
  record(`acme.${name}`, body, { kind: 'skill', name, description: `About ${name}.`, ...more });

export const budget = (tokens) => ({
  'steering/governance.toml': `schema = "governance/v1"\nmode = "solo"\n[steering]\nalways_on_tokens = ${JSON.stringify(tokens)}\n`,
});

/** A world whose project is `REPOSITORY`, and whose local steering repository publishes `published`. */
export async function steeredWorld(published, options) {
  const place = await world(options);
  git(place.root, 'init', '-q');
  git(place.root, 'remote', 'add', 'origin', `https://${REPOSITORY}.git`);
  const steering = steeringRepository(published, join(place.home, '.oxagen/steering/local'));
  return { ...place, steering };
}
