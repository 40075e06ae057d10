import { isRecord } from '../base/json.js';
import type { Parameter, Values } from '../definition/inputs.js';
import { nameFrom } from '../definition/names.js';

/** The values inside a loop. A column "Invoice no" is `{{item.Invoice no}}`, and `{{item.invoice_no}}` as well. */
export function valuesWith(values: Values, element: Parameter): Values {
  const outer = Object.entries(values).filter(([name]) => !/^item(\.|$)/.test(name));
  if (!isRecord(element)) return Object.fromEntries([...outer, ['item', element]]);
  const under = (spell: (key: string) => string): [string, Parameter][] =>
    Object.entries(element as Values).map(([key, value]) => [`item.${spell(key)}`, value]);
  return Object.fromEntries([...outer, ...under(nameFrom), ...under(String)]);
}
