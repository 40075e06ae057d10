import type { Locale } from '../definition/patterns.js';
import type { Cdp } from './cdp.js';

/** A session's language and time zone. `isDefault` says that its browser has them by itself. */
export interface SessionLocale extends Locale {
  isDefault: boolean;
}

/** Asked of a blank page, since the environment does not tell: Chromium takes up a language only if it has its pack. */
export async function defaultLocaleOf(cdp: Cdp): Promise<Locale> {
  const expression = '({ language: navigator.language, time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone })';
  const { language, time_zone } = (await cdp.send('Runtime.evaluate', { expression, returnByValue: true })).result
    .value;
  return {
    language: language.replace(/[@.].*/, ''),
    time_zone: time_zone && time_zone !== 'Etc/Unknown' ? time_zone : 'UTC',
  };
}

export function isSameLocale(one: Locale, other: Locale): boolean {
  return one.language === other.language && one.time_zone === other.time_zone;
}

/** The options that give a new context a locale. What the browser has anyway is left alone. */
export function optionsFor(wanted?: Locale, own?: Locale): { locale?: string; timezoneId?: string } {
  if (!wanted || !own) return {};
  return {
    locale: wanted.language === own.language ? undefined : wanted.language,
    timezoneId: wanted.time_zone === own.time_zone ? undefined : wanted.time_zone,
  };
}
