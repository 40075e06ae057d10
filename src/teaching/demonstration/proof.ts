import type { Expectation, WrittenStep } from '../../definition/steps.js';
import { asLiteral } from '../../definition/template.js';
import type { Mark } from '../../injected/recorder/reports.js';
import { type Demonstrated, stepsOfAction } from './steps.js';
import { isOf, type UserAction } from './user-actions.js';
import { landingOf } from './writes.js';

export interface Proof {
  expect?: Expectation;
  verify: WrittenStep[];
}

const SHORTEST_EXPECTATION = 4;

function checkOf({ contract }: Demonstrated, { value, text }: Mark): WrittenStep | undefined {
  const equals = contract.valueShownAs(text) ?? (/\d/.test(text) ? undefined : asLiteral(text));
  const row = value?.rows.find((key) => contract.referenceTo(key.text));
  if (value && row) return { do: 'check', target: contract.targetOf(value), equals };
  if (value?.isLabelled && equals) return { do: 'check', target: contract.targetOf({ ...value, rows: [] }), equals };
  const echo = contract.referenceTo(text);
  return echo ? { do: 'check', target: echo } : undefined;
}

/** What the person pointed at after a write. A message is what to expect; a record is what to read back. */
export function proofOf(demonstrated: Demonstrated, write: UserAction, later: readonly UserAction[]): Proof {
  const proof: Proof = { verify: [] };
  const landing = demonstrated.contract.addressOf(landingOf(write) ?? '', false);
  // An address with a number in it is this record's own page, which the next record will not be on.
  let canReturn = landing !== '' && !/[/=]\d+([/&#?]|$)/.test(landing.replace(/^\w+:\/\/[^/]+/, ''));
  let way: WrittenStep[] = [{ do: 'navigate', url: landing }];
  let isOnLanding = true;
  for (const action of later) {
    if (!isOf(action, 'mark')) {
      if (isOf(action, 'arrival')) [way, canReturn] = [[], true];
      const typed = isOf(action, 'touch') && demonstrated.contract.referenceTo(String(action.readings[0]?.field.value));
      if (typed) way.push({ do: 'fill', target: demonstrated.contract.targetOf(action.event.aim), value: typed });
      else way.push(...stepsOfAction(demonstrated, action));
      isOnLanding = false;
      continue;
    }
    const check = canReturn && !action.event.isMessage ? checkOf(demonstrated, action.event) : undefined;
    const text = demonstrated.contract.lastingPartOf(action.event.text);
    if (check) proof.verify.push(...way.splice(0), check);
    else if (isOnLanding && text.length >= SHORTEST_EXPECTATION) proof.expect = { text };
  }
  return proof;
}
