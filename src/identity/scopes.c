#include "identity/scopes.h"

#include "base/memory.h"

static struct pd_text before_any(struct pd_text text, const char *stops) {
    bool is_stop[256] = {0};
    for (; *stops; stops++) {
        is_stop[(unsigned char)*stops] = true;
    }
    size_t size = 0;
    while (size < text.size && !is_stop[(unsigned char)text.data[size]]) {
        size++;
    }
    return pd_text_first(text, size);
}

static bool is_operator_at(struct pd_text name, size_t at) {
    return name.data[at] == 'o' && (!at || name.data[at - 1] == ':' || name.data[at - 1] == ' ') &&
           pd_text_starts(pd_text_after(name, at), "operator");
}

struct pd_text pd_cpp_declared_name(struct pd_text name) {
    size_t start = 0;
    int depth = 0;
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        /* An operator's name has spaces and unpaired brackets. */
        if (!depth && is_operator_at(name, i)) {
            return before_any(pd_text_after(name, start), "(");
        }
        if (!depth && c == '(' && i > start && name.data[i - 1] != ':') {
            return pd_text_between(name.data + start, name.data + i);
        }
        depth += (c == '<' || c == '(' || c == '[' || c == '{') - (c == '>' || c == ')' || c == ']' || c == '}');
        /* Only templates show a return type, so other spaces belong to some other kind of name. */
        if (!depth && c == ' ' && memchr(name.data + i, '<', name.size - i)) {
            start = i + 1;
        } else if (!depth && c == ' ') {
            break;
        }
    }
    return pd_text_after(name, start);
}

/* A primitive is in lower case and a parameter is short, unlike a type that is shown without its path. */
static bool is_primitive_or_parameter(struct pd_text type) {
    return !pd_text_contains(type, "::") && (type.size <= 2 || type.data[0] >= 'a');
}

static struct pd_text rust_path(struct pd_text type) {
    static const char *const WRAPPERS[] = {"&", "*", "<", "mut ", "const ", "dyn "};
    for (size_t size = 0; size != type.size;) {
        size = type.size;
        for (size_t i = 0; i < PD_COUNT_OF(WRAPPERS); i++) {
            pd_text_drop_prefix(&type, WRAPPERS[i]);
        }
        if (pd_text_starts(type, "'")) {
            pd_text_take_word(&type); /* a lifetime */
        }
    }
    type = before_any(type, "<>([ ");
    return is_primitive_or_parameter(type) ? (struct pd_text){0} : type;
}

bool pd_rust_impl_of(struct pd_text name, struct pd_rust_impl *impl) {
    if (!pd_text_drop_prefix(&name, "<")) {
        return false;
    }
    struct pd_text trait = {0};
    size_t depth = 1;
    for (size_t i = 0; i < name.size; i++) {
        struct pd_text rest = pd_text_after(name, i);
        if (name.data[i] == '<') {
            depth++;
        } else if (depth == 1 && pd_text_drop_prefix(&rest, " as ")) {
            trait = rest;
        } else if (name.data[i] == '>' && !(i && name.data[i - 1] == '-') && !--depth) {
            *impl = (struct pd_rust_impl){rust_path(name), rust_path(trait)};
            return pd_text_starts(rest, ">::") && (trait.size || !pd_text_starts(name, "impl "));
        }
    }
    return false;
}

struct pd_text pd_go_package(struct pd_text name) {
    struct pd_text path = before_any(name, "[( ");
    struct pd_text last = pd_text_basename(path);
    size_t size = before_any(last, ".").size;
    return pd_text_first(path, size == last.size ? 0 : path.size - last.size + size);
}

struct pd_text pd_erlang_module(struct pd_text name) {
    struct pd_text arity = {0};
    pd_text_drop_prefix(&name, "$"); /* from the JIT's perf map */
    struct pd_text module = before_any(name, ":");
    bool is_erlang = module.size < name.size && !pd_text_starts(pd_text_after(name, module.size), "::") &&
                     pd_text_split_last(name, "/", NULL, &arity) && arity.size && pd_is_digit(arity.data[0]);
    return pd_text_first(module, is_erlang ? module.size : 0);
}

bool pd_python_built_in(struct pd_text name, struct pd_text *module) {
    bool is_function =
        pd_text_drop_prefix(&name, "<built-in method ") || pd_text_drop_prefix(&name, "<built-in function ");
    if (!is_function && !(pd_text_starts(name, "<method '") && pd_text_split(name, "' of '", NULL, &name))) {
        return false;
    }
    *module = (struct pd_text){0};
    pd_text_split(before_any(name, "'> "), ".", module, NULL);
    return true;
}
