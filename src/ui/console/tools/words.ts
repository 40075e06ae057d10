import type { Tone } from '../components/states.js';
import { isEntries, type Tool } from './types.js';

export const MODES: Record<Tool['wbt_automation_mode'], { name: string; meaning: string }> = {
  supervised: { name: 'Supervised', meaning: 'Each run by an assistant waits for your approval.' },
  autonomous: { name: 'Autonomous', meaning: 'Assistants run it without asking you.' },
};

export const HEALTH: Record<Tool['health']['status'], { name: string; tone: Tone }> = {
  ok: { name: 'Working', tone: 'good' },
  not_run: { name: 'Not run yet', tone: 'neutral' },
  needs_repair: { name: 'Needs repair', tone: 'bad' },
};

const ACTORS = new Map([
  ['owner', 'you'],
  ['stdio', 'your assistant'],
  ['webmcp', 'the agent in your browser'],
  ['ask', 'WBT’s assistant'],
  ['schedule', 'a schedule'],
  ['wbt', 'WBT'],
]);

function actorOf(name: string): string {
  return ACTORS.get(name) ?? `the client “${name}”`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** To begin a sentence with. */
export function actorInWords(name: string): string {
  return capitalised(actorOf(name));
}

export function byActor(name: string): string {
  return `by ${actorOf(name)}`;
}

/** "Due date" for `due_date`. A name that a site has given stays as it is. */
export function labelOf(name: string): string {
  return /^[a-z][a-z\d_]*$/.test(name) ? capitalised(name.replaceAll('_', ' ')) : name;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function valueInWords(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value)) return value.map(valueInWords).join(value.some(isEntries) ? '\n' : ', ');
  if (!isEntries(value)) return String(value);
  const parts = Object.entries(value).map(([name, part]) => `${labelOf(name)}: ${valueInWords(part)}`);
  return parts.join(' · ');
}
