// What can run code or redirect a key waits until a person approves its exact content.

import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { displayPath } from '../core/paths.ts';
import { withLock } from '../workspace/lock.ts';
import { dataFolder, digestOf, userFolder } from '../workspace/places.ts';
import { safeWrite } from '../workspace/safe-write.ts';
import { refuseNewer } from '../workspace/stored-format.ts';
import type { McpServer, Settings } from './generated/settings.js';
import { isSecretName } from './keys.ts';
import type { Layer } from './layers.ts';
import { isOnlySwitch, isSwitchedOff, scriptsOfServer, withoutSwitch } from './mcp-entries.ts';
import { shownEntry } from './mcp-shown.ts';
import { memberAt, propertiesOf, schemaOf } from './schema.ts';
import { type NamedScript, scriptsIn } from './scripts.ts';

const TRUST_FORMAT = 1;

export interface TrustItem {
  digest: string;
  /** For the person who approves it. */
  description: string;
  /** It is in another product's user files, so one approval serves every folder. */
  isUserWide: boolean;
  /** Set when it is an MCP server's entry. */
  server?: { name: string; file: string; line?: number };
}

const trustFile = (project?: string): string =>
  join(project === undefined ? userFolder() : dataFolder(project), 'trust.json');

function readRecord(file: string): { folder: boolean; approved: string[] } {
  try {
    if (existsSync(file)) {
      const { format, folder, approved } = JSON.parse(readFileSync(file, 'utf8'));
      // A later format may mean less by these fields, so it approves nothing.
      if (format === TRUST_FORMAT) return { folder: folder === true, approved: [...approved] };
    }
  } catch {
    // A damaged record approves nothing, and approving again replaces it.
  }
  return { folder: false, approved: [] };
}

async function extendRecord(
  file: string,
  items: TrustItem[],
  trustsFolder: boolean,
): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await withLock(`${file}.lock`, async () => {
    refuseNewer(file, TRUST_FORMAT);
    const before = readRecord(file);
    const approved = [...new Set([...before.approved, ...items.map(({ digest }) => digest)])];
    const record = { format: TRUST_FORMAT, folder: before.folder || trustsFolder, approved };
    await safeWrite(file, JSON.stringify(record), 0o600);
  });
}

/** Hides only what can be nothing but a key: an address or a command must be seen to be judged. */
function shown(value: unknown): string {
  return JSON.stringify(value, (name, member: unknown) =>
    typeof member === 'string' && isSecretName(name) && /^(Bearer )?[\w-]{12,}$/.test(member)
      ? '(hidden)'
      : member,
  );
}

/** Everything that needs approval asks here, so `unapproved` ends up as the whole list. */
export class Trust {
  readonly unapproved: TrustItem[] = [];
  /** The person has run `oxagen trust` here, so the folder may widen access. */
  readonly isFolderKnown: boolean;
  private readonly approved: Set<string>;

  constructor(
    private readonly project: string | undefined,
    private readonly standing: { admitsAll: boolean; isRestricted: boolean; copyOf?: string },
    private readonly committedText?: (path: string) => Buffer | undefined,
  ) {
    const { admitsAll, isRestricted, copyOf: source = project } = standing;
    const files = isRestricted ? [trustFile()] : [trustFile(), trustFile(source)];
    this.approved = new Set(files.flatMap((file) => readRecord(file).approved));
    this.isFolderKnown =
      admitsAll || (project !== undefined && !isRestricted && readRecord(trustFile(source)).folder);
  }

  get isRestricted(): boolean {
    return this.standing.isRestricted;
  }

  admits(description: string, content: unknown, isUserWide = false): boolean {
    const item = this.waitingItem(description, content, isUserWide);
    if (item) this.keepWaiting(item);
    return !item;
  }

  /** Undefined when it is approved. */
  private waitingItem(
    description: string,
    content: unknown,
    isUserWide: boolean,
  ): TrustItem | undefined {
    const digest = digestOf(JSON.stringify([description, content]));
    const isApproved = this.standing.admitsAll || this.approved.has(digest);
    return isApproved ? undefined : { digest, description, isUserWide };
  }

