import { z } from 'zod';

const EXAMPLE = 'as in https://wbt.example.com';

function problemOf(given: string): string | undefined {
  if (!URL.canParse(given) || !given.includes('://')) return `This must be a whole address, ${EXAMPLE}.`;
  const { protocol, href, origin, hostname } = new URL(given);
  if (protocol !== 'https:') return 'This must start with https://, since your sign-in and passwords travel over it.';
  if (hostname.includes('*')) return `This must name one host, ${EXAMPLE}.`;
  if (href !== `${origin}/`) return `This must be a host alone, with no path, query or user name, ${EXAMPLE}.`;
  return undefined;
}

/** Empty, or an https origin as a browser would write it. */
export const publicUrlSchema = z
  .string()
  .trim()
  .transform((given, context) => {
    if (given === '') return '';
    const message = problemOf(given);
    if (!message) return new URL(given).origin;
    context.addIssue({ code: 'custom', message });
    return z.NEVER;
  });
