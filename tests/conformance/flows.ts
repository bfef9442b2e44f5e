import { browserFlows } from './flows/browser.ts';
import { browsingContextFlows } from './flows/browsing-contexts.ts';
import { formFlows } from './flows/forms.ts';
import { pointerFlows } from './flows/pointer.ts';
import { reactFlows } from './flows/react.ts';
import { textFlows } from './flows/text.ts';

export const flows = [
  ...formFlows,
  ...pointerFlows,
  ...textFlows,
  ...browsingContextFlows,
  ...browserFlows,
  ...reactFlows,
];
