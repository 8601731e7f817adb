// A server, with the few things that these tests do again and again.
import assert from 'node:assert/strict';
import { startServer } from '../../support/language-client.ts';

export async function openWindow(place, variables = {}) {
  const environment = { ...place.environment, ...variables };
  const server = await startServer({ root: place.root, environment }, { folderTrusted: true });
  const ends = () => server.events().filter(({ type }) => type === 'end');

  async function succeed(name, params) {
    const answer = await server.ask(name, params);
    assert.equal(answer.problem, undefined, `${name}: ${answer.problem?.message}`);
    return answer;
  }

  /** Resolves with the turn's end, or with the refusal to begin it. */
  async function turn(text, params) {
    await succeed('open', params);
    await server.until(() => server.batches.some(({ reset }) => reset));
    const before = ends().length;
    const answer = await server.ask('send', { text, mode: 'bypass', ...params });
    return answer.problem ? answer : server.next('end', before + 1);
  }

  async function importAll() {
    const folders = [place.root];
    const { scan } = await succeed('steering/scan', { folders });
    const request = { repositories: scan.repositories, cleanup: false };
    if (scan.repositories.some(({ files }) => files.some(({ selected }) => selected)))
      await succeed('steering/apply', { folders, request });
    const { overview } = await succeed('steering/overview', { folders });
    for (const { branch } of overview.proposals)
      await succeed('steering/merge', { folders, branch });
  }

  return { ...server, succeed, turn, importAll };
}
