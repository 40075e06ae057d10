import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { WbtError } from './errors.js';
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

/** JSON would keep the last of two equal keys, and silently drop the other. */
function refuseRepeatedKeys(text: string, firstLine: number): void {
  const open: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void open.push(new Set()),
      onObjectEnd: () => void open.pop(),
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
  const errors: ParseError[] = [];
  const data: unknown = parse(text, errors, LENIENT);
  const [error] = errors;
  if (error) {
    const code = printParseErrorCode(error.error);
    throw refusal(text, firstLine, error.offset, ADVICE[code] ?? `this is not JSON (${code})`);
  }
  refuseRepeatedKeys(text, firstLine);
  return data;
}
