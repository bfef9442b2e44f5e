import { expect, test } from 'vitest';
import { isSecretAnswer } from '../../src/lexicon/ordinary-values.ts';
import { detectSecretKind, isCardNumber, isSecretName } from '../../src/lexicon/secrets.ts';

test.each(['user[password]', 'api_key', 'cardNumber', 'CVV2', 'Mot de passe', 'accessToken', 'Your PIN:'])(
  '%s is classified as a secret',
  (caption) => expect(detectSecretKind(caption)).toBe('secret'),
);

test.each(['One-time code', 'totp', 'verificationCode'])('%s is classified as a one-time code', (caption) =>
  expect(detectSecretKind(caption)).toBe('code'),
);

test.each(['Secretary', 'Boarding pass', 'Shipping', 'cardNotes', 'Token name', 'maxTokens', 'Postal code'])(
  '%s is neither a secret nor a one-time code',
  (caption) => expect([detectSecretKind(caption), isSecretName(caption)]).toEqual([undefined, false]),
);

test('a card number is detected by its check digit', () => {
  expect(['4242 4242 4242 4242', '4242 4242 4242 4241', '4242'].map(isCardNumber)).toEqual([true, false, false]);
});

test.each([
  'Salasana',
  'Şifre',
  'Clé API',
  'API-Schlüssel',
  'Введите пароль',
  'पासवर्ड',
  'รหัสผ่าน',
  'APIキー',
  'كلمة المرور',
])('%s names a secret in another language', (caption) => expect(detectSecretKind(caption)).toBe('secret'));

test.each([
  'Passwort:',
  'API key',
  'Facal-faire:',
  'Enter the code',
  'Magic word for this folder',
  'Wrong name. Facal-faire:',
  "Mother's maiden name",
  '',
])('the answer to prompt(%j) is secret', (message) => expect(isSecretAnswer(message, 'hunter22')).toBe(true));

test.each([
  'Folder name',
  'Enter a new title (optional):',
  'Reason for rejecting "INV-12"?',
  'Rename to:',
  'Neuer Ordnername',
  'Nom du dossier',
  '名前を入力してください',
  'Type "Taxes" to confirm',
])('the answer to prompt(%j) is not secret', (message) => expect(isSecretAnswer(message, 'Taxes')).toBe(false));

test('a card number is secret in any prompt', () => {
  expect(isSecretAnswer('Note', '4242 4242 4242 4242')).toBe(true);
});
