/** The terms by which element names are compared. */

/** Each line is one group of synonyms. The first is the canonical term. */
export const ACTION_SYNONYMS = [
  'save, update, apply',
  'submit, send',
  'delete, remove, trash, erase, destroy',
  'cancel, discard, abort',
  'close, dismiss',
  'edit, modify, change',
  'add, create, new',
  'log in, login, sign in, signin, log on, logon',
  'log out, logout, sign out, signout, log off',
  'sign up, signup, register, join',
  'next, continue, proceed',
  'back, previous, prev',
  'search, find, look up',
  'approve, accept, agree, allow',
  'reject, decline, deny, refuse',
  'ok, okay, confirm, yes',
  'buy, purchase',
  'enable, activate, turn on',
  'disable, deactivate, turn off',
  'reset, clear',
  'copy, duplicate, clone',
  'view, show, see, open',
  ...'pay refund archive restore publish download upload import export reply forward hide start stop sell'.split(' '),
  ...'lock block subscribe follow print share withdraw deposit preview'.split(' '),
];

export const NOUN_SYNONYMS = [
  'email, e mail, email address, e mail address',
  'phone, telephone, tel, phone number, telephone number, mobile',
  'password, passphrase',
  'username, user name',
  'first name, firstname, given name, forename',
  'last name, lastname, surname, family name',
  'postcode, post code, postal code, zip, zip code',
  'city, town',
  'company, organisation, organization',
  'quantity, qty',
  'cart, basket, bag',
  'settings, preferences',
  ...'country billing shipping'.split(' '),
];

/** Adding one of these words to a name, or removing it, makes a different command. */
export const SCOPE_WORDS = new Set(
  `all every everything everyone not no don never without as draft later permanently forever only other others
  sample test and or old repeat again`.split(/\s+/),
);

/** Adding one of these words to a name, or removing it, leaves its meaning unchanged. */
export const NAME_STOP_WORDS = new Set(
  'the a an my your our this now here please changes us s required optional'.split(' '),
);

/** A count precedes its noun. A number after a word is an identifier, as in "Room 12". */
export const COUNT_PATTERN =
  /(?:(?<![\d.#-]|\p{L} )|(?<=\b(?:[Dd]elete|[Rr]emove|[Aa]dd|[Ss]how|[Ll]oad|[Vv]iew|[Ii]mport|[Ee]xport|[Ss]end|[Ss]ave|all|of|has|with) ))\b\d{1,3}(?= \p{Ll}|个)/u;

/** Terms that are not in `ACTION_SYNONYMS` but also take their object from the surrounding row. */
export const GENERIC_COMMAND_PATTERN = /^(?:detail|more|select|choose|manage)$/;

/** Captures the term that a prefix negates: "lock" in "unlock". */
export const NEGATED_TERM_PATTERN = /^(?:un|dis|de|non)(.+)/;

/** The terms of an edit command or of its icon. */
export const EDIT_TERM_PATTERN = /^(?:edit|pen|pencil)$/;

/** Terms that apply a command to every record. */
export const UNIVERSAL_SCOPE_PATTERN = /^(?:all|every\w*)$/;

/** A command that acts on a selection already did so before its name said it. */
export const SELECTION_TERM_PATTERN = /^selected$/;

/** Words that a dialog's question may gain or lose without asking for anything else. */
export const QUESTION_FILLER_PATTERN = /\b(?:are you sure(?: that)?|(?:do )?you (?:really )?want to)\b/gi;
