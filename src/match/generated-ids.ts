const FRAMEWORK_ID_PATTERN =
  /^(?:ember\d|ext-?(?:gen|comp)|yui_|gwt-uid|ui-id-|mui-\d|mat-[a-z-]+-\d|cdk-|react-(?:select|aria)|radix-|headlessui-|downshift-|rc[-_][a-z]+[-_]\d|select2-.+-|tomselect-\d|css-|sc-|jss\d|jsx-\d|svelte-|ng-|_ng|_r_|j_idt?\d|pv_id|el-id-|v-\d)/i;

/** True if an id, name or class comes from a counter or a hash, and so may belong to another element next time. */
export function isGeneratedIdentifier(value: string): boolean {
  if (FRAMEWORK_ID_PATTERN.test(value) || /[:«]r[\da-z]*[:»]|^:|\d{3}|[-_:]\d+$|^\d+$/i.test(value)) return true;
  // A hash alternates between letters and digits more often than a word with a number does.
  return value
    .split(/[^a-z\d]+/i)
    .some((segment) => segment.length >= 5 && /\d[a-z]+\d|[a-z]\d+[a-z]{1,3}$/i.test(segment));
}
