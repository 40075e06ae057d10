const SOURCES: Record<string, string> = { page: ' (from the page)', hidden: ' (hidden, from the page)' };

/** A field of a preview. The tool's own are marked where others stand beside them. */
export function previewLabel(
  { field, from = 'tool' }: { field: string; from?: string },
  all: readonly { from?: string }[],
): string {
  const isMixed = all.some((other) => other.from !== undefined && other.from !== 'tool');
  return `${field}${SOURCES[from] ?? (isMixed ? ' (from the tool)' : '')}`;
}
