#include "base/quantity.h"
#include "base/varints.h"
#include "format/header.h"
#include "samples/counter.h"
#include "saved/saved.h"

#include <zlib.h>

#define SAVED "a saved profile "

struct loader {
    struct jfrf_profile *profile;
    struct jfrf_context *context;
    struct jfrf_cursor c;
    jfrf_error *error; /* its status is set once something other than the cursor has failed */
    uint64_t flags;
    int64_t interval_ns;
    uint64_t budget; /* of frames: inputs share stacks, and each walks them again */

    /* From the file's ids to the profile's. */
    jfrf_ids names, types, methods, frames;
    JFRF_ARRAY(const uint8_t *) stacks; /* where each lies in the file */

    jfrf_ids input_stacks; /* those of the current input, which its cells number */
    jfrf_group_list cells;
    struct jfrf_counter counter;
    struct jfrf_buffer text;
};

static bool is_going_well(const struct loader *l)
{
    return !l->c.failed_at && !l->error->status && !jfrf_stopped(l->context);
}

#define EACH_ITEM(l)                                                                               \
    for (size_t left = jfrf_cursor_count(&(l)->c); left && is_going_well(l); left--)

static uint64_t read_below(struct loader *l, uint64_t bound)
{
    uint64_t value = jfrf_cursor_varint(&l->c);
    return value < bound ? value : jfrf_cursor_fail(&l->c, l->c.pos);
}

static int64_t read_signed(struct loader *l)
{
    uint64_t value = jfrf_cursor_varint(&l->c);
    return (int64_t)(value >> 1 ^ -(value & 1));
}

static uint32_t mapped(struct loader *l, const jfrf_ids *ids, uint64_t id)
{
    return id < ids->count ? ids->items[id] : jfrf_cursor_fail(&l->c, l->c.pos);
}

static uint32_t read_id(struct loader *l, const jfrf_ids *ids)
{
    return mapped(l, ids, jfrf_cursor_varint(&l->c));
}

static const char *read_name(struct loader *l)
{
    return jfrf_name_at(&l->profile->symbols, read_id(l, &l->names));
}

static jfrf_amount read_amount(struct loader *l)
{
    uint64_t count = jfrf_cursor_varint(&l->c);
    return (jfrf_amount){count, jfrf_cursor_varint(&l->c)};
}

static struct jfrf_span read_string(struct loader *l)
{
    size_t size = jfrf_cursor_count(&l->c);
    jfrf_put_utf8(jfrf_buffer_reset(&l->text), jfrf_cursor_take(&l->c, size), size);
    return jfrf_buffer_span(&l->text);
}

static void spend(struct loader *l, uint64_t cost)
{
    if (cost > l->budget && !l->error->status)
        jfrf_fail_limit(l->error, l->context->limits, JFRF_LIMIT_REFERENCES);
    l->budget -= JFRF_MIN(cost, l->budget);
}

/* Class names lose their suffixes here if they were saved raw and are not wanted so. */
static uint32_t as_class(struct loader *l, uint32_t name)
{
    struct jfrf_symbols *symbols = &l->profile->symbols;
    struct jfrf_span text = jfrf_interned_at(&symbols->names, name);
    spend(l, text.size);
    if (!(l->flags & JFRF_SAVED_RAW_NAMES) || l->profile->request.raw_names)
        return name;
    return jfrf_add_class_name(symbols, text, false);
}

