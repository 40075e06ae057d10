import { clip, quote } from '../../base/text.js';
import { valueAsText } from '../../definition/inputs.js';
import { isOf, type UserAction } from './user-actions.js';
import { postsOf } from './writes.js';

const MOST_LINES = 40;

function pathOf(url: string): string {
  return clip(new URL(url).pathname, 80);
}

function actInWords(action: UserAction): string {
  if (isOf(action, 'arrival')) return 'Opened an address';
  if (isOf(action, 'press')) return `Clicked ${quote(clip(action.event.aim.label, 60))}`;
  if (isOf(action, 'enter')) return `Pressed ${action.event.key}`;
  if (isOf(action, 'mark'))
    return `Pointed at ${quote(clip(action.event.text, 80))} ${action.event.purpose === 'proof' ? 'as proof' : 'to collect it'}`;
  const value = clip(valueAsText(action.readings[0]?.field.value ?? ''), 60);
  return isOf(action, 'touch') ? `Set ${quote(action.event.aim.label)} to ${quote(value)}` : '';
}

/** A compact account of the actions that were kept, for whoever improves the proposal. */
export function evidenceOf(actions: readonly UserAction[], writes: ReadonlySet<UserAction>): string[] {
  const lines = actions.map((action) => {
    const { arrivals, outcome, before } = action;
    const [post] = postsOf(action);
    const [said] = writes.has(action)
      ? (outcome?.messages.filter((text) => !before?.messages.includes(text)) ?? [])
      : [];
    const effects = [
      post && `sent ${post.method} ${pathOf(post.url)}`,
      arrivals.length > 0 &&
        `led to ${pathOf(arrivals.at(-1) ?? '')}${outcome?.heading ? ` (${quote(outcome.heading)})` : ''}`,
      said && `the page said ${quote(said)}`,
      writes.has(action) && 'taken as a write',
    ].filter(Boolean);
    return `${actInWords(action)}${effects.length > 0 ? `: ${effects.join('; ')}` : ''}.`;
  });
  if (lines.length <= MOST_LINES) return lines;
  return [
    ...lines.slice(0, MOST_LINES / 2),
    `… and ${lines.length - MOST_LINES} more …`,
    ...lines.slice(-MOST_LINES / 2),
  ];
}
