#include "samples/own_samples.h"

enum { BATCH = 1 << 20 };

void jfrf_own_samples_init(struct jfrf_own_samples *own, struct jfrf_symbols *symbols,
                           const struct jfrf_request *request, jfrf_stats *stats,
                           jfrf_input_samplers *samplers)
{
    *own = (struct jfrf_own_samples){symbols, request, stats, samplers,
                                     .text.context = symbols->context};
    jfrf_counter_start(&own->counter, symbols, request);
}

/* A caller's text may be NULL, or not UTF-8. */
static struct jfrf_bytes valid(struct jfrf_own_samples *own, const char *text)
{
    jfrf_put_utf8(jfrf_buffer_reset(&own->text), text, jfrf_bytes_of(text).size);
    return jfrf_buffer_bytes(&own->text);
}

static uint32_t add_name_or_unknown(struct jfrf_symbols *symbols, const char *name)
{
    return jfrf_add_foreign_name(symbols, name && *name ? name : JFRF_UNKNOWN_NAME);
}

static uint32_t add_frame(struct jfrf_own_samples *own, const jfrf_frame *given)
{
    struct jfrf_symbols *symbols = own->symbols;
    struct jfrf_method_key method = {.descriptor =
                                         jfrf_add_foreign_name(symbols, given->descriptor)};
    struct jfrf_bytes class_name = valid(own, given->class_name);
    method.class_name = method.descriptor
                            ? jfrf_add_class_name(symbols, class_name, own->request->raw_names)
                            : jfrf_add_name(symbols, class_name);
    method.name = add_name_or_unknown(symbols, given->name);
    const char *type = given->type_id ? given->type_id : jfrf_frame_type_id(given->type);
    struct jfrf_frame_key frame = {jfrf_add_method(symbols, method),
                                   jfrf_type_table_number(&symbols->types, valid(own, type).bytes),
                                   JFRF_MAX(given->line, 0),
                                   method.descriptor ? JFRF_MAX(given->bci, -1) : -1};
    return jfrf_add_frame(symbols, frame);
}

static void load_stack(void *user, const uint32_t *ids, size_t count, struct jfrf_stack_run *run)
{
    (void)count;
    struct jfrf_own_samples *own = user;
    const struct jfrf_symbols *symbols = own->symbols;
    struct jfrf_stack stack = jfrf_stack_in(&own->stacks, *ids);
    for (size_t i = 0; i < stack.depth; i++)
        (void)JFRF_PUSH(symbols->context, run->frames, *jfrf_frame_at(symbols, stack.frames[i]));
    (void)JFRF_PUSH(symbols->context, run->changes,
                    (struct jfrf_stack_change){0, (uint32_t)stack.depth, stack.is_truncated});
}

/* The next sample may be of any kind, so without a choice each may become the main one. */
static struct jfrf_keep keep_of(const struct jfrf_request *request, jfrf_profile_kind kind)
{
    return jfrf_request_keep(request, kind, !request->profile || request->profile == kind);
}

static void count_batch(struct jfrf_own_samples *own)
{
    for (size_t i = 0; i < own->groups.count; i++) {
        struct jfrf_sampler_counts *sampler = &own->samplers->items[i];
        jfrf_profile_kind kind = sampler->info.type->kind;
        struct jfrf_batch batch = {&own->groups.items[i],
                                   {jfrf_interned_count(&own->stacks), own, .load = load_stack},
                                   {.interval_ms = own->request->interval_ns / JFRF_MILLISECOND},
                                   keep_of(own->request, kind),
                                   .may_be_wall_clock = kind == JFRF_PROFILE_WALL};
        if (sampler->info.is_counted)
            jfrf_count_batch_into(&own->counter, &batch, &sampler->samples);
        own->groups.items[i].count = 0;
    }
    jfrf_interned_clear(own->symbols->context, &own->stacks);
    own->waiting = 0;
}

static void add_group(struct jfrf_own_samples *own, jfrf_group_list *groups,
                      const jfrf_sample *sample, jfrf_amount amount)
{
    struct jfrf_symbols *symbols = own->symbols;
    struct jfrf_context *context = symbols->context;
    own->frames.count = 0;
    for (size_t i = 0; i < sample->frame_count; i++)
        (void)JFRF_PUSH(context, own->frames, add_frame(own, jfrf_sample_frame(sample, i)));
    struct jfrf_group group = {
        {jfrf_floor_divide(sample->time_ns, own->request->interval_ns),
         .stack = jfrf_intern_stack(context, &own->stacks, &own->frames, sample->is_truncated)},
        amount};
    group.key.thread = jfrf_add_thread(
        symbols,
        (struct jfrf_thread){JFRF_MAX(sample->java_thread_id, 0), JFRF_MAX(sample->os_thread_id, 0),
                             add_name_or_unknown(symbols, sample->thread)});
    struct jfrf_field_values values = {0};
    values.names[JFRF_STATE_FIELD] = jfrf_add_foreign_name(symbols, sample->state);
    values.names[JFRF_CLASS_FIELD] =
        jfrf_add_class_name(symbols, valid(own, sample->class_name), own->request->raw_names);
    group.key.fields = jfrf_judge_fields(own->request, symbols, jfrf_add_fields(symbols, values));
    (void)JFRF_PUSH(context, *groups, group);
    own->waiting += sample->frame_count + 8;
    if (own->waiting >= BATCH)
        count_batch(own);
}

