#include "samples/own_samples.h"

#include "base/quantity.h"

enum { BATCH = 1 << 20 };

/* A caller's text may be NULL, or not UTF-8. */
static struct jfrf_span valid(struct jfrf_own_samples *own, const char *text)
{
    jfrf_put_utf8(jfrf_buffer_reset(&own->counter.walk.scratch), text, jfrf_span_of(text).size);
    return jfrf_buffer_span(&own->counter.walk.scratch);
}

static uint32_t add_frame(struct jfrf_own_samples *own, struct jfrf_profile *p,
                          const jfrf_frame *given)
{
    struct jfrf_symbols *symbols = &p->symbols;
    struct jfrf_method_key method = {.descriptor =
                                         jfrf_add_foreign_name(symbols, given->descriptor)};
    struct jfrf_span class_name = valid(own, given->class_name);
    method.class_name = method.descriptor
                            ? jfrf_add_class_name(symbols, class_name, p->request.raw_names)
                            : jfrf_add_name(symbols, class_name);
    method.name = jfrf_add_foreign_name(symbols, given->name && *given->name ? given->name
                                                                             : JFRF_UNKNOWN_NAME);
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
    const struct jfrf_symbols *symbols = own->part.symbols;
    struct jfrf_stack stack = jfrf_stack_in(&own->stacks, *ids);
    for (size_t i = 0; i < stack.depth; i++)
        (void)JFRF_PUSH(symbols->context, run->frames, *jfrf_frame_at(symbols, stack.frames[i]));
    (void)JFRF_PUSH(symbols->context, run->changes,
                    (struct jfrf_stack_change){0, (uint32_t)stack.depth, stack.is_truncated});
}

static void count_batch(struct jfrf_own_samples *own, struct jfrf_profile *p)
{
    struct jfrf_translation same;
    jfrf_translation_init(&same, &p->symbols, &p->symbols);
    JFRF_EACH(lane, own->part.lanes) {
        jfrf_group_list *cells = &own->cells[lane->source->kind];
        struct jfrf_batch batch = {cells, jfrf_interned_count(&own->stacks), load_stack, own,
                                   .may_be_wall_clock = lane->source->kind == JFRF_PROFILE_WALL};
        struct jfrf_sample_counts counted = {0};
        jfrf_count_batch(&own->counter, &batch, &counted);
        jfrf_sample_counts_merge(&lane->tally, &counted, &same, 1, p->request.detail);
        jfrf_sample_counts_release(&p->context, &counted);
        cells->count = 0;
    }
    jfrf_interned_clear(&p->context, &own->stacks);
    own->waiting = 0;
}

static void add_cell(struct jfrf_own_samples *own, struct jfrf_profile *p,
                     const jfrf_sample *sample, jfrf_profile_kind kind, jfrf_amount amount)
{
    struct jfrf_symbols *symbols = &p->symbols;
    own->frames.count = 0;
    for (size_t i = 0; i < sample->frame_count; i++)
        (void)JFRF_PUSH(&p->context, own->frames, add_frame(own, p, jfrf_sample_frame(sample, i)));
    struct jfrf_group cell = {
        {jfrf_floor_divide(sample->time_ns, p->request.interval_ns),
         .stack = jfrf_intern_stack(&p->context, &own->stacks, &own->frames, sample->is_truncated)},
        amount};
    cell.key.thread = jfrf_add_foreign_name(
        symbols, sample->thread && *sample->thread ? sample->thread : JFRF_UNKNOWN_NAME);
    cell.key.state = jfrf_add_foreign_name(symbols, sample->state);
    cell.key.class_name =
        jfrf_add_class_name(symbols, valid(own, sample->class_name), p->request.raw_names);
    (void)JFRF_PUSH(&p->context, own->cells[kind], cell);
    own->waiting += sample->frame_count + 8;
    if (own->waiting >= BATCH)
        count_batch(own, p);
}

