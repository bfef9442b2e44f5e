/** Pages that only the user can get past: a CAPTCHA, a one-time code, a sign-in form. */
import { RunStoppedError } from './errors.ts';
import { findSecretInputs } from './policy.ts';
import { getPosition, type Run } from './run-state.ts';

const CHALLENGES = {
  captcha: ['CAPTCHA_REQUIRED', 'the page shows a CAPTCHA. Solve it, then resume.'],
  code: ['ONE_TIME_CODE_REQUIRED', 'the page asks for a one-time code. Enter it, then resume.'],
  login: ['SIGN_IN_REQUIRED', 'the page asks for a sign-in, so the session may have expired. Sign in, then resume.'],
} as const;

/** The number of steps before and after a typed secret that are still part of signing in. */
const SIGN_IN_STEP_COUNT = { before: 2, after: 1 };

export function createChallengeError(challenge: keyof typeof CHALLENGES): RunStoppedError {
  const [code, message] = CHALLENGES[challenge];
  return new RunStoppedError(code, message);
}

/** True if the step in progress is part of a sign-in that the capability itself performs. */
export function isSigningIn(run: Run): boolean {
  const { capability } = run;
  const stepIndex = getPosition(run)?.stepIndex ?? capability.steps.length;
  return capability.steps
    .slice(Math.max(0, stepIndex - SIGN_IN_STEP_COUNT.after), stepIndex + SIGN_IN_STEP_COUNT.before + 1)
    .flatMap(({ actions }) => actions)
    .some((action) => 'value' in action && findSecretInputs(capability, { ...action, effects: undefined }).length > 0);
}

/** The error for the challenge that the page shows, unless that is a sign-in form which the capability fills in. */
export async function findChallengeError(run: Run): Promise<RunStoppedError | undefined> {
  const challenge = await run.tab.detectAuthChallenge();
  return challenge && !(challenge === 'login' && isSigningIn(run)) ? createChallengeError(challenge) : undefined;
}
