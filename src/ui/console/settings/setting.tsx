import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { SelectField, TextField } from '../components/fields.js';
import { Form } from '../components/form.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useAction } from '../server/use-action.js';

export type Config = BodyOf<'config_list'>;
export type SettingName = keyof Config['settings'];

export interface Wording {
  label: string;
  hint?: string;
  placeholder?: string;
  options?: [value: string, words: string][];
}

/** Why a setting cannot be changed here, if it cannot. */
export function lockOn({ variables, locked }: Config, name: SettingName): string | undefined {
  const variable = variables.find((set) => set.name === name)?.variable;
  if (variable) return `Set by the environment variable ${variable}.`;
  return locked.includes(name) ? 'This can be changed only at WBT’s computer.' : undefined;
}

/** One setting, saved by itself. An empty box returns it to its default. */
export function Setting(props: { config: Config; name: SettingName; wording: Wording }): JSX.Element {
  const { config, name, wording } = props;
  const stored = String(config.settings[name]);
  const [draft, setDraft] = useState<string>();
  const [saved, setSaved] = useState<string>();
  const [sent, setSent] = useState<string>();
  const { isBusy, error, perform } = useAction();
  useEffect(() => {
    if (saved !== stored) setSaved(undefined);
  }, [stored]);
  const current = saved ?? stored;
  const isChanged = draft !== undefined && draft !== current;
  const lock = lockOn(config, name);

  function save(): void {
    if (!isChanged) return;
    setSent(draft);
    perform(async () => {
      const { body } = await ask('config_set', { name, value: draft.trim() || undefined });
      setSaved(String(body.value));
      setDraft((typed) => (typed === draft ? undefined : typed));
    });
  }

  const field = {
    label: wording.label,
    hint: lock ?? wording.hint,
    error: draft === sent ? error?.problem : undefined,
    disabled: lock !== undefined,
    value: draft ?? current,
    onChange: setDraft,
  };
  const fallback = config.defaults[name];
  return (
    <Form class="setting" onSubmit={save}>
      {wording.options ? (
        <SelectField {...field} options={wording.options} />
      ) : (
        <TextField
          {...field}
          // A box for numbers gives a slip as empty, which would be saved as the default.
          inputMode={typeof fallback === 'number' ? 'numeric' : undefined}
          placeholder={wording.placeholder ?? String(fallback)}
        />
      )}
      <div class="setting-state" aria-live="polite">
        {isChanged && (
          <Button type="submit" tone="primary" aria-label={`Save ${wording.label}`} disabled={isBusy}>
            Save
          </Button>
        )}
        {!isChanged && saved !== undefined && 'Saved'}
      </div>
    </Form>
  );
}
