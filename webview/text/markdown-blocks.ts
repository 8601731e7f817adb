import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
// Otherwise `README.md` and `main.rs` would become links to those domains.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Loading an image would tell its host whatever the model put in the address.
markdown.renderer.rules.image = (tokens, index) =>
  markdown.utils.escapeHtml(`[image: ${tokens[index]?.content || 'no description'}]`);

/** The HTML of each top-level block, so that a growing text redraws only its last one. */
export function renderBlocks(text: string): string[] {
  const tokens = markdown.parse(text, {});
  const blocks: string[] = [];
  let start = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.level > 0 || token.nesting === 1) continue;
    blocks.push(markdown.renderer.render(tokens.slice(start, index + 1), markdown.options, {}));
    start = index + 1;
  }
  return blocks;
}
