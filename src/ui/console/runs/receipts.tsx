import type { JSX } from 'preact';
import { IN_DOUBT, receiptLines } from '../../../decide/receipt-words.js';
import { Button } from '../components/button.js';
import { Panel } from '../components/panel.js';
import { ErrorNotice } from '../components/states.js';
import { ValueList } from '../results/collected.js';
import { Screenshot } from '../results/screenshot.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { saveAs } from '../tools/transfer.js';
import type { RunRecord } from '../tools/types.js';

interface Props {
  title: string;
  run_id: string;
  step_id: string;
  /** The run's own screenshot is on the page already, and is that of a write in doubt too. */
  hasScreenshot: boolean;
}

function Receipt({ title, run_id, step_id, hasScreenshot }: Props): JSX.Element | null {
  const { reply, error } = useQuery('receipt', { run_id, step_id }, []);
  const saving = useAction();
  if (!reply) return <ErrorNotice error={error} />;
  const { body: receipt, image } = reply;
  const { wbt, at, written, values, link } = receipt;
  async function save(): Promise<void> {
    const { pdf = '' } = (await ask('receipt', { run_id, step_id, pdf: true })).body;
    // The Swedish way to write a time is year first.
    const time = new Date(at).toLocaleString('sv').replace(/\D/g, '-');
    saveAs(`receipt-${wbt}-${time}.pdf`, [Uint8Array.from(atob(pdf), (byte) => byte.charCodeAt(0))]);
  }
  const saveButton = (
    <Button icon="download" disabled={saving.isBusy} onClick={() => saving.perform(save)}>
      {saving.isBusy ? 'Saving…' : 'Save as PDF'}
    </Button>
  );
  // Only the record's link is offered: opening the page that a write led to could be that write again.
  const shown = (text: string): JSX.Element =>
    text === link ? (
      <a href={link} target="_blank" rel="noreferrer">
        {link}
      </a>
    ) : (
      <span class="message">{text}</span>
    );
  return (
    <Panel title={title} aside={saveButton} lead={written === 'maybe' && IN_DOUBT}>
      <ErrorNotice error={saving.error} />
      <dl class="facts">
        {receiptLines(receipt).map(([name, text]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{shown(text)}</dd>
          </div>
        ))}
      </dl>
      {values.length > 0 && <h3>The values sent</h3>}
      {values.length > 0 && <ValueList values={values.map(({ field, value }) => [field, value])} />}
      {image && !(hasScreenshot && written === 'maybe') && (
        <Screenshot image={image} caption="The page that followed" />
      )}
    </Panel>
  );
}

/** Those of its own writes and of the tools that it used. A row's receipt is on that row's page. */
export function Receipts({ run, hasScreenshot }: { run: RunRecord; hasScreenshot: boolean }): JSX.Element | null {
  if (!run.finished_at || !run.receipt) return null;
  const made = (run.writes ?? []).filter(({ written, row }) => written !== 'no' && row === undefined);
  return (
    <>
      {made.map(({ step_id, written }, index) => (
        <Receipt
          key={`${step_id} ${written}`}
          title={made.length > 1 ? `Receipt ${index + 1} of ${made.length}` : 'Receipt'}
          {...{ run_id: run.run_id, step_id, hasScreenshot }}
        />
      ))}
    </>
  );
}
