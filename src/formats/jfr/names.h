/* From the JVM's own spelling of classes and methods to functions that are the same in every run. */
#ifndef PD_JFR_NAMES_H
#define PD_JFR_NAMES_H

#include "base/buffer.h"
#include "model/profile.h"

struct pd_jfr_method {
    struct pd_text owner;      /* `shop/Cart$Item`, or a native function's library */
    struct pd_text name;       /* `add` */
    struct pd_text descriptor; /* `(J[Ljava/lang/String;)V` */
    bool is_hidden;
};

/* PD_NONE for the JVM's glue between a caller and a lambda or method handle, which stack traces leave out too,
 * and for the profiler's own hooks. */
pd_function_id pd_jfr_function(struct pd_profile *profile, struct pd_jfr_method method, pd_buffer *scratch);

/* Appends `java.lang.String[]` for `[Ljava/lang/String;`, and `shop.Cart` for `shop/Cart`. */
void pd_jfr_add_class_name(pd_buffer *into, struct pd_text name);

#endif
