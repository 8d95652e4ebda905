#include "profile/profile.h"

_Static_assert(offsetof(jfrf_options, others) % _Alignof(size_t) == 0, "past 1.0's padding");

jfrf_status jfrf_profile_new(const jfrf_options *options, struct jfrf_profile **profile,
                             jfrf_error *error)
{
    struct jfrf_context context;
    jfrf_context_init(&context, options->allocator.resize ? &options->allocator : NULL,
                      options->memory_limit);
    struct jfrf_profile *p = jfrf_owner_new(&context, sizeof *p);
    if (!p)
        return jfrf_fail_memory(error);
    p->warnings.context = p->placeholders.context = &p->context;
    if (options->redact_like)
        jfrf_placeholders_copy(&p->placeholders, &options->redact_like->placeholders);
    jfrf_status status = jfrf_request_init(&p->request, &p->context, options, error);
    if (!status &&
        !jfrf_symbols_reset(&p->symbols, &p->context, p->context.limits[JFRF_LIMIT_FRAME_TYPES]))
        status = jfrf_context_status(&p->context, error);
    if (status)
        jfrf_profile_free(p);
    *profile = status ? NULL : p;
    return status;
}

void jfrf_profile_free(jfrf_profile *p)
{
    if (!p)
        return;
    struct jfrf_context *context = &p->context;
    JFRF_EACH(measure, p->measures)
        jfrf_measure_release(context, measure);
    JFRF_RELEASE(context, p->measures);
    JFRF_EACH(input, p->inputs)
        jfrf_input_summary_release(context, input);
    JFRF_RELEASE(context, p->inputs);
    JFRF_RELEASE(context, p->chunks);
    JFRF_RELEASE(context, p->samplers);
    JFRF_RELEASE(context, p->events);
    jfrf_stats_release(context, &p->stats);
    jfrf_warnings_release(&p->warnings);
    jfrf_placeholders_release(&p->placeholders);
    jfrf_symbols_release(&p->symbols);
    jfrf_request_release(context, &p->request);
    jfrf_owner_free(p);
}

struct jfrf_measure_counts *jfrf_profile_open_measure(struct jfrf_profile *p, jfrf_profile_kind key)
{
    JFRF_EACH(measure, p->measures)
        if (measure->key == key)
            return measure;
    if (!JFRF_PUSH(&p->context, p->measures, (struct jfrf_measure_counts){.key = key}))
        return NULL;
    return &p->measures.items[p->measures.count - 1];
}
