import { newWbtId } from '../../base/ids.js';
import { fingerprint } from '../../base/json.js';
import { type Definition, originsOf } from '../../definition/definition.js';
import type { RunServices } from '../../runs/services.js';
import { type Learning, putLearning, type Wbt } from '../../store/wbts.js';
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
  { learnt = {}, patterns }: Partial<Learning>,
  author: string,
): Promise<Wbt> {
  await sites.allow(originsOf(definition));
  const earlier = catalog.find(definition.name);
  if (earlier && fingerprint(earlier.definition) === fingerprint(definition)) {
    if (Object.keys(learnt).length > 0) await putLearning(db, earlier.id, earlier.revision, { learnt });
    if (patterns) await putLearning(db, earlier.id, earlier.revision, { patterns });
    return earlier;
  }
  return catalog.publish({
    id: earlier?.id ?? newWbtId(),
    definition,
    learnt,
    patterns: patterns ?? {},
    author,
    untested: false,
  });
}
