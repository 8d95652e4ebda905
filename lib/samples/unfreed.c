#include "samples/unfreed.h"

#include "frames/resolve_stacks.h"
#include "samples/counter.h"
#include "samples/sample_reader.h"

/* Mallocs in the last tenth of the time may just not have been freed yet. jfrconv takes the same.
 */
enum { TAIL_DIVISOR = 10 };

/* The last event at an address. */
struct jfrf_block {
    struct block_key {
        uint64_t jvm, address;
    } key;
    int64_t time_ns;
    uint64_t weight;
    uint32_t offset; /* of the event in its chunk */
    uint32_t stack, thread, fields;
    bool is_allocated, is_in_window;
};

static void add_times(struct jfrf_blocks *blocks, int64_t first_ns, int64_t last_ns)
{
    const bool is_first = !blocks->has_mallocs && !blocks->has_frees;
    blocks->first_ns = is_first ? first_ns : JFRF_MIN(blocks->first_ns, first_ns);
    blocks->last_ns = is_first ? last_ns : JFRF_MAX(blocks->last_ns, last_ns);
}

/* Each thread's events are written in batches, so the file's order only breaks ties. */
static void add_event(struct jfrf_context *context, struct jfrf_blocks *blocks,
                      const struct jfrf_block *event)
{
    add_times(blocks, event->time_ns, event->time_ns);
    *(event->is_allocated ? &blocks->has_mallocs : &blocks->has_frees) = true;
    const size_t known = blocks->table.count;
    const uint32_t id = JFRF_FIND_OR_ADD(context, blocks->table, &event->key);
    if (id == JFRF_NONE)
        return;
    struct jfrf_block *last = &blocks->table.items[id];
    if (id == known || event->time_ns > last->time_ns ||
        (event->time_ns == last->time_ns && event->offset > last->offset))
        *last = *event;
}

static void read_events(struct jfrf_blocks *blocks, struct jfrf_chunk *chunk,
                        const struct jfrf_type *type, bool is_malloc)
{
    if (!jfrf_contents_of(chunk, type)->events.count)
        return;
    const struct jfrf_field *time = jfrf_field_named(type, "startTime"),
                            *address = jfrf_field_named(type, "address");
    if (!time || !address)
        return;
    struct jfrf_event_rows rows = {.chunk = chunk, .type = type};
    jfrf_event_rows_need(&rows, time);
    jfrf_event_rows_need(&rows, address);
    jfrf_event_rows_start(&rows, &jfrf_contents_of(chunk, type)->events);
    while (jfrf_event_rows_next(&rows)) {
        for (size_t i = 0; i < rows.count; i++) {
            const struct jfrf_block event = {
                .key.address =
                    (uint64_t)jfrf_value_integer(chunk, jfrf_row_value(&rows, i, address)),
                .time_ns = jfrf_value_ns(chunk, jfrf_row_value(&rows, i, time)),
                .offset = rows.offsets[i],
                .is_allocated = is_malloc};
            add_event(chunk->context, blocks, &event);
        }
    }
    jfrf_event_rows_release(&rows);
}

/* Turns positions in a chunk's pool of stacks into ids among its symbols. */
struct stack_interner {
    struct jfrf_open_chunk *open;
    jfrf_ids ids; /* plus one, by position */
    struct jfrf_stack_run run;
    jfrf_ids frames;
};

static uint32_t intern_stack(struct stack_interner *s, uint32_t position)
{
    struct jfrf_context *context = s->open->chunk.context;
    if (position == JFRF_NONE || !JFRF_EXTEND(context, s->ids, (size_t)position + 1))
        return 0;
    if (s->ids.items[position])
        return s->ids.items[position] - 1;
    s->run.changes.count = s->run.frames.count = s->frames.count = 0;
    jfrf_stack_forget(&s->open->resolver.stacks);
    jfrf_resolve_stacks(&s->open->resolver, &position, 1, &s->run);
    JFRF_EACH(frame, s->run.frames)
        (void)JFRF_PUSH(context, s->frames, jfrf_add_frame(s->open->symbols, *frame));
    const uint32_t id = s->run.changes.count ? jfrf_add_stack(s->open->symbols, &s->frames,
                                                              s->run.changes.items->is_truncated)
                                             : 0;
    s->ids.items[position] = id + 1;
    return id;
}

