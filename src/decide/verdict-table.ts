import type { PageReading } from './page-reading.js';
import type { Transport } from './transport.js';

/** What a write came to, from three separate readings: the wire, the page, and the read-back. */

export type Written = 'no' | 'yes' | 'maybe';

export interface Ending {
  status: 'succeeded' | 'validation_error' | 'submit_error' | 'unknown' | 'broken';
  written: Written;
}

const SAVED: Ending = { status: 'succeeded', written: 'yes' };
const INVALID: Ending = { status: 'validation_error', written: 'no' };
const REMARKED: Ending = { status: 'validation_error', written: 'maybe' };
const NOT_SAVED: Ending = { status: 'submit_error', written: 'no' };
const FAILED: Ending = { status: 'submit_error', written: 'maybe' };
const NOT_SENT: Ending = { status: 'broken', written: 'no' };
const UNKNOWN: Ending = { status: 'unknown', written: 'maybe' };

type Row = Partial<Record<PageReading['state'], Ending>> & { otherwise: Ending };

const AT_ODDS = { fits: FAILED, confirms: FAILED, shows_record: FAILED, as_taught: FAILED };

const TABLE: Record<Transport, Row> = {
  none: { refuses: INVALID, remarks: INVALID, declined: NOT_SENT, otherwise: NOT_SAVED },
  faint: { fits: SAVED, refuses: INVALID, remarks: REMARKED, fails: FAILED, declined: NOT_SENT, otherwise: UNKNOWN },
  invalid: { ...AT_ODDS, otherwise: INVALID },
  refused: { ...AT_ODDS, refuses: INVALID, remarks: INVALID, otherwise: NOT_SAVED },
  accepted: {
    fits: SAVED,
    confirms: SAVED,
    shows_record: SAVED,
    as_taught: SAVED,
    refuses: INVALID,
    remarks: REMARKED,
    fails: FAILED,
    otherwise: UNKNOWN,
  },
  unproven: { fits: SAVED, refuses: REMARKED, remarks: REMARKED, fails: FAILED, otherwise: UNKNOWN },
  failed: { otherwise: FAILED },
  lost: { otherwise: UNKNOWN },
};

export function endingOf(transport: Transport, page: PageReading['state']): Ending {
  return TABLE[transport][page] ?? TABLE[transport].otherwise;
}

/** `unclear` is a read-back that could not be made, or that would have passed before the write too. */
export type ReadBackState = 'new' | 'absent' | 'unclear';

export function readBackState(before: number | undefined, after: number | undefined): ReadBackState {
  if (after === 0) return 'absent';
  return before !== undefined && after !== undefined && after > before ? 'new' : 'unclear';
}

/** A list can lag, so a record that is not there never makes `written` "no". A request with no answer can still land. */
export function afterReadBack(ending: Ending, transport: Transport, readBack: ReadBackState): Ending {
  if (readBack === 'new') return SAVED;
  const isContradicted = ending.status === 'succeeded' || (ending.status === 'unknown' && transport !== 'lost');
  return readBack === 'absent' && isContradicted ? FAILED : ending;
}
