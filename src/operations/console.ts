import { z } from 'zod';
import { OWNER, requireAtComputer } from '../access/caller.js';
import { closed } from '../base/schema.js';
import { signedInBrowsers } from '../store/console-logins.js';
import { draftRow } from '../store/drafts.js';
import { unfinishedRuns } from '../store/runs.js';
import { ownerOperation, type Services } from './operation.js';
import { workersOf } from './workers.js';

async function pathOf(services: Services, id: string | undefined): Promise<string> {
  if (id === undefined) return '/';
  if (id.startsWith('req_')) return `/requests/${(await services.requests.get(id)).id}`;
  if (id.startsWith('run_') && (await services.dispatcher.get(id)).finished_at) return `/runs/${id}`;
  const isOwnDraft = id.startsWith('drf_') && (await draftRow(services.db, id))?.client === OWNER.name;
  return `/${isOwnDraft ? 'teach' : 'watch'}/${id}`;
}

/** Make a link that signs one browser in to the console, once, within five minutes. */
const consoleLink = ownerOperation({
  name: 'console_link',
  input: closed({
    id: z
      .string()
      .regex(/^[a-z]+_[\da-f]+$/, 'This must be the id of a request, a run or a draft.')
      .optional()
      .describe('The request, run or draft to land on.'),
    phone: z.boolean().optional().describe('Make it for the tunnel in the setting public_url.'),
  }),
  effect: 'records',
  command: 'open',
  async run({ services, caller }, { id, phone }) {
    if (!phone) requireAtComputer(caller);
    const invitation = services.consoleLogins.invite(await pathOf(services, id), phone ? 'tunnel' : 'local');
    return { body: { ...invitation, public_url: services.addresses.public } };
  },
});

const consoleBrowsers = ownerOperation({
  name: 'console_browsers',
  effect: 'reads',
  command: 'open',
  async run({ services, caller }) {
    const browsers = (await signedInBrowsers(services.db)).map(({ id, label, created_at, expires_at }) => ({
      id,
      label,
      created_at: created_at.toISOString(),
      expires_at: expires_at.toISOString(),
      is_current: id === caller.browser?.id,
    }));
    return { body: { browsers } };
  },
});

/** Sign one browser out of the console; or every browser, which also voids the unused links. */
const consoleSignOut = ownerOperation({
  name: 'console_sign_out',
  input: closed({ id: z.string().optional() }),
  effect: 'records',
  command: 'open',
  async run({ services: { consoleLogins } }, { id }) {
    return { body: { signed_out: await (id === undefined ? consoleLogins.endAll() : consoleLogins.end(id)) } };
  },
});

const requestRecord = ownerOperation({
  name: 'request_record',
  input: closed({ request_id: z.string() }),
  effect: 'reads',
  command: 'open',
  async run({ services }, { request_id }) {
    const request = await services.requests.get(request_id);
    const { answered_by, note, screenshot, expires_at } = request;
    const status = request.status === 'pending' && expires_at <= new Date() ? 'expired' : request.status;
    const run_ids = (await unfinishedRuns(services.db, request_id)).map(({ id }) => id);
    return {
      body: { request: services.requests.viewOf(request), run_ids, status, answered_by, note },
      image: screenshot ?? undefined,
    };
  },
});

const listLivePages = ownerOperation({
  name: 'live_pages',
  effect: 'reads',
  command: 'open',
  async run({ services }) {
    const distant = (await workersOf(services)).flatMap(({ pages }) => pages);
    return { body: { pages: [...services.livePages.listed(), ...distant] } };
  },
});

export const CONSOLE_OPERATIONS = [consoleLink, consoleBrowsers, consoleSignOut, requestRecord, listLivePages] as const;
