import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject } from 'vitest';
import { newDatabase } from './postgres.js';
import { Wbt } from './wbt.js';

/** Call it at the top of a file or a describe block; the server is stopped at its end. */
export function useWbt({ isFresh = false, ...options } = {}) {
  const scratch = inject('scratch');
  const template = isFresh ? undefined : join(scratch, 'database');
  const postgres = inject('postgres') && newDatabase(inject('postgres'));
  const wbt = new Wbt(scratch, { template, postgres, ...options });
  afterAll(() => wbt.close());
  if (inject('hasWorker')) {
    beforeAll(() => wbt.startWorker());
    afterAll(() => expect(wbt.workers[0].runIds()).not.toEqual([]));
  }
  return wbt;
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