static void read_settings(struct loader *l, const char *name)
{
    struct jfrf_profile *p = l->profile;
    l->flags = jfrf_cursor_varint(&l->c);
    l->interval_ns = (int64_t)read_below(l, INT64_MAX / JFRF_MILLISECOND) * JFRF_MILLISECOND;
    if (!l->interval_ns)
        jfrf_cursor_fail(&l->c, l->c.pos);
    uint32_t filters = jfrf_add_name(&p->symbols, read_string(l));
    const char *problem = read_string(l).bytes;
    if (l->c.failed_at)
        return;

    if (jfrf_request_has_window(&p->request))
        jfrf_fail(
            l->error, JFRF_INVALID_ARGUMENT,
            SAVED
            "keeps time only in buckets, so it can't answer --from or --to; use them when saving");
    else if (p->request.raw_names && !(l->flags & JFRF_SAVED_RAW_NAMES))
        jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                  SAVED "can answer --raw-names only if it was saved with that option");
    if (!p->inputs.count && !p->request.has_own_interval)
        p->request.interval_ns = l->interval_ns;
    p->saved_flags |= (unsigned)l->flags;
    if (filters && filters != p->saved_filters)
        p->saved_filters = p->saved_filters
                               ? jfrf_add_name(&p->symbols, jfrf_span_of("various filters"))
                               : filters;
    if (l->flags & JFRF_SAVED_PARTIAL)
        jfrf_profile_warn(p, JFRF_CORRUPT, "%s: was saved from damaged input: %s", name, problem);
}

static void read_method(struct loader *l)
{
    struct jfrf_symbols *symbols = &l->profile->symbols;
    struct jfrf_method_key method = {.class_name = read_id(l, &l->names)};
    method.name = read_id(l, &l->names);
    method.descriptor = read_id(l, &l->names);
    spend(l, jfrf_interned_at(&symbols->names, method.name).size);
    uint32_t normal = as_class(l, method.class_name);
    method.class_name = method.descriptor ? normal : method.class_name;
    uint16_t modifiers = (uint16_t)read_below(l, UINT16_MAX + 1);
    (void)JFRF_PUSH(l->context, l->methods, jfrf_add_method_with(symbols, method, modifiers));
}

static void read_frame(struct loader *l)
{
    struct jfrf_frame_key frame = {.method = read_id(l, &l->methods)};
    frame.type = read_id(l, &l->types);
    frame.line = (int32_t)read_below(l, UINT64_C(1) << 31);
    frame.bci = (int32_t)((int64_t)read_below(l, (UINT64_C(1) << 31) + 1) - 1);
    (void)JFRF_PUSH(l->context, l->frames, jfrf_add_frame(&l->profile->symbols, frame));
}

static void pass_stack(struct loader *l, jfrf_varint_skipper *skip)
{
    (void)JFRF_PUSH(l->context, l->stacks, l->c.pos);
    jfrf_cursor_byte(&l->c);
    size_t depth = jfrf_cursor_count(&l->c);
    const uint8_t *after = skip(l->c.pos, l->c.end, depth);
    if (depth > l->context->limits[JFRF_LIMIT_STACK_DEPTH])
        jfrf_fail_limit(l->error, l->context->limits, JFRF_LIMIT_STACK_DEPTH);
    if (after)
        l->c.pos = after;
    else
        jfrf_cursor_fail(&l->c, l->c.pos);
}

static void read_symbols(struct loader *l)
{
    struct jfrf_symbols *symbols = &l->profile->symbols;
    (void)JFRF_PUSH(l->context, l->names, 0);
    EACH_ITEM(l)
        (void)JFRF_PUSH(l->context, l->names, jfrf_add_name(symbols, read_string(l)));
    for (uint32_t kind = 0; kind < JFRF_FRAME_KINDS; kind++)
        (void)JFRF_PUSH(l->context, l->types, kind);
    EACH_ITEM(l)
        (void)JFRF_PUSH(l->context, l->types,
                        jfrf_type_table_number(&symbols->types, read_string(l).bytes));
    EACH_ITEM(l)
        read_method(l);
    EACH_ITEM(l)
        read_frame(l);
    jfrf_varint_skipper *skip = jfrf_best_varint_skipper();
    (void)JFRF_PUSH(l->context, l->stacks, NULL);
    EACH_ITEM(l)
        pass_stack(l, skip);
}

