#include "frames/named_fields.h"
#include "profile/redact.h"
#include "request/classify.h"

bool jfrf_is_public_state(const char *state)
{
    static const char *const usual[] = {"NEW",
                                        "TERMINATED",
                                        "RUNNABLE",
                                        "SLEEPING",
                                        "IN_OBJECT_WAIT",
                                        "IN_OBJECT_WAIT_TIMED",
                                        "PARKED",
                                        "PARKED_TIMED",
                                        "BLOCKED",
                                        "BLOCKED_ON_MONITOR_ENTER",
                                        "WAITING",
                                        "TIMED_WAITING",
                                        "CONTENDED",
                                        "SYSCALL",
                                        "BREAKPOINT",
                                        "DEFAULT",
                                        "UNKNOWN",
                                        JFRF_OUTSIDE_TLAB};
    for (size_t i = 0; i < JFRF_COUNT(usual); i++)
        if (jfrf_equal(jfrf_bare_state(state), usual[i]))
            return true;
    return false;
}

static bool is_public(const char *field, const char *value)
{
    const enum jfrf_sample_field slot = jfrf_sample_field_named(field);
    return slot == JFRF_CLASS_FIELD || (slot == JFRF_STATE_FIELD && jfrf_is_public_state(value)) ||
           jfrf_equal(value, JFRF_OTHER_VALUES);
}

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
        if (is_public(field, value))
            continue;
        const char *shown =
            jfrf_placeholder(&p->placeholders, kind_of(field, value), jfrf_bytes_of(value));
        symbols->pairs.items[id].key.value = jfrf_add_name(symbols, jfrf_bytes_of(shown));
    }
}
