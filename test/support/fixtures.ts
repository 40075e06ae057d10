import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject } from 'vitest';
import { lightBrowser } from './light-browser.js';
import { newDatabase } from './postgres.js';
import { startingQuickly, Wbt } from './wbt.js';

function newWbt({ isFresh = false, needsFullBrowser = false, env = {}, ...options } = {}) {
  const scratch = inject('scratch');
  const template = isFresh ? undefined : join(scratch, 'database');
  const postgres = inject('postgres') && newDatabase(inject('postgres'));
  if (inject('isBenchmark')) return new Wbt(scratch, { template, postgres, env, ...options });
  const browser = needsFullBrowser ? {} : { WBT_BROWSER: lightBrowser() };
  return new Wbt(scratch, { template, postgres, env: startingQuickly({ ...browser, ...env }), ...options });
}

/**
 * A home and a server of its own. Call it at the top of a file or a describe block; the server is stopped at its end.
 * `needsFullBrowser` is for tests of what Chrome does around the page: its processes, windows, downloads and flags.
 */
export function useWbt(options) {
  const wbt = newWbt(options);
  afterAll(async () => {
    await wbt.close();
    await rm(join(wbt.home, 'database'), { recursive: true, force: true });
  });
  if (inject('hasWorker')) {
    beforeAll(() => wbt.startWorker());
    afterAll(() => expect(wbt.workers[0].runIds()).not.toEqual([]));
  }
  return wbt;
}

let shared;

/**
 * The server and browser that the files of one Vitest worker use in turn, for a file that only tries chores on pages.
 * Each file finds the catalog empty. One that counts runs, requests or accounts needs `useWbt`.
 */
export function useSharedWbt({ settings } = {}) {
  if (inject('postgres')) return useWbt({ settings });
  shared ??= newWbt();
  shared.useSettings(settings);
  afterAll(async () => {
    await shared.closeClients();
    for (const { id } of (await shared.operate('wbt_list', { limit: 200 })).wbts)
      await shared.operate('remove', { wbt: id });
  });
  return shared;
}

export async function useSite(starting) {
  const site = await starting;
  afterAll(() => site.close());
  return site;
}

export const click = (target, rest) => ({ do: 'click', target, ...rest });
export const fill = (target, value, rest) => ({ do: 'fill', target, value, ...rest });
export const submit = (target, rest) => ({ do: 'submit', target, ...rest });
export const collect = (name, target, rest) => ({ do: 'collect', name, target, ...rest });
export const navigate = (url) => ({ do: 'navigate', url });

/** An autonomous definition of one page; its type follows from its steps. */
export function definitionOf(name, steps, rest) {
  const writes = steps.some((step) => step.do === 'submit' || step.writes);
  return {
    format: 1,
    name,
    description: `The chore ${name}.`,
    wbt_type: writes ? 'submitting_form' : 'getting_data',
    wbt_automation_mode: 'autonomous',
    pages: [{ name: 'Page', steps }],
    ...rest,
  };
}
