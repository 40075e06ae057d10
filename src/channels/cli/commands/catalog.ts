import { createReadStream } from 'node:fs';
import { Argument } from 'commander';
import { explain, systemCode, WbtError } from '../../../base/errors.js';
import { LIMITS } from '../../../base/limits.js';
import { clip, squeeze } from '../../../base/text.js';
import { decodeText, readJson } from '../../../base/written-text.js';
import type { WbtSummary } from '../../../catalog/describe.js';
import type { Input } from '../../../definition/inputs.js';
import type { Link } from '../../../link/link.js';
import { isRecorderFile } from '../../../teaching/import/recorder-file.js';
import type { Commands } from '../context.js';
import { columns, EXIT, remark, show } from '../output.js';
import { agrees, hasTerminal } from '../questions.js';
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
  return readJson(decodeText(Buffer.concat(chunks)));
}

async function orNotImported<T>(path: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    const code = error instanceof WbtError ? error.code : 'not_found';
    throw new WbtError(code, `${path} was not imported.\n${FILE_PROBLEMS[systemCode(error) ?? ''] ?? explain(error)}`);
  }
}

async function allWbts(link: Link, search: { q?: string; pattern?: string }): Promise<WbtSummary[]> {
  const all: WbtSummary[] = [];
  for (;;) {
    const { wbts, total } = await link.call('wbt_list', { ...search, limit: 200, offset: all.length });
    all.push(...wbts);
    if (all.length >= total || wbts.length === 0) return all;
  }
}

function revisionNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new WbtError('invalid_arguments', `"${text}" is not a revision's number.`, '"wbt revisions NAME" lists them.');
}

function inputRow({ name, type, required, default: fallback, options, description = '' }: Input): string[] {
  const need = fallback === undefined ? 'optional' : `default ${JSON.stringify(fallback)}`;
  return [`  ${name}`, options?.join('|') ?? type, required ? 'required' : need, description];
}

export const catalogCommands: Commands = (program, { link }) => {
  program
    .command('list [words...]')
    .description('list the WBTs, or search them')
    .option('--pattern <expression>', 'only those whose name or description matches this regular expression')
    .action(async (words: string[], { pattern }: { pattern?: string }) => {
      const wbts = await allWbts(link, { q: words.join(' ') || undefined, pattern });
      const rows = wbts.map((wbt) => [
        wbt.pinned ? `${wbt.name} (pinned)` : wbt.name,
        wbt.wbt_automation_mode,
        wbt.health.status.replace('_', ' '),
        clip(squeeze(wbt.description), 80),
      ]);
      const none =
        words.length > 0 || pattern
          ? 'No WBT matches.'
          : 'There are no WBTs yet. Ask your assistant to teach one, or try "wbt demo".';
      show(wbts, wbts.length > 0 ? columns(rows) : none);
    });

  program
    .command('show <name>')
    .description("show a WBT's inputs, pages and health")
    .action(async (name: string) => {
      const wbt = await link.call('wbt_get', { wbt: name });
      const pages = wbt.pages.map(
        (page) => `  ${page.name}: ${page.fields.map((field) => field.name).join(', ') || 'no fields'}`,
      );
      show(wbt, [
        `${wbt.name} (${wbt.id}, revision ${wbt.revision})`,
        wbt.description,
        `${wbt.wbt_type}, ${wbt.wbt_automation_mode}${wbt.untested ? ' until a run succeeds' : ''}, on ${wbt.origins.join(', ')}${wbt.account ? ` as ${wbt.account}` : ''}`,
        `Health: ${wbt.health.status.replace('_', ' ')}${wbt.health.problem ? `. ${wbt.health.problem}` : ''}`,
        wbt.inputs.length > 0 && `Inputs:\n${columns(wbt.inputs.map(inputRow))}`,
        wbt.outputs.length > 0 && `Returns: ${wbt.outputs.map((output) => output.name).join(', ')}`,
        'Pages:',
        ...pages,
      ]);
    });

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
          followToDraft(link, () => link.call('import_recording', { recording: definition, account })),
        );
      const { words, replaces } = await orNotImported(path, link.call('review', { definition }));
      const question = replaces ? `Publish it in place of revision ${replaces}?` : 'Publish it?';
      if (!yes && !hasTerminal) {
        const next = 'Nothing was published. Read the steps, then run it again with --yes.';
        process.exitCode = EXIT.waitsForOwner;
        return show({ status: 'waiting', message: words, next }, [words, '', next]);
      }
      if (!yes) remark(words);
      if (!yes && !(await agrees(question))) throw new WbtError('conflict', 'Nothing was published.');
      const imported = await link.call('import', { definition });
      return show(imported, [`${imported.name} is published, as revision ${imported.revision}.`, ...imported.warnings]);
    });

  program
    .command('export <name>')
    .description("print a WBT's definition, which holds no secret")
    .option('--revision <number>', 'an earlier revision', revisionNumber)
    .action(async (name: string, { revision }: { revision?: number }) =>
      console.log(JSON.stringify(await link.call('export', { wbt: name, revision }), null, 2)),
    );

  program
    .command('revisions <name>')
    .description("list a WBT's revisions")
    .action(async (name: string) => {
      const { revisions } = await link.call('revisions', { wbt: name });
      const rows = revisions.map((entry) => [
        String(entry.revision),
        new Date(entry.created_at).toLocaleString(),
        entry.author,
        entry.name,
        clip(squeeze(entry.description), 70),
      ]);
      show(revisions, columns(rows));
    });

  program
    .command('revert <name> <revision>')
    .description('go back to an earlier revision, by publishing it as the next one')
    .action(async (name: string, earlier: string) => {
      const reverted = await link.call('revert', { wbt: name, revision: revisionNumber(earlier) });
      show(reverted, `${reverted.name} went back to revision ${earlier}, as revision ${reverted.revision}.`);
    });

  program
    .command('mode <name>')
    .description("say whether an agent's runs of a WBT wait for your approval")
    .addArgument(new Argument('<mode>').choices(['supervised', 'autonomous']))
    .action(async (name: string, mode: WbtSummary['wbt_automation_mode']) => {
      const changed = await link.call('mode', { wbt: name, wbt_automation_mode: mode });
      const once = changed.untested && mode === 'autonomous' ? ' once a run has succeeded' : '';
      show(changed, `${changed.name} is ${mode}${once}, as revision ${changed.revision}.`);
    });

  program
    .command('pin <name>')
    .description('keep a WBT among the tools that clients are shown')
    .action(async (name: string) => {
      const pinned = await link.call('pin', { wbt: name, pinned: true });
      show(pinned, [`${pinned.name} is pinned.`, pinned.next]);
    });

  program
    .command('unpin <name>')
    .description('let a WBT give way to newer ones among the tools')
    .action(async (name: string) => {
      const unpinned = await link.call('pin', { wbt: name, pinned: false });
      show(unpinned, `${unpinned.name} is not pinned.`);
    });

  program
    .command('remove <name>')
    .description('take a WBT out of the catalog; its runs stay on record')
    .option('--yes', 'do not ask')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      const { id } = await link.call('wbt_get', { wbt: name });
      if (!yes && hasTerminal && !(await agrees(`Remove ${name}?`, false)))
        throw new WbtError('conflict', 'Nothing was removed.');
      const removed = await link.call('remove', { wbt: id });
      show(removed, `${removed.name} was removed.`);
    });
};
