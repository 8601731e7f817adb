// What the Import and Steering views ask, and what they are shown.
import type {
  ImportRequest,
  ImportResult,
  ImportSource,
  LinkedRepository,
  Scan,
} from './import.ts';
import type { Memory } from './memory.ts';
import type { Problem } from './problem.ts';
import type { InFolder, Method, Outcome } from './rpc.ts';
import type {
  Cleanup,
  Force,
  Load,
  Progress,
  Proposal,
  ProposedFile,
  RecordKind,
} from './steering.ts';

export interface ListedRecord {
  /** In the steering repository. */
  path: string;
  label: string;
  /** The start of its text. */
  text: string;
  kind: RecordKind;
  force: Force;
  load: Load;
  /** Empty when it holds in every repository. */
  repos: string[];
  appliesTo: string[];
  /** The file that it was imported from. */
  source?: string;
}

/** With no `project`, it holds everywhere. */
export interface MemoryPlace {
  id: string;
  project?: string;
}

export type ListedMemory = Memory & MemoryPlace;

export type SkillSource =
  | 'Imported skill'
  | 'Imported command'
  | 'Imported subagent'
  | 'Proposed'
  | 'From a run'
  | 'Written here';

export interface ListedSkill {
  name: string;
  description: string;
  source: SkillSource;
  repos: string[];
  limit?: { tools: string[]; holds: { harness: string; hold: string }[] };
  place:
    | { type: 'published'; path: string }
    | { type: 'branch'; branch: string; path: string }
    | { type: 'memory'; memory: MemoryPlace; text: string };
}

export interface Overview {
  /** The steering repository's address or folder, without credentials. */
  address: string;
  records: ListedRecord[];
  skills: ListedSkill[];
  memories: ListedMemory[];
  proposals: Proposal[];
  /** A published file that can't be read, which stops every run, or a damaged file of memories. */
  broken?: Problem;
}

export interface SkillDraft {
  name: string;
  description: string;
  procedure: string;
  /** Its tool limit, as a subagent's `tools` is written. Blank for none. */
  tools: string;
  /** The folder whose repository it is for. Absent for every repository. */
  project?: string;
  /** The turn that it was drafted from. */
  turn?: string;
  /** The memory that proposed it. */
  memory?: MemoryPlace;
}

/** `folders` are all those of the window. */
export type InWindow = InFolder & { folders: string[] };

type Asks<Params, Result = unknown> = Method<InWindow & Params, Outcome & Partial<Result>>;
type Proposes<Params> = Asks<Params, { proposal: Proposal }>;

export interface SteeringRequests {
  /** Files that only an import reads, in the folders that are not linked. */
  'oxagen/steering/importable': Asks<unknown, { paths: string[] }>;
  'oxagen/steering/overview': Asks<unknown, { overview: Overview }>;
  /** A change to the refs in `gitFolders` can outdate the answer. */
  'oxagen/steering/repositories': Asks<
    unknown,
    { repositories: LinkedRepository[]; gitFolders: string[] }
  >;
  'oxagen/steering/sync': Asks<unknown, { progress: Progress }>;
  /** With no sources, of the window's folders and every linked repository. */
  'oxagen/steering/scan': Asks<{ sources?: ImportSource[] }, { scan: Scan }>;
  'oxagen/steering/apply': Asks<{ request: ImportRequest }, { imported: ImportResult }>;
  'oxagen/steering/proposedFiles': Asks<{ branch: string }, { files: ProposedFile[] }>;
  'oxagen/steering/merge': Asks<{ branch: string }, { progress: Progress }>;
  'oxagen/steering/close': Asks<{ branch: string }>;
  'oxagen/steering/cleanUp': Asks<{ location: string }, { cleanup: Cleanup }>;
  /** A published file. */
  'oxagen/steering/read': Asks<{ path: string }, { text: string }>;
  'oxagen/steering/archive': Proposes<{ path: string }>;
  'oxagen/steering/draftSkill': Asks<{ turn: string }, { draft: SkillDraft }>;
  'oxagen/steering/writeSkill': Proposes<{ draft: SkillDraft }>;
  'oxagen/steering/promote': Proposes<{ memory: MemoryPlace; kind: RecordKind; force: Force }>;
  'oxagen/steering/makeRule': Asks<{ memory: MemoryPlace }, { file: string }>;
  'oxagen/steering/acceptMemory': Asks<{ memory: MemoryPlace }>;
  'oxagen/steering/forgetMemory': Asks<{ memory: MemoryPlace }>;
}

export interface SignInRequests {
  /** A token from the editor's GitHub sign-in. Without `mayPrompt`, only one that it has already. */
  'oxagen/editor/githubToken': Method<{ host: string; mayPrompt: boolean }, { token?: string }>;
}
