/** What the person has saved in the editor, so that it isn't taken for a command's doing. */
export class SavedFiles {
  private readonly times = new Map<string, number>();

  /** `path` is real. */
  note(path: string): void {
    this.times.set(path, Date.now());
  }

  readonly since = (time: number): string[] =>
    [...this.times].filter(([, savedAt]) => savedAt >= time).map(([path]) => path);
}
