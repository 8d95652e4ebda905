#include "samples/callback.h"

#include "frames/resolve_stacks.h"
#include "samples/spread.h"

struct delivery {
    struct jfrf_open_chunk *open;
    struct jfrf_type_table *types;
    jfrf_sample_callback *callback;
    void *user;
    struct jfrf_filters filters;
    struct jfrf_stack_totals stacks;
    struct jfrf_stack_editor editor;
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
static bool load_sample(struct delivery *d, struct jfrf_read_sample *sample)
{
    struct jfrf_open_chunk *open = d->open;
    if (!jfrf_clip_sample(sample, open->window) ||
        !jfrf_filters_pass(&d->filters, sample->thread, sample->fields))
        return false;
    jfrf_chunk_renew_budget(&open->chunk); /* the caller asked for every stack, again and again */
    d->run.changes.count = d->run.frames.count = 0;
    jfrf_resolve_stacks(&open->resolver, &sample->stack, 1, &d->run);
    const uint32_t class_name = jfrf_field_at(open->symbols, sample->fields, JFRF_CLASS_FIELD);
    const struct jfrf_stack_run *run =
        jfrf_edit_stacks(&d->editor, &d->stacks, &d->run, &(uint32_t){0}, &class_name);
    return jfrf_stack_totals_prepare(&d->stacks, run) &&
           jfrf_status_counts(jfrf_stack_totals_visit(&d->stacks, run->changes.items)) &&
           jfrf_edited_status(&d->editor, 0) == JFRF_COUNTED && describe_frames(d);
}

/* `given` has what all the sampler's samples share. */
static bool deliver(struct delivery *d, const struct jfrf_read_sample *sample, jfrf_sample given)
{
    const struct jfrf_symbols *symbols = d->open->symbols;
    const struct jfrf_thread *thread = jfrf_thread_at(symbols, sample->thread);
    given.time_ns = sample->time_ns;
    given.count = sample->amount.count;
    given.weight = sample->amount.weight;
    given.thread = jfrf_name_at(symbols, (uint32_t)thread->name);
    given.java_thread_id = thread->java_id;
    given.os_thread_id = thread->os_id;
    given.state = jfrf_field_text(symbols, sample->fields, JFRF_STATE_FIELD);
    given.class_name = jfrf_field_text(symbols, sample->fields, JFRF_CLASS_FIELD);
    given.frames = d->frames.items;
    given.frame_count = d->frames.count;
    given.is_truncated = d->stacks.is_truncated;
    return d->callback(d->user, &given);
}

static bool deliver_sampler(struct delivery *d, const struct jfrf_chunk_sampler *sampler,
                            const struct jfrf_sampler_type *settled, const jfrf_stats *stats)
{
    const struct jfrf_sample_source source = jfrf_source_of(d->open, sampler->type);
    const jfrf_sample shared = {sizeof shared, source.event->name, settled->kind,
                                .frame_size = sizeof(jfrf_frame)};
    const uint64_t period =
        sampler->has_periods ? 1 : (uint64_t)jfrf_sampler_period(settled, stats);
    const uint64_t least = source.is_estimated ? jfrf_least_weight(settled, stats) : 0;
    jfrf_stack_totals_begin(
        &d->stacks, (struct jfrf_stack_task){.needs_frame_ids = true, .needs_lines = true}, NULL);
    jfrf_stack_editor_begin(&d->editor, d->open->symbols,
                            source.is_estimated ? sampler->type : NULL);
    jfrf_stack_forget(&d->open->resolver.stacks);
    struct jfrf_corrections corrections = jfrf_find_corrections(&source, stats);
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, &source, NULL, JFRF_ALL_KEYS);
    bool goes_on = true;
    for (size_t count; goes_on && (count = jfrf_read_corrected(&r, &corrections));) {
        for (struct jfrf_read_sample *s = r.samples; goes_on && s < r.samples + count; s++) {
            bool is_default = jfrf_has_default_state(d->open->symbols, sampler->type, s->fields);
            if (is_default != (sampler->states == JFRF_DEFAULT_STATE) || !load_sample(d, s))
                continue;
            s->amount.weight = JFRF_MAX(jfrf_multiply_weight(s->amount.weight, period), least);
            goes_on = deliver(d, s, shared);
        }
    }
    jfrf_sample_reader_release(&r);
    jfrf_corrections_release(&corrections);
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
        bool is_first_part = sampler == samplers->items || sampler->type != sampler[-1].type ||
                             sampler->states != sampler[-1].states;
        if (goes_on && is_first_part && sampler->may_be_main && sampler->is_counted && is_wanted)
            goes_on = deliver_sampler(&d, sampler, settled, stats);
    }
    jfrf_filters_release(context, &d.filters);
    jfrf_stack_totals_release(context, &d.stacks);
    jfrf_stack_editor_release(context, &d.editor);
    JFRF_RELEASE(context, d.run.changes);
    JFRF_RELEASE(context, d.run.frames);
    JFRF_RELEASE(context, d.described);
    JFRF_RELEASE(context, d.frames);
    JFRF_RELEASE(context, d.ids);
    return goes_on;
}
