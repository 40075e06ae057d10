import { clip, quote } from '../../base/text.js';
import { valueAsText } from '../../definition/inputs.js';
import { type Deed, isOf } from './deeds.js';
import { postsOf } from './writes.js';

const MOST_LINES = 40;

function pathOf(url: string): string {
  return clip(new URL(url).pathname, 80);
}

function actInWords(deed: Deed): string {
  if (isOf(deed, 'arrival')) return 'Opened an address';
  if (isOf(deed, 'press')) return `Clicked ${quote(clip(deed.act.aim.label, 60))}`;
  if (isOf(deed, 'enter')) return `Pressed ${deed.act.key}`;
  if (isOf(deed, 'mark'))
    return `Pointed at ${quote(clip(deed.act.text, 80))} ${deed.act.purpose === 'proof' ? 'as proof' : 'to collect it'}`;
  const value = clip(valueAsText(deed.readings[0]?.field.value ?? ''), 60);
  return isOf(deed, 'touch') ? `Set ${quote(deed.act.aim.label)} to ${quote(value)}` : '';
}

/** A compact account of the deeds that were kept, for whoever improves the proposal. */
export function evidenceOf(deeds: readonly Deed[], writes: ReadonlySet<Deed>): string[] {
  const lines = deeds.map((deed) => {
    const { arrivals, outcome, before } = deed;
    const [post] = postsOf(deed);
    const [said] = writes.has(deed) ? (outcome?.messages.filter((text) => !before?.messages.includes(text)) ?? []) : [];
    const effects = [
      post && `sent ${post.method} ${pathOf(post.url)}`,
      arrivals.length > 0 &&
        `led to ${pathOf(arrivals.at(-1) ?? '')}${outcome?.heading ? ` (${quote(outcome.heading)})` : ''}`,
      said && `the page said ${quote(said)}`,
      writes.has(deed) && 'taken as a write',
    ].filter(Boolean);
    return `${actInWords(deed)}${effects.length > 0 ? `: ${effects.join('; ')}` : ''}.`;
  });
  if (lines.length <= MOST_LINES) return lines;
  return [
    ...lines.slice(0, MOST_LINES / 2),
    `… and ${lines.length - MOST_LINES} more …`,
    ...lines.slice(-MOST_LINES / 2),
  ];
}
