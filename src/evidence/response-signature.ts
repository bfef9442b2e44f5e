/** Compares the responses to a run's writes with those that the recording received. */
import type { ResponseSignature } from '../capability/schema.ts';
import { buildPathPattern, isSimilarPath } from '../util/url-patterns.ts';
import type { RequestField } from './request-fields.ts';
import { buildResponseShape, compareResponseShape, findErrorReason } from './response-shape.ts';

/** The response to a write, through all of its redirects. It is kept in memory only. */
export interface WriteResponse {
  /** The status of the first response. */
  status: number;
  /** The path of the last redirect. */
  redirectPath?: string;
  redirectCount?: number;
  /** The last response. Absent while a redirect is followed, and if that failed. */
  final?: { status: number; isHtml: boolean };
  /** The redirect could not be followed. */
  hasFailed?: boolean;
  body?: string;
}

export interface ResponseVerdict {
  refusal?: string;
  isPartial?: boolean;
  redirectedTo?: string;
  redirectedOnce?: boolean;
  reachedSignIn?: boolean;
  /** The recorded signatures that the response agrees with, and those that it contradicts. */
  confirmed: ResponseSignature[];
  contradicted: ResponseSignature[];
}

export function buildResponseSignature({ status, redirectPath, body }: WriteResponse): ResponseSignature {
  const shape = body === undefined ? undefined : buildResponseShape(body);
  return {
    statusClass: Math.floor(status / 100),
    ...(redirectPath && { redirect: buildPathPattern(redirectPath) }),
    ...(shape && { shape }),
  };
}

const PASSWORD_FIELD_PATTERN = /<input\b[^<>]*\stype\s*=\s*["']?password\b/gi;

const quoteReason = (reason: string | undefined): string => (reason ? `: "${reason}"` : '');

/** `refusal` continues a sentence that begins with the request's method and path. */
export function judgeResponse(
  signatures: ResponseSignature[],
  write: { path: string; isDocument: boolean; fields: RequestField[] },
  { status, redirectPath, redirectCount, final, hasFailed, body }: WriteResponse,
): ResponseVerdict {
  const verdict: ResponseVerdict = { confirmed: [], contradicted: [] };
  if (status >= 400) {
    const reason = status < 500 && body !== undefined && findErrorReason(body);
    return { ...verdict, ...(reason && { refusal: `was answered with ${status}${quoteReason(reason)}` }) };
  }
  const isRecordedRedirect = ({ redirect }: ResponseSignature): boolean =>
    redirect !== undefined && isSimilarPath(redirect, redirectPath ?? '');
  if (redirectPath && !write.isDocument && !signatures.some(isRecordedRedirect)) {
    // After a second redirect, the first may have followed a save.
    const redirectedOnce = redirectCount === 1;
    const reachedSignIn = redirectedOnce && body?.match(PASSWORD_FIELD_PATTERN)?.length === 1;
    // An API that has moved answers with data, and a redirect to the saved record stays under the write's path.
    const isElsewhere = !`${redirectPath}/`.startsWith(`${write.path}/`);
    if (isElsewhere && (hasFailed || final?.isHtml || (final?.status ?? 0) >= 400)) {
      const refusal = signatures.length ? `was redirected to ${redirectPath}, unlike the recorded request` : undefined;
      return { ...verdict, redirectedTo: redirectPath, redirectedOnce, reachedSignIn, refusal };
    }
  }
  if (!final || final.status >= 400) return verdict;
  for (const signature of signatures) {
    const result = signature.shape && body !== undefined && compareResponseShape(signature.shape, body, write.fields);
    if (!result) continue;
    if (result.kind === 'same') verdict.confirmed.push(signature);
    // 201 states that the record was created, whatever the body holds.
    if (result.kind !== 'refused' || final.status === 201) continue;
    verdict.contradicted.push(signature);
    if (result.hasResult) verdict.isPartial = true;
    verdict.refusal ??= `was refused by the server (${result.difference})${quoteReason(result.reason)}`;
  }
  // The recording received this response too, as a poll does before its job has finished.
  return verdict.confirmed.length ? { ...verdict, refusal: undefined, contradicted: [] } : verdict;
}

/**
 * True if `verdict` is a refusal that other responses have made up for, as a retry does. One endpoint may serve several
 * operations, so each contradicted signature must have been confirmed as often as the recording received it.
 */
export function isSuperseded({ contradicted }: ResponseVerdict, verdicts: ResponseVerdict[]): boolean {
  const countConfirmations = (signature: ResponseSignature): number =>
    verdicts.filter(({ confirmed }) => confirmed.includes(signature)).length;
  return (
    contradicted.length > 0 &&
    contradicted.every((signature) => countConfirmations(signature) >= (signature.count ?? 1))
  );
}
