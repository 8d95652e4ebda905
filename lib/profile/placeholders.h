/* What stands for each private value under the option `redact`. Values are numbered as they come,
 * so a placeholder tells nothing of its value. */
#ifndef JFRF_PROFILE_PLACEHOLDERS_H
#define JFRF_PROFILE_PLACEHOLDERS_H

#include "base/buffer.h"

enum jfrf_private_kind {
    JFRF_PRIVATE_HOST,
    JFRF_PRIVATE_PATH,
    JFRF_PRIVATE_INPUT,
    JFRF_PRIVATE_FILTER,
    JFRF_PRIVATE_ENDPOINT,
    JFRF_PRIVATE_VALUE,
    JFRF_PRIVATE_KINDS
};

/* Zeroed but for its context, it is empty. */
struct jfrf_placeholders {
    struct jfrf_context *context;
    struct jfrf_interned values[JFRF_PRIVATE_KINDS]; /* a value's id is its number */
    struct jfrf_interned texts;
};

/* Such as "host-1", until the placeholders are released. An empty value stays empty. */
const char *jfrf_placeholder(struct jfrf_placeholders *all, enum jfrf_private_kind kind,
                             struct jfrf_bytes value);

/* Adds the values that `to` lacks. If it has no others, the two then agree. */
void jfrf_placeholders_copy(struct jfrf_placeholders *to, const struct jfrf_placeholders *from);

/* Whether no placeholder has two meanings. */
bool jfrf_placeholders_agree(const struct jfrf_placeholders *a, const struct jfrf_placeholders *b);

/* A failure leaves no report, so its message may name the input that it starts with. */
void jfrf_reveal_input(const struct jfrf_placeholders *all, jfrf_error *error);

void jfrf_placeholders_release(struct jfrf_placeholders *all);

#endif
