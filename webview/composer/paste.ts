import { dispatch } from '../state/store.ts';
import { compose } from './actions.ts';
import { imageProblem, longPaste } from './pasted.ts';

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

async function attachImages(files: File[]): Promise<void> {
  for (const file of files.filter((each) => !imageProblem(each))) {
    const data = await base64Of(file);
    const source = { kind: 'image' as const, label: file.name, mediaType: file.type, data };
    await compose({ kind: 'attach', source });
  }
  const problem = files.map(imageProblem).find(Boolean);
  if (problem) dispatch({ type: 'problem', problem });
}

export function onPaste(event: ClipboardEvent): void {
  if (!event.clipboardData) return;
  const { files, types } = event.clipboardData;
  const text = event.clipboardData.getData('text/plain');
  // Office programs add a picture of the text that was copied.
  const isRichText = text !== '' && types.includes('text/html');
  const source = longPaste(text);
  if (files.length > 0 && !isRichText) void attachImages([...files]);
  else if (source) void compose({ kind: 'attach', source });
  else return;
  event.preventDefault();
}
