export const FIELD_TYPES = [
  'text_box',
  'checkbox',
  'dropdown',
  'multi_selection_checkboxes',
  'radio',
  'date',
  'file',
  'rich_text',
] as const;

export type FieldType = (typeof FIELD_TYPES)[number];

export function typeInWords(type: string): string {
  return type.replaceAll('_', ' ');
}
