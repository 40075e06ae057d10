import { createReadStream } from 'node:fs';
import { decodeText } from '../../../base/decode-text.js';
import { explain, systemCode, WbtError } from '../../../base/errors.js';
import { parseLenientJson } from '../../../base/lenient-json.js';
import { LIMITS } from '../../../base/limits.js';
import { isRecorderFile } from '../../../teaching/import/recorder-file.js';
import type { Commands } from '../context.js';
import { EXIT, remark, show } from '../output.js';
import { agrees, hasTerminal } from '../prompts.js';
import { followToDraft } from './teach.js';

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'It is a folder.',
  EACCES: 'It may not be read.',
};

async function readDefinition(path: string): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
    size += chunk.length;
    // Room for UTF-16 and for indentation; the server holds the definition itself to the limit.
    if (size > LIMITS.definitionBytes * 3) throw new WbtError('too_large', 'A definition may be at most 1 MB.');
    chunks.push(chunk);
  }
  return parseLenientJson(decodeText(Buffer.concat(chunks)));
}

async function orNotImported<T>(path: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    const code = error instanceof WbtError ? error.code : 'not_found';
    throw new WbtError(code, `${path} was not imported.\n${FILE_PROBLEMS[systemCode(error) ?? ''] ?? explain(error)}`);
  }
}

export const importCommand: Commands = (program, { api }) => {
  program
    .command('import <file>')
    .description('publish a definition file and allow its sites, or make a draft of a Chrome DevTools Recorder file')
    .option('--yes', 'do not ask')
    .option('--account <name>', 'for a Recorder file: the account to be signed in as, if the site has several')
    .action(async (path: string, { yes, account }: { yes?: boolean; account?: string }) => {
      const definition = await orNotImported(path, readDefinition(path));
      if (isRecorderFile(definition))
        return orNotImported(
          path,
          followToDraft(api, () => api.call('import_recording', { recording: definition, account })),
        );
      const { words, replaces } = await orNotImported(path, api.call('review', { definition }));
      const question = replaces ? `Publish it in place of revision ${replaces}?` : 'Publish it?';
      if (!yes && !hasTerminal) {
        const next = 'Nothing was published. Read the steps, then run it again with --yes.';
        process.exitCode = EXIT.waitsForOwner;
        return show({ status: 'waiting', message: words, next }, [words, '', next]);
      }
      if (!yes) remark(words);
      if (!yes && !(await agrees(question))) throw new WbtError('conflict', 'Nothing was published.');
      const imported = await api.call('import', { definition });
      return show(imported, [
        `${imported.name} is published, as revision ${imported.revision}.`,
        imported.parts && `So is what it uses: ${imported.parts.join(', ')}.`,
        ...imported.warnings,
      ]);
    });
};
