// Loaded before the server. Once the file in KILL_ORDER holds a number, the process is killed at
// that point of its writing: before a call that changes the disk, or after half of a write's bytes.
const fs = require('node:fs');
const childProcess = require('node:child_process');

const { KILL_ORDER, KILL_REPORT } = process.env;
const { existsSync, readFileSync, writeFileSync } = fs;
const CHANGES = 'rename unlink rm rmdir mkdir link symlink chmod copyFile truncate'.split(' ');

let pointsLeft;
/** Node's own functions call one another, and only the outermost call is a point. */
let isInsideCall = false;

function isDue() {
  if (pointsLeft === undefined && existsSync(KILL_ORDER)) {
    pointsLeft = Number(readFileSync(KILL_ORDER, 'utf8'));
  }
  return pointsLeft !== undefined && pointsLeft-- === 0;
}

function die(where) {
  isInsideCall = true;
  writeFileSync(KILL_REPORT, where);
  process.kill(process.pid, 'SIGKILL');
}

const halfOf = (data) => Buffer.from(data).subarray(0, Buffer.byteLength(data) >> 1);

/** `dataAt` is the place of the bytes among the arguments. */
function addPoints(owner, name, { dataAt, changes = () => true } = {}) {
  const real = owner[name];
  owner[name] = function (...args) {
    if (isInsideCall || !changes(...args)) return real.apply(this, args);
    isInsideCall = true;
    try {
      const target = typeof args[0] === 'string' && dataAt !== 0 ? args[0] : '';
      if (isDue()) die(`before ${name} ${target}`);
      if (dataAt === undefined || !isDue()) return real.apply(this, args);
      // A handle's `write` takes an offset and a length after the bytes.
      const halved =
        name === 'write' ? args.with(2, args[2] >> 1) : args.with(dataAt, halfOf(args[dataAt]));
      const started = real.apply(this, halved);
      const finish = () => die(`halfway ${name} ${target}`);
      return started instanceof Promise ? started.finally(finish) : finish();
    } finally {
      isInsideCall = false;
    }
  };
}

const toWrite = { changes: (_path, flags) => /[wa+]/.test(flags ?? '') };
for (const name of CHANGES) {
  addPoints(fs, `${name}Sync`);
  addPoints(fs.promises, name);
}
for (const name of ['writeFile', 'appendFile']) {
  addPoints(fs, `${name}Sync`, { dataAt: 1 });
  addPoints(fs.promises, name, { dataAt: 1 });
}
addPoints(fs, 'ftruncateSync');
addPoints(fs, 'openSync', toWrite);
addPoints(fs.promises, 'open', toWrite);
// An import does most of its writing through git.
addPoints(childProcess, 'execFile', {
  changes: (_program, args) =>
    args.some((word) => /^(fast-import|update-ref|read-tree|reset|commit-tree)$/.test(word)),
});

void fs.promises.open(__filename).then((handle) => {
  const FileHandle = Object.getPrototypeOf(handle);
  for (const name of ['writeFile', 'write']) addPoints(FileHandle, name, { dataAt: 0 });
  for (const name of ['truncate', 'chmod', 'datasync']) addPoints(FileHandle, name);
  return handle.close();
});
