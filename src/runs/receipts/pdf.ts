import { html, raw } from 'hono/html';
import type { Browsers } from '../../browser/browsers.js';
import { printToPdf } from '../../browser/print.js';
import { IN_DOUBT, receiptLines } from '../../decide/receipt-words.js';
import { valueAsText } from '../../definition/inputs.js';
import type { FullReceipt } from './receipts.js';

const STYLE = `
  @page { size: A4; margin: 18mm; }
  body { margin: 0; font: 10.5pt/1.45 system-ui, sans-serif; color: #181c25; overflow-wrap: anywhere; }
  h1 { margin: 0; font-size: 18pt; }
  h2 { margin: 1.3em 0 0.3em; font-size: 12pt; break-after: avoid; }
  table { width: 100%; border-collapse: collapse; }
  th, td { padding: 0.3em 0; border-top: 1px solid #dfe2e9; text-align: start; vertical-align: top; white-space: pre-wrap; }
  th { width: 30%; padding-inline-end: 1em; color: #555d6b; font-weight: normal; }
  img { box-sizing: border-box; max-width: 100%; max-height: 200mm; border: 1px solid #858c99; }`;

function section(title: string, lines: readonly (readonly [string, string])[]): ReturnType<typeof html> | false {
  const rows = lines.map(([name, text]) => html`<tr><th>${name}</th><td dir="auto">${text}</td></tr>`);
  return rows.length > 0 && html`<h2>${title}</h2><table>${rows}</table>`;
}

/** In base64. `image` is a JPEG, in base64 too. */
export async function receiptAsPdf(browsers: Browsers, receipt: FullReceipt, image?: string): Promise<string> {
  const { wbt, run_id, step_id, site, written, values, parameters } = receipt;
  const sent = values.map(({ field, value }) => [field, valueAsText(value)] as const);
  const given = Object.entries(parameters).map(([name, value]) => [name, valueAsText(value)] as const);
  const page = await html`<!doctype html>
    <html lang="en"><meta charset="utf-8"><title>Receipt: ${wbt}</title><style>${raw(STYLE)}</style>
    <h1>Receipt: ${wbt}</h1>
    <p>${written === 'yes' ? 'It was saved.' : IN_DOUBT}</p>
    ${section('The write', [['Site', site], ...receiptLines(receipt), ['Recorded by WBT as', `${run_id}, step ${step_id}`]])}
    ${sent.length > 0 ? section('The values sent', sent) : section('The values of the run', given)}
    ${image && html`<h2>The page that followed</h2><img alt="" src="data:image/jpeg;base64,${image}">`}`;
  return printToPdf(browsers, page.toString());
}
