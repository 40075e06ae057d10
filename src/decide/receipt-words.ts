/** A receipt's lines, the same in the console, on the command line and in its PDF. */

interface Told {
  at: string;
  said?: string;
  url?: string;
  link?: string;
}

export const IN_DOUBT = 'It was sent, and the site may or may not have saved it.';

export function receiptLines({ at, said, url, link }: Told): [name: string, text: string][] {
  const time = new Date(at).toLocaleString(undefined, { dateStyle: 'long', timeStyle: 'long' });
  const lines = { Sent: time, 'The site said': said, 'The record': link, 'It led to': url === link ? undefined : url };
  return Object.entries(lines).flatMap(([name, text]): [string, string][] => (text ? [[name, text]] : []));
}
