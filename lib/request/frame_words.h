/* Tests on the words in a frame's names, for the heuristics that read stacks. */
#ifndef JFRF_REQUEST_FRAME_WORDS_H
#define JFRF_REQUEST_FRAME_WORDS_H

#include "base/word_lists.h"
#include "frames/class_names.h"
#include "frames/symbols.h"

struct jfrf_frame_names {
    const char *class_name, *simple_name, *name;
};

static inline struct jfrf_frame_names jfrf_names_of(const struct jfrf_symbols *symbols,
                                                    const struct jfrf_frame_key *frame)
{
    const struct jfrf_method_key *key = jfrf_method_at(symbols, frame->method);
    const char *class_name = jfrf_name_at(symbols, key->class_name);
    return (struct jfrf_frame_names){class_name, jfrf_simple_class_name(class_name),
                                     jfrf_name_at(symbols, key->name)};
}

/* Profilers add native frames at both ends, and the JVM adds its own for lambdas. */
static inline bool jfrf_is_of_jdk(const struct jfrf_symbols *symbols,
                                  const struct jfrf_frame_key *frame)
{
    const struct jfrf_method_key *key = jfrf_method_at(symbols, frame->method);
    const char *class_name = jfrf_name_at(symbols, key->class_name);
    return !key->descriptor ||
           jfrf_starts_with_any(class_name, JFRF_WORDS("java.", "jdk.", "sun.", "com.sun.")) ||
           strstr(class_name, "$$Lambda");
}

/* Whether a method takes something that others must then wait for. A shop has a checkout too, and
 * a server handles connections. */
static inline bool jfrf_borrows(struct jfrf_frame_names method)
{
    if (jfrf_starts_with_any(method.name,
                             JFRF_WORDS("release", "handle", "process", "serve", "accept", "on")))
        return false;
    return jfrf_has_any(method.name, JFRF_WORDS("borrow", "acquire", "connection", "lease")) ||
           (jfrf_has_any(method.name, JFRF_WORDS("checkout")) &&
            strstr(method.simple_name, "Pool"));
}

#endif
