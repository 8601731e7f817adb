// The file that a language feature is asked about, with what it is judged against.
import { join, relative, sep } from 'node:path';
import {
  type ConfigFile,
  checkConfigText,
  readConfigFile,
  readConfigText,
} from '../config/config-file.ts';
import type { Definition } from '../config/definitions/definition.ts';
import { definitionOf } from '../config/definitions/load.ts';
import { isDefinitionFile, isDefinitionKind, type Place, placeOf } from '../config/places.ts';
import { schemaOf } from '../config/schema.ts';
import { isInstructionFile } from '../context/instructions.ts';
import { type Environment, isInside, withSlashes } from '../core/paths.ts';
import { realPath } from '../workspace/real-path.ts';
import { type Member, membersOf } from './members.ts';
import { Project, remembered } from './project.ts';
import { type Reference, referencesIn } from './references.ts';
import { type SteeringSubject, steeringSubject } from './steering/subject.ts';

export interface ConfigSubject {
  kind: 'config';
  text: string;
  file: ConfigFile;
  project: Project;
  members: Member[];
  references: Reference[];
  /** Of a Markdown file. */
  definition?: Definition;
}

export interface InstructionSubject {
  kind: 'instructions';
  text: string;
  /** With links resolved, because includes start from there. */
  path: string;
}

export type Subject = ConfigSubject | InstructionSubject | SteeringSubject;

function subjectOf(file: ConfigFile, project: Project): ConfigSubject {
  const { place, path, text } = file;
  const members = membersOf(schemaOf(place.format), file.value);
  const definition = isDefinitionKind(place.format)
    ? definitionOf(file, withSlashes(path.slice(place.path.length + 1)))
    : undefined;
  const references = referencesIn(file, members);
  return { kind: 'config', text, file, project, members, references, definition };
}

/** The folders that are open, and the configuration of each folder that was asked about. */
export class Folders {
  private readonly projects = new Map<string | undefined, Promise<Project>>();
  private readonly realPaths = new Map<string, Promise<string>>();
  private lastPlace: Place | undefined;

  constructor(
    public roots: string[],
    readonly env: Environment,
  ) {}

  /** Call when a configuration file has changed on disk. */
  forget(): void {
    this.projects.clear();
    this.realPaths.clear();
  }

  /** The open folder that a path is in, or else the first. */
  rootOf(path: string): string | undefined {
    const [innermost] = this.roots
      .filter((root) => isInside(root, path))
      .sort((a, b) => b.length - a.length);
    return innermost ?? this.roots[0];
  }

  private real(folder: string): Promise<string> {
    return remembered(this.realPaths, folder, () => realPath(folder));
  }

  async project(folder = this.roots[0]): Promise<Project> {
    const root = folder && (await this.real(folder));
    return remembered(this.projects, root, () => Project.open(root, this.env));
  }

  /** Definitions come by the thousand from one place, so the last is tried first. */
  private placeOf(path: string): Place | undefined {
    const last = this.lastPlace;
    const isSame =
      last &&
      path.startsWith(last.path + sep) &&
      isDefinitionFile(last, withSlashes(path.slice(last.path.length + 1)));
    this.lastPlace = isSame ? last : placeOf(path, this.env);
    return this.lastPlace;
  }

  /** A run knows a folder by its real path, and an editor by the one that it was opened with. */
  private async locate(given: string): Promise<{ path: string; place: Place } | undefined> {
    const place = this.placeOf(given);
    if (!place?.folder) return place && { path: given, place };
    const folder = await this.real(place.folder);
    if (folder === place.folder) return { path: given, place };
    const moved = (path: string): string => join(folder, relative(place.folder ?? '', path));
    return { path: moved(given), place: { ...place, path: moved(place.path), folder } };
  }

  /** Without `text`, the file on disk. Undefined for a file that is absent or isn't ours. */
  async subject(given: string, text?: string): Promise<Subject | undefined> {
    const { path, place } = (await this.locate(given)) ?? {};
    if (path && place) {
      const file = await (text === undefined
        ? readConfigFile(path, place)
        : checkConfigText(path, place, text));
      return file && subjectOf(file, await this.project(place.folder));
    }
    if (!isInstructionFile(given)) return steeringSubject(given, text);
    // One that can't be read is still checked, so that it is reported as a run would report it.
    const stored = text ?? (await readConfigText(given).catch(() => ({ text: '' })))?.text;
    if (stored === undefined) return undefined;
    const target = await realPath(given).catch(() => given);
    return { kind: 'instructions', text: stored, path: target };
  }
}
