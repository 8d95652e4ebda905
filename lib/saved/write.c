#include "base/quantity.h"
#include "format/header.h"
#include "saved/saved.h"

#include <zlib.h>

/* The inputs are written first, into a buffer of their own, so that the symbols which come before
 * them in the file are only those that they use. */
struct saver {
    const struct jfrf_profile *profile;
    struct jfrf_symbols symbols;
    struct jfrf_translation translation;
    struct jfrf_buffer *out;
};

static void put_signed(struct jfrf_buffer *out, int64_t value)
{
    jfrf_put_varint(out, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

static void put_string(struct jfrf_buffer *out, const char *text)
{
    jfrf_put_varint(out, strlen(text));
    jfrf_put_text(out, text);
}

static void put_amount(struct jfrf_buffer *out, jfrf_amount amount)
{
    jfrf_put_varint(out, amount.count);
    jfrf_put_varint(out, amount.weight);
}

static void put_name(struct saver *s, const char *text)
{
    jfrf_put_varint(s->out, jfrf_add_name(&s->symbols, jfrf_span_of(text)));
}

static void put_facts(struct saver *s, const struct jfrf_facts *facts)
{
    jfrf_put_varint(s->out, (uint64_t)__builtin_popcountll(facts->known));
    for (enum jfrf_fact fact = 0; fact < JFRF_FACTS; fact++) {
        if (!jfrf_fact_known(facts, fact))
            continue;
        bool is_name = jfrf_fact_infos[fact].rule == JFRF_NAME;
        put_name(s, jfrf_fact_infos[fact].name);
        put_signed(s->out, is_name
                               ? jfrf_translate_name(&s->translation, (uint32_t)facts->values[fact])
                               : facts->values[fact]);
    }
}

static void put_fact_books(struct saver *s, const struct jfrf_sample_counts *books)
{
    jfrf_put_varint(s->out, books->entries.count);
    JFRF_EACH(entry, books->entries) {
        const struct jfrf_count_layout *layout = &jfrf_count_layouts[entry->key.book];
        jfrf_put_varint(s->out, entry->key.book);
        put_signed(s->out, jfrf_translate_column(&s->translation, layout->symbol,
                                                 (uint32_t)entry->key.symbol, 0));
        put_signed(s->out,
                   jfrf_translate_column(&s->translation, layout->number, entry->key.number, 0));
        put_amount(s->out, entry->amount);
    }
}

static void put_lanes(struct saver *s, const struct jfrf_input_counts *part)
{
    jfrf_put_varint(s->out, part->lanes.count);
    JFRF_EACH(lane, part->lanes) {
        bool is_by_event = lane->is_by_event || s->profile->request.event;
        put_name(s, jfrf_sampler_counts_event(lane, s->profile));
        put_name(s, jfrf_profile_kind_name(lane->source->kind));
        put_name(s, jfrf_unit_name(lane->source->unit));
        jfrf_put_varint(s->out, (lane->is_profiler ? JFRF_SAVED_BY_PROFILER : 0U) |
                                    (lane->is_counted ? JFRF_SAVED_COUNTED : 0U) |
                                    (is_by_event ? JFRF_SAVED_BY_EVENT : 0U));
        jfrf_put_varint(s->out, lane->events);
        jfrf_put_varint(s->out, (uint64_t)lane->period_ns);
    }
}

static int by_stack(const void *a, const void *b)
{
    const struct jfrf_group_key *x = &((const struct jfrf_group *)a)->key,
                                *y = &((const struct jfrf_group *)b)->key;
    int order = JFRF_ORDER(x->stack, y->stack);
    order = order ? order : JFRF_ORDER(x->thread, y->thread);
    order = order ? order : JFRF_ORDER(x->state, y->state);
    order = order ? order : JFRF_ORDER(x->class_name, y->class_name);
    return order ? order : JFRF_ORDER(x->bucket, y->bucket);
}

static void put_cells(struct saver *s, const struct jfrf_sample_counts *tally)
{
    JFRF_ARRAY(struct jfrf_group) cells = {0};
    int64_t first_bucket = tally->cells.count ? INT64_MAX : 0;
    JFRF_EACH(cell, tally->cells) {
        (void)JFRF_PUSH(
            s->out->context, cells,
            (struct jfrf_group){jfrf_translate_cell(&s->translation, cell->key, 0), cell->amount});
        first_bucket = JFRF_MIN(first_bucket, cell->key.bucket);
    }
    JFRF_SORT(cells, by_stack);
    jfrf_put_varint(s->out, tally->shift);
    put_signed(s->out, first_bucket);
    jfrf_put_varint(s->out, cells.count);
    uint32_t stack = 0;
    JFRF_EACH(cell, cells) {
        jfrf_put_varint(s->out, cell->key.stack - stack);
        stack = cell->key.stack;
        jfrf_put_varint(s->out, cell->key.thread);
        jfrf_put_varint(s->out, cell->key.state);
        jfrf_put_varint(s->out, cell->key.class_name);
        jfrf_put_varint(s->out, (uint64_t)cell->key.bucket - (uint64_t)first_bucket);
        put_amount(s->out, cell->amount);
    }
    JFRF_RELEASE(s->out->context, cells);
}

static void put_input(struct saver *s, const struct jfrf_input_summary *input)
{
    static const struct jfrf_sample_counts nothing;
    const struct jfrf_sample_counts *samples = &nothing;
    JFRF_EACH(lane, input->whole.lanes)
        samples = lane->tally.cells.count ? &lane->tally : samples;
    put_name(s, input->recording.name);
    put_facts(s, &input->facts);
    put_fact_books(s, &input->whole.fact_books);
    put_lanes(s, &input->whole);
    put_amount(s->out, input->filtered_out);
    put_cells(s, samples);
}

static void put_symbols(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    jfrf_put_varint(out, symbols->names.spans.count);
    JFRF_EACH(name, symbols->names.spans)
        put_string(out, name->bytes);
    jfrf_put_varint(out, symbols->types.added.count);
    JFRF_EACH(type, symbols->types.added)
        put_string(out, (*type)->id);
    jfrf_put_varint(out, symbols->methods.count);
    JFRF_EACH(method, symbols->methods) {
        jfrf_put_varint(out, method->key.class_name);
        jfrf_put_varint(out, method->key.name);
        jfrf_put_varint(out, method->key.descriptor);
        jfrf_put_varint(out, method->modifiers);
    }
    jfrf_put_varint(out, symbols->frames.count);
    JFRF_EACH(frame, symbols->frames) {
        jfrf_put_varint(out, frame->key.method);
        jfrf_put_varint(out, frame->key.type);
        jfrf_put_varint(out, (uint32_t)frame->key.line);
        jfrf_put_varint(out, (uint32_t)frame->key.bci + 1);
    }
    jfrf_put_varint(out, symbols->stacks.spans.count);
    for (uint32_t id = 1; id < jfrf_interned_count(&symbols->stacks); id++) {
        struct jfrf_stack stack = jfrf_stack_at(symbols, id);
        jfrf_put_varint(out, stack.is_truncated);
        jfrf_put_varint(out, stack.depth);
        for (size_t i = 0; i < stack.depth; i++)
            jfrf_put_varint(out, stack.frames[i]);
    }
}

static void put_settings(struct jfrf_buffer *out, const struct jfrf_profile *p)
{
    jfrf_put_varint(out, (p->request.raw_names ? JFRF_SAVED_RAW_NAMES : 0U) |
                             (jfrf_profile_is_selected(p) ? JFRF_SAVED_SELECTED : 0U) |
                             (p->is_partial ? JFRF_SAVED_PARTIAL : 0U) |
                             (jfrf_profile_is_chosen(p) ? JFRF_SAVED_CHOSEN : 0U));
    jfrf_put_varint(out, (uint64_t)(p->request.interval_ns / JFRF_MILLISECOND));
    put_string(out, p->view.summary.filters);
    put_string(out, p->is_partial ? p->first_problem.message : "");
}

static void set_big_endian(char *bytes, uint64_t value, size_t size)
{
    for (; size; value >>= 8)
        bytes[--size] = (char)value;
}

void jfrf_profile_save(const struct jfrf_profile *profile, struct jfrf_buffer *out)
{
    struct jfrf_context *context = out->context;
    struct jfrf_buffer inputs = {.context = context};
    struct saver s = {profile, .out = &inputs, .translation.to = &s.symbols};
    if (jfrf_symbols_reset(&s.symbols, context, jfrf_limit_infos[JFRF_LIMIT_FRAME_TYPES].highest) &&
        jfrf_translation_init(&s.translation, &s.symbols, &profile->symbols)) {
        jfrf_put_varint(&inputs, profile->inputs.count);
        JFRF_EACH(input, profile->inputs)
            put_input(&s, input);
    }
    char header[JFRF_SAVED_HEADER_SIZE] = JFRF_SAVED_MAGIC;
    jfrf_put(out, header, sizeof header);
    put_settings(out, profile);
    put_symbols(out, &s.symbols);
    jfrf_put(out, inputs.items, inputs.count);
    if (!jfrf_stopped(context)) {
        set_big_endian(out->items + 4, JFRF_SAVED_VERSION, 2);
        set_big_endian(out->items + 8, out->count, 8);
        set_big_endian(
            out->items + 16,
            crc32_z(0, (const uint8_t *)out->items + sizeof header, out->count - sizeof header), 4);
    }
    jfrf_buffer_release(&inputs);
    jfrf_translation_release(&s.translation);
    jfrf_symbols_release(&s.symbols);
}
