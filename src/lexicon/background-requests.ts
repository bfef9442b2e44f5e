/** The names of analytics and keep-alive endpoints. */
import { isWrite } from '../util/url-patterns.ts';

const BACKGROUND_PATH_PATTERN =
  /(^|[/._-])(collect|analytics|telemetry|metrics|beacon|rum|tracking|heartbeat|ping|envelope|socket\.io|sockjs)([/._-]|$)/i;

/** Whether `path` is named like analytics or keep-alive traffic. So is `/api/payments/collect`, so this is no proof. */
export const hasBackgroundName = (path: string): boolean => BACKGROUND_PATH_PATTERN.test(path);

/** Analytics and keep-alive traffic, which is no part of any task. The path alone never decides for a same-site write. */
export const isBackground = (request: { method: string; path: string; sameSite: boolean }): boolean =>
  hasBackgroundName(request.path) && !(request.sameSite && isWrite(request));
