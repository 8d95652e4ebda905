/* Refuses a `profile` or `event` for which a saved input lacks the samples. Otherwise, leaves
 * counted only those of its samplers that can answer. */
#include "saved/loader.h"

static bool is_wanted(const struct jfrf_loader *l, const struct jfrf_sampler_info *sampler)
{
    const struct jfrf_request *request = &l->profile->request;
    return request->event && !sampler->type->freed_by
               ? jfrf_names_event(request->event,
                                  jfrf_name_at(&l->profile->symbols, sampler->event))
               : request->profile == sampler->type->kind;
}

static bool has_events(const struct jfrf_loader *l, const char *event)
{
    const jfrf_counts *types = jfrf_stat_counts(&l->input.stats, "recording.events");
    JFRF_EACH(type, *types)
        if (jfrf_names_event(event, jfrf_name_at(&l->profile->symbols, type->key.symbol)))
            return true;
    return false;
}

/* The profile `unfreed` is saved only on request, and otherwise has no sampler in the file. */
static bool could_have_unfreed(const struct jfrf_loader *l)
{
    const struct jfrf_sampler_type *type =
        jfrf_sampler_named("profiler.Malloc", JFRF_PROFILE_UNFREED, "bytes", true);
    return l->input.choice.kind != type->kind && has_events(l, type->event) &&
           has_events(l, type->freed_by);
}

/* For a request that has `profile` or `event`. */
static void fit_to_request(struct jfrf_loader *l)
{
    const struct jfrf_request *request = &l->profile->request;
    bool has_wanted = false, lacks_wanted = false, was_by_event = false, mixes_wanted = false,
         mixes_other = false;
    JFRF_EACH(sampler, l->input.samplers) {
        struct jfrf_sampler_info *info = &sampler->info;
        bool wanted = is_wanted(l, info), is_by_event = wanted && request->event;
        if (info->type->kind == JFRF_PROFILE_DURATION) {
            info->is_counted &= wanted;
            continue;
        }
        was_by_event |= info->is_by_event;
        info->is_counted &= !is_by_event || !info->is_adjusted; /* an estimate can't be undone */
        info->is_by_event = is_by_event;
        has_wanted |= wanted && info->is_counted;
        lacks_wanted |= wanted && !info->is_counted;
        mixes_wanted |= wanted && info->is_mixed;
        mixes_other |= !wanted && info->is_mixed;
    }
    lacks_wanted |= request->event && !has_wanted && has_events(l, request->event);
    lacks_wanted |=
        request->profile == JFRF_PROFILE_UNFREED && !has_wanted && could_have_unfreed(l);
    /* Version 1 kept only the best samplers of a kind, which are all that `profile` needs. */
    bool needs_all = request->event || !has_wanted || was_by_event;
    if ((mixes_wanted && mixes_other) || (lacks_wanted && needs_all))
        jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                  JFRF_A_SAVED_PROFILE
                  "has only the samples that it was saved with, so it can't answer "
                  "--%s %s; save the recording again with that option",
                  request->event ? "event" : "profile",
                  request->event ? request->event : jfrf_profile_kind_name(request->profile));
}

/* For a request with neither, an input that was saved with `event` shows that event's kind. */
static void fit_to_saved_event(struct jfrf_input_counts *input, const char *event)
{
    jfrf_profile_kind best = JFRF_PROFILE_AUTO;
    JFRF_EACH(sampler, input->samplers) {
        const struct jfrf_sampler_info *info = &sampler->info;
        if (info->is_counted && info->is_by_event &&
            jfrf_kind_rank(info->type->kind) < jfrf_kind_rank(best))
            best = info->type->kind;
    }
    input->choice.kind = best ? best : jfrf_likeliest_sampler(event, JFRF_PROFILE_AUTO)->kind;
}

/* Version 1 mixed the samples of all its counted samplers, and the first holds them. So another
 * that belongs to a different measure has none to give it. */
static void drop_mixed_kinds(struct jfrf_loader *l)
{
    const struct jfrf_request *request = &l->profile->request;
    const struct jfrf_sampler_info *holder = NULL;
    JFRF_EACH(sampler, l->input.samplers) {
        struct jfrf_sampler_info *info = &sampler->info;
        if (info->is_mixed && !holder)
            holder = info;
        if (info->is_mixed)
            info->is_counted &=
                jfrf_measure_key(info, request) == jfrf_measure_key(holder, request);
    }
}

void jfrf_check_request(struct jfrf_loader *l)
{
    const struct jfrf_request *request = &l->profile->request;
    if (request->event || request->profile)
        fit_to_request(l);
    else if (l->input.choice.event)
        fit_to_saved_event(&l->input, jfrf_name_at(&l->profile->symbols, l->input.choice.event));
    drop_mixed_kinds(l);
}
