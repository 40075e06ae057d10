import { ask } from '../server/client.js';

/** Files, to and from the device that the console is open on. */

/** In base64 this stays under the limit of a request. */
const PART_BYTES = 2 * 1024 * 1024;
const LINK_LIFETIME_MS = 60_000;

export function saveAs(name: string, parts: BlobPart[]): void {
  const link = document.createElement('a');
  // With any other type, a site's file could be opened as a page of the console.
  link.href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFETIME_MS);
}

export function saveJson(name: string, value: unknown): void {
  saveAs(`${name}.json`, [`${JSON.stringify(value, null, 2)}\n`]);
}

export async function saveRunFile(run_id: string, name: string, bytes: number): Promise<void> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let offset = 0;
  do {
    const text = atob((await ask('run_file', { run_id, name, offset })).body.blob);
    if (text === '' && offset < bytes) throw new Error(`${name} is no longer whole.`);
    parts.push(new Uint8Array(text.length).map((_zero, index) => text.charCodeAt(index)));
    offset += text.length;
  } while (offset < bytes);
  saveAs(name, parts);
}

export function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(/;base64,(.*)$/.exec(String(reader.result))?.[1] ?? '');
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Gives the path under which the server keeps it. */
export async function sendFile(file: File): Promise<string> {
  let file_id: string | undefined;
  for (let offset = 0; ; offset += PART_BYTES) {
    const blob = await base64Of(file.slice(offset, offset + PART_BYTES));
    const { body } = await ask('file_put', { name: file.name, blob, file_id, offset });
    if (offset + PART_BYTES >= file.size) return body.path;
    file_id = body.file_id;
  }
}

/** The name of a file that `sendFile` has sent, from its path. */
export function chosenFileName(path: string): string | undefined {
  return /[/\\]files[/\\]given_[\da-f]{16}[/\\]([^/\\]+)$/.exec(path)?.[1];
}
