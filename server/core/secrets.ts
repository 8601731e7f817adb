export const MASK = '[masked by Oxagen]';

/** Shorter values are placeholders, such as "ollama", and masking them would garble ordinary text. */
const SHORTEST_SECRET = 8;

/** Hides known keys in text that is stored, shown or sent to a model. */
export class Secrets {
  private readonly values: string[];

  constructor(values: Iterable<string>) {
    this.values = [...new Set(values)]
      .filter((value) => value.length >= SHORTEST_SECRET)
      .sort((a, b) => b.length - a.length);
  }

  appearIn(text: string): boolean {
    return this.values.some((value) => text.includes(value));
  }

  mask(text: string): string {
    return this.values.reduce((masked, value) => masked.replaceAll(value, MASK), text);
  }
}