static void load_stack(void *loader, const uint32_t *handles, size_t count,
                       struct jfrf_stack_run *run)
{
    (void)count;
    struct loader *l = loader;
    struct jfrf_cursor c = {l->stacks.items[l->input_stacks.items[*handles]], l->c.end, NULL};
    bool is_truncated = jfrf_cursor_byte(&c);
    size_t depth = jfrf_cursor_count(&c);
    spend(l, depth);
    if (!is_going_well(l) || !JFRF_RESERVE(l->context, run->frames, depth) ||
        !JFRF_PUSH(l->context, run->changes,
                   (struct jfrf_stack_change){0, (uint32_t)depth, is_truncated}))
        return;
    run->frames.count = depth;
    JFRF_EACH(frame, run->frames)
        *frame =
            *jfrf_frame_at(&l->profile->symbols, mapped(l, &l->frames, jfrf_cursor_varint(&c)));
}

/* Facts go by name, and those of a later release are passed over. */
static void read_fact(struct loader *l, struct jfrf_facts *facts)
{
    const char *name = read_name(l);
    int64_t value = read_signed(l);
    for (enum jfrf_fact fact = 0; fact < JFRF_FACTS; fact++)
        if (jfrf_equal(name, jfrf_fact_infos[fact].name))
            jfrf_fact_add(facts, fact,
                          jfrf_fact_infos[fact].rule == JFRF_NAME
                              ? mapped(l, &l->names, (uint64_t)value)
                              : value);
}

static int64_t read_column(struct loader *l, enum jfrf_column column)
{
    int64_t value = read_signed(l);
    if (column == JFRF_PLAIN_COLUMN)
        return value;
    return mapped(l, column == JFRF_NAME_COLUMN ? &l->names : &l->methods, (uint64_t)value);
}

static void read_entry(struct loader *l, struct jfrf_sample_counts *books)
{
    enum jfrf_count_table book = (enum jfrf_count_table)read_below(l, JFRF_FACT_BOOKS);
    uint32_t symbol = (uint32_t)read_column(l, jfrf_count_layouts[book].symbol);
    int64_t number = read_column(l, jfrf_count_layouts[book].number);
    jfrf_sample_counts_add(l->context, books, book, symbol, number, 0, read_amount(l));
}

static void read_lane(struct loader *l, struct jfrf_input_counts *part)
{
    struct jfrf_sampler_counts lane = {.is_weighed = true, .event = read_id(l, &l->names)};
    const char *kind = read_name(l), *unit = read_name(l);
    uint64_t flags = jfrf_cursor_varint(&l->c);
    lane.is_profiler = flags & JFRF_SAVED_BY_PROFILER;
    lane.is_counted = flags & JFRF_SAVED_COUNTED;
    lane.is_by_event = flags & JFRF_SAVED_BY_EVENT;
    lane.events = jfrf_cursor_varint(&l->c);
    lane.period_ns = (int64_t)read_below(l, INT64_MAX);
    lane.source = jfrf_sampler_type_named(jfrf_name_at(part->symbols, lane.event), kind, unit,
                                          lane.is_profiler);
    if (!lane.source)
        jfrf_fail(l->error, JFRF_UNSUPPORTED, "this release does not know the sampler %s",
                  jfrf_name_at(part->symbols, lane.event));
    else
        jfrf_input_counts_lane(part, lane);
}

