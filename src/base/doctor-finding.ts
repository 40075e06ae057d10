import { explain } from './errors.js';

/** One line of `wbt doctor`. */
export interface Finding {
  name: string;
  ok: boolean;
  seen: string;
}

export async function finding(name: string, look: () => Promise<string>): Promise<Finding> {
  try {
    return { name, ok: true, seen: await look() };
  } catch (error) {
    return { name, ok: false, seen: explain(error) };
  }
}
