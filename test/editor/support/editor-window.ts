import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { scratchFolder, writeFiles } from '../../support/project.ts';
import { host, SCREENSHOTS } from './host.ts';
import { Panel } from './panel.ts';

const PATIENCE_MS = 60_000;

export const THEMES = {
  light: { name: 'Light Modern', bodyClass: 'vscode-light' },
  'high-contrast': { name: 'Dark High Contrast', bodyClass: 'vscode-high-contrast' },
  dark: { name: 'Dark Modern', bodyClass: 'vscode-dark' },
};

/** One VS Code window, driven as a person would. */
export class EditorWindow {
  async open({ files, roots, hasKey = true, settings, codeGraph = false }) {
    host.configure(settings);
    for (const name of ['.config/oxagen', '.oxagen']) {
      rmSync(join(host.home, name), { recursive: true, force: true });
    }
    if (hasKey) {
      writeFiles(host.home, {
        '.config/oxagen/config.json': { anthropicKey: host.model.key, codeGraph },
      });
    }
    this.folder = files && scratchFolder(files);

    const { url } = host.editor;
    this.page = await host.browser.newPage();
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.setViewportSize({ width: 1200, height: 800 });
    // That is where VS Code keeps secrets and its layout.
    const devtools = await host.browser.newCDPSession(this.page);
    await devtools.send('Storage.clearDataForOrigin', {
      origin: url,
      storageTypes: 'indexeddb,local_storage',
    });
    this.panel = new Panel(this.page);
    await this.page.goto(`${url}/?${this.queryToOpen(roots)}`);
    await this.activityIcon.waitFor();
    if (roots) await this.settleRoots();
  }

  /** On any load, code-server can miss a workspace file's folders, in its own Explorer too. */
  async settleRoots(loadsLeft = 4) {
    await this.run('Oxagen: Open Chat');
    await this.panel.ready();
    const picker = this.panel.button(/^Folder:/);
    const failure = await picker.waitFor({ timeout: PATIENCE_MS / 6 }).catch((error) => error);
    if (!failure) return this.run('View: Show Explorer');
    if (loadsLeft === 0) throw failure;
    await this.page.reload();
    await this.activityIcon.waitFor();
    await this.settleRoots(loadsLeft - 1);
  }

  queryToOpen(roots) {
    if (!roots) return this.folder ? `folder=${this.folder}` : 'ew=true';
    writeFiles(this.folder, { 'all.code-workspace': { folders: roots.map((path) => ({ path })) } });
    return `workspace=${join(this.folder, 'all.code-workspace')}`;
  }

  read(name) {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  async close() {
    // Leaving the page lets VS Code end its extension host, and the server with it.
    await this.page.goto('about:blank');
    await this.page.close();
  }

  get activityIcon() {
    return this.page.locator('.activitybar .action-item:has(a[aria-label^="Oxagen"])');
  }

  async openPanel() {
    await this.activityIcon.click();
    await this.panel.ready();
  }

  async choose(text) {
    const rows = this.page.locator('.quick-input-list .monaco-list-row');
    await rows.filter({ hasText: text }).first().click();
  }

  /** An open palette doesn't show a command that a starting window registers later. */
  async run(command, triesLeft = 5) {
    await this.page.locator('.command-center-center').click();
    await this.page.locator('.quick-input-widget input').fill(`>${command}`);
    const row = this.page.locator('.quick-input-list .monaco-list-row', { hasText: command });
    const listed = row.first().waitFor({ timeout: PATIENCE_MS / 6 });
    const failure = await listed.catch((error) => error);
    if (!failure) return this.choose(command);
    if (triesLeft === 0) throw failure;
    await this.page.keyboard.press('Escape');
    await this.run(command, triesLeft - 1);
  }

  /** Types into the quick input that has the placeholder, and confirms. */
  async answer(placeholder, text) {
    const field = this.page.locator('.quick-input-widget').getByPlaceholder(placeholder);
    await field.fill(text);
    await field.press('Enter');
  }

  async notification(text) {
    const toast = this.page.locator('.notification-toast', { hasText: text });
    await toast.waitFor();
    return toast;
  }

  /** `position` is "line" or "line:column". */
  async openFile(name, position = '1') {
    await this.page.locator('.command-center-center').click();
    const field = this.page.locator('.quick-input-widget input');
    await field.fill(`${join(this.folder, name)}:${position}`);
    await this.choose(basename(name));
    await this.isAt(basename(name), position.split(':')[0]);
  }

  async isAt(fileName, line) {
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${fileName}"]`).waitFor();
    await this.page.locator('.statusbar-item', { hasText: `Ln ${line},` }).waitFor();
  }

  /** A line of the text editor. */
  line(text) {
    return this.page.locator('.part.editor .view-line', { hasText: text });
  }

  async newConversation() {
    await this.page.getByRole('button', { name: 'New Conversation' }).click();
    await this.panel.sees('What shall we work on?');
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.run('Developer: Reload Window')]);
    await this.panel.ready();
  }

  async setTheme(theme) {
    await this.run('Preferences: Color Theme');
    await this.page.getByPlaceholder('Select Color Theme').fill(THEMES[theme].name);
    await this.choose(THEMES[theme].name);
    await this.panel.locator(`body.${THEMES[theme].bodyClass}`).waitFor({ state: 'attached' });
  }

  async setPanelWidth(width) {
    const { x, width: before } = await this.page.locator('.part.sidebar').boundingBox();
    await this.page.mouse.move(x + before, 400);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width, 400, { steps: 2 });
    await this.page.mouse.up();
    await this.page.mouse.move(x + width + 100, 400);
    await this.panel.until((wanted) => Math.abs(innerWidth - wanted) <= 2, width);
  }

  async screenshot(name) {
    await this.panel.drawn();
    const clip = await this.page.locator('.part.sidebar').boundingBox();
    await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), clip });
  }

  async screenshotWindow(name) {
    await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
  }
}

/** Opens a window for the enclosing `describe`. `roots` names folders among its `files`. */
export function useWindow(options = {}) {
  const editor = new EditorWindow();
  before(() => editor.open(options));
  afterEach(async function () {
    if (this.currentTest.state !== 'failed') return;
    const name = this.currentTest.title.replaceAll(/\W+/g, '-');
    await editor.page.screenshot({ path: join(SCREENSHOTS, `failed-${name}.png`) });
  });
  after(() => editor.close());
  return editor;
}
