import {
  inputSchemaOf,
  type JsonSchema,
  type ObjectSchema,
  outputsOf,
  type PageSummary,
  pageSummary,
} from '../definition/contract.js';
import { type Definition, originsOf } from '../definition/definition.js';
import type { Input } from '../definition/inputs.js';
import { outputSchemaOf } from '../definition/output.js';
import { stepInWords } from '../definition/sentences.js';
import type { Wbt } from '../store/wbts.js';
import { spelledOut } from './outline.js';
import { type HealthStatus, healthStatusOf, modeOf } from './state.js';

/** What a client needs to decide whether a WBT solves its problem, and to call it. */
export interface WbtSummary
  extends Pick<Definition, 'name' | 'description' | 'wbt_type' | 'wbt_automation_mode' | 'account'> {
  id: string;
  revision: number;
  untested?: true;
  pinned?: true;
  health: { status: HealthStatus; last_success_at?: string; problem?: string };
  inputs: Input[];
  outputs: ReturnType<typeof outputsOf>;
  pages: PageSummary[];
}

export function summaryOf(wbt: Wbt): WbtSummary {
  const { definition } = wbt;
  return {
    id: wbt.id,
    name: wbt.name,
    revision: wbt.revision,
    description: definition.description,
    wbt_type: definition.wbt_type,
    wbt_automation_mode: modeOf(wbt),
    untested: wbt.untested || undefined,
    pinned: wbt.pin_change !== null || undefined,
    account: definition.account,
    health: {
      status: healthStatusOf(wbt),
      last_success_at: wbt.last_success_at?.toISOString(),
      problem: wbt.needs_repair || undefined,
    },
    inputs: definition.inputs.map(spelledOut),
    outputs: outputsOf(definition),
    pages: definition.pages.map((page) => pageSummary(page, definition.inputs)),
  };
}

export function detailsOf(
  wbt: Wbt,
): WbtSummary & { origins: string[]; input_schema: ObjectSchema; output_schema: JsonSchema; reads_back: boolean } {
  const { definition } = wbt;
  return {
    ...summaryOf(wbt),
    origins: originsOf(definition),
    input_schema: inputSchemaOf(definition),
    output_schema: outputSchemaOf(definition),
    reads_back: definition.verify.length > 0,
  };
}

function linesOf(definition: Definition): string[] {
  const { name, description, wbt_automation_mode, account, pages, verify } = definition;
  const mode =
    wbt_automation_mode === 'autonomous'
      ? 'autonomous (agents run it without asking you)'
      : 'supervised (each run asks you)';
  const sections = [...pages, ...(verify.length > 0 ? [{ name: 'Reading back', steps: verify }] : [])];
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ');
  return [
    oneLine(`${name}: ${description}`),
    `Mode: ${mode}`,
    oneLine(`Signed in as: ${account ?? 'nobody'}`),
    oneLine(`Sites: ${originsOf(definition).join(', ')}`),
    ...sections.flatMap((page) => [
      `${oneLine(page.name)}:`,
      ...page.steps.map((step) => `  - ${oneLine(stepInWords(step))}`),
    ]),
  ];
}

/** All that a definition would do, for the owner to read before allowing it, with what differs from `earlier` marked. */
export function definitionInWords(definition: Definition, earlier?: Definition): string {
  const lines = linesOf(definition);
  if (!earlier) return lines.join('\n');
  const before = linesOf(earlier);
  const dropped = before.filter((line) => !lines.includes(line)).map((line) => `  ${line.trim()}`);
  const marked = lines.map((line) => (before.includes(line) ? line : `${line}  (new)`));
  return [...marked, ...(dropped.length > 0 ? ['No longer:', ...dropped] : [])].join('\n');
}
