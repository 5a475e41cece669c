/**
 * A test for names that hold the query, as it stands or as a regular expression, in any case.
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
    // Such as `operator(`, or an expression that is still being typed.
    return holdsLiteral;
  }
}
