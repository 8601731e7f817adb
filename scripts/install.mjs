// Installs the locked dependencies unless they are already there. It is plain JavaScript because
// it runs before anything that could read TypeScript is installed.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** @param {string} file */
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** @param {[string, string]} dependency */
function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && readJson(manifest).version === version;
}

const { dependencies, devDependencies } = readJson('package.json');
if (!Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // `npm install --global <git URL>` hands its own options down to this script.
  const local = '--global=false --location=project --prefix .';
  execSync(`npm ci ${local} --include=dev --ignore-scripts --loglevel=error`, { stdio: 'inherit' });
}
