import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeFiles } from '../../support/project.ts';
import { host, SCREENSHOTS } from './host.ts';
import { Panel } from './panel.ts';

const PATIENCE_MS = 30_000;

export const THEMES = {
  light: { name: 'Light Modern', bodyClass: 'vscode-light' },
  'high-contrast': { name: 'Dark High Contrast', bodyClass: 'vscode-high-contrast' },
  dark: { name: 'Dark Modern', bodyClass: 'vscode-dark' },
};

/** One VS Code window, driven as a person would. */
class EditorWindow {
  async open({ files, hasKey = true, settings }) {
    host.configure(settings);
    for (const name of ['.config/oxagen', '.oxagen']) {
      rmSync(join(host.home, name), { recursive: true, force: true });
    }
    if (hasKey) {
      writeFiles(host.home, { '.config/oxagen/config.json': { anthropicKey: host.model.key } });
    }
    this.folder = files && scratchFolder(files);

    // A context of its own gives the window empty secret storage.
    const context = await host.browser.newContext({ viewport: { width: 1200, height: 800 } });
    context.setDefaultTimeout(PATIENCE_MS);
    const { url, password } = host.editor;
    await context.request.post(`${url}/login`, { form: { password } });
    this.page = await context.newPage();
    this.panel = new Panel(this.page);
    await this.page.goto(`${url}/?${this.folder ? `folder=${this.folder}` : 'ew=true'}`);
    await this.activityIcon.waitFor();
  }

  async close() {
    // Leaving the page lets VS Code end its extension host, and the server with it.
    await this.page.goto('about:blank');
    await this.page.context().close();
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

  async run(command) {
    await this.page.locator('.command-center-center').click();
    await this.page.locator('.quick-input-widget input').fill(`>${command}`);
    await this.choose(command);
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
}

/** Opens a window for the enclosing `describe`. Without `files`, it has no folder. */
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
