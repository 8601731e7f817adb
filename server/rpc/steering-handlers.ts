// The requests of the Import and Steering views. Each loads its code on first use.
import type { Steering } from '../importer/steering.ts';
import type { SteeringRequests } from '../protocol/steering-requests.ts';
import type { Host } from '../runtime/setup.ts';
import { gitFoldersOf } from '../workspace/git/folders.ts';
import type { Editor } from './editor/workspace.ts';
import { hostIn, requireRoot } from './folders.ts';
import type { HandlersOf } from './handlers.ts';

const authoring = () => import('../importer/authoring.ts');
const managing = () => import('../runtime/memory/manage.ts');
const merging = () => import('../importer/merge.ts');
const proposing = () => import('../importer/proposals.ts');

const rootsOf = (host: Host, folders: string[]): string[] => [
  ...new Set(folders.flatMap((folder) => hostIn(host, { folder }).root ?? [])),
];

export function steeringHandlers(editor: Editor): HandlersOf<SteeringRequests> {
  async function open(host: Host, mayPrompt: boolean): Promise<Steering> {
    const { openSteering } = await import('../importer/steering.ts');
    return openSteering(host, async (name) => {
      const { token } = await editor.ask('oxagen/editor/githubToken', { host: name, mayPrompt });
      return token;
    });
  }
  const toRead = (host: Host): Promise<Steering> => open(host, false);
  /** The person asked for a change, so they may be asked to sign in. */
  const toChange = (host: Host): Promise<Steering> => open(host, true);

  return {
    async 'oxagen/steering/importable'({ folders }, host) {
      const { importOnlyFiles } = await import('../importer/offer.ts');
      return { paths: await importOnlyFiles(await toRead(host), rootsOf(host, folders)) };
    },
    async 'oxagen/steering/overview'({ folders }, host) {
      const { overviewOf } = await import('../importer/overview.ts');
      return { overview: await overviewOf(await toRead(host), rootsOf(host, folders)) };
    },
    async 'oxagen/steering/repositories'({ folders }, host) {
      const { listRepositories } = await import('../importer/repositories.ts');
      const steering = await toRead(host);
      const roots = rootsOf(host, folders);
      return {
        repositories: await listRepositories(steering, roots),
        gitFolders: [...roots, steering.location.folder].flatMap(
          (folder) => gitFoldersOf(folder)?.common ?? [],
        ),
      };
    },
    async 'oxagen/steering/sync'(_params, host) {
      return { progress: await (await merging()).syncSteering(await toRead(host)) };
    },
    async 'oxagen/steering/scan'({ sources, folders }, host) {
      const { knownSources, scan } = await import('../importer/scan.ts');
      const steering = await toRead(host);
      const scanned = sources ?? (await knownSources(steering, rootsOf(host, folders)));
      return { scan: await scan(steering, scanned) };
    },
    async 'oxagen/steering/apply'({ request }, host) {
      const { applyImport } = await import('../importer/apply.ts');
      return { imported: await applyImport(await toChange(host), request) };
    },
    async 'oxagen/steering/proposedFiles'({ branch }, host) {
      return { files: await (await proposing()).proposedFiles(await toRead(host), branch) };
    },
    async 'oxagen/steering/merge'({ branch }, host) {
      return { progress: await (await merging()).mergeProposals(await toChange(host), [branch]) };
    },
    async 'oxagen/steering/close'({ branch }, host) {
      await (await proposing()).closeProposal(await toChange(host), branch);
    },
    async 'oxagen/steering/cleanUp'({ location }, host) {
      const { cleanUp } = await import('../importer/cleanup.ts');
      return { cleanup: await cleanUp(await toChange(host), location) };
    },
    async 'oxagen/steering/read'({ path }, host) {
      return { text: await (await authoring()).recordText(await toRead(host), path) };
    },
    async 'oxagen/steering/archive'({ path }, host) {
      return { proposal: await (await authoring()).archiveRecord(await toChange(host), path) };
    },
    async 'oxagen/steering/draftSkill'({ turn, folder }, host) {
      const { draftFromRun } = await import('../importer/skill-from-run.ts');
      const draft = await draftFromRun(requireRoot(host), turn);
      return { draft: { ...draft, project: folder ?? draft.project } };
    },
    async 'oxagen/steering/writeSkill'({ draft }, host) {
      return { proposal: await (await authoring()).writeSkill(await toChange(host), draft) };
    },
    async 'oxagen/steering/promote'({ memory, kind, force }, host) {
      const { promoteMemory } = await authoring();
      return { proposal: await promoteMemory(await toChange(host), memory, { kind, force }) };
    },
    async 'oxagen/steering/makeRule'({ memory }) {
      return { file: await (await import('../importer/memory-rule.ts')).promoteToRule(memory) };
    },
    async 'oxagen/steering/acceptMemory'({ memory }) {
      await (await managing()).accept(memory.project, memory.id);
    },
    async 'oxagen/steering/forgetMemory'({ memory }) {
      await (await managing()).forget(memory.project, memory.id);
    },
  };
}
