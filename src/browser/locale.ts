import type { Locale } from '../definition/patterns.js';

/** The language and time zone that a browser has when it is given none: those of this process's environment. */
export function ownLocale(): Locale {
  const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  // Chromium reads LANGUAGE before the other variables, and Node does not read it.
  const preferred = /^([a-z]{2,3})(?:_([A-Z]{2}))?\b/.exec(process.env.LANGUAGE ?? '');
  const language = preferred ? preferred.slice(1).filter(Boolean).join('-') : locale.replace(/-u-.*/, '');
  return { language, time_zone: timeZone && timeZone !== 'Etc/Unknown' ? timeZone : 'UTC' };
}

/** The options that give a new context this locale. What the browser has anyway is left alone. */
export function optionsFor(locale: Locale | undefined): { locale?: string; timezoneId?: string } {
  const own = ownLocale();
  const { language, time_zone } = locale ?? own;
  return {
    locale: language === own.language ? undefined : language,
    timezoneId: time_zone === own.time_zone ? undefined : time_zone,
  };
}
