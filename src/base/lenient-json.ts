import { parse, printParseErrorCode, visit } from 'jsonc-parser';
import { WbtError } from './errors.js';
import { requireLevel } from './nesting.js';
import { quote } from './text.js';

const LENIENT = { allowTrailingComma: true };

const ADVICE: Record<string, string> = {
  CommaExpected: 'a comma is missing',
  ColonExpected: 'a colon is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  PropertyNameExpected: 'a key in double quotes is expected',
  ValueExpected: 'a value is expected',
  InvalidSymbol: 'this is not JSON; texts and keys need straight double quotes',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash must be doubled',
  EndOfFileExpected: 'something follows the end of the JSON',
};

function refusal(text: string, firstLine: number, offset: number, problem: string): WbtError {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  const place = `Line ${firstLine + lines.length - 1}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  return new WbtError('invalid_definition', `${place}: ${problem}.`);
}

/** Stops at the first fault. Two equal keys are one: JSON would keep the last, and silently drop the other. */
function refuseFaults(text: string, firstLine: number): void {
  const open: (Set<string> | undefined)[] = [];
  visit(
    text,
    {
      onObjectBegin: () => requireLevel(open.push(new Set())),
      onArrayBegin: () => requireLevel(open.push(undefined)),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onError: (error, offset) => {
        const code = printParseErrorCode(error);
        throw refusal(text, firstLine, offset, ADVICE[code] ?? `this is not JSON (${code})`);
      },
      onObjectProperty: (key, offset) => {
        if (open.at(-1)?.has(key))
          throw refusal(text, firstLine, offset, `the key ${quote(key)} stands twice; remove one`);
        open.at(-1)?.add(key);
      },
    },
    LENIENT,
  );
}

/** Reads JSON as people write it or paste it from a chat: with comments, trailing commas, or in a code fence. */
export function parseLenientJson(written: string, firstLine = 1): unknown {
  const text = written.replace(/^\s*```\w*|```\s*$/g, (fence) => fence.replace(/\S/g, ' '));
  if (text.trim() === '') throw new WbtError('invalid_definition', 'It is empty.');
  refuseFaults(text, firstLine);
  return parse(text, [], LENIENT);
}
