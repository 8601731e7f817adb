// Carries out what the Steering page asks: in the editor, or by passing it on to the server.
import * as vscode from 'vscode';
import type { Outcome } from '../../server/protocol/rpc.ts';
import type { InWindow, SteeringRequests } from '../../server/protocol/steering-requests.ts';
import type { EditorIntents, Intents } from '../../webview/steering/messages.ts';
import { input, pick, pickFolder, runSteps, succeeded, withoutIcons } from '../dialogs.ts';
import { openFile, workspaceFolders } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';
import { showProposedFiles, showText } from './documents.ts';

const MOST_TURNS = 200;

type Performers = {
  [Name in keyof EditorIntents]: (
    params: EditorIntents[Name]['params'],
  ) => Promise<EditorIntents[Name]['result'] | undefined>;
};

export const inWindow = (): InWindow => ({ folders: workspaceFolders().map(({ path }) => path) });

async function pickRepository(): Promise<{ location: string }> {
  const folders = workspaceFolders().map(({ name, path }) => ({
    label: `$(folder) ${withoutIcons(name)}`,
    description: withoutIcons(path),
    path,
  }));
  const byUrl = { label: '$(link) A git URL…', path: undefined };
  const { path } = await pick('Which repository?', [...folders, byUrl]);
  const placeHolder = 'https://github.com/owner/name';
  return { location: path ?? (await input({ prompt: 'The repository’s git URL', placeHolder })) };
}

async function pickTurn(server: ServerLink): Promise<EditorIntents['pick-turn']['result']> {
  const folder = await pickFolder();
  const { turns = [] } = succeeded(
    await server.request('oxagen/turns', { folder, limit: MOST_TURNS }),
  );
  const items = turns
    .filter(({ prompt }) => prompt)
    .map(({ id, prompt, status, time }) => ({
      id,
      label: withoutIcons(prompt),
      description: `${status}, ${new Date(time).toLocaleString()}`,
    }));
  if (items.length > 0) return { turn: (await pick('Which run?', items)).id, project: folder };
  const message = 'No run has been recorded in this folder.';
  return { problem: { code: 'usage', message, hint: 'Give the agent a task first.' } };
}

function performersOf(server: ServerLink): Performers {
  return {
    ready: async () => ({}),
    'pick-repository': pickRepository,
    'pick-turn': () => pickTurn(server),
    async 'open-file'({ path, line }) {
      await openFile(path, line);
    },
    async 'open-link'({ url }) {
      if (/^https?:\/\//.test(url)) await vscode.env.openExternal(vscode.Uri.parse(url));
    },
    async 'show-published'({ path }) {
      const { text, problem } = await server.request('oxagen/steering/read', {
        ...inWindow(),
        path,
      });
      if (text !== undefined) await showText(path, text);
      return { problem };
    },
    async 'review-branch'({ branch, title }) {
      const { files, problem } = await server.request('oxagen/steering/proposedFiles', {
        ...inWindow(),
        branch,
      });
      if (files) await showProposedFiles(title, files);
      return { problem };
    },
  };
}

export class SteeringIntents {
  private readonly performers: Performers;

  constructor(
    private readonly server: ServerLink,
    private readonly onGitFolders: (folders: string[]) => void,
  ) {
    this.performers = performersOf(server);
  }

  async handle(name: keyof Intents, params: object): Promise<Outcome> {
    let outcome: Outcome | undefined;
    try {
      await runSteps(async () => {
        outcome = await (name.startsWith('oxagen/steering/')
          ? this.passOn(name as keyof SteeringRequests, params)
          : this.performers[name as keyof EditorIntents](params as never));
      });
      return outcome ?? {};
    } catch (error) {
      return { problem: this.server.problemOf(name, error) };
    }
  }

  private async passOn(name: keyof SteeringRequests, params: object): Promise<Outcome> {
    const result = await this.server.request(name, { ...params, ...inWindow() });
    if ('gitFolders' in result && result.gitFolders) this.onGitFolders(result.gitFolders);
    return result;
  }
}
