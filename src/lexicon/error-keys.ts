/** The keys under which a JSON response reports errors. A match can only turn a response into a refusal. */
export const ERROR_KEY = /(?:(?:^|[._-])err|errors?|violations?|exceptions?)(?:_?(?:messages?|msg|code|list))?$/i;
