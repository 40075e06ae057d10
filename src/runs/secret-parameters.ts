import { Redactor } from '../base/redactor.js';
import { Secret } from '../base/secret.js';
import type { Definition } from '../definition/definition.js';
import type { Input } from '../definition/inputs.js';
import { mapSecrets, secretNamesOf, withSecrets } from '../definition/secret-inputs.js';
import { foundSecretNames, putSecretNames, rewriteParameters } from '../store/secret-parameters.js';
import { sealerOf, sealValues } from '../vault/sealed-values.js';
import { rowsInput } from './call-rows.js';
import type { RunnerServices } from './services.js';

/** A WBT's secret inputs: those that its definition marks, and those that a run has typed into a password box. */

type Services = Pick<RunnerServices, 'db' | 'vault'>;
type Tool = { id: string; definition: Definition };

export async function inputsOf({ db }: Services, { id, definition }: Tool): Promise<Input[]> {
  return withSecrets(definition.inputs, await foundSecretNames(db, id));
}

export async function sealedFor<T>(services: Services, wbt: Tool, parameters: T): Promise<T> {
  return sealValues(services.vault, await inputsOf(services, wbt), parameters);
}

/** What was stored before this was known is sealed too. */
export async function noteSecretInput(services: Services, wbt: Tool, name: string): Promise<void> {
  const inputs = withSecrets(wbt.definition.inputs, [name]);
  const isInput = secretNamesOf(inputs).includes(name);
  if (!isInput || secretNamesOf(await inputsOf(services, wbt)).includes(name)) return;
  const sealOne = await sealerOf(services.vault);
  const redactor = new Redactor();
  const noteAndSeal = (secret: unknown): string => {
    redactor.add(new Secret(String(secret)));
    return sealOne(secret);
  };
  await services.db.transaction(async (db) => {
    await putSecretNames(db, wbt.id, [...(await foundSecretNames(db, wbt.id)), name]);
    await rewriteParameters(db, wbt.id, {
      seal: (parameters) => mapSecrets([...inputs, rowsInput(inputs)], parameters, noteAndSeal),
      mask: (told) => redactor.clean(told),
    });
  });
}