  private keepWaiting(item: TrustItem): void {
    if (!this.unapproved.some(({ digest }) => digest === item.digest)) this.unapproved.push(item);
  }

  /**
   * The layer without what isn't approved. What has no effect needs no approval, and neither does
   * what is the same, scripts included, in `committed`: the file as a trusted commit has it.
   * `allServers` are the MCP servers of every file together.
   */
  screen(layer: Layer, committed?: Layer, allServers: Settings['mcpServers'] = {}): Layer {
    const isUserWide = layer.scope === 'user';
    if (!layer.file || (isUserWide && layer.dialect === 'oxagen')) return layer;
    const { path: filePath, place } = layer.file;
    const file = isUserWide ? filePath : displayPath(this.project ?? '', filePath);
    const folder = place.folder ?? homedir();
    const waiting = (path: string[], value: unknown, scripts: NamedScript[]) => {
      const [own, theirs] = [layer, committed].map((each) => memberAt(each?.settings, path));
      const isCommitted =
        JSON.stringify(own) === JSON.stringify(theirs) &&
        scripts.every((script) => this.committedDigest(script.path) === script.digest);
      const content = [value, scripts.map(({ digest }) => digest)];
      const seen = path[0] === 'mcpServers' ? shownEntry(value as McpServer) : value;
      const description = `${file}: ${path.join('.')} = ${shown(seen)}`;
      return isCommitted ? undefined : this.waitingItem(description, content, isUserWide);
    };

    const settings = { ...layer.settings };
    for (const [key, { needsTrust, inactive }] of propertiesOf(schemaOf('settings'))) {
      const value = memberAt(settings, [key]);
      const isEmpty = value !== true && Object.keys(value ?? {}).length === 0;
      if (!needsTrust || inactive || isEmpty || key === 'mcpServers') continue;
      const item = waiting([key], value, key === 'env' ? [] : scriptsIn(value, folder));
      if (!item) continue;
      this.keepWaiting(item);
      Reflect.deleteProperty(settings, key);
    }

    const { urls = [], ...localSkills } = settings.skills ?? {};
    const sources = urls.length > 0 && waiting(['skills', 'urls'], urls, []);
    if (sources) {
      this.keepWaiting(sources);
      settings.skills = localSkills;
    }

    // Each server is approved by itself, and switching one off only narrows.
    const servers = Object.entries(settings.mcpServers ?? {}).flatMap(([name, entry]) => {
      const isSwitch = isOnlySwitch(entry);
      if (isSwitch && isSwitchedOff(entry)) return [[name, entry]];
      const path = ['mcpServers', name];
      const item = waiting(
        path,
        isSwitch ? entry : withoutSwitch(entry),
        scriptsOfServer(entry, folder),
      );
      if (!item) return [[name, entry]];
      if (isSwitchedOff(allServers[name])) return [[name, { disabled: true }]];
      this.keepWaiting({
        ...item,
        server: { name, file: filePath, line: layer.originOf(path).line },
      });
      return [];
    });
    if (settings.mcpServers) settings.mcpServers = Object.fromEntries(servers);
    return { ...layer, settings };
  }

  private committedDigest(path: string): string | undefined {
    const bytes = this.committedText?.(path);
    return bytes && digestOf(bytes);
  }

  /** Names exactly what is waiting, so that an approval can't cover what wasn't shown. */
  get digest(): string {
    return digestOf(
      this.unapproved
        .map(({ digest }) => digest)
        .sort()
        .join(),
    );
  }

  /** Approves what is waiting, or some of it. `trustsFolder` also lets the folder widen access. */
  async approve(trustsFolder: boolean, items = this.unapproved): Promise<void> {
    const userWide = items.filter(({ isUserWide }) => isUserWide);
    const own = items.filter(({ isUserWide }) => !isUserWide);
    if (userWide.length > 0) await extendRecord(trustFile(), userWide, false);
    if (this.project !== undefined) await extendRecord(trustFile(this.project), own, trustsFolder);
  }
}
