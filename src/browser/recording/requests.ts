import { isRecord, parsedIfJson } from '../../base/json.js';
import { isReading } from '../traffic.js';

const READS_OR_COUNTS =
  /\/(search|query|preview|suggest\w*|autocomplete|analytics|telemetry|metrics|collect|track\w*|beacon|rum|logs?)\/?$/i;

function isGraphQuery(body: string): boolean {
  const operations = [parsedIfJson(body)].flat();
  return operations.every(
    (one) => isRecord(one) && typeof one.query === 'string' && /^\s*(query\b|\{)/.test(one.query),
  );
}

/** Whether a request could change something. Scripts also post to search, to query and to count visitors. */
export function mayWrite(request: { method: string; url: string; isDocument: boolean; body?: string }): boolean {
  const { method, url, isDocument, body = '' } = request;
  if (isReading(method)) return false;
  return isDocument || !(READS_OR_COUNTS.test(new URL(url).pathname) || isGraphQuery(body));
}
