/**
 * The words that name a secret. Each test accepts all that the one before it accepts, and more, because its source offers
 * less other evidence: `detectSecretKind`, `isSecretName`, then `isSecretDescription` or `isSecretParameterName`, then
 * `isVolatileParameterName`.
 */

/** `code`: a one-time code. */
export type SecretKind = 'secret' | 'code';

const SECRET_CAPTION_PATTERN = new RegExp(
  [
    /pass ?(word|wd|wort|code|phrase)|\b(pwd|pin|cv[cv]|csc|ssn)\d*\b|secret(?!ar)/,
    /\b(api|access|private) ?key|(access|auth|api) ?token|\btoken\b(?! (name|label|description|type|id|expir))/,
    /security code|card ?(number|num\b|no\b)|\bcc ?num|social security/,
    /\bpass ?key|\b(licen[cs]e|recovery|encryption) key|\b(seed|recovery) phrase|maiden name|security answer/,
    /kennwort|geheim(zahl|nummer|code)|(api|zugangs|zugriffs) ?schlüssel|zugangscode|sicherheitscode|kartennummer/,
    /wachtwoord|pincode|lösenord|\bpassord|adgangskode|salasana|hasło|\bheslo|jelszó|lozinka|\bparola\b(?! chiave)|şifre/,
    /mot de passe|clé (d )?api|code de sécurité|numéro de carte|contraseña|clave (de )?(api|acceso)|número de (la )?tarjeta/,
    /\bsenha|palavra passe|chave (d[ae] )?api|número do cartão|chiave api|codice di sicurezza/,
    /парол[ьяа]|пин код|api ключ|ключ api|κωδικός πρόσβασης|kata sandi|mật khẩu|كلمة (المرور|السر)|رمز عبور|סיסמ[הא]/,
    /密码|密碼|口令|密钥|密鑰|金鑰|パスワード|暗証番号|api ?キー|비밀 ?번호|api ?키/,
    // `toSpacedWords` replaces the combining marks of Devanagari and Thai with spaces.
    /प.सवर.ड|รห.สผ.าน/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const ONE_TIME_CODE_PATTERN =
  /\b(t?otp|[2m]fa)\b|one ?time ?(code|pass)|two ?factor|(verification|authenticat(ion|or)|sms|login|sign ?in) ?code|bestätigungscode|einmal(code|passwort)|code de vérification|código de verifica|codice di verifica|код подтверждения|验证码|驗證碼|(確認|認証)コード|인증 ?(번호|코드)/i;

/** Converts `cardNumber`, `card_number` and "Card number:" to space-separated words. */
export const toSpacedWords = (text: string): string =>
  text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').replace(/[^\p{L}\p{N}]+/gu, ' ');

/** Classifies a value by its field's captions or its input's name. Returns undefined if it is not a secret. */
export function detectSecretKind(...captions: (string | null | undefined)[]): SecretKind | undefined {
  const normalizedCaptions = captions.map((caption) => toSpacedWords(caption ?? ''));
  if (normalizedCaptions.some((text) => ONE_TIME_CODE_PATTERN.test(text))) return 'code';
  return normalizedCaptions.some((text) => SECRET_CAPTION_PATTERN.test(text)) ? 'secret' : undefined;
}

/** True if an input called `name` is treated as a secret even if the caller did not declare it as one. */
export const isSecretName = (name: string): boolean =>
  detectSecretKind(name) !== undefined || /^(pw|pass)$|token$/i.test(name);

/** True if an imported step's selector or instruction suggests a secret. Too broad for a page's captions. */
export const isSecretDescription = (description: string): boolean =>
  isSecretName(description) || /\b(pass|pw|token)\d*\b|credit card/i.test(toSpacedWords(description));

const CREDENTIAL_PARAMETER_PATTERN =
  /pass$|secret|token|api_?-?key|^key$|^auth|signature|^sig$|session|^sid$|jwt|credential|ticket_?key/i;

/** True if a URL parameter or an HTTP header called `name` carries a credential. */
export const isSecretParameterName = (name: string): boolean =>
  isSecretName(name) || CREDENTIAL_PARAMETER_PATTERN.test(name);

/** True if a URL parameter called `name` may carry a credential or a per-session value, and so identifies no link. */
export const isVolatileParameterName = (name: string): boolean =>
  isSecretParameterName(name) || /key|sig|auth|pass|pwd|sess|sid|[cx]srf|nonce|code|state|otp|ticket|hash/i.test(name);

/** The path segments that an access token follows, as in `/reset-password/TOKEN`. */
export const TOKEN_PATH_WORDS = 'reset|verify|confirm|activate|invite|invitation|magic|token|auth|login';

export function isCardNumber(text: string): boolean {
  const digits = text.replace(/[ -]/g, '');
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;
  const doubled = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 ? 2 : 1));
  return doubled.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}

/** Short and stock passwords, which a site may also display for unrelated reasons. */
export const COMMON_PASSWORD_PATTERN =
  /^(?:.{0,3}|admin(?:istrator)?|default|demo|guest|login|manager|pass(?:word)?|root|secret|test|user|welcome)$/isu;
