// Other names that Windows and macOS have for a file, which must not get it past a rule.
import { hostname } from 'node:os';

const OWN_DRIVE = /^[\\/]{2}([^\\/]+)[\\/]([a-z])\$(?=[\\/]|$)/i;

function plainOnWindows(path: string): string {
  const isThisMachine = (host: string): boolean =>
    ['localhost', '127.0.0.1', hostname().toLowerCase()].includes(host.toLowerCase());
  return path
    .replace(/^[\\/]{2}[?.][\\/](UNC[\\/])?/i, (_prefix, share) => (share ? '\\\\' : ''))
    .replace(OWN_DRIVE, (whole, host, drive) => (isThisMachine(host) ? `${drive}:` : whole))
    .replace(/(?<=[\\/])[^\\/]+/g, (name) => {
      // A name ends before a stream's colon, and without the dots and spaces that trail it.
      const [file = ''] = name.split(':', 1);
      return file.replace(/(?<=[^. ])[. ]+$/, '');
    });
}

export function plainSpelling(path: string): string {
  if (process.platform === 'win32') return plainOnWindows(path);
  // The same folders are there again, and no link says so.
  if (process.platform === 'darwin') return path.replace(/^\/System\/Volumes\/Data(?=\/)/i, '');
  return path;
}

/** Git's bash writes `C:\a` as `/c/a`. */
export const nativeWord = (word: string): string =>
  process.platform === 'win32' ? word.replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i, '$1:/') : word;

/** As a disk that ignores case compares names: on a Mac, "ſ" is "s" and "ﬁ" is "fi". */
export const foldCase = (text: string): string => text.toUpperCase().toLowerCase();
