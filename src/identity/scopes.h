/* Finds the part of a name that says where the function was declared. Results point into the name. */
#ifndef PD_SCOPES_H
#define PD_SCOPES_H

#include "base/text.h"

/* Gives `shop::make<int>` for `std::vector<int> shop::make<int>(int) const`. */
struct pd_text pd_cpp_declared_name(struct pd_text name);

struct pd_rust_impl {
    struct pd_text type;  /* its path, without references and arguments; empty for primitives and type parameters */
    struct pd_text trait; /* likewise, and empty if there is none */
};

/* Whether the name is `<Type as Trait>::method` or `<Type>::method`. */
bool pd_rust_impl_of(struct pd_text name, struct pd_rust_impl *impl);

/* Gives `net/http` for `net/http.(*conn).serve`. Empty if there is no dot. */
struct pd_text pd_go_package(struct pd_text name);

/* Gives `lists` for `lists:map/2`. Empty for a name of another form. */
struct pd_text pd_erlang_module(struct pd_text name);

/* Whether it is cProfile's name for a function written in C. The module is `re` for
 * `<method 'sub' of 're.Pattern' objects>`, and empty if the name gives none. */
bool pd_python_built_in(struct pd_text name, struct pd_text *module);

#endif
