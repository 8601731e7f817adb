// Says how the user can allow what the sandbox blocked. Only a refused host is known for certain.
import { basename } from 'node:path';
import type { Access } from './confinement.ts';
import { STAND_IN_TEXT } from './stand-ins.ts';

const MOST_HOSTS = 10;
const SETTINGS = 'in ~/.oxagen/settings.json';

const FAILED_WRITE =
  process.platform === 'darwin'
    ? /operation not permitted|\bEPERM\b/i
    : /read-only file system|resource busy|\bEROFS\b|\bEBUSY\b|could not write config file/i;
const FAILED_READ = /permission denied|operation not permitted|\bEACCES\b|\bEPERM\b/i;
const FAILED_CONNECTION =
  /network is unreachable|failure in name resolution|could not resolve host|\bENETUNREACH\b|\bEAI_AGAIN\b/i;
const FAILED_SERVICE =
  /no new privileges|connect to the docker (daemon|api)|sudo: .*must be owned/i;

export function explainBlocks(output: string, refusedHosts: string[], access: Access): string[] {
  const complaints = output.split('\n').filter((line) => FAILED_READ.test(line));
  const metHidden = [...access].some(
    ([path, kind]) => kind === 'hidden' && complaints.some((line) => line.includes(basename(path))),
  );
  const remarks = [
    refusedHosts.length > 0 &&
      `The sandbox blocked the connection to ${refusedHosts.slice(0, MOST_HOSTS).join(', ')}. ` +
        `The user can allow a host by adding it to sandbox.allowedDomains ${SETTINGS}.`,
    FAILED_WRITE.test(output) &&
      'The sandbox lets commands write only to the workspace, temp folders and package caches, ' +
        'and not to git’s hooks and config or an agent’s configuration. If that is what failed, ' +
        `the user can allow it by adding an existing file or folder to sandbox.allowWrite ${SETTINGS}.`,
    (metHidden || output.includes(STAND_IN_TEXT)) &&
      'The sandbox hides Oxagen’s own files, and those that a Read rule denies. ' +
        'Only the user can change such a rule.',
    FAILED_CONNECTION.test(output) &&
      'In the sandbox, a program reaches other machines only through the proxy in HTTPS_PROXY, ' +
        `and only those in sandbox.allowedDomains ${SETTINGS}. For one that can’t use a proxy, ` +
        'the user can set sandbox.enabled to false there.',
    FAILED_SERVICE.test(output) &&
      'The sandbox keeps commands from sudo and Docker. ' +
        `The user can set sandbox.enabled to false ${SETTINGS}.`,
  ];
  return remarks.filter((remark) => remark !== false);
}
