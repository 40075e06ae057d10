/** Turns typed text into a name: "Add order" becomes `add_order`. */
export function asName(typed: string): string {
  const plain = typed.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z\d_]+/g, '_')
    .replace(/^[^a-z]+/, '')
    .slice(0, 40);
}
