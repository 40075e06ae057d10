import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { Redactor } from '../base/redactor.js';
import { type Download, isRefusal, type SiteResponse } from '../browser/download-capture.js';
import { brokenOff, NotTheFile, refusalOf } from './await-download.js';

const HEAD_BYTES = 1024 * 1024;
const MOST_MASKED_BYTES = 20 * 1024 * 1024;
const HTML_START = /^<(!doctype html|html|head|body)[\s>]/i;
const PASSWORD_BOX = /<input\b[^<>]{0,2000}\btype\s*=\s*["']?password/i;
/** Many sites export an HTML table under the name of a spreadsheet or a letter. */
const MAY_HOLD_HTML = /\.(x?html?|xls|doc)$/i;

function isHtml(text: string): boolean {
  return HTML_START.test(text.slice(0, 10_000).replace(/^(\s|<!--.*?-->|<\?xml.*?>)+/s, ''));
}

function isMeantAsHtml(text: string, { name }: Download, answer: SiteResponse | undefined): boolean {
  if (!answer) return MAY_HOLD_HTML.test(name) && !/<form\b/i.test(text);
  if (answer.isAttachment || !answer.isPage) return MAY_HOLD_HTML.test(name);
  return !answer.isRedirected && MAY_HOLD_HTML.test(new URL(answer.url).pathname);
}

/** Throws unless what the browser calls a finished download is the whole file, and not an error or a page. */
export async function checkFile(download: Download, answers: readonly SiteResponse[]): Promise<void> {
  const answer = answers.findLast(({ url }) => url === download.url.split('#')[0]);
  const { size } = await stat(download.path);
  // Chromium takes a body that ends early for complete, when it has no way to ask for the rest.
  if (size < Math.max(download.totalBytes, answer?.length ?? 0)) throw brokenOff(download);
  const head = await buffer(createReadStream(download.path, { end: HEAD_BYTES }));
  // A script saves whatever it was sent.
  const error = answers.find((other) => isRefusal(other) && size > 0 && other.body?.equals(head));
  if (error) throw refusalOf(error);
  const text = head.toString();
  if (!isHtml(text) && !(answer?.isPage && !answer.isAttachment)) return;
  if (PASSWORD_BOX.test(text))
    throw new NotTheFile('failed', 'The site sent a sign-in page in place of the file.', 'yes');
  if (isMeantAsHtml(text, download, answer)) return;
  const ledTo = answer?.isRedirected ? answer.url : undefined;
  throw new NotTheFile('broken', 'The site sent a web page in place of the file.', 'maybe', ledTo);
}

/** Masks the login's secrets in a file of text, as in any other text from the site. Says whether there were any. */
export async function maskSecrets(path: string, redactor: Redactor): Promise<boolean> {
  if ((await stat(path)).size > MOST_MASKED_BYTES) return false;
  const bytes = await readFile(path);
  if (bytes.includes(0) || bytes.subarray(0, 5).toString() === '%PDF-') return false;
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  const text = bytes.toString(encoding);
  if (!redactor.finds(text)) return false;
  await writeFile(path, redactor.clean(text), encoding);
  return true;
}
