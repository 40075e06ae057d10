import { isDownloadedFile } from '../base/downloaded-file.js';
import { fingerprint, isRecord } from '../base/json.js';
import { holdsSealed } from '../base/secret.js';
import { caseless, escapeRegExp, holdsPhrase, unique } from '../base/text.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { type Input, isPlain, type Parameter, type Values, valueAsText } from '../definition/inputs.js';
import { firstFreeName } from '../definition/names.js';
import { fitValue } from '../definition/parameters.js';
import { unforked, type WrittenStep } from '../definition/steps.js';
import { asLiteral, referencesIn } from '../definition/template.js';

/**
 * Makes steps of the calls of one conversation. What the person said becomes an input, what an earlier call returned
 * comes from there, and the same calls for every row of a list become a loop. The model's judgement cannot be kept.
 */

export interface MadeCall {
  part: Definition;
  parameters: Values;
  data: Values;
}

export interface Composition {
  inputs: Input[];
  steps: WrittenStep[];
  /** Where the tool will do otherwise than the model did. */
  notes: string[];
}

/** A value that a step can name. */
interface Source {
  reference: string;
  value: Parameter;
}

interface List extends Source {
  value: Values[] | string[];
  bringsOnlyNew: boolean;
}

/** For each input of a call, the templates that would give its value. None makes it an input of the whole. */
type Readings = Map<Input, string[]>;

/** Shorter values turn up inside a text, or twice, by chance. */
const TELLING_LENGTH = 3;

function sourcesIn(reference: string, value: Parameter): Source[] {
  if (isDownloadedFile(value)) return [{ reference, value: value.path }];
  if (!isRecord(value)) return value === null || value === '' ? [] : [{ reference, value }];
  const entries = Object.entries(value as Values).filter(([key]) => !/[{}]/.test(key));
  // The parts of a row have no parts of their own.
  if (reference.startsWith('item.')) return [];
  return entries.flatMap(([key, inner]) => sourcesIn(`${reference}.${key}`, inner));
}

/** The text with the sources that stand in it replaced. Undefined if none does. */
function templateOf(text: string, sources: readonly Source[]): string | undefined {
  const telling = sources
    .flatMap(({ reference, value }) => (isPlain(value) ? { reference, text: valueAsText(value), value } : []))
    .filter((source) => source.text.length >= TELLING_LENGTH && typeof source.value !== 'boolean')
    .sort((first, second) => second.text.length - first.text.length);
  if (telling.length === 0) return undefined;
  const any = telling.map((source) => escapeRegExp(source.text)).join('|');
  const pieces = text.split(new RegExp(`(?<![\\p{Lu}\\p{Ll}\\p{N}])(${any})(?![\\p{Lu}\\p{Ll}\\p{N}])`, 'u'));
  const named = (piece: string): string => `{{${telling.find((source) => source.text === piece)?.reference}}}`;
  return pieces.length > 1 ? pieces.map((piece, at) => (at % 2 ? named(piece) : asLiteral(piece))).join('') : undefined;
}

function isSame(first: unknown, second: unknown): boolean {
  return fingerprint([first]) === fingerprint([second]);
}

class Composer {
  readonly made: Composition = { inputs: [], steps: [], notes: [] };
  private readonly sources: Source[] = [];
  private readonly lists: List[] = [];
  private readonly names: string[];

  constructor(
    private readonly calls: readonly MadeCall[],
    private readonly said: string,
  ) {
    const taken = calls.flatMap(({ part }) => part.inputs.map(({ name }) => name));
    this.names = calls.map(({ part }) => {
      const name = firstFreeName(part.name.slice(0, 36), (other) => taken.includes(other));
      taken.push(name);
      return name;
    });
    for (let at = 0; at < calls.length; ) at += this.addLoop(at) ?? this.addCall(at);
  }

  private wasSaid(value: Parameter): boolean {
    return isPlain(value) && holdsPhrase(caseless(this.said), caseless(valueAsText(value)));
  }

  private readingsOf({ part, parameters }: MadeCall, sources: readonly Source[]): Readings {
    const readings: Readings = new Map();
    for (const input of part.inputs.filter(({ name }) => Object.hasOwn(parameters, name))) {
      const value = parameters[input.name] ?? null;
      const gives = (source: Source): boolean => isSame(fitValue(input, source.value), { value });
      const isOwn = typeof value === 'boolean' || holdsSealed(value) || this.wasSaid(value);
      const whole = isOwn ? [] : sources.filter(gives).map(({ reference }) => `{{${reference}}}`);
      const examples = this.made.inputs.map(({ name, example = '' }) => ({ reference: name, value: example }));
      const isText = !isOwn && input.type === 'text' && typeof value === 'string';
      const inside = isText ? templateOf(value, [...sources, ...(examples as Source[])]) : undefined;
      readings.set(input, unique([...whole.toReversed(), ...(inside ? [inside] : [])]));
    }
    return readings;
  }

