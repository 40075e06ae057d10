import type { JSX } from 'preact';
import { CheckField, SelectField, TextField } from '../components/fields.js';
import { InputDetails } from './input-fields.js';
import type { StepFormProps } from './offer-fields.js';
import type { StepForm } from './step-form.js';

interface Props {
  form: StepForm;
  set(part: StepForm['extras']): void;
}

function ListOptions({ form: { offer, extras, columns }, set }: Props): JSX.Element {
  const keys = columns
    .filter(({ isWanted }) => isWanted)
    .map(({ name, find }) => [name, `Only new ones, told by ${find}`] as const);
  return (
    <>
      <CheckField
        label="Read the first page only"
        checked={extras.next === false}
        onChange={(isOn) => set({ next: isOn ? false : undefined })}
      />
      <TextField
        label="Most rows"
        type="number"
        min={1}
        value={String(extras.limit ?? '')}
        onChange={(text) => set({ limit: Number(text) || undefined })}
      />
      {offer.use === 'table' && (
        <SelectField
          label="Rows that a run returns"
          value={String(extras.only_new ?? '')}
          options={[['', 'All'], ...keys]}
          onChange={(name) => set({ only_new: name || undefined })}
        />
      )}
    </>
  );
}

/** What a step seldom needs. It opens by itself when a testing point asks for one of them. */
export function MoreOptions({ editor, form, change }: StepFormProps): JSX.Element {
  const { offer, extras, source, input } = form;
  const { use } = offer;
  const set: Props['set'] = (part) => change({ extras: { ...extras, ...part } });
  const isList = use === 'list' || use === 'table';
  const isRead = isList || use === 'value';
  const isAskedFor = editor.outcome?.reply.guidance?.moves.includes('set_option');
  return (
    <details class="more" open={isAskedFor || undefined}>
      <summary>More options</summary>
      <div class="stack">
        {offer.input && source === 'new' && (
          <InputDetails input={input} onChange={(changed) => change({ input: changed })} />
        )}
        {use === 'submit' && (
          <TextField
            label="Words that the site shows once it has saved"
            hint="Needed only if WBT cannot tell by itself."
            value={form.expectedText}
            onChange={(expectedText) => change({ expectedText })}
          />
        )}
        {use === 'download' && (
          <TextField
            label="Also save it in my download folder as"
            value={extras.save_as ?? ''}
            onChange={(name) => set({ save_as: name || undefined })}
          />
        )}
        {isList && <ListOptions form={form} set={set} />}
        {isRead ? (
          <SelectField
            label="Order of dates"
            value={extras.date_order ?? ''}
            options={[
              ['', 'As the page shows'],
              ['day_first', 'Day first'],
              ['month_first', 'Month first'],
            ]}
            onChange={(order) => set({ date_order: order || undefined })}
          />
        ) : (
          <SelectField
            label="If the site asks “Are you sure?”"
            value={extras.dialog ?? ''}
            options={[
              ['', 'Stop the run'],
              ['accept', 'Answer OK'],
              ['dismiss', 'Answer Cancel'],
            ]}
            onChange={(answer) => set({ dialog: answer || undefined })}
          />
        )}
        {use !== 'submit' && (
          <>
            {use !== 'value' && (
              <CheckField
                label="It sends a search or turns a page, and saves nothing"
                checked={extras.writes === false}
                onChange={(isOn) => set({ writes: isOn ? false : undefined })}
              />
            )}
            {['fill', 'tick', 'click'].includes(use) && (
              <CheckField
                label="It saves by itself, and is really sent when it is tried"
                checked={extras.writes === true}
                onChange={(isOn) => set({ writes: isOn || undefined })}
              />
            )}
            <CheckField
              label="Skip the step when this is not there"
              checked={extras.optional ?? false}
              onChange={(isOn) => set({ optional: isOn || undefined })}
            />
          </>
        )}
      </div>
    </details>
  );
}
