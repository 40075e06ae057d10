import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { REGISTERING } from '../support/flights.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

// Every kind of run is recorded and cancelled alike.

const wbt = useWbt({ settings: { step_seconds: 1 } });
const site = await useSite(startSite());
const STEPS = [fill('Note', 'Once'), submit('Save')];
const PAGE = `<form method="post"><label>Note <input name="note"></label><button>Save</button></form>
  <script>${REGISTERING} tool('save', () => post(location.pathname).then(() => 'Saved'));</script>`;

type Send = () => Promise<unknown>;

/** Each prepares a write to the page at `url`, and gives the call that makes it. */
const KINDS: Record<string, (url: string, name: string) => Promise<Send>> = {
  async 'a WBT'(url, name) {
    await wbt.operate('import', { definition: definitionOf(name, [navigate(url), ...STEPS]) });
    return () => wbt.operate('wbt_executor', { wbt: name });
  },
  async 'a test submission'(url, name) {
    const start = { action: 'start', name, url, description: 'Saves.', wbt_type: 'submitting_form' };
    const { draft_id } = await wbt.operate('wbt_creator', { ...start, wbt_automation_mode: 'autonomous' });
    return () => wbt.operate('wbt_creator', { action: 'add_steps', draft_id, steps: STEPS });
  },
  async 'a field workflow'(url, name) {
    const call = { url, field_name: 'Note', field_value: name, actions: [{ type: 'submit' }] };
    return () => wbt.operate('wbt_execute_field_workflow', call);
  },
  async "a site's tool"(url, name) {
    await wbt.operate('site_share', { url });
    return () => wbt.operate('wbt_call_site_tool', { site: site.origin, tool: 'save', input: { name } });
  },
};

const latestRun = async () => (await wbt.operate('runs', { limit: 1 })).runs[0];

describe.each(Object.keys(KINDS).map((kind, index) => [kind, index] as const))('%s', (kind, index) => {
  test('has its intent on disk while the write is out, ends in doubt when cancelled, and is not sent again', async () => {
    const served = site.serve(PAGE, () => new Promise(() => undefined));
    const send = await KINDS[kind](served.url, `hangs_${index}`);
    const sending = send();
    await eventually(() => served.sent().length > 0);
    const { run_id, status, written } = await latestRun();
    expect([status, written]).toEqual(['running', 'maybe']);
    expect(await wbt.operate('wbt_run_cancel', { run_id })).toMatchObject({ status: 'unknown', written: 'maybe' });
    await sending;
    await send();
    expect([served.sent().length, (await latestRun()).run_id]).toEqual([1, run_id]);
  });

  test('keeps the step and a screenshot of a write that failed', async () => {
    const served = site.serve(PAGE, ({ reply }) => reply(500, page('<h1>Internal Server Error</h1>')));
    const send = await KINDS[kind](served.url, `fails_${index}`);
    await send();
    const { run_id } = await latestRun();
    const { status, steps } = await wbt.operate('run_record', { run_id });
    expect([status, steps.at(-1).ok]).toEqual(['submit_error', false]);
    await wbt.cli(['runs', run_id, '--screenshot', `${run_id}.jpg`]);
    expect([existsSync(join(wbt.folder, `${run_id}.jpg`)), served.sent().length]).toEqual([true, 1]);
  });
});
