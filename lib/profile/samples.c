#include "profile/samples.h"

#include "base/quantity.h"

/* A field that names a constant. Neighbouring events often name the same one. */
struct named_field {
    const struct jfrf_field *field;
    bool has_last;
    uint64_t last_key;
    uint32_t last_id;
};

struct sample_reader {
    struct jfrf_pass *pass;
    const struct jfrf_type *type;
    size_t field_count; /* up to the last that is needed */
    const struct jfrf_field *time, *stack, *count, *weight, *factor;
    struct named_field thread, state, class_name;
    uint32_t fixed_state;
    uint32_t end; /* of the event that was read last */
};

struct sample {
    int64_t time_ns;
    struct jfrf_value stack;
    struct jfrf_cell_key key; /* the bucket and the stack's handle are filled in later */
    jfrf_amount amount;
};

static const struct jfrf_field *need(struct sample_reader *r, const char *name)
{
    const struct jfrf_field *field = jfrf_field_named(r->type, name);
    if (field)
        r->field_count = JFRF_MAX(r->field_count, (size_t)(field - r->type->fields) + 1);
    return field;
}

/* Returns the events to read. */
static jfrf_ids start_reader(struct sample_reader *r, struct jfrf_pass *pass,
                             const struct jfrf_source *source)
{
    *r = (struct sample_reader){.pass = pass, .type = jfrf_pass_type_of(pass, source)};
    r->time = need(r, "startTime");
    r->stack = need(r, "stackTrace");
    r->count = need(r, source->count_field);
    r->weight = need(r, source->weight_field);
    r->factor = need(r, source->factor_field);
    r->state.field = need(r, "state");
    r->fixed_state = jfrf_add_name(&pass->symbols, jfrf_span_of(source->state));
    r->class_name.field = need(r, source->class_field);
    r->thread.field = need(r, jfrf_thread_field(r->type));

    jfrf_ids events = jfrf_contents_of(&pass->chunk, r->type)->events;
    bool is_ready =
        JFRF_RESERVE(pass->chunk.context, pass->bits, r->field_count) &&
        jfrf_chunk_spend(&pass->chunk, pass->chunk.bytes, events.count * r->field_count);
    return is_ready ? events : (jfrf_ids){0};
}

JFRF_INLINE struct jfrf_value value_of(const struct sample_reader *r,
                                       const struct jfrf_field *field)
{
    return jfrf_field_value(r->type, field, r->pass->bits.items, r->end);
}

JFRF_INLINE uint32_t name_of(struct sample_reader *r, struct named_field *named,
                             enum jfrf_role role)
{
    struct jfrf_value value = value_of(r, named->field);
    if (!value.field && role != JFRF_AS_THREAD)
        return 0;
    if (!named->has_last || named->last_key != value.bits) {
        named->has_last = true;
        named->last_key = value.bits;
        if (role == JFRF_AS_CLASS && jfrf_equal(value.field->type->name, "jdk.types.OldObject"))
            value = jfrf_member(&r->pass->chunk, value, "type");
        named->last_id = jfrf_resolve_as(&r->pass->resolver, value, role);
    }
    return named->last_id;
}

/* Reads an event's time and amount, and tells whether it is whole and stands for any samples. */
JFRF_INLINE bool read_amount(struct sample_reader *r, uint32_t offset, struct sample *sample)
{
    struct jfrf_chunk *chunk = &r->pass->chunk;
    struct jfrf_cursor c = jfrf_event_payload(chunk, offset);
    r->end = (uint32_t)(c.end - chunk->bytes);
    jfrf_read_fields(chunk, &c, r->type, r->field_count, r->pass->bits.items);
    if (c.failed_at) {
        jfrf_chunk_damaged(chunk, chunk->bytes + offset, "a %s runs past its size", r->type->name);
        chunk->lost_bytes += r->end - offset;
        return false;
    }
    sample->time_ns = r->time ? jfrf_value_ns(chunk, value_of(r, r->time)) : chunk->header.start_ns;
    int64_t count = r->count ? jfrf_value_integer(chunk, value_of(r, r->count)) : 1;
    int64_t weight = r->weight ? jfrf_value_ns(chunk, value_of(r, r->weight)) : count;
    if (r->factor)
        weight = jfrf_clamp((double)weight * jfrf_value_real(chunk, value_of(r, r->factor)));
    sample->amount = (jfrf_amount){(uint64_t)count, (uint64_t)JFRF_MAX(weight, 0)};
    return count > 0;
}

