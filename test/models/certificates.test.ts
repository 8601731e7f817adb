import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { startServer } from '../support/language-client.ts';
import { afterTest, world } from '../support/oxagen.ts';
import { scratchFolder } from '../support/project.ts';

const SELF_SIGNED =
  'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=Test -addext subjectAltName=IP:127.0.0.1';

/** The model behind a certificate that only the system's store holds. */
async function inspectedWorld() {
  const place = await world({ steps: [{ text: 'Done.' }] });
  const cwd = scratchFolder();
  execFileSync('openssl', SELF_SIGNED.split(' '), { cwd, stdio: 'pipe' });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(cwd, name)));
  const { port, hostname } = new URL(place.model.url);
  const front = createServer({ key, cert }, (socket) =>
    pipeline(socket, connect(Number(port), hostname), socket, () => {}),
  );
  await once(front.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => front.close());
  const env = {
    SSL_CERT_FILE: join(cwd, 'cert.pem'),
    ANTHROPIC_BASE_URL: `https://127.0.0.1:${front.address().port}`,
  };
  return { ...place, env, environment: { ...place.environment, ...env } };
}

describe('the system’s certificates', () => {
  before(function () {
    // Elsewhere no variable stands in for the store.
    if (process.platform !== 'linux') this.skip();
  });

  it('are trusted once VS Code’s setting says so', async () => {
    const server = await startServer(await inspectedWorld());
    await server.ask('send', { text: 'go' });
    assert.equal((await server.next('end')).problem.code, 'certificate');
    const proxy = { systemCertificates: true };
    await server.ask('setEditorState', { keys: {}, proxy, folderTrusted: true });
    await server.ask('send', { text: 'again' });
    assert.equal((await server.next('end', 2)).status, 'complete');
  });

  it('are trusted by the command with the variable that its error names', async () => {
    const { run, env } = await inspectedWorld();
    assert.match((await run(['go'], { env })).stderr, /NODE_USE_SYSTEM_CA=1/);
    const { stdout } = await run(['go'], { env: { ...env, NODE_USE_SYSTEM_CA: '1' } });
    assert.equal(stdout, 'Done.\n');
  });
});
