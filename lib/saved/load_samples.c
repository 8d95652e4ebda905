/* Reads a saved input's samplers and their groups, and counts them. */
#include "saved/loader.h"

int64_t jfrf_load_interval_ms(struct jfrf_loader *l)
{
    int64_t interval_ms = (int64_t)jfrf_decode_below(&l->in, INT64_MAX / JFRF_MILLISECOND);
    if (!interval_ms)
        jfrf_loader_fail(l);
    return JFRF_MAX(interval_ms, 1);
}

/* NULL for a later release's. Counting that could count the same time or bytes twice. */
static const struct jfrf_sampler_type *known_sampler(const struct jfrf_loader *l, const char *event,
                                                     jfrf_profile_kind kind, const char *unit,
                                                     uint64_t flags)
{
    const bool is_callers = flags & JFRF_SAVED_BY_CALLER;
    const struct jfrf_sampler_type *type =
        jfrf_sampler_named(is_callers ? "" : event, kind, unit, flags & JFRF_SAVED_BY_PROFILER);
    /* Version 1 has no flag for the caller's samples. */
    const bool may_have_any_name =
        is_callers || jfrf_kind_of(kind)->is_only_a_result || l->version == 1;
    return type && (*type->event || may_have_any_name) ? type : NULL;
}

struct jfrf_saved_samples *jfrf_load_sampler(struct jfrf_loader *l)
{
    struct jfrf_context *context = l->in.context;
    struct jfrf_sampler_info info = {.event = jfrf_decode_id(&l->in, &l->in.names)};
    const char *event = jfrf_name_at(&l->profile->symbols, info.event);
    const struct jfrf_kind *kind = jfrf_kind_named(jfrf_load_name(l));
    const char *unit = jfrf_load_name(l);
    const uint64_t flags = l->sampler_flags = jfrf_cursor_varint(&l->in.cursor);
    info.is_profiler = flags & JFRF_SAVED_BY_PROFILER;
    info.is_counted = flags & JFRF_SAVED_COUNTED;
    info.is_by_event = flags & JFRF_SAVED_BY_EVENT;
    info.is_mixed = flags & JFRF_SAVED_MIXED;
    info.events = jfrf_cursor_varint(&l->in.cursor);
    info.period_ns = (int64_t)jfrf_decode_below(&l->in, INT64_MAX);
    info.type = kind ? known_sampler(l, event, kind->kind, unit, flags) : NULL;
    info.is_adjusted = l->version == 1 ? info.type && info.type->repeated_from && !info.is_by_event
                                       : flags & JFRF_SAVED_ADJUSTED;
    if (!info.type && l->version == 1 && jfrf_loader_goes_on(l))
        jfrf_fail(l->error, JFRF_UNSUPPORTED, "this release does not know the sampler %s", event);
    if (!info.type || !jfrf_loader_goes_on(l) ||
        !jfrf_samplers_add(context, &l->input.samplers, &info))
        return NULL;
    if (l->input.samplers.count == l->samples.count) /* it was there already */
        jfrf_loader_fail(l);
    else if (JFRF_PUSH(context, l->samples,
                       (struct jfrf_saved_samples){.is_as_recorded = info.is_by_event}))
        return &l->samples.items[l->samples.count - 1];
    return NULL;
}

void jfrf_load_samples(struct jfrf_loader *l, struct jfrf_saved_samples *samples,
                       int64_t interval_ms,
                       void (*load_key)(struct jfrf_loader *l, struct jfrf_group_key *key))
{
    struct jfrf_decoder *in = &l->in;
    const int64_t interval_ns = interval_ms * JFRF_MILLISECOND;
    samples->filtered_out = jfrf_decode_amount(in);
    samples->axis = (struct jfrf_time_axis){
        interval_ms,
        (unsigned)jfrf_decode_below(in, (uint64_t)__builtin_clzll((uint64_t)interval_ns))};
    const int64_t last_bucket = INT64_MAX / interval_ns >> samples->axis.doublings;
    uint64_t first_bucket = (uint64_t)jfrf_decode_signed(in), stack = 0;
    JFRF_EACH_SAVED(l) {
        stack += jfrf_decode_below(in, l->stacks.count - stack);
        struct jfrf_group group = {.key.stack = (uint32_t)stack};
        load_key(l, &group.key);
        group.key.fields =
            jfrf_judge_fields(&l->profile->request, &l->profile->symbols, group.key.fields);
        group.key.bucket = (int64_t)(first_bucket + jfrf_cursor_varint(&in->cursor));
        group.amount = jfrf_decode_amount(in);
        if (group.key.bucket > last_bucket || group.key.bucket < -last_bucket - 1)
            jfrf_loader_fail(l);
        (void)JFRF_PUSH(in->context, samples->groups, group);
    }
}

