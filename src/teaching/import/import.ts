import { newWbtId } from '../../base/ids.js';
import { fingerprint } from '../../base/json.js';
import { type Definition, originsOf } from '../../definition/definition.js';
import type { Learnt } from '../../definition/learnt.js';
import type { RunServices } from '../../runs/services.js';
import { putLearnt, type Wbt } from '../../store/wbts.js';
import { inputsUsedBy } from '../guided/examples.js';

/** What will not stop an import, but would surprise at the first run. */
export async function warningsOf({ accounts }: RunServices, definition: Definition): Promise<string[]> {
  const used = inputsUsedBy(definition);
  const warnings = definition.inputs
    .filter((input) => !used.includes(input))
    .map(({ name }) => `No step uses the input "${name}", so its value goes nowhere.`);
  const { account } = definition;
  if (account !== undefined && !(await accounts.find(account))) {
    warnings.push(`There is no account "${account}" yet. Add it with "wbt account add ${account} --url SIGN_IN_URL".`);
  }
  return warnings;
}

/** The owner's act: allows the definition's origins and publishes it, as a new revision if its name exists. */
export async function importDefinition(
  { catalog, sites, db }: RunServices,
  definition: Definition,
  learnt: Learnt,
  author: string,
): Promise<Wbt> {
  await sites.allow(originsOf(definition));
  const earlier = catalog.find(definition.name);
  if (earlier && fingerprint(earlier.definition) === fingerprint(definition)) {
    if (Object.keys(learnt).length > 0) await putLearnt(db, earlier.id, earlier.revision, learnt);
    return earlier;
  }
  return catalog.publish({ id: earlier?.id ?? newWbtId(), definition, learnt, author, untested: false });
}
