import { isDeepStrictEqual } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import { WbtError } from '../../base/errors.js';
import { VERSION } from '../../base/installation.js';
import type { ServerClient } from '../../client/server-client.js';
import type { RequestView } from '../../requests/requests.js';
import type { RunResult } from '../../runs/result.js';
import type { CreatorReply } from '../../teaching/guided/action.js';
import type { Proposal } from '../../teaching/guided/proposal.js';
import type { Order } from '../../teaching/practice/pages.js';
import { type PracticeSite, startPracticeSite } from '../../teaching/practice/site.js';

const TAUGHT: Order = { reference: 'ORD-1001', customer: 'Maple Books', due: '2031-03-15', quantity: 12, urgent: true };
const NEW: Order = { reference: 'ORD-1002', customer: 'Cedar Cycles', due: '2031-04-02', quantity: 3, urgent: false };

function asParameters({ due, ...order }: Order): Record<string, string | number | boolean> {
  return { ...order, due_date: due };
}

/** Plays the person, their assistant and the owner's terminal. Only the lines are scripted: every reply is real. */
class Conversation {
  private draftId?: string;

  constructor(
    private readonly client: Client,
    private readonly owner: ServerClient,
    private readonly site: PracticeSite,
    private readonly print: (line: string) => void,
  ) {}

  say(who: string, text: string): void {
    this.print(`${who === 'You' ? '\n' : ''}${`${who}:`.padEnd(11)}${text.replaceAll('\n', `\n${' '.repeat(11)}`)}`);
  }

  async call<Result>(name: string, args: Record<string, unknown>): Promise<Result> {
    return (await this.client.callTool({ name, arguments: args })).structuredContent as Result;
  }

  /** Calls the creator, answering as the owner wherever it asks for that. */
  async create(action: string, args: Record<string, unknown> = {}, isMeantToFail = false): Promise<CreatorReply> {
    this.say('Assistant', `(wbt_creator: ${action})`);
    const reply = await this.call<CreatorReply>('wbt_creator', { action, draft_id: this.draftId, ...args });
    this.draftId = reply.draft_id;
    for (const { ok, tested, seen } of reply.checks) this.say('WBT', `${ok ? '✓' : '✗'} ${tested}. ${seen}`);
    if (reply.request) {
      await this.answer(reply.request);
      return this.create(action, args);
    }
    if (reply.ok === isMeantToFail)
      throw new WbtError('internal', `The demo stopped at "${action}": ${reply.message}`, 'Run "wbt doctor".');
    return reply;
  }

  async answer({ id, kind, message, command, account = '', origins = [] }: RequestView): Promise<void> {
    const { username, password } = this.site;
    this.say('WBT', message);
    this.say('Terminal', `$ ${command}${kind === 'secret' ? '   (asks for the user name and the password)' : ''}`);
    if (kind === 'secret')
      await this.owner.call('secret_set', { account, origin: origins[0] ?? '', username, password });
    else await this.owner.call('wbt_answer', { request_id: id, decision: 'approve' });
  }
}

async function teach(talk: Conversation, url: string): Promise<void> {
  talk.say('You', `Teach WBT to add an order in my shop, at ${url}. Let it ask me before each run.`);
  const chore = {
    name: 'add_order',
    description: 'Add an order to the shop.',
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'supervised',
  };
  await talk.create('start', { ...chore, url });
  await talk.create('sign_in', { account: 'shop' });

  talk.say('You', 'I click "Orders", and then "New order".');
  const click = (target: string): object => ({ do: 'click', target });
  const miss = await talk.create('add_steps', { steps: [click('Orders'), click('New order')] }, true);
  talk.say('Assistant', `It is not there. Do you mean the ${(miss.nearest as string[])[0]}?`);
  talk.say('You', 'Yes, that one.');
  await talk.create('add_steps', { steps: [click('Orders'), click('Add order')] });
  await talk.create('add_page', { name: 'Add order', description: 'The order form' });
  const { inputs = [], steps } = (await talk.create('look')).proposal as Proposal;
  talk.say(
    'Assistant',
    `The form has ${inputs.map(({ description }) => description).join(', ')}. The test is real: which order do you need today?`,
  );

  talk.say('You', `${TAUGHT.reference} for ${TAUGHT.customer}: ${TAUGHT.quantity} pieces, due ${TAUGHT.due}, urgent.`);
  const sent = await talk.create('add_steps', {
    steps,
    inputs: inputs.map((input) => ({ ...input, example: asParameters(TAUGHT)[input.name] })),
  });
  talk.say('Assistant', 'It is saved. Is that the end? Shall every run look its order up afterwards?');
  talk.say('You', 'Yes to both.');
  await talk.create('set', { verify: (sent.proposal as Proposal | undefined)?.verify });
  talk.say('WBT', (await talk.create('publish')).message ?? '');
}

async function run(talk: Conversation): Promise<RunResult> {
  talk.say('You', `Add order ${NEW.reference} for ${NEW.customer}: ${NEW.quantity} pieces, due ${NEW.due}.`);
  talk.say('Assistant', `(add_order: ${JSON.stringify(asParameters(NEW))})`);
  const { run_id, request } = await talk.call<RunResult>('add_order', asParameters(NEW));
  if (request) await talk.answer(request);
  const result = await talk.call<RunResult>('wbt_run_status', { run_id, wait_seconds: 40 });
  talk.say('WBT', `${result.status}: ${result.message} (written: ${result.written}, verified: ${result.verified})`);
  return result;
}

export async function playDemo(
  server: StdioServerParameters,
  owner: ServerClient,
  print: (line: string) => void,
): Promise<{ run: RunResult; orders: Order[] }> {
  const site = await startPracticeSite();
  const client = new Client({ name: 'wbt-demo', version: VERSION });
  try {
    await client.connect(new StdioClientTransport(server));
    const talk = new Conversation(client, owner, site, print);
    await teach(talk, site.url);
    const result = await run(talk);
    print(`\nThe shop now holds:\n${site.orders.map((order) => `  ${JSON.stringify(order)}`).join('\n')}`);
    if (result.status === 'succeeded' && isDeepStrictEqual(site.orders, [TAUGHT, NEW]))
      return { run: result, orders: site.orders };
    throw new WbtError(
      'internal',
      `The demo's run did not leave the two orders that it should: ${result.message}`,
      'Run "wbt doctor".',
    );
  } finally {
    await client.close();
    site.close();
  }
}
