#include "samples/callback.h"

#include "frames/resolve_stacks.h"

struct delivery {
    struct jfrf_open_chunk *open;
    struct jfrf_type_table *types;
    jfrf_sample_callback *callback;
    void *user;
    struct jfrf_filters filters;
    struct jfrf_stack_totals stacks;
    struct jfrf_stack_run run;
    JFRF_ARRAY(jfrf_frame) described; /* by frame id */
    JFRF_ARRAY(jfrf_frame) frames;
    jfrf_ids ids;
};

static bool describe_frames(struct delivery *d)
{
    const struct jfrf_symbols *symbols = d->open->symbols;
    struct jfrf_context *context = symbols->context;
    jfrf_stack_totals_frames(&d->stacks, &d->ids);
    while (d->described.count < symbols->frames.count) {
        const struct jfrf_frame_key *frame = jfrf_frame_at(symbols, (uint32_t)d->described.count);
        const struct jfrf_method_key *method = jfrf_method_at(symbols, frame->method);
        const char *type_id = jfrf_type_table_at(&symbols->types, frame->type)->id;
        const jfrf_frame_type *type =
            jfrf_type_table_at(d->types, jfrf_type_table_number(d->types, type_id));
        if (!JFRF_PUSH(context, d->described,
                       (jfrf_frame){jfrf_name_at(symbols, method->class_name),
                                    jfrf_name_at(symbols, method->name),
                                    jfrf_name_at(symbols, method->descriptor), type->id, type,
                                    frame->line, frame->bci}))
            return false;
    }
    d->frames.count = 0;
    JFRF_EACH(id, d->ids)
        (void)JFRF_PUSH(context, d->frames, d->described.items[*id]);
    return !jfrf_stopped(context);
}

/* Tells whether the sample passes the filters, and if so describes its frames. */
static bool load_sample(struct delivery *d, const struct jfrf_read_sample *sample)
{
    struct jfrf_open_chunk *open = d->open;
    if (!jfrf_window_holds(open->window, sample->time_ns) ||
        !jfrf_filters_pass(&d->filters, sample->thread, sample->fields))
        return false;
    jfrf_chunk_renew_budget(&open->chunk); /* the caller asked for every stack, again and again */
    d->run.changes.count = d->run.frames.count = 0;
    jfrf_resolve_stacks(&open->resolver, &sample->stack, 1, &d->run);
    return jfrf_stack_totals_prepare(&d->stacks, &d->run) &&
           jfrf_status_counts(jfrf_stack_totals_visit(&d->stacks, d->run.changes.items)) &&
           describe_frames(d);
}

/* `given` has what all the sampler's samples share, and its period as their weight. */
static bool deliver(struct delivery *d, const struct jfrf_read_sample *sample, jfrf_sample given)
{
    const struct jfrf_symbols *symbols = d->open->symbols;
    const struct jfrf_thread *thread = jfrf_thread_at(symbols, sample->thread);
    given.time_ns = sample->time_ns;
    given.count = sample->amount.count;
    given.weight *= sample->amount.weight;
    given.thread = jfrf_name_at(symbols, (uint32_t)thread->name);
    given.java_thread_id = thread->java_id;
    given.os_thread_id = thread->os_id;
    given.state = jfrf_field_text(symbols, sample->fields, JFRF_STATE_FIELD);
    given.class_name = jfrf_field_text(symbols, sample->fields, JFRF_CLASS_FIELD);
    given.frames = d->frames.items;
    given.frame_count = d->frames.count;
    given.is_truncated = d->frames.count && d->run.changes.items->is_truncated;
    return d->callback(d->user, &given);
}

static bool deliver_sampler(struct delivery *d, const struct jfrf_chunk_sampler *sampler,
                            const struct jfrf_sampler_type *settled, const jfrf_stats *stats)
{
    const struct jfrf_type *event = jfrf_events_of_sampler(d->open, sampler->type);
    const jfrf_sample shared = {sizeof shared, event->name, settled->kind,
                                .weight = (uint64_t)jfrf_sampler_period(settled, stats),
                                .frame_size = sizeof(jfrf_frame)};
    jfrf_stack_totals_begin(&d->stacks,
                            (struct jfrf_stack_task){.needs_frame_ids = true,
                                                     .needs_lines = true,
                                                     .repeated_from = jfrf_repeated_from(sampler)},
                            NULL);
    jfrf_stack_forget(&d->open->resolver.stacks);
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, d->open, event, NULL, true);
    bool goes_on = true;
    for (size_t count; goes_on && (count = jfrf_read_samples(&r));)
        for (const struct jfrf_read_sample *s = r.samples; goes_on && s < r.samples + count; s++)
            if (jfrf_has_default_state(d->open->symbols, sampler->type, s->fields) ==
                    (sampler->states == JFRF_DEFAULT_STATE) &&
                load_sample(d, s))
                goes_on = deliver(d, s, shared);
    jfrf_sample_reader_release(&r);
    return goes_on;
}

bool jfrf_deliver_samples(struct jfrf_open_chunk *open, const jfrf_chunk_samplers *samplers,
                          const jfrf_stats *stats, struct jfrf_type_table *types,
                          jfrf_sample_callback *callback, void *user)
{
    const struct jfrf_request *request = open->request;
    struct jfrf_context *context = open->chunk.context;
    struct delivery d = {open, types, callback, .user = user};
    jfrf_filters_start(&d.filters, open->symbols, request);
    jfrf_stack_totals_start(&d.stacks, open->symbols, request);
    jfrf_profile_kind kind = request->profile;
    JFRF_EACH(sampler, *samplers) {
        jfrf_profile_kind own =
            jfrf_sampler_by_settings(sampler->type, sampler->states, stats)->kind;
        kind = request->profile || jfrf_kind_rank(kind) < jfrf_kind_rank(own) ? kind : own;
    }
    bool goes_on = true;
    JFRF_EACH(sampler, *samplers) {
        const struct jfrf_sampler_type *settled =
            jfrf_sampler_by_settings(sampler->type, sampler->states, stats);
        /* Unless a kind is asked for, one event type is not split between kinds. */
        bool is_wanted = sampler->is_by_event || settled->kind == kind ||
                         (!request->profile && sampler->type->awaits_settings);
        if (goes_on && sampler->may_be_main && sampler->is_counted && is_wanted)
            goes_on = deliver_sampler(&d, sampler, settled, stats);
    }
    jfrf_filters_release(context, &d.filters);
    jfrf_stack_totals_release(context, &d.stacks);
    JFRF_RELEASE(context, d.run.changes);
    JFRF_RELEASE(context, d.run.frames);
    JFRF_RELEASE(context, d.described);
    JFRF_RELEASE(context, d.frames);
    JFRF_RELEASE(context, d.ids);
    return goes_on;
}
