/* Refuses a request for fields or spans that a saved input did not keep. */
#include "events/chunk_events.h"
#include "frames/named_fields.h"
#include "saved/loader.h"

/* Whether a type's fields could have got to a sample that the request shows. */
static bool reaches_samples(const struct jfrf_loader *l, uint32_t type)
{
    const struct jfrf_request *request = &l->profile->request;
    JFRF_EACH(sampler, l->input.samplers)
        if (sampler->info.event == type && sampler->info.is_counted &&
            jfrf_may_be_main(&l->input, request, jfrf_measure_key(&sampler->info, request)))
            return true;
    return jfrf_lends_fields(l->in.context, &l->input.stats, type);
}

static void check_name(struct jfrf_loader *l, const char *name)
{
    const jfrf_counts *fields = jfrf_stat_counts(&l->input.stats, "fields.names");
    bool is_lost = !fields->count, is_listed = false, may_be_path = false;
    JFRF_EACH(field, *fields) {
        const char *listed = jfrf_name_at(&l->profile->symbols, (uint32_t)field->key.number);
        if (!jfrf_starts_with(name, listed) || !reaches_samples(l, field->key.symbol))
            continue;
        const char next = name[strlen(listed)];
        is_listed |= !next;
        is_lost |= !next && field->amount.weight;
        may_be_path |= next == '.';
    }
    is_lost |= may_be_path && !is_listed; /* a path is listed only if it was asked for */
    if (is_lost && jfrf_sample_field_named(name) == JFRF_SAMPLE_FIELDS)
        jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                  JFRF_A_SAVED_PROFILE "has only the fields that it was saved with; save the "
                                       "recording again with --by field:%s",
                  name);
}

static bool lists_any(const struct jfrf_loader *l, const char *list, const char *stat)
{
    JFRF_EACH(type, *jfrf_stat_counts(&l->input.stats, stat))
        if (jfrf_event_is_listed(list, jfrf_name_at(&l->profile->symbols, type->key.symbol)))
            return true;
    return false;
}

void jfrf_check_fields(struct jfrf_loader *l)
{
    const struct jfrf_request *request = &l->profile->request;
    JFRF_EACH(name, request->fields)
        check_name(l, *name);
    JFRF_EACH(condition, request->where)
        check_name(l, condition->field);
    JFRF_EACH(list, request->span)
        if (lists_any(l, *list, "recording.events") && !lists_any(l, *list, "fields.spans"))
            jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                      JFRF_A_SAVED_PROFILE
                      "can answer --span %s only if it was saved with that option",
                      *list);
    if (!request->has_slower_than)
        return;
    if (!jfrf_stat(&l->input.stats, "fields.names"))
        jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                  JFRF_A_SAVED_PROFILE "of an earlier release has no spans for --slower-than; save "
                                       "the recording again");
    else if (request->slower_than_ns && jfrf_span_length(request->slower_than_ns - 1) ==
                                            jfrf_span_length(request->slower_than_ns))
        jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                  JFRF_A_SAVED_PROFILE "keeps two digits of a span's duration, so --slower-than "
                                       "must be as round as 120ms or 1.5s");
}
