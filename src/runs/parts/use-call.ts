import { isDownloadedFile } from '../../base/downloaded-file.js';
import { holdsSealed } from '../../base/secret.js';
import { type Values, valueNamed } from '../../definition/inputs.js';
import { type FieldError, fitParameters } from '../../definition/parameters.js';
import { withSecrets } from '../../definition/secret-inputs.js';
import type { StepOf } from '../../definition/steps.js';
import { referencesIn, renderData } from '../../definition/template.js';
import { holdsMask, WAS_MASKED } from '../../engine/secrets.js';
import type { Wbt } from '../../store/wbts.js';
import { openValues, sealValues } from '../../vault/sealed-values.js';
import { inputsOf } from '../secret-parameters.js';
import type { RunnerServices } from '../services.js';

/** What a `use` gives the other WBT. A value that is a secret here stays one there, and a downloaded file is its path. */
export async function parametersOfUse(
  services: Pick<RunnerServices, 'db' | 'vault'>,
  wbt: Wbt,
  { input = {} }: StepOf<'use'>,
  values: Values,
): Promise<{ kept: Values; errors: FieldError[] }> {
  const holdsSecret = (name: string): boolean =>
    referencesIn(input[name]).some((reference) => holdsSealed(valueNamed(values, reference.name) ?? ''));
  const secrets = Object.keys(input).filter(holdsSecret);
  const parts = wbt.definition.inputs.flatMap(({ name, inputs = [] }) => (secrets.includes(name) ? inputs : []));
  const inputs = withSecrets(await inputsOf(services, wbt), [...secrets, ...parts.map(({ name }) => `item.${name}`)]);
  const rendered = Object.entries(renderData(input, await openValues(services.vault, values)));
  const given = Object.fromEntries(
    rendered.map(([name, value]) => [name, isDownloadedFile(value) ? value.path : value]),
  );
  const fitted = fitParameters(inputs, given);
  const lost = Object.keys(given).filter((name) => holdsMask(given[name]));
  const errors = lost.length > 0 ? lost.map((field) => ({ field, message: WAS_MASKED })) : fitted.errors;
  return { kept: await sealValues(services.vault, inputs, fitted.values), errors };
}
