import { Argument } from 'commander';
import { WbtError } from '../../../base/errors.js';
import { clip, squeeze } from '../../../base/text.js';
import type { WbtSummary } from '../../../catalog/describe.js';
import type { PartSummary } from '../../../catalog/parts.js';
import type { ServerClient } from '../../../client/server-client.js';
import type { Input } from '../../../definition/inputs.js';
import type { Commands } from '../context.js';
import { columns, show, showJson } from '../output.js';
import { agrees, hasTerminal } from '../prompts.js';

async function allWbts(api: ServerClient, search: { q?: string; pattern?: string }): Promise<WbtSummary[]> {
  const all: WbtSummary[] = [];
  for (;;) {
    const { wbts, total } = await api.call('wbt_list', { ...search, limit: 200, offset: all.length });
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

function partLine({ name, origins, account, wbt_automation_mode }: PartSummary): string {
  return `Uses: ${[name, wbt_automation_mode, origins[0] && `on ${origins.join(', ')}`].filter(Boolean).join(', ')}${account ? ` as ${account}` : ''}`;
}

export const catalogCommands: Commands = (program, { api }) => {
  program
    .command('list [words...]')
    .description('list the WBTs, or search them')
    .option('--pattern <expression>', 'only those whose name or description matches this regular expression')
    .action(async (words: string[], { pattern }: { pattern?: string }) => {
      const wbts = await allWbts(api, { q: words.join(' ') || undefined, pattern });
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
      show(wbts, columns(rows) || none);
    });

  program
    .command('show <name>')
    .description("show a WBT's inputs, pages and health")
    .action(async (name: string) => {
      const wbt = await api.call('wbt_get', { wbt: name });
      const pages = wbt.pages.map(
        (page) => `  ${page.name}: ${page.fields.map((field) => field.name).join(', ') || 'no fields'}`,
      );
      show(wbt, [
        `${wbt.name} (${wbt.id}, revision ${wbt.revision})`,
        wbt.description,
        `${wbt.wbt_type}, ${wbt.wbt_automation_mode}${wbt.untested ? ' until a run succeeds' : ''}, on ${wbt.origins.join(', ')}${wbt.account ? ` as ${wbt.account}` : ''}`,
        ...(wbt.uses ?? []).map(partLine),
        wbt.used_by && `Used by: ${wbt.used_by.join(', ')}`,
        `Health: ${wbt.health.status.replace('_', ' ')}${wbt.health.problem ? `. ${wbt.health.problem}` : ''}`,
        wbt.inputs.length > 0 && `Inputs:\n${columns(wbt.inputs.map(inputRow))}`,
        wbt.outputs.length > 0 && `Returns: ${wbt.outputs.map((output) => output.name).join(', ')}`,
        'Pages:',
        ...pages,
      ]);
    });

  program
    .command('export <name>')
    .description("print a WBT's definition with those that it uses; it holds no secret")
    .option('--revision <number>', 'an earlier revision', revisionNumber)
    .action(async (name: string, { revision }: { revision?: number }) =>
      showJson(await api.call('export', { wbt: name, revision }), 2),
    );

  program
    .command('revisions <name>')
    .description("list a WBT's revisions")
    .action(async (name: string) => {
      const { revisions } = await api.call('revisions', { wbt: name });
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
      const reverted = await api.call('revert', { wbt: name, revision: revisionNumber(earlier) });
      show(reverted, [
        `${reverted.name} went back to revision ${earlier}, as revision ${reverted.revision}.`,
        reverted.warning,
      ]);
    });

  program
    .command('mode <name>')
    .description("say whether an agent's runs of a WBT wait for your approval")
    .addArgument(new Argument('<mode>').choices(['supervised', 'autonomous']))
    .action(async (name: string, mode: WbtSummary['wbt_automation_mode']) => {
      const changed = await api.call('mode', { wbt: name, wbt_automation_mode: mode });
      const once = changed.untested && mode === 'autonomous' ? ' once a run has succeeded' : '';
      show(changed, [
        `${changed.name} is ${mode}${once}, as revision ${changed.revision}.`,
        changed.warning,
        changed.message,
      ]);
    });

  program
    .command('pin <name>')
    .description('keep a WBT among the tools that clients are shown')
    .action(async (name: string) => {
      const pinned = await api.call('pin', { wbt: name, pinned: true });
      show(pinned, [`${pinned.name} is pinned.`, pinned.next]);
    });

  program
    .command('unpin <name>')
    .description('let a WBT give way to newer ones among the tools')
    .action(async (name: string) => {
      const unpinned = await api.call('pin', { wbt: name, pinned: false });
      show(unpinned, `${unpinned.name} is not pinned.`);
    });

  program
    .command('remove <name>')
    .description('take a WBT out of the catalog; its runs stay on record')
    .option('--yes', 'do not ask')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      const { id, used_by } = await api.call('wbt_get', { wbt: name });
      const caution = used_by ? `Without it, ${used_by.join(', ')} cannot run. ` : '';
      if (!yes && hasTerminal && !(await agrees(`${caution}Remove ${name}?`, false)))
        throw new WbtError('conflict', 'Nothing was removed.');
      const removed = await api.call('remove', { wbt: id });
      show(removed, [`${removed.name} was removed.`, removed.warning, removed.message]);
    });
};
