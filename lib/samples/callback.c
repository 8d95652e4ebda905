/* A sample whose frames must be given waits until its stack is loaded. In file order that is at
 * once. Where known frames are omitted, many wait, so that their stacks can be loaded in the order
 * in which they share the most. */
#include "samples/callback.h"

#include "frames/resolve_stacks.h"
#include "frames/stack_loader.h"
#include "samples/spread.h"

enum { MOST_WAITING = 1 << 18, AHEAD = 4 /* stacks, for prefetching */ };

struct jfrf_waiting_sample {
    int64_t time_ns;
    jfrf_amount amount;
    uint32_t thread, fields;
    uint32_t next; /* of the same stack, or JFRF_NONE */
};

struct jfrf_known_stack {
    uint32_t source_number; /* each may edit it in its own way; for any other it is unknown */
    uint32_t id;
    uint32_t first_waiting, last_waiting;
    bool is_waited_for, is_loaded, passes, is_truncated;
};

const jfrf_frame *jfrf_sample_frame(const jfrf_sample *sample, size_t index)
{
    if (!sample || index >= sample->frame_count)
        return NULL;
    const size_t size = sample->frame_size ? sample->frame_size : JFRF_FRAME_SIZE_1_0;
    return (const void *)((const char *)sample->frames + index * size);
}

const char *jfrf_sample_field(const jfrf_sample *sample, const char *name)
{
    const bool has_fields = name && sample && sample->size > offsetof(jfrf_sample, field_count);
    for (size_t i = 0; has_fields && i < sample->field_count; i++)
        if (jfrf_equal(sample->fields[i].name, name))
            return sample->fields[i].value;
    return NULL;
}

static void describe_fields(struct jfrf_delivery *d, uint32_t fields)
{
    const struct jfrf_symbols *symbols = d->open->symbols;
    const struct jfrf_pairs pairs = jfrf_pairs_at(symbols, fields);
    for (size_t i = 0; i < pairs.count; i++)
        d->fields[i] = (jfrf_named_value){jfrf_pair_name(symbols, pairs.ids[i]),
                                          jfrf_pair_value(symbols, pairs.ids[i])};
    d->sample.field_count = pairs.count;
    d->sample.fields_id = fields;
    d->sample.state = jfrf_field_text(symbols, fields, JFRF_STATE_FIELD);
    d->sample.class_name = jfrf_field_text(symbols, fields, JFRF_CLASS_FIELD);
}

/* Gives the frames that `d->sample` has, and leaves it with none. */
static void give(struct jfrf_delivery *d, const struct jfrf_waiting_sample *s,
                 const struct jfrf_known_stack *stack)
{
    const struct jfrf_symbols *symbols = d->open->symbols;
    jfrf_sample *given = &d->sample;
    if (jfrf_stopped(symbols->context))
        return;
    const struct jfrf_thread *thread = jfrf_thread_at(symbols, s->thread);
    given->thread_id = s->thread;
    given->thread = jfrf_name_at(symbols, (uint32_t)thread->name);
    given->java_thread_id = thread->java_id;
    given->os_thread_id = thread->os_id;
    if (s->fields != given->fields_id)
        describe_fields(d, s->fields);
    given->time_ns = s->time_ns;
    given->count = s->amount.count;
    given->weight = s->amount.weight;
    given->stack_id = stack->id;
    given->is_truncated = stack->is_truncated;
    d->given++;
    if (!d->callback(d->user, given))
        jfrf_context_stop(symbols->context, JFRF_CANCELLED);
    given->frame_count = given->shared_frames = 0;
}

/* The stack has just become the current one. */
static void give_waiting(struct jfrf_delivery *d, struct jfrf_known_stack *stack, bool passes,
                         bool is_truncated)
{
    stack->is_waited_for = false;
    stack->is_loaded = true;
    stack->passes = passes;
    if (!passes)
        return;
    stack->is_truncated = is_truncated && d->stack.depth;
    if (!stack->id && d->stack.depth)
        stack->id = ++d->last_stack_id;
    if (d->stack.depth)
        jfrf_give_frames(&d->stack, &d->sample);
    for (uint32_t i = stack->first_waiting; i != JFRF_NONE; i = d->waiting.items[i].next)
        give(d, &d->waiting.items[i], stack);
}

