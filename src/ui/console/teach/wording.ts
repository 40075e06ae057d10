/** The creator words its findings for an assistant, which writes steps by hand. These say the same to one who points. */
const REWORDINGS: [RegExp, string][] = [
  [
    /If it saves something, make it a "submit".*/,
    'If it saves something, add it as the submit button. If it only searches, say so under More options.',
  ],
  [/Give the step "dialog".*/, 'Choose the answer under More options.'],
  [/Give the step "date_order".*/, 'Choose the order of dates under More options.'],
  [/ Say which, with "within".*/, ''],
  [/; "origins" can allow them\./, '.'],
  [
    /Give the inputs new examples to send.*/,
    'Change an example under Inputs to send other values, or add the step without sending.',
  ],
  [/, in run run_\w+,/, ','],
  [/run run_\w+/, 'an earlier test'],
  [/, the first \{.*[}…]\./, '.'],
  [/" \(https?:\S+\)/g, '"'],
  [/\btext_box\b/g, 'box'],
  [/\brich_text\b/g, 'text editor'],
  [/\bmulti_selection_checkboxes\b/g, 'choice'],
  [/^This was taken back: .*?\.( Its test|$)/, 'The last change was taken back.$1'],
  [/^The last step, [\w.-]+,/, 'The last step'],
];

export function plainly(text: string): string {
  return REWORDINGS.reduce((said, [pattern, words]) => said.replace(pattern, words), text);
}

export function needsAnOption(text: string): boolean {
  return plainly(text).includes('More options');
}

/** What is typed, as far as a name can hold it: "Add order" becomes `add_order`. */
export function asName(typed: string): string {
  const plain = typed.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z\d_]+/g, '_')
    .replace(/^[^a-z]+/, '')
    .slice(0, 40);
}
