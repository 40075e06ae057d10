import { createHash, hash } from 'node:crypto';
import { createReadStream } from 'node:fs';

/** The SHA-256 digest in hex. */
export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data);
}

export async function sha256OfFile(path: string): Promise<string> {
  const digest = createHash('sha256');
  for await (const chunk of createReadStream(path)) digest.update(chunk);
  return digest.digest('hex');
}
