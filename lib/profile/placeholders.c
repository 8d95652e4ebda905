#include "profile/placeholders.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const prefixes[JFRF_PRIVATE_KINDS] = {
    [JFRF_PRIVATE_HOST] = "host-",         [JFRF_PRIVATE_PATH] = "path-",
    [JFRF_PRIVATE_INPUT] = "input-",       [JFRF_PRIVATE_FILTER] = "filter-",
    [JFRF_PRIVATE_ENDPOINT] = "endpoint-", [JFRF_PRIVATE_VALUE] = "value-"};

const char *jfrf_placeholder(struct jfrf_placeholders *all, enum jfrf_private_kind kind,
                             struct jfrf_bytes value)
{
    const uint32_t number = jfrf_intern(all->context, &all->values[kind], value.bytes, value.size);
    if (!number)
        return "";
    char text[32];
    snprintf(text, sizeof text, "%s%" PRIu32, prefixes[kind], number);
    const uint32_t id = jfrf_intern(all->context, &all->texts, text, strlen(text));
    return jfrf_interned_at(&all->texts, id).bytes;
}

void jfrf_placeholders_copy(struct jfrf_placeholders *to, const struct jfrf_placeholders *from)
{
    for (size_t kind = 0; kind < JFRF_PRIVATE_KINDS; kind++)
        JFRF_EACH(value, from->values[kind].entries)
            jfrf_intern(to->context, &to->values[kind], value->bytes, value->size);
}

bool jfrf_placeholders_agree(const struct jfrf_placeholders *a, const struct jfrf_placeholders *b)
{
    for (size_t kind = 0; kind < JFRF_PRIVATE_KINDS; kind++) {
        const struct jfrf_interned *x = &a->values[kind], *y = &b->values[kind];
        for (size_t i = 0; i < x->entries.count && i < y->entries.count; i++)
            if (!jfrf_equal(x->entries.items[i].bytes, y->entries.items[i].bytes))
                return false;
    }
    return true;
}

void jfrf_reveal_input(const struct jfrf_placeholders *all, jfrf_error *error)
{
    const struct jfrf_interned *inputs = &all->values[JFRF_PRIVATE_INPUT];
    const char *prefix = prefixes[JFRF_PRIVATE_INPUT];
    if (!error || !jfrf_starts_with(error->message, prefix))
        return;
    char *rest;
    const unsigned long number = strtoul(error->message + strlen(prefix), &rest, 10);
    if (*rest == ':' && number && number < jfrf_interned_count(inputs))
        jfrf_fail(error, error->status, "%s%s", jfrf_interned_at(inputs, (uint32_t)number).bytes,
                  rest);
}

void jfrf_placeholders_release(struct jfrf_placeholders *all)
{
    for (size_t kind = 0; kind < JFRF_PRIVATE_KINDS; kind++)
        jfrf_interned_release(all->context, &all->values[kind]);
    jfrf_interned_release(all->context, &all->texts);
}
