/** The words of status messages, status cells and placeholder rows. */

export const ERROR_PATTERN =
  /\b(errors?|fail(s|ed|ure)?|invalid|incorrect|denied|declined|refused|rejected|forbidden|unauthori[sz]ed|unsuccessful|wrong|unable|insufficient|expired|timed out|unavailable|b?locked|suspended|cancell?ed|aborted|flagged|on hold|exceed(s|ed)|already (exists|taken|in use)|is required|try again|sorry|oops|(could|can|was|were|did|is|has) ?n[o'’]t|not (found|allowed|saved|sent|valid|permitted)|fehler|fehlgeschlagen|ungültig|erreur|échec|impossible|errore|erro|inválid[oa]|mislukt)\b|ошибка|错误|失败|錯誤|失敗|エラー|오류|실패/i;

export const SUCCESS_PATTERN =
  /\b(success(ful(ly)?)?|saved|thank you|(has|have) been \w+(ed|nt)|(order|payment|transfer|booking|request|message) (\S+ )?(placed|sent|received|complete|completed|confirmed|submitted)|erfolgreich|gespeichert|succès|éxito|guardado|sucesso|opgeslagen)\b|enregistré|успешно|成功|保存しました|完了|완료/i;

/** Participles that mean success only in an element that is marked up as a message. */
export const COMPLETION_PATTERN =
  /\b(created|added|updated|changed|deleted|removed|sent|submitted|placed|done|complete|completed|confirmed|copied|uploaded|published|approved)\b/i;

/** Phrases that contain an error word but report no error. */
export const NEGATED_ERROR_PATTERN = /\b(no|0|without) (errors?|failures?|failed)\b/gi;

/** A cell that holds the state of its record, which changes over time. */
export const STATUS_CELL_PATTERN =
  /^(?:(?:in)?active|pending|approved|rejected|open|closed|done|draft|(?:un)?paid|overdue|(?:un)?read|new|on|off|no|online|offline|enabled|disabled|running|stopped|failed|passed|queued|completed?|in progress|shipped|sent|saved|ready)$/;

/** Text that a list shows instead of an item: "No results for Oslo", or 'Add "Oslo"'. */
export const EMPTY_LIST_PATTERN =
  /\b(?:no (?:\w+ )?(?:results?|match\w*|\w+ (?:found|for|named|called))|not found|nothing|add|create|search(?:ing)?|loading|did you mean)\b/;

/** "Saving" and "Speichern…" report no result yet. */
export const IN_PROGRESS_MESSAGE = /(ing|\.\.\.|…)\W*$/;
