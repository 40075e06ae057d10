import { type Values, valueNamed } from '../../definition/inputs.js';
import { textOf } from './keys.js';

interface Node<Item> {
  next?: Map<string, Node<Item>>;
  items?: Item[];
}

/** Finds what was sent under any reading of a row's cells. It is a tree with a level for each input, as readings multiply. */
export class ReadingIndex<Item> {
  private readonly root: Node<Item> = {};

  constructor(private readonly names: readonly string[]) {}

  add(values: Record<string, unknown>, item: Item): void {
    if (Object.keys(values).some((name) => !this.names.includes(name))) return;
    let node = this.root;
    for (const name of this.names) {
      const text = textOf(valueNamed(values as Values, name));
      node.next ??= new Map();
      const child = node.next.get(text) ?? {};
      node.next.set(text, child);
      node = child;
    }
    node.items ??= [];
    node.items.push(item);
  }

  /** Each item is given once. An input's earlier readings are preferred. */
  take(readingsOf: (name: string) => unknown[], node = this.root, level = 0): Item | undefined {
    const name = this.names[level];
    if (name === undefined) return node.items?.shift();
    if (!node.next) return undefined;
    for (const text of new Set(readingsOf(name).map(textOf))) {
      const child = node.next.get(text);
      const item = child && this.take(readingsOf, child, level + 1);
      if (item !== undefined) return item;
    }
    return undefined;
  }
}
