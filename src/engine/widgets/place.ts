import { quote } from '../../base/text.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { daysIn } from '../../decide/spellings.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import type { FieldState } from '../../injected/field-state.js';
import { clickOn } from '../clicking.js';
import { StepFailure } from '../failure.js';
import type { Handle, PageContext } from '../page-context.js';
import type { OpenField } from './widget.js';

/** A field that is only a place to click on shows by that click what it is. */

/** The field as the file input whose chooser the click has opened, if it has. */
export async function clickForChooser(
  context: PageContext,
  field: OpenField,
  clicked: Handle,
  count = 1,
): Promise<OpenField | undefined> {
  const { frame, state } = field;
  const ref = await frame.catchChooser(async () => {
    await clickOn(context, clicked, quote(state.label), { count });
    await waitUntilIdle(context.session);
  });
  if (!ref) return undefined;
  return { ...field, ref, state: { ...(await frame.call('fieldState', ref)), label: state.label, hasStandIn: true } };
}

async function whatHasOpened(field: OpenField, value: Value): Promise<Partial<FieldState> | undefined> {
  const { frame, ref } = field;
  const [day] = daysIn(valueAsText(value));
  const takesTyping = await frame.call('hasOpenedBox', ref);
  if (day && (await frame.call('calendarOf', ref, day))) return { type: 'date', mechanism: 'date', takesTyping };
  const options = await frame.call(takesTyping ? 'suggestions' : 'listedOptions', ref);
  if (options.length > 1 && (!takesTyping || (await frame.call('isBoxInPopUp', ref))))
    return { mechanism: 'listbox', takesTyping: false };
  return takesTyping ? { type: 'text_box', mechanism: 'text', takesTyping } : undefined;
}

/** Nobody has said what the click does, so nothing may be sent by it. A grid's cell may need two. */
export async function openPlace(context: PageContext, field: OpenField, value: Value): Promise<OpenField> {
  const { frame, ref, state } = field;
  await frame.call('noteWhatIsShown', ref);
  for (const count of [1, 2]) {
    let upload: OpenField | undefined;
    const stopped = await context.watch.byItself('choosing', async () => {
      upload = await clickForChooser(context, field, { frame, ref: await frame.call('openerOf', ref) }, count);
    });
    if (upload) return upload;
    const opened = await whatHasOpened(field, value);
    if (opened) return { ...field, isOpen: true, state: { ...state, ...opened } };
    if (stopped.length > 0 || (await frame.call('isButton', ref))) break;
  }
  const message = `A click on ${quote(state.label)} opens no box, list, calendar or file chooser.`;
  throw new StepFailure('broken', message, { cause: 'unknown_field' });
}
