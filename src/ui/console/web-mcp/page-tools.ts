import { goTo, path } from '../location.js';
import { routeOf } from '../routes.js';
import { CONSOLE_TOOL_NAMES, type PageTool } from './registry.js';

/** The tools that are about the console itself. */

const PATHS =
  '/ (inbox), /requests/ID, /tools, /tools/NAME, /teach, /teach/DRAFT_ID, /runs, /runs/ID, /problems, /problems/ID, /watch, /settings/accounts, /settings/sites, /settings/clients, /settings/devices, /settings/general';
const ID_NAMES = new Map([
  ['requests', 'request_id'],
  ['tools', 'wbt'],
  ['teach', 'draft_id'],
  ['runs', 'run_id'],
  ['problems', 'problem_id'],
]);

function currentPage(): object {
  const [, part = '', id] = path.value.split('/');
  const idName = ID_NAMES.get(part);
  return { path: path.value, section: routeOf(path.value)?.section.name, ...(idName && id && { [idName]: id }) };
}

async function navigate({ path: wanted }: Record<string, unknown>): Promise<object> {
  const target = String(wanted).replace(/^\/?#/, '');
  const [page = '', query] = target.split(/\?(.*)/s);
  if (!/^\/[\w/-]*$/.test(page) || !routeOf(page) || new URLSearchParams(query).has('login')) {
    const message = 'That is not a page of this console.';
    return { ok: false, isError: true, error: 'invalid_arguments', message, next: `Its pages are ${PATHS}.` };
  }
  const before = location.hash;
  goTo(target);
  if (location.hash !== before) await new Promise((resolve) => addEventListener('hashchange', resolve, { once: true }));
  return currentPage();
}

export const PAGE_TOOLS: PageTool[] = [
  {
    name: CONSOLE_TOOL_NAMES.currentPage,
    description: 'Tell which page of the WBT console the person is looking at, with the id of what it shows.',
    inputSchema: { type: 'object', properties: {} },
    annotations: { readOnlyHint: true, consequentialHint: false, untrustedContentHint: false },
    execute: async () => currentPage(),
  },
  {
    name: CONSOLE_TOOL_NAMES.navigate,
    description: `Show the person a page of the WBT console: ${PATHS}.`,
    inputSchema: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
    annotations: { readOnlyHint: false, consequentialHint: false, untrustedContentHint: false },
    execute: navigate,
  },
];
