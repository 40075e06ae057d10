import { RE2JS } from 're2js';
import { headline } from '../base/errors.js';

/** The `pattern` of a `collect`. RE2 takes linear time, whatever a page says. */

const MOST_INSTRUCTIONS = 1000;

export function patternProblem(pattern: string): string | undefined {
  try {
    const expression = RE2JS.compile(pattern);
    if (expression.groupCount() > 1) return '"pattern" may have one group. Begin the others with "(?:".';
    return expression.programSize() > MOST_INSTRUCTIONS ? '"pattern" is too costly to match.' : undefined;
  } catch (error) {
    return `"pattern" is RE2 syntax, which has no look-around or back-references: ${headline(error)}`;
  }
}

/** The different texts that its group, or else the whole of it, matches. */
export function cutsOf(pattern: string, text: string): string[] {
  const matcher = RE2JS.compile(pattern).matcher(text);
  const cuts = new Set<string>();
  while (matcher.find()) cuts.add(matcher.group(matcher.groupCount()) ?? '');
  return [...cuts].filter(Boolean);
}
