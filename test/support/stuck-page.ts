import { isAlive } from '../../dist/base/processes.js';
import { collect, definitionOf, navigate } from './fixtures.js';
import { commandOf, descendantsOf } from './processes.js';
import { eventually, type Wbt } from './wbt.js';

/** Starts a run on a page that never answers again. Gives a check that no process of that browser is left. */
export async function getStuck(wbt: Wbt, site, ownerPid: () => number): Promise<() => boolean> {
  const name = `stuck_${site.received.length}`;
  const waiting = new Promise<void>((resolve) => {
    site.routes[`GET /${name}`] = () => resolve();
  });
  const script = `const request = new XMLHttpRequest(); request.open('GET', '/${name}', false); try { request.send(); } finally { for (;;); }`;
  const { url } = site.serve(`<script>${script}</script>`);
  await wbt.operate('import', { definition: definitionOf(name, [navigate(url), collect('total', 'Total')]) });
  await wbt.operate('run_start', { wbt: name, revision: 1, parameters: {}, idempotency_key: name });
  await waiting;
  const processes = await eventually(() => {
    const found = descendantsOf(ownerPid());
    return found.some((pid) => commandOf(pid).includes('--type=renderer')) && found;
  });
  return () => !processes.some(isAlive);
}
