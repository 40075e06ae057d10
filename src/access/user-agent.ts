type Names = [pattern: RegExp, name: string][];

/** The order matters: Edge also says Chrome, Chrome also says Safari, and Android also says Linux. */
const BROWSERS: Names = [
  [/Edg/, 'Edge'],
  [/Firefox|FxiOS/, 'Firefox'],
  [/Chrom|CriOS/, 'Chrome'],
  [/Safari/, 'Safari'],
];
const SYSTEMS: Names = [
  [/iPhone/, 'an iPhone'],
  [/iPad/, 'an iPad'],
  [/Android/, 'Android'],
  [/Windows/, 'Windows'],
  [/Macintosh/, 'a Mac'],
  [/CrOS/, 'a Chromebook'],
  [/Linux/, 'Linux'],
];

/** "Safari on an iPhone". */
export function browserInWords(userAgent: string): string {
  const named = (names: Names): string | undefined => names.find(([pattern]) => pattern.test(userAgent))?.[1];
  return [named(BROWSERS) ?? 'A browser', named(SYSTEMS)].filter(Boolean).join(' on ');
}
