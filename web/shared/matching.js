/**
 * Returns a test for names that contain the query, as plain text or as a regular expression, ignoring case.
 * @param {string} query
 * @returns {(name: string) => boolean}
 */
export function matcher(query) {
  const literal = query.toLowerCase();
  /** @param {string} name */
  const holdsLiteral = (name) => name.toLowerCase().includes(literal);
  try {
    const pattern = new RegExp(query, 'i');
    return (name) => pattern.test(name) || holdsLiteral(name);
  } catch (malformed) {
    // Not a valid expression, such as `operator(` or one that is still being typed.
    return holdsLiteral;
  }
}
