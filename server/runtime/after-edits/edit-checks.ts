// Has the `lsp` setting's servers check the files that the agent edits and no editor has open.
import { extname } from 'node:path';
import {
  type ChosenProgram,
  LANGUAGE_SERVERS,
  type ProgramSetting,
  programsFor,
  type Surroundings,
} from '../../config/file-programs.ts';
import { errorEntries, newAmong } from '../../context/new-errors.ts';
import type { EntryBody } from '../../protocol/log.ts';
import type { EditorError } from '../../protocol/review-requests.ts';
import { decodeText } from '../../workspace/encoding.ts';
import { LanguageServer } from '../../workspace/processes/language-server.ts';
import { kept } from '../../workspace/processes/service.ts';
import { unlessAborted } from '../../workspace/waiting.ts';
import type { RecordingWorkspace } from '../checkpoints.ts';

const LANGUAGES: Record<string, string> = {
  typescript: 'ts mts cts',
  typescriptreact: 'tsx',
  javascript: 'js mjs cjs',
  javascriptreact: 'jsx',
  python: 'py pyi',
  rust: 'rs',
  ruby: 'rb',
  csharp: 'cs',
  kotlin: 'kt',
  cpp: 'cc cxx hh hpp h',
  shellscript: 'sh',
  yaml: 'yml',
};

function languageOf(path: string): string {
  const ending = extname(path).slice(1);
  return Object.keys(LANGUAGES).find((id) => LANGUAGES[id]?.split(' ').includes(ending)) ?? ending;
}

interface Check {
  program: ChosenProgram;
  server: LanguageServer;
  path: string;
  /** What was wrong before the edit. Undefined if that is unknown. */
  known: Promise<EditorError[] | undefined>;
}

interface Parts extends Surroundings {
  isOpenInEditor(path: string): boolean;
  notify(text: string): void;
  signal: AbortSignal;
}

export function checkingEdits(
  workspace: RecordingWorkspace,
  setting: ProgramSetting,
  parts: Parts,
): RecordingWorkspace {
  let checks: Check[] = [];
  const failed = new Set<string>();

  async function errorsOf(
    { program, server, path }: Omit<Check, 'known'>,
    bytes?: Buffer,
  ): Promise<EditorError[] | undefined> {
    const text = bytes && (await decodeText(bytes))?.text;
    return text === undefined
      ? []
      : server.errorsIn(path, program.language ?? languageOf(path), text);
  }

  function watch(path: string, before?: Buffer): void {
    if (parts.isOpenInEditor(path) || checks.some((check) => check.path === path)) return;
    for (const program of programsFor(path, setting, LANGUAGE_SERVERS, parts)) {
      if (failed.has(program.name)) continue;
      const { argv, root, env, initializationOptions, settings } = program;
      const server = kept(LanguageServer, {
        argv,
        root,
        env: { ...parts.env, ...env },
        initializationOptions,
        settings,
      });
      checks.push({ program, server, path, known: errorsOf({ program, server, path }, before) });
    }
  }

  async function freshErrors(check: Check): Promise<EditorError[]> {
    const { program, server, path } = check;
    const known = await check.known;
    const errors = await errorsOf(check, await workspace.read(path).catch(() => undefined));
    if (server.failure !== undefined && !failed.has(program.name)) {
      failed.add(program.name);
      parts.notify(`The language server ${program.name} is not checking edits. ${server.failure}`);
    }
    return newAmong(errors ?? [], known ?? []).map((error) => ({
      ...error,
      path: workspace.display(path),
    }));
  }

  async function report(due: Check[]): Promise<EntryBody[]> {
    const found = await Promise.all(due.map(freshErrors));
    // Otherwise a server would go on seeing this text after a command or the person has changed it.
    await Promise.all(due.map(({ server, path }) => server.forget(path)));
    return [...new Set(due.map(({ program }) => program.name))].flatMap((name) =>
      errorEntries(
        `the language server ${name}`,
        found.filter((_errors, index) => due[index]?.program.name === name).flat(),
      ),
    );
  }

  return {
    ...workspace,
    async write(path, bytes, replaces) {
      watch(path, replaces);
      return workspace.write(path, bytes, replaces);
    },
    async news() {
      const due = checks;
      checks = [];
      return [...(await workspace.news()), ...(await unlessAborted(report(due), parts.signal))];
    },
  };
}
