/* PHP's serialize() format, rewritten as JSON so that one reader serves both of XHProf's containers. */
#ifndef PD_PHP_DATA_H
#define PD_PHP_DATA_H

#include "base/buffer.h"

/* Whether `text` starts like a serialized array. */
bool pd_starts_php_array(struct pd_text text);

/* Takes one value off `rest` and adds it to `json`. An array whose first key is 0 becomes a list.
 * Returns NULL, or what was expected where `rest` then starts. */
const char *pd_php_data_to_json(struct pd_text *rest, pd_buffer *json);

#endif
