// Installs the locked dependencies unless they are already there. It is plain JavaScript because
// it runs before anything that could read TypeScript is installed.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

/** @param {string} file */
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** @param {[string, string]} dependency */
function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && readJson(manifest).version === version;
}

/**
 * To prepare a git URL, npm runs itself in a temporary clone. With --global that inner run links
 * the clone where the package belongs, and the outer one then unpacks into the doomed clone.
 * Putting the folder back makes `npm install --global <git URL>` work.
 */
function undoLinkToClone() {
  const { _PACOTE_NO_PREPARE_: preparing, npm_config_global: isGlobal } = process.env;
  if (!preparing || isGlobal !== 'true') return;
  const modules = execSync('npm root --global', { encoding: 'utf8' }).trim();
  const place = join(modules, 'oxagen');
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(place);
  mkdirSync(place);
}

undoLinkToClone();
const { dependencies, devDependencies } = readJson('package.json');
if (!Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // `npm install --global <git URL>` hands its own options down to this script.
  const local = '--global=false --location=project --prefix .';
  execSync(`npm ci ${local} --include=dev --ignore-scripts --loglevel=error`, { stdio: 'inherit' });
}
