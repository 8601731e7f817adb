// Gives one run its steering records: a bundle at the start, and the others once they apply.
import type { Definition } from '../../config/definitions/definition.ts';
import { roomFor } from '../../config/steering/limits.ts';
import type { PublishedRecord, Steering } from '../../config/steering/published.ts';
import { loadOf, type RecordFields } from '../../config/steering/record-fields.ts';
import { type Instructions, presentInstructions } from '../../context/instructions.ts';
import { globMatcher } from '../../context/path-globs.ts';
import { isSmall } from '../../context/small-window.ts';
import type { Log } from '../../core/log.ts';
import { displayPath, isInside } from '../../core/paths.ts';
import { shorten } from '../../core/text.ts';
import { namesTool } from '../../policy/tool-names.ts';
import type { Entry } from '../../protocol/log.ts';
import type { Delivery } from '../../protocol/steering.ts';
import type { Setup } from '../setup.ts';
import { bundleOf, coversFolder, hasTargets } from './bundle.ts';
import { GivenText } from './given-text.ts';
import { deliveryOf, pack } from './pack.ts';
import { piecesOf } from './present.ts';
import { mentionedIn, relevantTo } from './relevance.ts';

const SOURCE = 'the steering repository';
/** In tokens, for one step. */
const ROOMS = { mention: 32_000, match: 8000, relevant: 4000 };
const SMALL_WINDOW_SHARE = 1 / 16;

type Occasion = keyof typeof ROOMS | 'target';

export interface SteeredRun {
  /** What it is told by the files that are read in place. */
  instructions: Instructions[];
  /** The agents, the command and the skills that it starts with. */
  owners: Definition[];
  skills: Definition[];
  mcpToolNames(): string[];
  window?: number;
}

export class RunSteering {
  /** For the system prompt. */
  readonly instructions: Instructions[];
  readonly delivery: Delivery;
  private readonly project: string;
  private readonly inPlace = new GivenText();
  private readonly byLineage: Map<string, PublishedRecord>;
  /** The records that no touched file has matched yet, by their globs. */
  private readonly outOfScope: Set<{ matches(path: string): boolean; records: PublishedRecord[] }>;
  private readonly inScope: Set<PublishedRecord>;
  private readonly skillsInUse: Set<string | undefined>;
  /** The wordings that the conversation holds, each with the id of its entry. */
  private readonly sent = new Map<string, number>();
  private readonly tried = new Set<string>();
  private readonly rooms: Record<Occasion, number>;
  private readonly folder: string;
  private request = { id: 0, text: '' };
  private considered = '';
  private folded = 0;

