import { readDate } from '../../base/dates.js';
import { valueAsText } from '../../definition/inputs.js';
import { nudged } from './native.js';
import { confirm, type Widget } from './widget.js';

/** Dates, times, colours and sliders that the browser draws itself. */
export const assigned: Widget = async (context, field, value) => {
  const given = valueAsText(value);
  const [date, other] = field.state.kind === 'date' ? readDate(given) : [];
  const content = date !== undefined && other === undefined ? date : given;
  const holds = async (): Promise<boolean> => (await field.frame.call('fieldState', field.ref)).value === content;
  if (!(await holds()) && !(content !== '' && (await nudged(context, field, content)) && (await holds())))
    await field.frame.call('assign', field.ref, content);
  return confirm(context, field, content);
};
