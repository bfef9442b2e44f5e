import { describeElement } from '../../../src/page/locate/describe.ts';

Object.assign(globalThis, { describeElement });