/* A block that is still allocated. */
struct place {
    uint32_t offset, id;
};

static int by_offset(const void *a, const void *b)
{
    return JFRF_ORDER(((const struct place *)a)->offset, ((const struct place *)b)->offset);
}

/* Most mallocs are freed within their chunk, so only the others are read in full. */
static void describe_allocated(struct jfrf_blocks *blocks, const struct jfrf_sample_source *source)
{
    struct jfrf_context *context = source->open->chunk.context;
    JFRF_ARRAY(struct place) places = {0};
    jfrf_ids offsets = {0};
    for (uint32_t id = 0; id < blocks->table.count; id++)
        if (blocks->table.items[id].is_allocated)
            (void)JFRF_PUSH(context, places, (struct place){blocks->table.items[id].offset, id});
    JFRF_SORT(places, by_offset);
    JFRF_EACH(place, places)
        (void)JFRF_PUSH(context, offsets, place->offset);

    struct stack_interner stacks = {.open = source->open};
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, source, &offsets, JFRF_ALL_KEYS);
    const struct place *place = places.items;
    for (size_t count; place && (count = jfrf_read_samples(&r));) {
        for (const struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            while (place->offset != s->offset)
                place++;
            struct jfrf_block *block = &blocks->table.items[place->id];
            block->weight = s->amount.weight;
            block->stack = intern_stack(&stacks, s->stack);
            block->thread = s->thread;
            block->fields = s->fields;
            block->is_in_window = jfrf_window_holds(source->open->window, s->time_ns);
        }
    }
    jfrf_sample_reader_release(&r);
    JFRF_RELEASE(context, stacks.ids);
    JFRF_RELEASE(context, stacks.run.changes);
    JFRF_RELEASE(context, stacks.run.frames);
    JFRF_RELEASE(context, stacks.frames);
    JFRF_RELEASE(context, offsets);
    JFRF_RELEASE(context, places);
}

bool jfrf_read_blocks(struct jfrf_blocks *blocks, struct jfrf_open_chunk *open,
                      const struct jfrf_sampler_type *sampler)
{
    struct jfrf_chunk *chunk = &open->chunk;
    const struct jfrf_type *mallocs = jfrf_type_named(&chunk->types, sampler->event);
    read_events(blocks, chunk, mallocs, true);
    read_events(blocks, chunk, jfrf_type_named(&chunk->types, sampler->freed_by), false);
    if (blocks->has_mallocs)
        describe_allocated(
            blocks, &(struct jfrf_sample_source){open, mallocs, sampler, .is_estimated = true});
    return blocks->has_mallocs || blocks->has_frees;
}

static void add_span(struct jfrf_blocks *to, const struct jfrf_blocks *from)
{
    if (from->has_mallocs || from->has_frees)
        add_times(to, from->first_ns, from->last_ns);
    to->has_mallocs |= from->has_mallocs;
    to->has_frees |= from->has_frees;
}

static void put_allocated(struct jfrf_blocks *to, struct jfrf_block block,
                          struct jfrf_translation *t)
{
    block.stack = jfrf_translate_stack(t, block.stack);
    block.thread = jfrf_translate_thread(t, block.thread);
    block.fields = jfrf_translate_fields(t, block.fields);
    const size_t known = to->table.count;
    const uint32_t id = JFRF_FIND_OR_ADD(t->to->context, to->table, &block.key);
    if (id == JFRF_NONE)
        return;
    to->freed -= id < known && !to->table.items[id].is_allocated;
    to->table.items[id] = block;
}

static void mark_freed(struct jfrf_context *context, struct jfrf_blocks *blocks,
                       struct block_key key)
{
    const uint32_t id = JFRF_FIND(context, blocks->table, &key);
    if (id == JFRF_NONE)
        return;
    blocks->freed += blocks->table.items[id].is_allocated;
    blocks->table.items[id].is_allocated = false;
}