static jfrf_status check(const struct jfrf_profile *p, const jfrf_sample *sample, jfrf_error *error)
{
    if (!jfrf_profile_kind_name(sample->profile) || (sample->frame_count && !sample->frames) ||
        sample->time_ns < 0 || sample->time_ns > INT64_MAX / 2)
        return jfrf_fail(
            error, JFRF_INVALID_ARGUMENT,
            "the sample's `profile` or `time_ns` is out of range, or its `frames` are null");
    if ((sample->frame_size && sample->frame_size < sizeof(jfrf_frame)) ||
        sample->frame_size % _Alignof(jfrf_frame))
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "set `frame_size` to sizeof(jfrf_frame)");
    if (jfrf_request_counts_from_end(&p->request))
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "a time before the end needs a plain file");
    if (sample->frame_count > p->context.limits[JFRF_LIMIT_STACK_DEPTH])
        return jfrf_fail_limit(error, p->context.limits, JFRF_LIMIT_STACK_DEPTH);
    return JFRF_OK;
}

jfrf_status jfrf_own_samples_add(struct jfrf_own_samples *own, struct jfrf_profile *p,
                                 const jfrf_sample *sample, jfrf_error *error)
{
    jfrf_status status = check(p, sample, error);
    if (status)
        return status;
    const struct jfrf_request *request = &p->request;
    if (!own->part.symbols) {
        own->part.symbols = &p->symbols;
        own->window = jfrf_window_of(request->from, request->to,
                                     (struct jfrf_origin){sample->time_ns, sample->time_ns, 0});
        jfrf_counter_start(&own->counter, &p->symbols, request);
    }
    jfrf_fact_add(&own->part.facts, JFRF_FACT_START_NS, sample->time_ns);
    jfrf_fact_add(&own->part.facts, JFRF_FACT_END_NS, sample->time_ns);

    jfrf_profile_kind kind = sample->profile ? sample->profile : JFRF_PROFILE_CPU;
    const char *event = sample->event && *sample->event ? sample->event : "sample";
    uint64_t count = sample->count ? sample->count : 1;
    jfrf_amount amount = {count, sample->weight ? sample->weight : count};
    bool is_wanted = request->detail != JFRF_DETAIL_FACTS &&
                     (request->event ? jfrf_equal(request->event, event)
                                     : !request->profile || request->profile == kind);
    struct jfrf_sampler_counts *lane =
        jfrf_input_counts_lane(&own->part, (struct jfrf_sampler_counts){jfrf_callers_source(kind),
                                                                        true, .is_weighed = true});
    if (!lane)
        return jfrf_context_status(&p->context, error);
    if (!lane->event || (is_wanted && !lane->is_counted))
        lane->event = jfrf_add_foreign_name(&p->symbols, event);
    lane->events += count;
    lane->is_counted |= is_wanted;
    if (is_wanted && jfrf_window_holds(own->window, sample->time_ns))
        add_cell(own, p, sample, kind, amount);
    else if (is_wanted)
        jfrf_sample_counts_add(&p->context, &lane->tally, JFRF_TOTALS, 0, JFRF_UNFILTERED, 0,
                               amount);
    return jfrf_context_status(&p->context, error);
}

void jfrf_own_samples_finish(struct jfrf_own_samples *own, struct jfrf_profile *p)
{
    if (!own->part.symbols)
        return;
    struct jfrf_facts *facts = &own->part.facts;
    count_batch(own, p);
    jfrf_fact_add(facts, JFRF_FACT_PROFILER_SPAN_NS,
                  facts->values[JFRF_FACT_END_NS] - facts->values[JFRF_FACT_START_NS]);
    jfrf_fact_add(facts, JFRF_FACT_PROFILER_NAME,
                  jfrf_add_name(&p->symbols, jfrf_span_of("the caller")));
    jfrf_profile_add_input(p, "samples", &own->part);
}

void jfrf_own_samples_release(struct jfrf_context *context, struct jfrf_own_samples *own)
{
    jfrf_input_counts_release(context, &own->part);
    jfrf_interned_release(context, &own->stacks);
    for (size_t kind = 0; kind < JFRF_COUNT(own->cells); kind++)
        JFRF_RELEASE(context, own->cells[kind]);
    JFRF_RELEASE(context, own->frames);
    jfrf_counter_release(context, &own->counter);
}
