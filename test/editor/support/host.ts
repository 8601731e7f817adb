// One real VS Code (code-server) with the packaged extension, one browser and one scripted model,
// shared by the editor tests that run in one process.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import {
  findCodeServer,
  obtainCodeServer,
  startCodeServer,
} from '../../../scripts/editor/code-server.ts';
import { QUIET_SETTINGS } from '../../../scripts/editor/profile.ts';
import { findProgram } from '../../../scripts/editor/programs.ts';
import { vsixPath } from '../../../scripts/editor/vsix.ts';
import { startHub } from '../../support/hub.ts';
import { startLocalServer } from '../../support/local-server.ts';
import {
  cleanEnvironment,
  removeScratch,
  scratchFolder,
  writeFiles,
} from '../../support/project.ts';
import { startScriptedModel } from '../../support/scripted-model.ts';
import { REGISTRY_ENV } from '../../support/weights.ts';
import { LEAN_BROWSER_FLAGS, leanEditorFlags } from './lean.ts';

export const SCREENSHOTS = 'test-results';

const NEVER_MS = 2 ** 31 - 1;

const EDITOR_SETTINGS = {
  ...QUIET_SETTINGS,
  'workbench.colorTheme': 'Dark Modern',
  'workbench.tips.enabled': false,
  'json.schemaDownload.enable': false,
  'extensions.autoCheckUpdates': false,
  'js/ts.tsserver.automaticTypeAcquisition.enabled': false,
  'js/ts.tsserver.useSyntaxServer': 'never',
  'editor.cursorBlinking': 'solid',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'workbench.reduceMotion': 'on',
  // A tooltip stays until the pointer moves, and Playwright won't move it onto what one covers.
  'workbench.hover.delay': NEVER_MS,
  'workbench.hover.reducedDelay': NEVER_MS,
  'security.workspace.trust.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

const BROWSER_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP sign-in.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export const host = {
  home: scratchFolder(),
  profile: scratchFolder(),

  /** Replaces VS Code's own user settings, for the next window. */
  configure(settings = {}) {
    writeFiles(this.profile, { 'data/User/settings.json': { ...EDITOR_SETTINGS, ...settings } });
  },

  /** The Oxagen servers among the descendants of this code-server, and no others. */
  serverPids() {
    const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
    const processes = [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+(.*)$/gm)].map(
      ([, pid, parent, command]) => ({ pid: Number(pid), parent: Number(parent), command }),
    );
    const descendantsOf = (pid) =>
      processes
        .filter(({ parent }) => parent === pid)
        .flatMap((child) => [child, ...descendantsOf(child.pid)]);
    return descendantsOf(this.editor.process.pid)
      .filter(({ command }) => command.includes('server.cjs --node-ipc'))
      .map(({ pid }) => pid);
  },
};

/** Benchmarks and pictures need the editor as it comes, which is not `isLean`. */
export async function startHost({ isLean = false } = {}) {
  const executablePath =
    process.env.CHROMIUM || findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (!executablePath) throw new Error('Put Chromium on PATH, or its path in CHROMIUM.');

  host.configure();
  host.model = await startScriptedModel([], { agrees: true });
  host.ollama = await startLocalServer(host.model);
  host.ollama.isUp = false;
  host.hub = await startHub({});
  const launcher = findCodeServer() ?? obtainCodeServer();
  host.editor = await startCodeServer({
    launcher: isLean ? [...launcher, ...leanEditorFlags(launcher)] : launcher,
    profile: host.profile,
    vsix: vsixPath(),
    port: 0,
    env: cleanEnvironment(host.home, {
      OXAGEN_PIPELINE: '',
      OXAGEN_CODE_GRAPH: '',
      ANTHROPIC_BASE_URL: host.model.url,
      OPENAI_BASE_URL: host.model.url,
      OLLAMA_HOST: host.ollama.host,
      NODE_COMPILE_CACHE: scratchFolder(),
      HF_ENDPOINT: host.hub.url,
      ...REGISTRY_ENV,
      EXTENSIONS_GALLERY: '{}',
      XDG_DATA_HOME: join(host.profile, 'xdg'),
    }),
  });
  // The editor has its own process group, which Ctrl+C doesn't reach.
  process.on('exit', () => host.editor.stop('SIGKILL'));
  // One profile on disk lets every window after the first start from cached, compiled scripts.
  host.browser = await chromium.launchPersistentContext(scratchFolder(), {
    executablePath,
    args: isLean ? [...BROWSER_FLAGS, ...LEAN_BROWSER_FLAGS] : BROWSER_FLAGS,
    ignoreDefaultArgs: ['--hide-scrollbars'],
  });
  // Last, once the editor and the browser have been ended.
  process.off('exit', removeScratch).on('exit', removeScratch);
  const { url, password } = host.editor;
  await host.browser.request.post(`${url}/login`, { form: { password } });
}

export async function stopHost() {
  await host.browser?.close();
  await host.editor?.stop();
  host.model?.close();
  host.ollama?.close();
  host.hub?.close();
}

export function mochaGlobalSetup() {
  rmSync(SCREENSHOTS, { recursive: true, force: true });
  // Here, so that two workers don't both install it.
  if (!findCodeServer()) obtainCodeServer();
}

export const mochaHooks = {
  /** A parallel worker runs this before each file, and ends its host by exiting. */
  beforeAll: () => host.browser ?? startHost({ isLean: true }),
};

export const mochaGlobalTeardown = stopHost;