/* Returns how many of the stacks it has dealt with. */
static size_t load_run(struct jfrf_delivery *d, struct jfrf_stack_loader *loader,
                       const uint32_t *positions, size_t count)
{
    jfrf_chunk_renew_budget(&d->open->chunk); /* the caller may ask for one again and again */
    d->run.changes.count = d->run.frames.count = 0;
    jfrf_stack_loader_next(loader, positions, count, &d->run);
    const struct jfrf_stack_run *run =
        jfrf_edit_stacks(&d->editor, NULL, &d->run, positions, d->classes.items);
    if (!run->changes.count || !jfrf_given_stack_prepare(&d->stack, run))
        return count;
    for (size_t i = 0, first = 0; i < run->changes.count; first += run->changes.items[i++].fresh) {
        if (i + 2 * AHEAD < count) {
            __builtin_prefetch(&d->stacks.items[positions[i + 2 * AHEAD]]);
            __builtin_prefetch(
                &d->waiting.items[d->stacks.items[positions[i + AHEAD]].first_waiting]);
        }
        const struct jfrf_stack_change *change = &run->changes.items[i];
        const struct jfrf_frame_key *fresh = change->fresh ? &run->frames.items[first] : NULL;
        const bool passes = jfrf_given_stack_change(&d->stack, change, fresh) &&
                            jfrf_edited_status(&d->editor, i) == JFRF_COUNTED;
        give_waiting(d, &d->stacks.items[positions[i]], passes, change->is_truncated);
    }
    return run->changes.count;
}

static void load_stacks(struct jfrf_delivery *d)
{
    struct jfrf_stack_loader loader = {.resolver = &d->open->resolver};
    if (d->unloaded.count > 1)
        jfrf_stack_loader_start(&loader, &d->unloaded);
    for (size_t done = 0; done < d->unloaded.count && !jfrf_stopped(d->open->chunk.context);)
        done += load_run(d, &loader, d->unloaded.items + done, d->unloaded.count - done);
    jfrf_stack_loader_stop(&loader);
    d->unloaded.count = d->waiting.count = 0;
}

static void wait_for_stack(struct jfrf_delivery *d, uint32_t position,
                           const struct jfrf_waiting_sample *sample)
{
    struct jfrf_context *context = d->open->chunk.context;
    struct jfrf_known_stack *stack = &d->stacks.items[position];
    const uint32_t index = (uint32_t)d->waiting.count;
    if (!JFRF_PUSH(context, d->waiting, *sample))
        return;
    if (stack->is_waited_for) {
        d->waiting.items[stack->last_waiting].next = index;
    } else {
        stack->is_waited_for = JFRF_PUSH(context, d->unloaded, position);
        stack->first_waiting = index;
        if (d->classes.count)
            d->classes.items[position] =
                jfrf_field_at(d->open->symbols, sample->fields, JFRF_CLASS_FIELD);
    }
    stack->last_waiting = index;
    if (!d->open->request->omits_known_frames || d->waiting.count == MOST_WAITING)
        load_stacks(d);
}

static void take(struct jfrf_delivery *d, const struct jfrf_read_sample *s)
{
    const struct jfrf_request *request = d->open->request;
    const struct jfrf_waiting_sample sample = {s->time_ns, s->amount, s->thread, s->fields,
                                               JFRF_NONE};
    if (s->stack == JFRF_NONE) {
        if (jfrf_filters_pass_stack(request, NULL, 0))
            give(d, &sample, &(struct jfrf_known_stack){0});
        return;
    }
    struct jfrf_known_stack *stack = &d->stacks.items[s->stack];
    if (stack->source_number != d->source_number)
        *stack = (struct jfrf_known_stack){.source_number = d->source_number};
    if (!stack->is_loaded || (stack->passes && !request->omits_known_frames))
        wait_for_stack(d, s->stack, &sample);
    else if (stack->passes)
        give(d, &sample, stack);
}

static bool begin_source(struct jfrf_delivery *d, const struct jfrf_given_source *given)
{
    const struct jfrf_sample_source *source = &given->source;
    const struct jfrf_sampler_type *edited_as = source->is_estimated ? source->sampler : NULL;
    d->source_number++;
    d->sample.event = source->event->name;
    d->sample.profile = given->settled.type->kind;
    d->sample.unit = given->settled.type->unit;
    d->sample.is_profiler = given->settled.is_profiler;
    jfrf_stack_editor_begin(&d->editor, d->open->symbols, edited_as);
    jfrf_stack_forget(&d->open->resolver.stacks);
    d->classes.count = 0;
    return !edited_as || !edited_as->starts_in_constructors ||
           JFRF_EXTEND(d->open->chunk.context, d->classes, d->stacks.count);
}