static void load_stack(void *loader, const uint32_t *numbers, size_t count,
                       struct jfrf_stack_run *run)
{
    (void)count;
    struct jfrf_loader *l = loader;
    struct jfrf_cursor c = l->stacks.items[l->batch_stacks.items[*numbers]];
    bool is_truncated = jfrf_cursor_byte(&c);
    size_t depth = jfrf_cursor_count(&c);
    jfrf_loader_spend(l, depth);
    if (!jfrf_loader_goes_on(l) || !JFRF_RESERVE(l->in.context, run->frames, depth) ||
        !JFRF_PUSH(l->in.context, run->changes,
                   (struct jfrf_stack_change){0, (uint32_t)depth, is_truncated}))
        return;
    run->frames.count = depth;
    JFRF_EACH(frame, run->frames)
        *frame = *jfrf_frame_at(&l->profile->symbols,
                                jfrf_mapped_id(&l->in, &l->frames, jfrf_cursor_varint(&c)));
}

/* Numbers the stacks of these groups from 0, for the counter takes memory for every number. The
 * groups are in order of stack, so those without one come first, and get JFRF_NONE. */
static void number_stacks(struct jfrf_loader *l, const jfrf_group_list *groups)
{
    uint32_t last = 0;
    l->batch_stacks.count = 0;
    JFRF_EACH(group, *groups) {
        if (group->key.stack != last)
            (void)JFRF_PUSH(l->in.context, l->batch_stacks, last = group->key.stack);
        group->key.stack = (uint32_t)l->batch_stacks.count - 1;
    }
}

static void apply_interval(struct jfrf_loader *l, struct jfrf_saved_samples *samples,
                           bool may_be_main)
{
    const struct jfrf_request *request = &l->profile->request;
    const struct jfrf_time_axis wanted = {.interval_ms = request->interval_ns / JFRF_MILLISECOND};
    const int64_t width_ms = jfrf_bucket_width_ms(samples->axis);
    if (!request->has_own_interval || wanted.interval_ms == samples->axis.interval_ms)
        return;
    if (wanted.interval_ms % width_ms == 0) {
        JFRF_EACH(group, samples->groups)
            group->key.bucket = jfrf_rebucket(group->key.bucket, samples->axis, wanted);
        samples->axis = wanted;
    } else if (may_be_main) {
        jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                  JFRF_A_SAVED_PROFILE
                  "with buckets of %s can't answer --interval %s; give a multiple of that",
                  jfrf_duration((uint64_t)(width_ms * JFRF_MILLISECOND)).text,
                  jfrf_duration((uint64_t)request->interval_ns).text);
    }
}

static void count_sampler(struct jfrf_loader *l, struct jfrf_sampler_counts *sampler,
                          struct jfrf_saved_samples *samples)
{
    const struct jfrf_request *request = &l->profile->request;
    struct jfrf_keep keep = jfrf_input_keep(&l->input, request, &sampler->info);
    if (!sampler->info.is_counted || !keep.digest || !samples->axis.interval_ms)
        return;
    apply_interval(l, samples,
                   jfrf_measure_key(&sampler->info, request) ==
                       jfrf_input_main_key(&l->input, request));
    number_stacks(l, &samples->groups);
    /* The counter goes over its array by method for each batch, however small that is. */
    jfrf_loader_spend(l, l->counter.totals.methods.count / 16);
    struct jfrf_batch batch = {&samples->groups,
                               {l->batch_stacks.count, l, .load = load_stack},
                               samples->axis,
                               keep,
                               .estimated = samples->is_as_recorded && !sampler->info.is_by_event
                                                ? sampler->info.type
                                                : NULL,
                               .filtered_out = samples->filtered_out,
                               .idle = samples->idle,
                               .may_be_wall_clock = sampler->info.type->kind == JFRF_PROFILE_WALL};
    if (!jfrf_loader_goes_on(l))
        return;
    jfrf_count_batch_into(&l->counter, &batch, &sampler->samples);
    sampler->info.is_adjusted |= l->counter.editor.has_edited;
    JFRF_EACH(range, samples->durations)
        jfrf_add_durations(l->in.context, &sampler->samples.counts, range->key, range->amount);
}

void jfrf_loader_end_input(struct jfrf_loader *l, const char *name)
{
    jfrf_loader_spend(l, strlen(name));
    JFRF_EACH(measure, l->profile->measures) /* adding an input searches these */
        jfrf_loader_spend(l, measure->parts.count);
    if (jfrf_loader_goes_on(l))
        jfrf_check_request(l);
    if (jfrf_loader_goes_on(l))
        jfrf_check_fields(l);
    for (size_t i = 0; i < l->samples.count; i++) {
        if (jfrf_loader_goes_on(l))
            count_sampler(l, &l->input.samplers.items[i], &l->samples.items[i]);
        jfrf_saved_samples_release(l->in.context, &l->samples.items[i]);
    }
    l->samples.count = 0;
    l->has_input = true;
    if (jfrf_loader_goes_on(l))
        l->sink.add(l->sink.user, name, &l->input);
    jfrf_input_counts_release(l->in.context, &l->input);
}
