import { convert } from 'html-to-text';
import { decodeText } from '../../workspace/encoding.ts';
import type { Page } from './download.ts';

/** Undefined for a page that isn't text. */
export async function textOf({ body, contentType }: Page, url: URL): Promise<string | undefined> {
  const text = (await decodeText(body))?.text;
  if (text === undefined || !/html/i.test(contentType)) return text;
  return convert(text, {
    wordwrap: false,
    limits: { maxDepth: 200 },
    selectors: [
      ...['img', 'svg', 'nav', 'noscript'].map((selector) => ({ selector, format: 'skip' })),
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({
        selector,
        options: { uppercase: false },
      })),
      { selector: 'a', options: { baseUrl: url.origin, hideLinkHrefIfSameAsText: true } },
      { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false } },
    ],
  });
}