static bool has_state(const struct jfrf_given_source *given, uint32_t fields)
{
    return given->states == JFRF_ANY_STATE ||
           jfrf_has_default_state(given->source.open->symbols, given->source.sampler, fields) ==
               (given->states == JFRF_DEFAULT_STATE_ONLY);
}

/* Those from `given_size` on. */
static jfrf_ids new_events(const struct jfrf_sample_source *source, uint64_t given_size)
{
    jfrf_ids offsets = jfrf_contents_of(&source->open->chunk, source->event)->events;
    for (; offsets.count && *offsets.items < given_size; offsets.items++)
        offsets.count--;
    return offsets;
}

static void deliver_source(struct jfrf_delivery *d, const struct jfrf_given_source *given,
                           const jfrf_stats *stats, uint64_t given_size)
{
    const struct jfrf_sample_source *source = &given->source;
    const struct jfrf_sampler_type *settled = given->settled.type;
    const jfrf_ids offsets = new_events(source, given_size);
    if (!offsets.count || !begin_source(d, given))
        return;
    struct jfrf_corrections corrections = jfrf_find_corrections(source, stats);
    const uint64_t period =
        corrections.periods.count ? 1 : (uint64_t)jfrf_sampler_period(settled, stats);
    const uint64_t least = source->is_estimated ? jfrf_least_weight(settled, stats) : 0;
    const bool takes_all = !jfrf_request_selects(d->open->request);
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, source, &offsets, JFRF_ALL_KEYS);
    r.named.keeps_every_value = true;
    for (size_t count; !jfrf_stopped(d->open->chunk.context) &&
                       (count = jfrf_read_corrected(&r, &corrections));) {
        for (struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            if (!has_state(given, s->fields))
                continue;
            d->tried++;
            if (!jfrf_clip_sample(s, d->open->window) ||
                !(takes_all || jfrf_filters_pass(&d->filters, s->thread, s->fields)))
                continue;
            s->amount.weight = JFRF_MAX(jfrf_multiply_weight(s->amount.weight, period), least);
            take(d, s);
        }
    }
    load_stacks(d);
    jfrf_sample_reader_release(&r);
    jfrf_corrections_release(&corrections);
}

void jfrf_deliver_samples(struct jfrf_delivery *d, struct jfrf_open_chunk *open,
                          const jfrf_stats *stats, struct jfrf_flush flush)
{
    jfrf_choose_sources(&d->sources, open, stats, !flush.is_open);
    d->stacks.count = d->source_number = d->last_stack_id = 0;
    if (!d->sources.list.count || !JFRF_EXTEND(open->chunk.context, d->stacks,
                                               jfrf_stack_pool(&open->resolver.stacks)->pool.count))
        return;
    d->open = open;
    d->sample = (jfrf_sample){sizeof d->sample, .frame_size = sizeof(jfrf_frame),
                              .generation = d->sample.generation + 1, .fields = d->fields,
                              .fields_id = JFRF_NONE};
    jfrf_filters_start(&d->filters, open->symbols, open->request);
    jfrf_given_stack_start(&d->stack, open->symbols, open->request, d->types);
    jfrf_resolve_all_methods(&open->resolver);
    JFRF_EACH(given, d->sources.list)
        deliver_source(d, given, stats, flush.given_size);
}

void jfrf_delivery_release(struct jfrf_context *context, struct jfrf_delivery *d)
{
    JFRF_RELEASE(context, d->sources.list);
    jfrf_filters_release(context, &d->filters);
    jfrf_stack_editor_release(context, &d->editor);
    JFRF_RELEASE(context, d->run.changes);
    JFRF_RELEASE(context, d->run.frames);
    jfrf_given_stack_release(context, &d->stack);
    JFRF_RELEASE(context, d->stacks);
    JFRF_RELEASE(context, d->classes);
    JFRF_RELEASE(context, d->waiting);
    JFRF_RELEASE(context, d->unloaded);
}