JFRF_INLINE void read_key(struct sample_reader *r, struct sample *sample)
{
    sample->stack = value_of(r, r->stack);
    sample->key.thread = name_of(r, &r->thread, JFRF_AS_THREAD);
    sample->key.state = r->state.field ? name_of(r, &r->state, JFRF_AS_NAME) : r->fixed_state;
    sample->key.class_name = name_of(r, &r->class_name, JFRF_AS_CLASS);
}

uint64_t jfrf_sum_weights(struct jfrf_pass *pass, const struct jfrf_source *source)
{
    struct sample_reader r;
    struct sample sample;
    uint64_t sum = 0;
    jfrf_ids events = start_reader(&r, pass, source);
    JFRF_EACH(offset, events)
        if (read_amount(&r, *offset, &sample) && jfrf_window_holds(pass->window, sample.time_ns))
            sum += sample.amount.weight;
    return sum;
}

static void load_stack(void *resolver, uint32_t handle, struct jfrf_stack_change *change)
{
    jfrf_resolve_stack(resolver, handle, change);
}

static void arrange_stacks(void *resolver, jfrf_ids *handles)
{
    jfrf_stacks_arrange(&((struct jfrf_resolver *)resolver)->stacks, handles);
}

/* What is gathered for one lane while its events are read. */
struct intake {
    jfrf_cell_list *cells;
    uint64_t events;
    jfrf_amount outside_window;
    int64_t first_ns, last_ns;
    int64_t bucket; /* the last sample's */
};

static enum jfrf_lane_states states_of(const struct jfrf_pass *pass, const jfrf_cell_list *cells)
{
    uint32_t judged = 0;
    JFRF_EACH(cell, *cells) {
        if (cell->key.state != judged &&
            jfrf_state_is_waiting(jfrf_name_at(&pass->symbols, cell->key.state)))
            return JFRF_SOME_WAITING;
        judged = cell->key.state;
    }
    return JFRF_RUNNING_STATES;
}

static const char *repeated_from(const struct jfrf_pass *pass, const struct jfrf_source *source)
{
    return pass->request->event ? NULL : source->repeated_from;
}

static void add_lane(struct jfrf_pass *pass, const struct jfrf_source *source,
                     const struct intake *intake, enum jfrf_lane_states states)
{
    struct jfrf_lane *lane = jfrf_part_lane(
        &pass->part, (struct jfrf_lane){source, pass->is_profiler, .is_counted = true,
                                        .states = states, .events = intake->events});
    if (!lane)
        return;
    /* The extra second keeps a sampler with one or two samples in the running. */
    if (intake->cells->count)
        lane->covered_ns = jfrf_clamp((double)intake->last_ns - (double)intake->first_ns + 1e9);
    struct jfrf_batch batch = {
        .cells = intake->cells,
        .stack_count = jfrf_stack_pool(&pass->resolver.stacks)->pool.count,
        .load_stack = load_stack,
        .user = &pass->resolver,
        .arrange_stacks = arrange_stacks,
        .repeated_from = repeated_from(pass, source),
        .may_be_wall_clock =
            states != JFRF_DEFAULT_STATE ||
            jfrf_source_by_settings(source, states, &pass->part.facts)->kind == JFRF_PROFILE_WALL,
    };
    jfrf_count(&pass->counter, &batch, &lane->tally);
    jfrf_tally_add(pass->chunk.context, &lane->tally, JFRF_TOTALS, 0, JFRF_UNFILTERED, 0,
                   intake->outside_window);
}

/* Samples in any other state go in a second lane. JFRF_NONE if there is only one. */
static uint32_t first_lane_state(struct jfrf_pass *pass, const struct jfrf_source *source)
{
    if (!jfrf_source_depends_on_settings(source))
        return JFRF_NONE;
    return jfrf_add_name(&pass->symbols, jfrf_span_of("STATE_DEFAULT"));
}