static jfrf_status check(const struct jfrf_own_samples *own, const jfrf_sample *sample,
                         jfrf_error *error)
{
    const uint64_t *limits = own->symbols->context->limits;
    if (!jfrf_profile_kind_name(sample->profile) || (sample->frame_count && !sample->frames) ||
        sample->time_ns < 0 || sample->time_ns > INT64_MAX / 2)
        return jfrf_fail(
            error, JFRF_INVALID_ARGUMENT,
            "the sample's `profile` or `time_ns` is out of range, or its `frames` are null");
    if ((sample->frame_size && sample->frame_size < JFRF_FRAME_SIZE_1_0) ||
        sample->frame_size % _Alignof(jfrf_frame))
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "set `frame_size` to sizeof(jfrf_frame)");
    if (jfrf_request_counts_from_end(own->request))
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "a time before the end needs a plain file");
    if (sample->frame_count > limits[JFRF_LIMIT_STACK_DEPTH])
        return jfrf_fail_limit(error, limits, JFRF_LIMIT_STACK_DEPTH);
    return JFRF_OK;
}

jfrf_status jfrf_own_samples_add(struct jfrf_own_samples *own, const jfrf_sample *sample,
                                 jfrf_error *error)
{
    jfrf_status status = check(own, sample, error);
    if (status)
        return status;
    const struct jfrf_request *request = own->request;
    struct jfrf_context *context = own->symbols->context;
    if (!own->stats->count)
        own->window = jfrf_window_of(request->from, request->to,
                                     (struct jfrf_origin){sample->time_ns, sample->time_ns, 0});
    jfrf_stats_add(context, own->stats, "recording.start_ns", sample->time_ns);
    jfrf_stats_add(context, own->stats, "recording.end_ns", sample->time_ns);

    jfrf_profile_kind kind = sample->profile ? sample->profile : JFRF_PROFILE_CPU;
    const char *event = sample->event && *sample->event ? sample->event : "sample";
    uint64_t count = sample->count ? sample->count : 1;
    jfrf_amount amount = {count, sample->weight ? sample->weight : count};
    struct jfrf_sampler_info info = {
        jfrf_callers_sampler(kind), jfrf_add_foreign_name(own->symbols, event), .is_profiler = true,
        .is_by_event = request->event && jfrf_names_event(request->event, event), .events = count};
    info.is_counted = keep_of(request, kind).digest && (!request->event || info.is_by_event);
    struct jfrf_sampler_counts *sampler = jfrf_samplers_add(context, own->samplers, &info);
    if (!sampler || !info.is_counted || !JFRF_EXTEND(context, own->groups, own->samplers->count))
        return jfrf_context_status(context, error);
    if (jfrf_window_holds(own->window, sample->time_ns))
        add_group(own, &own->groups.items[sampler - own->samplers->items], sample, amount);
    else
        jfrf_counts_add(context, &sampler->samples.counts,
                        jfrf_count_key(JFRF_TOTALS, 0, JFRF_UNFILTERED, 0), amount);
    return jfrf_context_status(context, error);
}

bool jfrf_own_samples_finish(struct jfrf_own_samples *own)
{
    struct jfrf_context *context = own->symbols->context;
    if (!own->stats->count)
        return false;
    count_batch(own);
    jfrf_stats_add(context, own->stats, "recording.profiler_span_ns",
                   jfrf_stat_or(own->stats, "recording.end_ns", 0) -
                       jfrf_stat_or(own->stats, "recording.start_ns", 0));
    jfrf_stats_add(context, own->stats, "recording.profiler_name",
                   jfrf_add_name(own->symbols, jfrf_bytes_of("the caller")));
    return true;
}

void jfrf_own_samples_release(struct jfrf_own_samples *own)
{
    struct jfrf_context *context = own->symbols->context;
    jfrf_interned_release(context, &own->stacks);
    JFRF_EACH(groups, own->groups)
        JFRF_RELEASE(context, *groups);
    JFRF_RELEASE(context, own->groups);
    JFRF_RELEASE(context, own->frames);
    jfrf_buffer_release(&own->text);
    jfrf_counter_release(context, &own->counter);
}