/* Only the samples of one sampler are saved, added together. */
static void check_samplers(struct loader *l, struct jfrf_input_counts *part)
{
    const struct jfrf_request *request = &l->profile->request;
    bool has_wanted = false, has_other = false, lacks_wanted = false, is_by_event = false;
    JFRF_EACH(lane, part->lanes) {
        bool is_wanted = request->event
                             ? jfrf_equal(request->event, jfrf_name_at(part->symbols, lane->event))
                             : !request->profile || request->profile == lane->source->kind;
        has_wanted |= lane->is_counted && is_wanted;
        has_other |= lane->is_counted && !is_wanted;
        /* A profile leaves out repeated events, which --event counts. */
        bool differs = lane->source->repeated_from && lane->is_by_event != !!request->event;
        lacks_wanted |= is_wanted && (!lane->is_counted || differs);
        is_by_event |= lane->is_by_event;
    }
    if (request->event) {
        uint32_t event = jfrf_add_name(part->symbols, jfrf_span_of(request->event));
        lacks_wanted |=
            !has_wanted &&
            jfrf_sample_counts_get(l->context, &part->fact_books, JFRF_EVENTS, event, 0, 0).count;
    }
    /* A profile's other samplers were passed over, unless it was --event that left them out. */
    bool needs_all = request->event || (request->profile && (!has_wanted || is_by_event));
    if ((has_wanted && has_other) || (lacks_wanted && needs_all))
        jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                  SAVED "has only the samples that it was saved with, so it can't answer "
                        "--%s %s; save the recording again with that option",
                  request->event ? "event" : "profile",
                  request->event ? request->event : jfrf_profile_kind_name(request->profile));
    JFRF_EACH(lane, part->lanes)
        lane->is_counted &= has_wanted && request->detail != JFRF_DETAIL_FACTS;
}

/* Sets the tally's shift, and returns how many saved buckets make one of the tally's. */
static int64_t read_bucket_width(struct loader *l, struct jfrf_sample_counts *tally)
{
    unsigned shift = (unsigned)read_below(l, (uint64_t)__builtin_clzll((uint64_t)l->interval_ns));
    int64_t width = l->interval_ns << shift, wanted = l->profile->request.interval_ns;
    tally->shift = wanted == l->interval_ns ? shift : 0;
    bool has_timeline = l->profile->request.detail != JFRF_DETAIL_FACTS;
    if (has_timeline && wanted != l->interval_ns && wanted % width && !l->error->status)
        jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                  SAVED "with buckets of %s can't answer --interval %s; give a multiple of that",
                  jfrf_duration((uint64_t)width).text, jfrf_duration((uint64_t)wanted).text);
    return wanted == l->interval_ns || wanted < width ? 1 : wanted / width;
}

static void read_cells(struct loader *l, struct jfrf_sample_counts *tally)
{
    int64_t joined = read_bucket_width(l, tally);
    uint64_t first_bucket = (uint64_t)read_signed(l), stack = 0;
    int64_t last_bucket = INT64_MAX / l->profile->request.interval_ns >> tally->shift;
    l->cells.count = l->input_stacks.count = 0;
    EACH_ITEM(l) {
        uint64_t step = read_below(l, l->stacks.count - stack);
        stack += step;
        if (step)
            (void)JFRF_PUSH(l->context, l->input_stacks, (uint32_t)stack);
        struct jfrf_group cell = {.key.stack =
                                      (uint32_t)l->input_stacks.count - 1}; /* or JFRF_NONE */
        cell.key.thread = read_id(l, &l->names);
        cell.key.state = read_id(l, &l->names);
        cell.key.class_name = as_class(l, read_id(l, &l->names));
        cell.key.bucket =
            jfrf_floor_divide((int64_t)(first_bucket + jfrf_cursor_varint(&l->c)), joined);
        cell.amount = read_amount(l);
        if (cell.key.bucket > last_bucket || cell.key.bucket < -last_bucket - 1)
            jfrf_cursor_fail(&l->c, l->c.pos);
        (void)JFRF_PUSH(l->context, l->cells, cell);
    }
}

static void count_cells(struct loader *l, struct jfrf_sampler_counts *lane,
                        struct jfrf_sample_counts *counted, jfrf_amount filtered_out)
{
    struct jfrf_batch batch = {&l->cells,
                               l->input_stacks.count,
                               load_stack,
                               l,
                               .filtered_out = filtered_out,
                               .may_be_wall_clock = lane->source->kind == JFRF_PROFILE_WALL};
    spend(l, l->counter.walk.methods.count / 16);
    jfrf_count_batch(&l->counter, &batch, counted);
    struct jfrf_translation same;
    jfrf_translation_init(&same, &l->profile->symbols, &l->profile->symbols);
    jfrf_sample_counts_merge(&lane->tally, counted, &same, 1, l->profile->request.detail);
}