static bool size_recent_cells(struct jfrf_pass *pass, size_t events)
{
    size_t size = 256;
    while (size < events / 64)
        size *= 2;
    pass->recent_cells.count = 0;
    return JFRF_EXTEND(pass->chunk.context, pass->recent_cells, size);
}

/* Joins a sample to a recent cell if it can. Where few samples are alike, an exact index of the
 * cells would cost more in cache misses than the cells that it saves. */
JFRF_INLINE void add_to_cell(struct jfrf_pass *pass, jfrf_cell_list *cells,
                             const struct sample *sample)
{
    const struct jfrf_cell_key *key = &sample->key;
    uint64_t hash = ((uint64_t)key->stack << 32 ^ key->thread ^ (uint64_t)key->class_name << 16) *
                    0x9E3779B97F4A7C15;
    uint32_t *recent =
        &pass->recent_cells.items[hash >> (__builtin_clzll(pass->recent_cells.count) + 1)];
    struct jfrf_cell *cell = *recent < cells->count ? &cells->items[*recent] : NULL;
    if (cell && cell->key.stack == key->stack && cell->key.thread == key->thread &&
        cell->key.bucket == key->bucket && cell->key.state == key->state &&
        cell->key.class_name == key->class_name)
        jfrf_amount_add(&cell->amount, sample->amount);
    else if (JFRF_PUSH(pass->chunk.context, *cells, (struct jfrf_cell){*key, sample->amount}))
        *recent = (uint32_t)cells->count - 1;
}

JFRF_INLINE void take_in(struct jfrf_pass *pass, struct intake *intake, struct sample *sample)
{
    intake->events += sample->amount.count;
    if (!jfrf_window_holds(pass->window, sample->time_ns)) {
        jfrf_amount_add(&intake->outside_window, sample->amount);
        return;
    }
    intake->first_ns = JFRF_MIN(intake->first_ns, sample->time_ns);
    intake->last_ns = JFRF_MAX(intake->last_ns, sample->time_ns);
    int64_t interval = pass->request->interval_ns;
    if ((uint64_t)sample->time_ns - (uint64_t)intake->bucket * (uint64_t)interval >=
        (uint64_t)interval)
        intake->bucket = jfrf_floor_divide(sample->time_ns, interval); /* dividing is slow */
    sample->key.bucket = intake->bucket;
    add_to_cell(pass, intake->cells, sample);
}

void jfrf_count_samples(struct jfrf_pass *pass, const struct jfrf_source *source)
{
    struct intake intakes[2];
    for (size_t i = 0; i < 2; i++) {
        pass->cells[i].count = 0;
        intakes[i] = (struct intake){&pass->cells[i], .first_ns = INT64_MAX, .last_ns = INT64_MIN};
    }
    struct sample_reader r;
    jfrf_ids events = start_reader(&r, pass, source);
    uint32_t first_state = first_lane_state(pass, source);
    if (!size_recent_cells(pass, events.count))
        return;
    for (size_t next = 0; next < events.count;) { /* in batches, so that cache misses overlap */
        struct sample samples[32], *end = samples;
        while (next < events.count && end < samples + JFRF_COUNT(samples))
            if (read_amount(&r, events.items[next++], end))
                read_key(&r, end++);
        for (struct sample *s = samples; s < end; s++)
            s->key.stack = jfrf_stack_handle(&pass->resolver.stacks, s->stack);
        for (struct sample *s = samples; s < end; s++)
            take_in(pass, &intakes[first_state != JFRF_NONE && s->key.state != first_state], s);
    }
    if (2 * (pass->cells[0].count + pass->cells[1].count) >
        jfrf_stack_pool(&pass->resolver.stacks)->pool.count)
        jfrf_resolve_all_methods(&pass->resolver);
    if (intakes[0].events)
        add_lane(pass, source, &intakes[0], JFRF_DEFAULT_STATE);
    if (intakes[1].events)
        add_lane(pass, source, &intakes[1], states_of(pass, intakes[1].cells));
}

struct stream {
    struct jfrf_pass *pass;
    struct jfrf_type_table *types;
    JFRF_ARRAY(jfrf_frame) described; /* by frame id */
    JFRF_ARRAY(jfrf_frame) frames;
    jfrf_ids ids;
};