  constructor(
    private readonly setup: Setup,
    private readonly steering: Steering,
    private readonly run: SteeredRun,
  ) {
    this.project = setup.folders[0] ?? '';
    for (const each of run.instructions) this.inPlace.add(each);
    const folder = displayPath(this.project, setup.folders.at(-1) ?? '');
    const room = this.fitted(roomFor('oxagen', steering.budget));
    const bundle = bundleOf(steering.records, folder, room, (each) => this.inPlace.covers(each));
    this.instructions = bundle.text ? [{ source: SOURCE, text: bundle.text }] : [];
    this.delivery = deliveryOf(steering.commit, bundle);
    // An always-on record that waited for its target shares the bundle's room.
    this.rooms = { ...ROOMS, target: room - this.delivery.tokens };
    this.folder = folder;
    for (const record of bundle.given) this.sent.set(record.body, Infinity);
    this.byLineage = new Map(bundle.rest.map((record) => [record.fields.lineage, record]));
    this.skillsInUse = new Set(run.owners.map(({ lineage }) => lineage));

    const byGlobs = Map.groupBy(bundle.rest, ({ fields }) => {
      const isUnbound = loadOf(fields) !== 'match' && coversFolder(fields, folder);
      return isUnbound ? undefined : (fields.applies_to ?? []).join('\n');
    });
    this.inScope = new Set(byGlobs.get(undefined));
    this.outOfScope = new Set(
      [...byGlobs].flatMap(([globs, records]) => {
        let matcher: ((path: string) => boolean) | undefined;
        function matches(path: string): boolean {
          matcher ??= globMatcher(
            globs?.split('\n').map((glob) => glob.replace(/^\//, './')) ?? [],
          );
          return matcher(path);
        }
        return globs ? { matches, records } : [];
      }),
    );
  }

  private fitted(room: number): number {
    const { window } = this.run;
    return isSmall(window) ? Math.min(room, Math.floor(window * SMALL_WINDOW_SHARE)) : room;
  }

  /** `instructions` are those that the file brought with it from the repository itself. */
  touch(path: string, instructions: Instructions[]): void {
    for (const each of instructions) this.inPlace.add(each);
    if (!isInside(this.project, path)) return;
    const relativePath = displayPath(this.project, path);
    for (const group of this.outOfScope) {
      if (!group.matches(relativePath)) continue;
      this.outOfScope.delete(group);
      for (const record of group.records) this.inScope.add(record);
    }
  }

  private fold(entry: Entry): void {
    if (entry.type === 'user') this.request = { id: entry.id, text: entry.text };
    if (entry.type === 'tool-start' && entry.preview.kind === 'skill') {
      const { name } = entry.preview;
      this.skillsInUse.add(this.run.skills.find((skill) => skill.name === name)?.lineage);
    }
    if (entry.type === 'compaction' && entry.summary !== undefined) {
      // A summary takes the place of all but what came with the latest request.
      for (const [wording, id] of this.sent) if (id < this.request.id) this.sent.delete(wording);
      this.considered = '';
    }
    if (entry.type !== 'context') return;
    if (entry.source.startsWith('/')) this.request.text += `\n${entry.text}`;
    for (const lineage of entry.steering?.given ?? []) {
      const record = this.byLineage.get(lineage);
      // It may have been reworded since.
      if (record && entry.text.includes(this.setup.secrets.mask(piecesOf(record).statement)))
        this.sent.set(record.body, entry.id);
    }
  }

  private meetsTargets(
    { tools = [], skills = [], toolbelt }: RecordFields,
    names: string[],
  ): boolean {
    const hasTool = (target: string): boolean =>
      target.startsWith('builtin__') || names.some((name) => namesTool(`mcp__${target}`, name));
    return (
      tools.every(hasTool) &&
      skills.every((lineage) => this.skillsInUse.has(lineage)) &&
      (!toolbelt || this.run.owners.some(({ kind, name }) => kind === 'agent' && name === toolbelt))
    );
  }

  /** What was cut on an occasion is not tried again on the same, or it would come in instalments. */
  private give(log: Log, occasion: Occasion, records: PublishedRecord[] = []): void {
    const fresh = records.filter(
      (record) => !this.tried.has(`${occasion} ${record.path}`) && !this.sent.has(record.body),
    );
    for (const { path } of fresh) this.tried.add(`${occasion} ${path}`);
    if (fresh.length === 0) return;
    const packed = pack(fresh, this.fitted(this.rooms[occasion]), (record) =>
      this.inPlace.covers(record),
    );
    const steering = deliveryOf(this.steering.commit, packed);
    if (packed.text) {
      const text = presentInstructions({ source: SOURCE, text: packed.text });
      log.append({ type: 'context', source: SOURCE, text, steering });
      for (const record of packed.given) this.sent.set(record.body, this.request.id);
    } else if (steering.cut.budget) {
      const names = shorten(steering.cut.budget.join(', '), 500);
      log.append({ type: 'notice', text: `These steering records apply, but don’t fit: ${names}` });
    }
    if (occasion === 'target') this.rooms.target -= steering.tokens;
  }

  /** Call before each request. Records are only appended, so the provider's cached prefix holds. */
  deliver(log: Log): void {
    for (const entry of log.entries.slice(this.folded)) this.fold(entry);
    this.folded = log.entries.length;
    const names = this.run.mcpToolNames();
    const state = [this.request.id, this.inScope.size, this.skillsInUse.size, names.length].join();
    if (state === this.considered) return;
    this.considered = state;

    const prompt = this.request.text;
    const isOpen = ({ fields }: PublishedRecord): boolean => this.meetsTargets(fields, names);
    const named = mentionedIn(prompt, [...this.byLineage.values()]).filter(isOpen);
    this.give(log, 'mention', named);

    const open = [...this.byLineage.values()].filter(
      (each) => this.inScope.has(each) && isOpen(each),
    );
    const byOccasion = Map.groupBy(open, ({ fields }) => {
      const load = loadOf(fields);
      if (load !== 'always') return load;
      if (!coversFolder(fields, this.folder)) return 'match';
      return hasTargets(fields) && /must|should/.test(fields.force) ? 'target' : 'relevant';
    });
    this.give(log, 'target', byOccasion.get('target'));
    this.give(log, 'match', byOccasion.get('match'));
    // What was cut for want of room gets this chance too.
    const findable = open.filter(({ fields }) => loadOf(fields) !== 'mention');
    this.give(log, 'relevant', relevantTo(prompt, findable));
  }
}