static void read_input(struct loader *l)
{
    struct jfrf_input_counts part = {.symbols = &l->profile->symbols};
    struct jfrf_sample_counts counted = {0};
    const char *name = read_name(l);
    spend(l, strlen(name));
    EACH_ITEM(l)
        read_fact(l, &part.facts);
    EACH_ITEM(l)
        read_entry(l, &part.fact_books);
    EACH_ITEM(l)
        read_lane(l, &part);
    if (is_going_well(l))
        check_samplers(l, &part);
    jfrf_amount filtered_out = read_amount(l);
    read_cells(l, &counted);

    struct jfrf_sampler_counts *lane = jfrf_input_counts_choose(&part, &l->profile->request);
    if (lane && is_going_well(l))
        count_cells(l, lane, &counted, filtered_out);
    if (is_going_well(l))
        jfrf_profile_add_input(l->profile, name, &part);
    jfrf_sample_counts_release(l->context, &counted);
    jfrf_input_counts_release(l->context, &part);
}

static jfrf_status check_whole(const uint8_t *bytes, size_t size, jfrf_error *error)
{
    struct jfrf_header header;
    jfrf_status status = jfrf_header_read(bytes, size, &header, error);
    if (status)
        return status;
    if (size < header.size)
        return jfrf_fail(error, JFRF_TRUNCATED,
                         "the saved profile is cut short, with %s of %s bytes",
                         jfrf_grouped(size).text, jfrf_grouped(header.size).text);
    if (crc32_z(0, bytes + JFRF_SAVED_HEADER_SIZE, size - JFRF_SAVED_HEADER_SIZE) !=
        header.checksum)
        return jfrf_fail(error, JFRF_CORRUPT,
                         "the saved profile is damaged: its checksum is wrong");
    return JFRF_OK;
}

jfrf_status jfrf_profile_load(struct jfrf_profile *profile, const char *name, const uint8_t *bytes,
                              size_t size, jfrf_error *error)
{
    error->status = JFRF_OK;
    if (check_whole(bytes, size, error))
        return error->status;
    struct jfrf_context *context = &profile->context;
    struct loader loader = {profile,
                            context,
                            jfrf_cursor_over(bytes + JFRF_SAVED_HEADER_SIZE,
                                             size - JFRF_SAVED_HEADER_SIZE),
                            error,
                            .budget = context->limits[JFRF_LIMIT_REFERENCES] *
                                      JFRF_MAX(size, (size_t)1 << 20),
                            .text.context = context},
                  *l = &loader;
    jfrf_counter_start(&l->counter, &profile->symbols, &profile->request);
    read_settings(l, name);
    if (is_going_well(l))
        read_symbols(l);
    size_t inputs_before = profile->inputs.count;
    EACH_ITEM(l)
        read_input(l);
    if (is_going_well(l) && profile->inputs.count == inputs_before)
        jfrf_fail(error, JFRF_CORRUPT, "the saved profile is damaged: it has no inputs");
    if ((l->c.failed_at || l->c.pos < l->c.end) && !error->status)
        jfrf_fail(error, JFRF_CORRUPT, "the saved profile is damaged at byte %zu",
                  (size_t)((l->c.failed_at ? l->c.failed_at : l->c.pos) - bytes));

    JFRF_RELEASE(context, l->names);
    JFRF_RELEASE(context, l->types);
    JFRF_RELEASE(context, l->methods);
    JFRF_RELEASE(context, l->frames);
    JFRF_RELEASE(context, l->stacks);
    JFRF_RELEASE(context, l->input_stacks);
    JFRF_RELEASE(context, l->cells);
    jfrf_counter_release(context, &l->counter);
    jfrf_buffer_release(&l->text);
    return error->status;
}
