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
import { stepInWords } from '../definition/sentences.js';
import type { Wbt } from '../store/wbts.js';
import type { Catalog } from './catalog.js';
import { spelledOut } from './outline.js';
import {
  type Finder,
  type PartSummary,
  partSummariesOf,
  partsUsedBy,
  placeInWords,
  wholeModeOf,
  wholeOriginsOf,
} from './parts.js';
import { type HealthStatus, healthStatusOf, modeOf } from './state.js';
import { misfitOf } from './use-rules.js';
import { WholeOutput } from './whole-output.js';

/** What a client needs to decide whether a WBT solves its problem, and to call it. */
export interface WbtSummary
  extends Pick<Definition, 'name' | 'description' | 'wbt_type' | 'wbt_automation_mode' | 'account'> {
  id: string;
  revision: number;
  untested?: true;
  pinned?: true;
  health: {
    status: HealthStatus;
    last_success_at?: string;
    problem?: string /** The part that needs repair. */;
    part?: string;
    /** A part was changed or removed. */
    misfit?: true;
  };
  /** Its parts, and theirs. */
  uses?: PartSummary[];
  inputs: Input[];
  outputs: ReturnType<typeof outputsOf>;
  pages: PageSummary[];
}

function healthOf(catalog: Catalog, wbt: Wbt): WbtSummary['health'] {
  const misfit = misfitOf(catalog, wbt.definition);
  const own = misfit ?? (wbt.needs_repair || undefined);
  const part = own ? undefined : partsUsedBy(catalog, wbt.definition).find(({ needs_repair }) => needs_repair);
  const problem = part ? `${part.name}: ${part.needs_repair}` : own;
  const status = problem ? 'needs_repair' : healthStatusOf(wbt);
  return {
    status,
    last_success_at: wbt.last_success_at?.toISOString(),
    problem,
    part: part?.name,
    misfit: misfit ? true : undefined,
  };
}

export function summaryOf(catalog: Catalog, wbt: Wbt): WbtSummary {
  const { definition } = wbt;
  return {
    id: wbt.id,
    name: wbt.name,
    revision: wbt.revision,
    description: definition.description,
    wbt_type: definition.wbt_type,
    wbt_automation_mode: wholeModeOf(catalog, wbt),
    untested: wbt.untested || undefined,
    pinned: wbt.pin_change !== null || undefined,
    account: definition.account,
    health: healthOf(catalog, wbt),
    uses: partSummariesOf(catalog, definition),
    inputs: definition.inputs.map(spelledOut),
    outputs: outputsOf(definition),
    pages: definition.pages.map((page) => pageSummary(page, definition.inputs)),
  };
}

export interface WbtDetails extends WbtSummary {
  origins: string[];
  input_schema: ObjectSchema;
  output_schema: JsonSchema;
  reads_back: boolean;
  used_by?: string[];
}

export function detailsOf(catalog: Catalog, wbt: Wbt): WbtDetails {
  const { definition } = wbt;
  const users = catalog.usersOf(wbt.name).map(({ name }) => name);
  return {
    ...summaryOf(catalog, wbt),
    origins: wholeOriginsOf(catalog, definition),
    input_schema: inputSchemaOf(definition),
    output_schema: new WholeOutput(catalog).of(definition),
    reads_back: definition.verify.length > 0,
    used_by: users.length > 0 ? users : undefined,
  };
}

function linesOf(catalog: Finder, definition: Definition): string[] {
  const { name, description, account, pages, verify } = definition;
  const parts = partsUsedBy(catalog, definition);
  const sites = originsOf(definition);
  const mode =
    wholeModeOf(catalog, { definition, untested: false }) === 'autonomous'
      ? 'autonomous (agents run it without asking you)'
      : 'supervised (each run asks you)';
  const sections = [...pages, ...(verify.length > 0 ? [{ name: 'Reading back', steps: verify }] : [])];
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ');
  return [
    oneLine(`${name}: ${description}`),
    `Mode: ${mode}`,
    ...(sites.length > 0 || account ? [`Signed in as: ${account ?? 'nobody'}`, `Sites: ${sites.join(', ')}`] : []),
    ...parts.map((part) => {
      const effect = part.definition.wbt_type === 'getting_data' ? 'reads' : 'saves';
      return `Uses: ${part.name}${placeInWords(part.definition)} (${effect}, ${modeOf(part)})`;
    }),
    ...sections.flatMap((page) => [
      `${oneLine(page.name)}:`,
      ...page.steps.map((step) => `  - ${oneLine(stepInWords(step))}`),
    ]),
  ];
}

/** All that a definition would do, for the owner to read before allowing it, with what differs from `earlier` marked. */
export function definitionInWords(definition: Definition, earlier: Definition | undefined, catalog: Finder): string {
  const lines = linesOf(catalog, definition);
  if (!earlier) return lines.join('\n');
  const before = linesOf(catalog, earlier);
  const dropped = before.filter((line) => !lines.includes(line)).map((line) => `  ${line.trim()}`);
  const marked = lines.map((line) => (before.includes(line) ? line : `${line}  (new)`));
  return [...marked, ...(dropped.length > 0 ? ['No longer:', ...dropped] : [])].join('\n');
}
