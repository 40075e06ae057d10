import { extname } from 'node:path';
import mime from 'mime';

/** Leaves room for a number and an extension within the 255 bytes that file systems allow. */
const MOST_STEM_BYTES = 180;
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** With its dot, or empty. The end of "Invoice 2026.03" is not one. */
export function extensionOf(name: string): string {
  return /(?<=.)(\.tar)?\.(?=\d?[a-z])[a-z\d]{1,8}$/i.exec(name)?.[0] ?? '';
}

export function mediaTypeOf(name: string): string {
  return mime.getType(extname(name)) ?? 'application/octet-stream';
}

function stemOf(name: string): string {
  return name.slice(0, name.length - extensionOf(name).length);
}

/** One visible name in one folder, on any system, whatever a site or a parameter has made of it. */
export function safeFileName(given: string): string {
  const name = given
    .normalize('NFC')
    // Format characters can turn text round, so that "fdp.exe" reads as "exe.pdf".
    .replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, '')
    .replace(/[/\\:*?"<>|]/g, '_')
    .replace(/\s+/g, ' ');
  const extension = extensionOf(`_${name.trim()}`);
  const whole = name.trim().slice(0, name.trim().length - extension.length);
  const characters = [...whole.replace(/^[. _~-]+/, '')].slice(0, MOST_STEM_BYTES);
  while (Buffer.byteLength(characters.join('')) > MOST_STEM_BYTES) characters.pop();
  const stem = characters.join('').replace(/[. ]+$/, '') || 'download';
  return `${RESERVED.test(stem) ? 'file-' : ''}${stem}${extension}`;
}

/** `a.pdf`, then `a (2).pdf`. */
export function numberedName(name: string, number: number): string {
  return number === 1 ? name : `${stemOf(name)} (${number})${extensionOf(name)}`;
}

export function sizeInWords(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  const kilobytes = bytes / 1024;
  return kilobytes < 1024 ? `${Math.round(kilobytes)} KB` : `${Number((kilobytes / 1024).toFixed(1))} MB`;
}
