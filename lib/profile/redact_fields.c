#include "frames/named_fields.h"
#include "profile/redact.h"

/* A host or a path has the same placeholder as where a thread waited on it. */
static enum jfrf_private_kind kind_of(const char *field, const char *value)
{
    const bool is_peer = jfrf_equal(field, "address") && strpbrk(value, ".:"); /* not a lock's */
    return jfrf_equal(field, "host") || is_peer ? JFRF_PRIVATE_HOST
           : jfrf_equal(field, "path")          ? JFRF_PRIVATE_PATH
           : jfrf_equal(field, JFRF_ENDPOINT)   ? JFRF_PRIVATE_ENDPOINT
                                                : JFRF_PRIVATE_VALUE;
}

/* The pairs change, and not the names, for a value may also be the name of a method. */
void jfrf_redact_fields(struct jfrf_profile *p)
{
    struct jfrf_symbols *symbols = &p->symbols;
    for (uint32_t id = 1; p->request.redacts && id < symbols->pairs.count; id++) {
        const char *field = jfrf_pair_name(symbols, id), *value = jfrf_pair_value(symbols, id);
        if (jfrf_sample_field_named(field) < JFRF_SAMPLE_FIELDS ||
            jfrf_equal(value, JFRF_OTHER_VALUES))
            continue;
        const char *shown =
            jfrf_placeholder(&p->placeholders, kind_of(field, value), jfrf_span_of(value));
        symbols->pairs.items[id].key.value = jfrf_add_name(symbols, jfrf_span_of(shown));
    }
}
