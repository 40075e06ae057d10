import { clientInWords } from '../../access/caller.js';
import { placeInWords, usesInWords } from '../../catalog/parts.js';
import type { Services } from '../../operations/operation.js';
import { howToSignInByHand } from '../../requests/advice.js';
import { rowsInWords } from '../../requests/rows.js';
import { formPage } from '../../requests/secret-forms.js';
import type { RequestKind, RequestStatus } from '../../store/records.js';
import type { OwnerRequest } from '../../store/requests.js';
import type { BotContext } from './bot-context.js';
import { type Button, lines, type Message, render } from './message.js';
import { valuesInWords } from './values.js';

/** How a request looks in the chat. Its last line is its id, by which a reply finds it. */

const TITLES: Record<RequestKind, string> = {
  access: 'May these still connect?',
  approval: 'Approve this run?',
  change: 'Approve this change?',
  chrome: 'WBT waits for your Chrome',
  code: 'A site asks for a code',
  grant: 'Allow the use of your account?',
  origin: 'Allow this site?',
  publish: 'Publish this tool?',
  resend: 'Is this still to be sent?',
  restore: 'Was anything sent after the backup?',
  secret: 'A sign-in needs your password',
  site_tool: "Allow a site's tool?",
  takeover: 'A page needs your hands',
};

const SIGN_INS: RequestKind[] = ['code', 'secret', 'takeover'];

const FATES: Record<RequestStatus, string> = {
  pending: '',
  approved: '✅ Approved.',
  rejected: '🚫 Rejected.',
  expired: 'It was not answered in time.',
  withdrawn: 'It is no longer needed.',
};

export function idAtFootOf(text: string, prefix: 'req' | 'prb'): string | undefined {
  return new RegExp(`\\n(${prefix}_[\\da-f]{16})$`).exec(text)?.[1];
}

/** An approval shows its run's parameters as they are now, and so with any edit. */
async function bodyOf(
  { dispatcher, catalog }: Services,
  { kind, client, message, subject }: OwnerRequest,
): Promise<string> {
  const run =
    kind === 'approval' && subject.run_id && !subject.has_begun ? await dispatcher.get(subject.run_id) : undefined;
  const definition = run && (await dispatcher.definitionOf(run));
  if (!run || !definition) return message;
  const wish = `${clientInWords(client)} wants to ${run.dry_run ? 'preview' : 'run'} ${run.wbt}${placeInWords(definition)}.`;
  return `${lines(wish, usesInWords(catalog, definition))}\n\n${valuesInWords(definition.inputs, run.parameters)}`;
}

/** A request says what the site asks for, and not why it asks again. */
async function expiryOf({ accounts }: Services, { kind, subject }: OwnerRequest): Promise<string | false> {
  const account = subject.account && SIGN_INS.includes(kind) ? await accounts.find(subject.account) : undefined;
  return Boolean(account?.signed_in_at && !account.is_signed_in) && `The login of "${account?.name}" has expired.`;
}

function adviceOn({ addresses, requests }: Services, request: OwnerRequest): string | undefined {
  const { id, kind, subject } = request;
  const link = addresses.public && requests.viewOf(request).url;
  if (kind === 'code') return 'Reply to this message with the code.';
  if (kind === 'takeover') return link ? `Use the live view: ${link}` : `Come to the desktop, and run: wbt open ${id}`;
  if (kind !== 'secret') return undefined;
  const other = link ? `Or use the console: ${link}` : `Or, at the desktop: wbt open ${id}`;
  return `Never type it here: this chat is not end-to-end encrypted. Open the form above in a browser, and send me the sealed text that it gives. ${other}\n${howToSignInByHand(subject.account)}`;
}

function buttonsOf({ id, kind, subject }: OwnerRequest): Button[] {
  const reject: Button = ['Reject', `reject:${id}`];
  if (kind === 'chrome' || kind === 'code' || kind === 'secret') return [reject];
  if (kind === 'takeover') return [['I have done it', `approve:${id}`], reject];
  if (kind === 'site_tool') return [['Allow once', `approve:${id}`], ['Always', `always:${id}`], reject];
  if (kind === 'restore')
    return [
      ['Maybe: keep checking', `reject:${id}`],
      ['Nothing was sent', `approve:${id}`],
    ];
  if (kind === 'resend' && subject.run_id)
    return [['Send it', `approve:${id}`], ['The site has it', `saved:${subject.run_id}`], reject];
  const edit: Button[] = kind === 'approval' && !subject.has_begun ? [['Edit', `edit:${id}`]] : [];
  return [['Approve', `approve:${id}`], ...edit, reject];
}

/** Rows are approved here only if the message has room for them all. */
function withRows({ addresses, requests }: Services, request: OwnerRequest, plain: Message): Message {
  const { id, subject, status } = request;
  if (!subject.rows) return plain;
  const [approve, reject]: [Button, Button] = [
    ['Approve all', `approve:${id}`],
    ['Reject', `reject:${id}`],
  ];
  const offering = (...buttons: Button[]): Button[] => (status === 'pending' ? buttons : []);
  const body = `${plain.body}\n\n${rowsInWords(subject.rows)}`;
  const whole = { ...plain, body, buttons: offering(approve, ['Strike out…', `strike:${id}`], reject) };
  if (!render(whole).isCut) return whole;
  if (status !== 'pending') return plain;
  const way = addresses.public ? `in the console: ${requests.viewOf(request).url}` : `at the desktop: wbt open ${id}`;
  return {
    ...plain,
    foot: lines(`The rows are too many to show here. Read and approve them ${way}`, id),
    buttons: [reject],
  };
}

export async function requestMessage(services: Services, request: OwnerRequest): Promise<Message> {
  return withRows(services, request, await plainMessage(services, request));
}

async function plainMessage(services: Services, request: OwnerRequest): Promise<Message> {
  const { id, kind, status } = request;
  const head = { title: TITLES[kind], body: await bodyOf(services, request) };
  // The message changes before the site has judged a code.
  const answered = kind === 'code' ? 'Answered. If the site refuses the code, I ask again.' : '✅ Answered.';
  const wasMet = status === 'approved' && SIGN_INS.includes(kind);
  if (status !== 'pending') return { ...head, foot: lines(wasMet ? answered : FATES[status], id) };
  return {
    ...head,
    foot: lines(await expiryOf(services, request), adviceOn(services, request), id),
    buttons: buttonsOf(request),
  };
}

/** Sends a request with its screenshot and its password form. Returns the id of its message. */
export async function sendRequest({ services, chat }: BotContext, request: OwnerRequest): Promise<number> {
  await chat.picture(request.screenshot ?? undefined);
  if (request.kind === 'secret') await services.forms.refresh();
  const offer = services.forms.offerFor(request.id);
  if (offer) {
    const form = formPage({ publicKey: await services.vault.publicKey(), seal: offer.seal });
    const caption = `For the sign-in below. If you keep a form of your own, give it this seal:\n${offer.seal}`;
    await chat.file(Buffer.from(form), 'password-form.html', caption);
  }
  return chat.say(await requestMessage(services, request));
}