static bool describe_frames(struct stream *s)
{
    const struct jfrf_symbols *symbols = &s->pass->symbols;
    struct jfrf_context *context = symbols->context;
    jfrf_walk_frames(&s->pass->counter.walk, &s->ids);
    while (s->described.count < symbols->frames.count) {
        const struct jfrf_frame_key *frame = jfrf_frame_at(symbols, (uint32_t)s->described.count);
        const struct jfrf_method_key *method = jfrf_method_at(symbols, frame->method);
        const char *type_id = jfrf_type_table_at(&symbols->types, frame->type)->id;
        const jfrf_frame_type *type =
            jfrf_type_table_at(s->types, jfrf_type_table_number(s->types, type_id));
        if (!JFRF_PUSH(context, s->described,
                       (jfrf_frame){jfrf_name_at(symbols, method->class_name),
                                    jfrf_name_at(symbols, method->name),
                                    jfrf_name_at(symbols, method->descriptor), type->id, type,
                                    frame->line, frame->bci}))
            return false;
    }
    s->frames.count = 0;
    JFRF_EACH(id, s->ids)
        (void)JFRF_PUSH(context, s->frames, s->described.items[*id]);
    return !jfrf_stopped(context);
}

static bool stream_lane(struct stream *s, const struct jfrf_lane *lane,
                        const struct jfrf_facts *facts, jfrf_sample_callback *callback, void *user)
{
    struct jfrf_pass *pass = s->pass;
    const struct jfrf_source *source = jfrf_source_by_settings(lane->source, lane->states, facts);
    if (!lane->is_counted || (pass->request->profile && pass->request->profile != source->kind))
        return true;
    struct sample_reader r;
    struct sample sample;
    jfrf_ids events = start_reader(&r, pass, lane->source);
    uint32_t first_state = first_lane_state(pass, lane->source);
    struct jfrf_walk *walk = &pass->counter.walk;
    JFRF_EACH(offset, events) {
        jfrf_chunk_renew_budget(
            &pass->chunk); /* the caller asked for every stack, again and again */
        if (!read_amount(&r, *offset, &sample) || !jfrf_window_holds(pass->window, sample.time_ns))
            continue;
        read_key(&r, &sample);
        bool is_in_first_lane = first_state == JFRF_NONE || sample.key.state == first_state;
        if (is_in_first_lane != (lane->states == JFRF_DEFAULT_STATE) ||
            !jfrf_counter_wants_cell(&pass->counter, &sample.key))
            continue;
        jfrf_resolve_stack(&pass->resolver, jfrf_stack_handle(&pass->resolver.stacks, sample.stack),
                           &pass->counter.change);
        jfrf_walk_on(walk, &pass->counter.change);
        if (jfrf_walk_repeats(walk, repeated_from(pass, source)) || !jfrf_walk_is_wanted(walk) ||
            !describe_frames(s))
            continue;
        jfrf_sample given = {
            .size = sizeof given,
            .event = r.type->name,
            .profile = source->kind,
            .time_ns = sample.time_ns,
            .count = sample.amount.count,
            .weight = sample.amount.weight * (uint64_t)jfrf_source_period(source, facts),
            .thread = jfrf_name_at(&pass->symbols, sample.key.thread),
            .state = jfrf_name_at(&pass->symbols, sample.key.state),
            .class_name = jfrf_name_at(&pass->symbols, sample.key.class_name),
            .frames = s->frames.items,
            .frame_count = s->frames.count,
            .is_truncated = walk->is_truncated,
        };
        if (!callback(user, &given))
            return false;
    }
    return true;
}

bool jfrf_stream_samples(struct jfrf_pass *pass, const struct jfrf_facts *facts,
                         struct jfrf_type_table *types, jfrf_sample_callback *callback, void *user)
{
    struct stream s = {.pass = pass, .types = types};
    bool goes_on = true;
    jfrf_stack_forget(&pass->resolver.stacks);
    JFRF_EACH(lane, pass->part.lanes)
        goes_on = goes_on && stream_lane(&s, lane, facts, callback, user);
    JFRF_RELEASE(pass->chunk.context, s.described);
    JFRF_RELEASE(pass->chunk.context, s.frames);
    JFRF_RELEASE(pass->chunk.context, s.ids);
    return goes_on;
}
