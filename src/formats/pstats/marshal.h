/* A cursor over Python's marshal data (Python/marshal.c), for a caller that knows which object comes next. */
#ifndef PD_PSTATS_MARSHAL_H
#define PD_PSTATS_MARSHAL_H

#include "read/reading.h"

enum pd_marshal_type { PD_MARSHAL_NUMBER, PD_MARSHAL_STRING, PD_MARSHAL_TUPLE, PD_MARSHAL_DICT, PD_MARSHAL_OTHER };

/* An object that later ones can refer to. */
struct pd_marshal_shared {
    size_t offset;
    pd_id meaning;             /* for the caller to keep what it made of the object; PD_NONE at first */
    enum pd_marshal_type type; /* set along with `meaning` */
};

typedef PD_ARRAY(struct pd_marshal_shared) pd_marshal_shared_list;

/* Ready for use once the first two fields are set and the rest zeroed. */
struct pd_marshal {
    struct pd_reading *reading;
    struct pd_text data;
    size_t at;
    unsigned revisits;               /* open objects that were reached by a reference */
    pd_marshal_shared_list flagged;  /* what Python 3's `r` refers to */
    pd_marshal_shared_list interned; /* what Python 2's `R` refers to */
};

struct pd_marshal_object {
    enum pd_marshal_type type;
    char code; /* the type as written */
    size_t offset;
    size_t resume;                /* the offset after the reference that led here, or 0 if there was none */
    pd_marshal_shared_list *list; /* the one that holds it, or NULL */
    size_t index;                 /* in that list */
    double number;                /* may be NaN or infinite */
    struct pd_text text;          /* of a string */
    size_t count;                 /* of a tuple's items */
};

/* If the next object is a reference to an object of this type that has a `meaning`, takes it and returns that meaning.
 * Otherwise returns PD_NONE. */
pd_id pd_marshal_recall(struct pd_marshal *marshal, enum pd_marshal_type type);

/* The fast path for most of a profile: takes the next object if it is a float, a 32-bit integer or a reference to one.
 */
bool pd_marshal_take_plain_number(struct pd_marshal *marshal, double *value);

/* Reads a number or string, or the start of a tuple or dictionary, whose items the caller takes next. Follows
 * references. Other objects are skipped whole. */
bool pd_marshal_open(struct pd_marshal *marshal, struct pd_marshal_object *object);

/* Ends an object whose items are all taken. `meaning` is for pd_marshal_recall, and may be PD_NONE. */
void pd_marshal_close(struct pd_marshal *marshal, const struct pd_marshal_object *object, pd_id meaning);

/* Takes the end of a dictionary, if that comes next. */
bool pd_marshal_take_end(struct pd_marshal *marshal);

void pd_marshal_release(struct pd_marshal *marshal);

#endif
