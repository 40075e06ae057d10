import type { JSX } from 'preact';
import { CheckList } from '../components/fields.js';
import { Notice } from '../components/states.js';
import type { BodyOf } from '../server/types.js';

export type Client = BodyOf<'token_list'>['clients'][number];
export type Right = Client['rights'][number];

const RIGHTS: [right: Right, label: string, hint: string][] = [
  ['run', 'Run tools', 'A supervised tool still waits for your approval.'],
  ['teach', 'Teach tools', 'It asks you before it uses an account.'],
  ['answer', 'Answer in your name', 'See every request, and approve or reject it.'],
];

export function rightsInWords(rights: readonly Right[]): string {
  const labels = RIGHTS.filter(([right]) => rights.includes(right)).map(([, label]) => label.toLowerCase());
  return `May ${new Intl.ListFormat('en-GB').format(labels) || 'only list tools'}`;
}

export function RightsFields({ rights, onChange }: { rights: Right[]; onChange(rights: Right[]): void }): JSX.Element {
  return (
    <fieldset class="stack">
      <legend>It may</legend>
      <CheckList options={RIGHTS} chosen={rights} onChange={onChange} />
      {rights.includes('answer') && (
        <Notice tone="warning" title="It could approve its own runs">
          Give this only to a program of your own that asks you first.
        </Notice>
      )}
    </fieldset>
  );
}