  private inputFor(input: Input, value: Parameter): string {
    const { inputs, notes } = this.made;
    const isSecret = holdsSealed(value);
    const isTelling = typeof value !== 'boolean' && valueAsText(value).length >= TELLING_LENGTH;
    const twin = inputs.find(
      (other) => other.type === input.type && isSame(other.example, value) && (isTelling || other.name === input.name),
    );
    if (twin) return `{{${twin.name}}}`;
    const isTaken = (name: string): boolean => this.names.includes(name) || inputs.some((one) => one.name === name);
    const name = firstFreeName(input.name, isTaken);
    const example = isSecret || value === '' ? undefined : (value as Input['example']);
    inputs.push({ ...input, name, example, secret: input.secret || (isSecret && input.type !== 'rows') || undefined });
    const isPicked = this.lists.some((list) =>
      list.value.some((row) => sourcesIn('item', row).some((cell) => isSame(cell.value, value))),
    );
    if (isPicked && !this.wasSaid(value))
      notes.push(`The model chose "${name}" from a list. A tool cannot choose, so it takes that as an input.`);
    return `{{${name}}}`;
  }

  private useOf(at: number, readings: Readings): WrittenStep {
    const { part, parameters = {}, data = {} } = this.calls[at] ?? {};
    const entries = [...readings].map(([input, [template]]) => [
      input.name,
      template ?? this.inputFor(input, parameters[input.name] ?? ''),
    ]);
    const name = Object.keys(data).length > 0 ? this.names[at] : undefined;
    return { do: 'use', wbt: part?.name ?? '', input: entries[0] && Object.fromEntries(entries), name };
  }

  private addCall(at: number): 1 {
    const call = this.calls[at];
    if (!call) return 1;
    this.made.steps.push(this.useOf(at, this.readingsOf(call, this.sources)));
    this.sources.push(...sourcesIn(this.names[at] ?? '', call.data));
    for (const step of unforked(stepsOf(call.part))) {
      if (step.do !== 'collect' || (step.as !== 'table' && step.as !== 'list')) continue;
      const value = call.data[step.name];
      const reference = `${this.names[at]}.${step.name}`;
      if (Array.isArray(value) && value[0]) this.lists.unshift({ reference, value, bringsOnlyNew: !!step.only_new });
    }
    return 1;
  }

  /** The readings that hold for every row, if the calls from `start` on are the same `length` calls for each. */
  private bodyOf(start: number, length: number, list: List): Readings[] | undefined {
    const body: Readings[] = [];
    for (const [number, row] of list.value.entries()) {
      const sources = [...this.sources, ...sourcesIn('item', row)];
      for (let place = 0; place < length; place += 1) {
        const [first, call] = [this.calls[start + place], this.calls[start + number * length + place]];
        if (!call || call.part.name !== first?.part.name) return undefined;
        const own = this.readingsOf({ ...call, part: first.part }, sources);
        const shared = body[place] ?? own;
        body[place] = shared;
        if (!isSame(Object.keys(call.parameters).sort(), Object.keys(first.parameters).sort())) return undefined;
        for (const [input, templates] of shared) {
          const left = templates.filter((template) => own.get(input)?.includes(template));
          if (left.length === 0 && !isSame(call.parameters[input.name], first.parameters[input.name])) return undefined;
          shared.set(input, left);
        }
        sources.push(...sourcesIn(this.names[start + place] ?? '', call.data));
      }
    }
    const inner = this.names.slice(start, start + length);
    const isOfRow = (readings: Readings | undefined): boolean =>
      [...(readings?.values() ?? [])].some(([template]) =>
        referencesIn(template).some(({ name }) => /^item(\.|$)/.test(name) || inner.includes(name)),
      );
    return isOfRow(body[0]) && (list.value.length > 1 || isOfRow(body.at(-1))) ? body : undefined;
  }

  /** Gives how many calls the loop stands for, if one begins here. */
  private addLoop(start: number): number | undefined {
    for (const list of this.lists) {
      const rows = list.value.length;
      for (let length = Math.floor((this.calls.length - start) / rows); length > 0; length -= 1) {
        const body = this.bodyOf(start, length, list);
        if (!body) continue;
        // One row does not show whether the person meant that one, or all that there may be.
        const at_most = rows === 1 && !list.bringsOnlyNew ? 1 : undefined;
        const steps = body.map((readings, place) => this.useOf(start + place, readings));
        this.made.steps.push({ do: 'each', of: `{{${list.reference}}}`, at_most, steps });
        this.made.notes.push(
          at_most
            ? `${list.reference} had one row. With more, the tool stops before it does any.`
            : `It does this for every row of ${list.reference}, and chooses none out.`,
        );
        return rows * length;
      }
    }
    return undefined;
  }
}

/** `said` is all that the person has written. */
export function compose(calls: readonly MadeCall[], said: string): Composition {
  return new Composer(calls, said).made;
}
