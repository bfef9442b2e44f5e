class Markup extends String {}

function render(value) {
  if (value instanceof Markup) return value;
  if (Array.isArray(value)) return value.map(render).join('');
  return String(value || (value === 0 ? 0 : '')).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template tag that HTML-escapes every value except nested `html` templates. */
export const html = (parts, ...values) => new Markup(String.raw({ raw: parts }, ...values.map(render)));
