import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { pathOfDownload } from '../access/downloads.js';
import { WbtError } from '../base/errors.js';
import { mediaTypeOf, sizeInWords } from '../base/file-names.js';
import { LIMITS } from '../base/limits.js';
import { closed } from '../base/schema.js';
import { quote } from '../base/text.js';
import { GIVEN_FILE_ID, putFilePart } from '../runs/given-files.js';
import { operation, ownerOperation } from './operation.js';

export const runFile = operation({
  name: 'run_file',
  description: 'Give a file that a run has downloaded.',
  input: closed({
    run_id: z.string(),
    name: z.string(),
    offset: z.int().min(0).optional().describe('For the owner: one part of it, from this byte on.'),
  }),
  effect: 'reads',
  who: 'run',
  isResource: true,
  command: false,
  async run({ services: { dispatcher, home, settings }, caller }, { run_id, name, offset }) {
    const run = await dispatcher.get(run_id);
    const path = await pathOfDownload(home, run.id, name);
    if (path === undefined) {
      const next = `Files are kept for ${settings().keep_days} days; run the WBT again for a new one.`;
      throw new WbtError('not_found', `The run ${run.id} has no file ${quote(name)}.`, next);
    }
    const { size } = await stat(path);
    const start = caller.isOwner ? offset : undefined;
    if (size > LIMITS.resourceBytes && start === undefined) {
      const message = `${quote(name)} has ${sizeInWords(size)}, and at most ${sizeInWords(LIMITS.resourceBytes)} can be sent.`;
      throw new WbtError('too_large', message, `It is on the owner's computer, at ${path}`);
    }
    const part = await buffer(createReadStream(path, { start, end: (start ?? 0) + LIMITS.resourceBytes - 1 }));
    return { body: { mimeType: mediaTypeOf(name), blob: part.toString('base64') } };
  },
});

/** Keep a file, sent in parts, for one of the owner's runs to upload. Gives its path. */
export const putFile = ownerOperation({
  name: 'file_put',
  input: closed({
    name: z.string().min(1).max(1000),
    blob: z.base64(),
    file_id: z.string().regex(GIVEN_FILE_ID).optional().describe('From the first part.'),
    offset: z.int().min(0).optional(),
  }),
  effect: 'records',
  command: 'run',
  async run({ services }, { name, blob, file_id, offset = 0 }) {
    return {
      body: await putFilePart(services.home, { name, content: Buffer.from(blob, 'base64'), id: file_id, offset }),
    };
  },
});
