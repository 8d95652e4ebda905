/* A group is the samples that agree in every dimension that is kept of them. */
#ifndef JFRF_SAMPLES_GROUPS_H
#define JFRF_SAMPLES_GROUPS_H

#include "aggregate/counts.h"
#include "request/keep.h"

struct jfrf_group {
    struct jfrf_group_key {
        int64_t bucket;
        uint32_t stack, thread, fields;
        uint32_t zero; /* keys are compared as bytes */
    } key;
    jfrf_amount amount;
};

typedef JFRF_TABLE(struct jfrf_group) jfrf_groups;     /* each key once */
typedef JFRF_ARRAY(struct jfrf_group) jfrf_group_list; /* a key may repeat */

/* Forgets all but these dimensions. */
JFRF_INLINE struct jfrf_group_key jfrf_group_reduce(struct jfrf_symbols *symbols,
                                                    struct jfrf_group_key key, unsigned dimensions)
{
    if (!(dimensions & JFRF_TIME))
        key.bucket = 0;
    if (!(dimensions & JFRF_THREAD_NAME))
        key.thread = 0;
    else if (!(dimensions & JFRF_THREAD_ID))
        key.thread = jfrf_add_thread(
            symbols, (struct jfrf_thread){.name = jfrf_thread_name(symbols, key.thread)});
    if (dimensions & JFRF_ALL_FIELDS)
        return key;
    const struct jfrf_field_values all = symbols->fields.items[key.fields].key;
    struct jfrf_field_values kept = {.named = dimensions & JFRF_NAMED_FIELDS ? all.named : 0};
    if (dimensions & JFRF_NAMED_FIELDS ||
        (dimensions & JFRF_CLASS_FIELDS && all.names[JFRF_CLASS_FIELD]))
        memcpy(kept.names, all.names, sizeof kept.names);
    if (!kept.named && !kept.names[JFRF_CLASS_FIELD] && !kept.names[JFRF_STATE_FIELD])
        key.fields = 0;
    else if (memcmp(&kept, &all, sizeof all) != 0)
        key.fields = jfrf_add_fields(symbols, kept);
    return key;
}

#endif
