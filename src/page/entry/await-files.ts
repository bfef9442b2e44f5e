/** Waits for the user to close the chooser of a detached file input, whose events do not reach `window`. */
import { readFiles } from '../read-files.ts';

export function awaitFiles(input: HTMLInputElement, includeContent: boolean): ReturnType<typeof readFiles> {
  return new Promise((resolve) => {
    const onChooserClosed = (): void =>
      resolve(readFiles(input.isConnected ? [] : [...(input.files ?? [])], includeContent));
    for (const type of ['input', 'cancel'])
      input.addEventListener(type, onChooserClosed, { capture: true, once: true });
  });
}
