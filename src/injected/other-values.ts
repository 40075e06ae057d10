import { MASK } from '../base/secret.js';
import type { Reading } from '../decide/same-value.js';
import { looksLikeToken, TOKEN_NAME } from '../decide/tokens.js';
import type { Field } from './field.js';
import { publicReading, stateOf } from './field-state.js';
import { fieldsAmong, withoutMembers } from './fields.js';
import { DIALOGS } from './layers.js';
import { lastPointedAt } from './pointer.js';
import { type Ref, stillHeldBy } from './references.js';
import { formOf } from './roles.js';
import { closest, contains, descendants, isDisabled } from './tree.js';

/** The values that a form holds beside those that a tool has filled in, and that its write will carry too. */

export interface OtherValue {
  field: string;
  value: Reading;
  from: 'page' | 'hidden';
}

function hiddenIn(form: HTMLFormElement): OtherValue[] {
  const inputs = [...form.elements].filter((input) => input instanceof HTMLInputElement);
  return inputs
    .filter(({ type, name, disabled }) => type === 'hidden' && name !== '' && !disabled)
    .map(({ name, value }) => ({
      field: name,
      value: value && (TOKEN_NAME.test(name) || looksLikeToken(value)) ? MASK : value,
      from: 'hidden',
    }));
}

/** `own` are the tool's fields in this frame. With no form, all that stands in the same dialog or page may be sent. */
export function otherValues(own: readonly Ref[]): OtherValue[] {
  const filled = own.flatMap((ref) => stillHeldBy(ref)?.element ?? []);
  const anchors = [...filled, lastPointedAt() ?? document.activeElement].filter((one): one is Element =>
    Boolean(one?.isConnected),
  );
  const forms = new Set(anchors.flatMap((anchor) => formOf(closest(anchor, 'button, input') ?? anchor) ?? []));
  const areas = forms.size > 0 ? [] : anchors.map((anchor) => closest(anchor, `${DIALOGS}, main, [role=main], body`));
  const isSent = ({ control }: Field): boolean =>
    [...forms].some((form) => formOf(control) === form && !isDisabled(control)) ||
    areas.some((area) => area && contains(area, control));
  const isOwn = ({ control, face }: Field): boolean =>
    filled.some((one) => [control, face].some((part) => contains(part, one)));
  const shown = withoutMembers(fieldsAmong(descendants()))
    .filter((field) => isSent(field) && !isOwn(field))
    .map((field): OtherValue => ({ field: stateOf(field).label, value: publicReading(field), from: 'page' }));
  return [...shown, ...[...forms].flatMap(hiddenIn)].filter(({ value }) => value !== false && String(value) !== '');
}

/** What every field of the page holds, the empty ones too. */
export function allValues(): OtherValue[] {
  const shown = withoutMembers(fieldsAmong(descendants()))
    .filter(({ control }) => !isDisabled(control))
    .map((field): OtherValue => ({ field: stateOf(field).label, value: publicReading(field), from: 'page' }));
  return [...shown, ...[...document.forms].flatMap(hiddenIn)];
}
