/** A ref callback that scrolls `element` into view when it mounts. */
export function scrollIntoViewOnMount(element: HTMLElement | null): void {
  requestAnimationFrame(() => element?.scrollIntoView({ block: 'nearest' }));
}
