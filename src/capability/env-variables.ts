const toUpperSnakeCase = (name: string): string => name.replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})/gu, '_').toUpperCase();

/** The environment variable that holds a secret input: `ROTE_SECRET_CARD_NUMBER` for `cardNumber`. */
export const getSecretEnvName = (name: string): string => `ROTE_SECRET_${toUpperSnakeCase(name)}`;

/** The environment variable from which an exported test takes an input that has no recorded value. */
export const getInputEnvName = (name: string): string => `ROTE_INPUT_${toUpperSnakeCase(name)}`;
