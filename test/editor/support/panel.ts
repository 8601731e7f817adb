const IN_SIDE_BAR = '[src*="purpose=webviewView"]';
export const IN_EDITOR = `:not(${IN_SIDE_BAR})`;

/** An Oxagen page of one window: the chat, unless `place` says otherwise. */
export class Panel {
  constructor(page, place = IN_SIDE_BAR) {
    this.frame = page
      .frameLocator(`iframe.webview.ready[src*="extensionId=oxagen.oxagen"]${place}`)
      .frameLocator('iframe#active-frame');
    this.composer = this.frame.getByRole('textbox', { name: 'Message' });
    this.keyField = this.frame.locator('input[type="password"]');
    this.approval = this.frame.getByRole('region', { name: 'Approval' });
    this.problem = this.frame.getByRole('alert');
  }

  locator(selector, options) {
    return this.frame.locator(selector, options);
  }

  button(name) {
    return this.frame.getByRole('button', { name, exact: true });
  }

  ready() {
    return this.locator('main[aria-busy="false"]').waitFor();
  }

  sees(text) {
    const shown = this.locator('.page, .rows, .dock').getByText(text).filter({ visible: true });
    return shown.first().waitFor();
  }

  /** Waits until a function, run in the panel's page, returns something true. */
  async until(condition, argument) {
    const frame = await (await this.locator('main').elementHandle()).ownerFrame();
    await frame.waitForFunction(condition, argument);
  }

  /** Waits for what has changed to be laid out and painted. */
  drawn() {
    return this.locator('main').evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  draftIs(text) {
    return this.until(
      (wanted) => document.querySelector('.composer textarea')?.value === wanted,
      text,
    );
  }

  async submit(text) {
    await this.composer.fill(text);
    await this.composer.press('Enter');
  }

  /** Submits a message that the server takes. */
  async send(text) {
    await this.idle();
    await this.submit(text);
    await this.draftIs('');
  }

  idle() {
    return this.button('Send (Enter)').waitFor();
  }

  option(name) {
    return this.frame.getByRole('option', { name });
  }

  async pick(picker, option) {
    await this.button(new RegExp(`^${picker}:`)).click();
    await this.option(option).click();
  }

  async pickMode(label) {
    await this.pick('Mode', label);
    await this.button(`Mode: ${label}`).waitFor();
  }

  /** Types into the open model menu. */
  async typeModel(slug) {
    await this.frame.getByRole('combobox').fill(slug);
    await this.frame.getByRole('combobox').press('Enter');
  }
}
