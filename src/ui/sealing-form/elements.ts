export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function alertBox(text = ''): HTMLElement {
  const box = element('p', { className: 'sealing-alert' }, text);
  box.setAttribute('role', 'alert');
  return box;
}
