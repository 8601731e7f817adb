/** One line's indentation as the model wrote it, and as the file has it. */
export interface IndentPair {
  written: string;
  actual: string;
}

const TAB_WIDTHS = [4, 2, 8, 3, 1];

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';

const columns = (indent: string, tabWidth: number): number =>
  indent.replaceAll('\t', ' '.repeat(tabWidth)).length;

/** A way in which the model's indentation could relate to the file's. */
interface Theory {
  tabWidth: number;
  scale: number;
  shift: number;
}

function theoriesThatFit(pairs: IndentPair[]): Theory[] {
  const [first] = pairs;
  if (!first) return [{ tabWidth: 4, scale: 1, shift: 0 }];
  const theories = TAB_WIDTHS.flatMap((tabWidth) => [
    {
      tabWidth,
      scale: 1,
      shift: columns(first.actual, tabWidth) - columns(first.written, tabWidth),
    },
    { tabWidth, scale: 2, shift: 0 },
    { tabWidth, scale: 0.5, shift: 0 },
  ]).filter(({ tabWidth, scale, shift }) =>
    pairs.every(
      ({ written, actual }) =>
        columns(written, tabWidth) * scale + shift === columns(actual, tabWidth),
    ),
  );
  // Tabs written as spaces, or no slip at all, need no further explanation.
  const plain = theories.find(({ scale, shift }) => scale === 1 && shift === 0);
  return plain ? [plain] : theories;
}

/**
 * Turns the model's indentation into the file's, from the lines that both have. It returns
 * undefined wherever those lines leave room for more than one answer.
 */
export function indentTranslator(pairs: IndentPair[]): (written: string) => string | undefined {
  const theories = theoriesThatFit(pairs);
  const isUnchanged = pairs.every(({ written, actual }) => written === actual);
  const usesTabs = pairs.some(({ actual }) => actual.includes('\t'));
  return (written) => {
    if (isUnchanged) return written;
    const answers = new Set(
      theories.map(({ tabWidth, scale, shift }) => {
        const width = columns(written, tabWidth) * scale + shift;
        if (width < 0 || !Number.isInteger(width)) return undefined;
        const tabs = usesTabs ? Math.floor(width / tabWidth) : 0;
        return '\t'.repeat(tabs) + ' '.repeat(width - tabs * tabWidth);
      }),
    );
    return answers.size === 1 ? [...answers][0] : undefined;
  };
}