void jfrf_blocks_copy(struct jfrf_blocks *empty, const struct jfrf_blocks *from,
                      struct jfrf_translation *t)
{
    add_span(empty, from);
    JFRF_EACH(block, from->table)
        if (block->is_allocated)
            put_allocated(empty, *block, t);
}

static void shed_freed(struct jfrf_blocks *blocks, struct jfrf_symbols *symbols)
{
    struct jfrf_translation same = jfrf_same_symbols(symbols);
    struct jfrf_blocks left = {0};
    jfrf_blocks_copy(&left, blocks, &same);
    jfrf_blocks_release(symbols->context, blocks);
    *blocks = left;
}

void jfrf_blocks_add_chunk(struct jfrf_blocks *input, const struct jfrf_blocks *chunk, uint64_t jvm,
                           uint64_t least_weight, struct jfrf_translation *t)
{
    add_span(input, chunk);
    JFRF_EACH(last, chunk->table) {
        struct jfrf_block block = *last;
        block.key.jvm = jvm;
        block.weight = JFRF_MAX(block.weight, least_weight);
        if (block.is_allocated)
            put_allocated(input, block, t);
        else
            mark_freed(t->to->context, input, block.key);
    }
    if (input->freed > input->table.count / 2)
        shed_freed(input, t->to);
}

static void load_stack(void *user, const uint32_t *ids, size_t count, struct jfrf_stack_run *run)
{
    (void)count;
    const struct jfrf_symbols *symbols = user;
    const struct jfrf_stack stack = jfrf_stack_at(symbols, *ids);
    for (size_t i = 0; i < stack.depth; i++)
        (void)JFRF_PUSH(symbols->context, run->frames, *jfrf_frame_at(symbols, stack.frames[i]));
    if (run->frames.count == stack.depth)
        (void)JFRF_PUSH(symbols->context, run->changes,
                        (struct jfrf_stack_change){0, (uint32_t)stack.depth, stack.is_truncated});
}

uint64_t jfrf_count_unfreed(const struct jfrf_blocks *blocks,
                            const struct jfrf_sampler_type *sampler, struct jfrf_symbols *symbols,
                            const struct jfrf_request *request, struct jfrf_sample_counts *samples)
{
    struct jfrf_context *context = symbols->context;
    const uint64_t tail_ns =
        ((uint64_t)blocks->last_ns - (uint64_t)blocks->first_ns) / TAIL_DIVISOR;
    jfrf_group_list groups = {0};
    struct jfrf_batch batch = {&groups,
                               {jfrf_interned_count(&symbols->stacks), symbols, .load = load_stack},
                               {.interval_ms = request->interval_ns / JFRF_MILLISECOND},
                               request->main,
                               .estimated = sampler};
    jfrf_amount all = {0};
    JFRF_EACH(block, blocks->table) {
        if (!block->is_allocated || block->time_ns > blocks->last_ns - (int64_t)tail_ns)
            continue;
        /* Totals are found by subtraction, so the sum must not saturate. */
        const struct jfrf_group group = {
            {jfrf_floor_divide(block->time_ns, request->interval_ns), block->stack,
             .thread = block->thread, .fields = block->fields},
            {1, JFRF_MIN(block->weight, JFRF_MOST_WEIGHT - all.weight)}};
        jfrf_amount_add(&all, group.amount);
        if (block->is_in_window)
            (void)JFRF_PUSH(context, groups, group);
        else
            jfrf_amount_add(&batch.filtered_out, group.amount);
    }
    struct jfrf_counter counter = {0};
    jfrf_counter_start(&counter, symbols, request);
    if (!jfrf_stopped(context))
        jfrf_count_batch_into(&counter, &batch, samples);
    jfrf_counter_release(context, &counter);
    JFRF_RELEASE(context, groups);
    return all.count;
}

void jfrf_blocks_release(struct jfrf_context *context, struct jfrf_blocks *blocks)
{
    JFRF_TABLE_RELEASE(context, blocks->table);
    *blocks = (struct jfrf_blocks){0};
}
