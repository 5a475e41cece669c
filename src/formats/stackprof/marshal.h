/* Ruby's Marshal format (doc/marshal.rdoc), rewritten as JSON so that one reader serves both of stackprof's files. */
#ifndef PD_RUBY_MARSHAL_H
#define PD_RUBY_MARSHAL_H

#include "base/buffer.h"

#define PD_RUBY_MARSHAL_VERSION "\x04\x08"

/* Takes one dump off `rest` and adds it to `json`. Symbols become strings, and objects that JSON has no form for become
 * null, as does a link to an array or a hash. Returns NULL on success. Otherwise it returns what was expected, and
 * `rest` starts at the error. */
const char *pd_ruby_marshal_to_json(struct pd_text *rest, pd_buffer *json);

#endif
