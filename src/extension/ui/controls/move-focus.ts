/** Moves focus among a group's buttons on `previousKey`, `nextKey`, Home and End. Returns the focused button. */
export function moveFocus(event: KeyboardEvent, previousKey: string, nextKey: string): HTMLElement | undefined {
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll('button')];
  const currentIndex = buttons.indexOf(event.target as HTMLButtonElement);
  const targetIndex = { [previousKey]: currentIndex - 1, [nextKey]: currentIndex + 1, Home: 0, End: -1 }[event.key];
  if (targetIndex === undefined) return undefined;
  event.preventDefault();
  const button = buttons.at(targetIndex % buttons.length);
  button?.focus();
  return button;
}
