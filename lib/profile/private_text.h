/* Finds hosts and paths inside text, by their shape or because they are known, and replaces them.
 */
#ifndef JFRF_PROFILE_PRIVATE_TEXT_H
#define JFRF_PROFILE_PRIVATE_TEXT_H

#include "profile/placeholders.h"

struct jfrf_redactor {
    struct jfrf_placeholders *placeholders;
    struct jfrf_interned pooled_hosts; /* known hosts as pools' names have them: "db#" */
    struct jfrf_buffer out;            /* all these functions append to it */
};

/* Makes the hosts that have placeholders by now known in the names of pools too. */
void jfrf_learn_pooled_hosts(struct jfrf_redactor *r);

void jfrf_put_placeholder(struct jfrf_redactor *r, enum jfrf_private_kind kind,
                          struct jfrf_bytes value);

/* For text that a program chose, such as a thread's name. What may be a host or a path is one. */
void jfrf_redact_free_text(struct jfrf_redactor *r, struct jfrf_bytes text);

/* For text that may name code, where `Shop.get:80` is no host and port. Only URLs, absolute paths,
 * IPv4 addresses and known values that can't be plain words are replaced. */
void jfrf_redact_among_code(struct jfrf_redactor *r, struct jfrf_bytes text);

/* A shared library keeps its file's name, as a class does. */
void jfrf_redact_library(struct jfrf_redactor *r, struct jfrf_bytes path);

static inline struct jfrf_bytes jfrf_bytes_between(const char *start, const char *end)
{
    return (struct jfrf_bytes){start, (size_t)(end - start)};
}

#endif
