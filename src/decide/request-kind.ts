import { carriesToken, type Operation, operationOf } from './operation.js';
import { isOpaque, isReading, type Outgoing, partsOf } from './request-parts.js';

/** The one answer to "is this request a write?", and what is done with each kind. */

/** `likely_read` goes wherever a read goes, but is not sure enough to prove that a declared write sent nothing. */
export type Kind = 'read' | 'likely_read' | 'preparation' | 'write' | 'unclear';

/** What the latest act on the page was. `none` is a page that has only loaded, or been scrolled. */
export type Act = 'none' | 'typing' | 'choosing' | 'uploading' | 'pressing' | 'paging' | 'writing';

export interface Circumstances {
  act: Act;
  /** What teaching or an earlier run has shown of its operation. */
  learnt?: Kind;
  /** The page sent the like of it as it loaded. */
  isHabitual?: boolean;
  /** It goes to another site, which the WBT has no use for. */
  isForeign?: boolean;
  /** What it holds of the texts that were typed: a field's value, or no more than a search. */
  carries?: 'value' | 'search';
}

/** Programmers name operations in English, whatever language the page is in. */
const WORDS = {
  writes: 'add create insert save update write put patch edit delete remove destroy send submit publish cancel confirm',
  looksUp: 'search find lookup suggest suggestions autocomplete typeahead filter get fetch load count',
  checks: 'validate validation check verify preview render calculate',
  // These also name records, as a list or a log entry that is created.
  mayRead: 'list query read view poll refresh token log logs events stats subscribe join',
  reports: 'usage analytics telemetry metrics track tracking beacon rum collect ping pong heartbeat keepalive alive',
  drafts: 'draft drafts autosave autosaves',
};

const PAGING = /pag(e|in)|offset|cursor|skip|start|first|after|more/i;

export function says({ words }: Operation, meaning: keyof typeof WORDS): boolean {
  return WORDS[meaning].split(' ').some((word) => words.includes(word));
}

export function isPing({ channel, body }: Outgoing): boolean {
  return channel === 'socket' && /^(\d{0,2}(probe)?|\s*|\{\}|\[\])$/.test(body ?? 'unread');
}

function asksForPage(request: Outgoing): boolean {
  return partsOf(request).some(({ place, value }) => PAGING.test(place) || /^\w*page/i.test(value));
}

function isWriteByItself({ method }: Outgoing, operation: Operation): boolean {
  const isDraft = says(operation, 'drafts');
  const changes = ['PUT', 'PATCH', 'DELETE'].includes(method) || operation.graph === 'mutation';
  return !isDraft && (changes || says(operation, 'writes'));
}

function seemsToRead(request: Outgoing, operation: Operation, { act, carries }: Circumstances): boolean {
  if (says(operation, 'looksUp') || carries === 'search') return true;
  if (says(operation, 'checks') && (carries || act === 'typing' || act === 'choosing')) return true;
  if (carries) return false;
  // Typing alone can save nothing but what was typed.
  if (act === 'typing' && !isOpaque(request)) return true;
  const namesRecord = /\*\/[^/ ]+$/.test(operation.name);
  return (says(operation, 'mayRead') && !namesRecord) || (act === 'paging' && asksForPage(request));
}

export function kindOf(request: Outgoing, operation: Operation, circumstances: Circumstances): Kind {
  const { act, learnt, isHabitual, isForeign, carries } = circumstances;
  const { channel, method, url } = request;
  if (operation.graph === 'query' || isPing(request)) return 'read';
  if (isReading(method))
    return channel === 'document' && act === 'pressing' && carriesToken(url) ? (learnt ?? 'unclear') : 'read';
  if (channel === 'document') return 'write';
  if (act === 'uploading') return 'preparation';
  if (learnt) return learnt === 'read' ? 'likely_read' : learnt;
  if (carries !== 'value') {
    if (says(operation, 'reports')) return 'read';
    if (act === 'none' || isHabitual || (isForeign && act !== 'writing')) return 'likely_read';
  }
  if (isWriteByItself(request, operation)) return 'write';
  return seemsToRead(request, operation, circumstances) ? 'likely_read' : 'unclear';
}

export function mayWrite(kind: Kind): boolean {
  return kind === 'write' || kind === 'unclear';
}

/** For a recording, which is read before it is known what was typed. */
export function couldWrite(request: Outgoing): boolean {
  const operation = operationOf(request);
  const kindIf = (carries?: 'value'): Kind => kindOf(request, operation, { act: 'writing', carries });
  return kindIf() !== 'read' && mayWrite(kindIf('value'));
}

/**
 * Who is sending: a run of a tool that writes; one that only gets data, or reads back; a step that is being taught;
 * a dry run, a test, or a click that WBT chose by itself; a sign-in.
 */
export type Gate = 'writing' | 'reading' | 'teaching' | 'holding' | 'open';

/** What becomes of a request outside a declared write. `record` lets it go once its intent is on disk. */
const PASSAGE: Record<Gate, Partial<Record<Kind, 'record' | 'stop'>>> = {
  writing: { write: 'record', unclear: 'record' },
  reading: { write: 'stop' },
  teaching: { write: 'stop', unclear: 'stop' },
  holding: { write: 'stop', unclear: 'stop', preparation: 'stop' },
  open: {},
};

export function passageOf(gate: Gate, kind: Kind): 'go' | 'record' | 'stop' {
  return PASSAGE[gate][kind] ?? 'go';
}
