/* Writes the newest version. */
#include "format/header.h"
#include "frames/named_fields.h"
#include "saved/saved.h"

#include <zlib.h>

/* The inputs are written first, into a buffer of their own, so that the symbols which come before
 * them in the file are only those that they use. */
struct saver {
    const struct jfrf_profile *profile;
    struct jfrf_symbols symbols;
    struct jfrf_translation translation;
};

static void put_string(struct jfrf_buffer *out, const char *text)
{
    jfrf_put_varint(out, strlen(text));
    jfrf_put_text(out, text);
}

/* Leaves `content` empty for the next one. */
static void put_section(struct jfrf_buffer *out, const char *name, struct jfrf_buffer *content)
{
    put_string(out, name);
    jfrf_put_varint(out, content->count);
    jfrf_put(out, content->items, content->count);
    jfrf_buffer_reset(content);
}

static void put_name(struct saver *s, struct jfrf_buffer *out, const char *text)
{
    jfrf_put_varint(out, jfrf_add_name(&s->symbols, jfrf_bytes_of(text)));
}

static int by_stack(const void *a, const void *b)
{
    const struct jfrf_group_key *x = &((const struct jfrf_group *)a)->key,
                                *y = &((const struct jfrf_group *)b)->key;
    int order = JFRF_ORDER(x->stack, y->stack);
    order = order ? order : JFRF_ORDER(x->thread, y->thread);
    order = order ? order : JFRF_ORDER(x->fields, y->fields);
    return order ? order : JFRF_ORDER(x->bucket, y->bucket);
}

static void put_groups(struct saver *s, struct jfrf_buffer *out, const jfrf_group_list *groups)
{
    struct jfrf_translation *t = &s->translation;
    jfrf_group_list sorted = {0};
    int64_t first_bucket = groups->count ? INT64_MAX : 0;
    JFRF_EACH(group, *groups) {
        struct jfrf_group_key key = group->key;
        key.stack = jfrf_translate_stack(t, key.stack);
        key.thread = jfrf_translate_thread(t, key.thread);
        key.fields = jfrf_translate_fields(t, key.fields);
        (void)JFRF_PUSH(out->context, sorted, (struct jfrf_group){key, group->amount});
        first_bucket = JFRF_MIN(first_bucket, key.bucket);
    }
    JFRF_SORT(sorted, by_stack);
    jfrf_encode_signed(out, first_bucket);
    jfrf_put_varint(out, sorted.count);
    uint32_t stack = 0;
    JFRF_EACH(group, sorted) {
        jfrf_put_varint(out, group->key.stack - stack);
        stack = group->key.stack;
        jfrf_put_varint(out, group->key.thread);
        jfrf_put_varint(out, group->key.fields);
        jfrf_put_varint(out, (uint64_t)group->key.bucket - (uint64_t)first_bucket);
        jfrf_encode_amount(out, group->amount);
    }
    JFRF_RELEASE(out->context, sorted);
}

static void put_durations(struct saver *s, struct jfrf_buffer *out, const jfrf_count_list *ranges)
{
    put_name(s, out, s->profile->request.by_field);
    jfrf_put_varint(out, ranges->count);
    JFRF_EACH(range, *ranges) {
        put_name(s, out, jfrf_pair_value(&s->profile->symbols, range->key.symbol));
        jfrf_encode_amount(out, range->amount);
    }
}

static void put_sampler(struct saver *s, struct jfrf_buffer *out,
                        const struct jfrf_sampler_summary *sampler)
{
    const struct jfrf_sampler_info *info = &sampler->info;
    const bool is_callers =
        !*info->type->event && !jfrf_kind_of(info->type->kind)->is_only_a_result;
    jfrf_put_varint(out, jfrf_translate_name(&s->translation, info->event));
    put_name(s, out, jfrf_profile_kind_name(info->type->kind));
    put_name(s, out, jfrf_unit_name(info->type->unit));
    jfrf_put_varint(out, (info->is_profiler ? JFRF_SAVED_BY_PROFILER : 0U) |
                             (info->is_counted ? JFRF_SAVED_COUNTED : 0U) |
                             (info->is_by_event ? JFRF_SAVED_BY_EVENT : 0U) |
                             (info->is_mixed ? JFRF_SAVED_MIXED : 0U) |
                             (is_callers ? JFRF_SAVED_BY_CALLER : 0U) |
                             (info->is_adjusted ? JFRF_SAVED_ADJUSTED : 0U) |
                             (sampler->saved.durations.count ? JFRF_SAVED_DURATIONS : 0U));
    jfrf_put_varint(out, info->events);
    jfrf_put_varint(out, (uint64_t)info->period_ns);
    jfrf_put_varint(out, (uint64_t)info->covered_ns);
    jfrf_put_varint(out, (uint64_t)JFRF_MAX(sampler->saved.axis.interval_ms, 1));
    jfrf_encode_amount(out, sampler->saved.filtered_out);
    jfrf_put_varint(out, sampler->saved.axis.doublings);
    put_groups(s, out, &sampler->saved.groups);
    if (info->is_adjusted)
        jfrf_encode_amount(out, sampler->saved.idle);
    if (sampler->saved.durations.count)
        put_durations(s, out, &sampler->saved.durations);
}

static void put_input(struct saver *s, struct jfrf_buffer *out,
                      const struct jfrf_input_summary *input)
{
    struct jfrf_buffer content = {.context = out->context};
    put_name(s, out, input->recording.name);
    put_name(s, out, input->choice.kind ? jfrf_profile_kind_name(input->choice.kind) : "");
    jfrf_put_varint(out, jfrf_translate_name(&s->translation, input->choice.event));
    JFRF_EACH(kept, input->whole_stats) {
        kept->stat->type->encode(&(struct jfrf_encoder){&content, &s->translation},
                                 &kept->aggregate);
        put_section(out, kept->stat->name, &content);
    }
    JFRF_EACH(sampler, input->samplers) {
        put_sampler(s, &content, sampler);
        put_section(out, "sampler", &content);
    }
    jfrf_buffer_release(&content);
}

static void put_settings(struct jfrf_buffer *out, const struct jfrf_profile *p)
{
    jfrf_put_varint(out, (p->request.raw_names ? JFRF_SAVED_RAW_NAMES : 0U) |
                             (jfrf_profile_is_selected(p) ? JFRF_SAVED_SELECTED : 0U) |
                             (p->warnings.has_loss ? JFRF_SAVED_PARTIAL : 0U));
    put_string(out, p->summary.filters);
    put_string(out, p->warnings.has_loss ? p->warnings.first.message : "");
}

static void put_names(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    jfrf_put_varint(out, symbols->names.entries.count);
    JFRF_EACH(name, symbols->names.entries)
        put_string(out, name->bytes);
}

static void put_types(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    jfrf_put_varint(out, symbols->types.added.count);
    JFRF_EACH(type, symbols->types.added)
        put_string(out, (*type)->id);
}

static void put_methods(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    jfrf_put_varint(out, symbols->methods.count);
    JFRF_EACH(method, symbols->methods) {
        jfrf_put_varint(out, method->key.class_name);
        jfrf_put_varint(out, method->key.name);
        jfrf_put_varint(out, method->key.descriptor);
        jfrf_put_varint(out, method->modifiers);
    }
}

static void put_frames(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    jfrf_put_varint(out, symbols->frames.count);
    JFRF_EACH(frame, symbols->frames) {
        jfrf_put_varint(out, frame->key.method);
        jfrf_put_varint(out, frame->key.type);
        jfrf_put_varint(out, (uint32_t)frame->key.line);
        jfrf_put_varint(out, (uint32_t)frame->key.bci + 1);
    }
}

static void put_stacks(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    jfrf_put_varint(out, symbols->stacks.entries.count);
    for (uint32_t id = 1; id < jfrf_interned_count(&symbols->stacks); id++) {
        struct jfrf_stack stack = jfrf_stack_at(symbols, id);
        jfrf_put_varint(out, stack.is_truncated);
        jfrf_put_varint(out, stack.depth);
        for (size_t i = 0; i < stack.depth; i++)
            jfrf_put_varint(out, stack.frames[i]);
    }
}

static void put_threads(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    jfrf_put_varint(out, symbols->threads.count);
    JFRF_EACH(thread, symbols->threads) {
        jfrf_put_varint(out, thread->key.name);
        jfrf_encode_signed(out, thread->key.java_id);
        jfrf_encode_signed(out, thread->key.os_id);
    }
}

static void put_fields(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    jfrf_put_varint(out, symbols->fields.count);
    JFRF_EACH(fields, symbols->fields) {
        jfrf_put_varint(out, fields->key.names[JFRF_STATE_FIELD]);
        jfrf_put_varint(out, fields->key.names[JFRF_CLASS_FIELD]);
    }
}

static void put_pairs(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    jfrf_put_varint(out, symbols->pairs.count);
    JFRF_EACH(pair, symbols->pairs) {
        jfrf_put_varint(out, pair->key.name);
        jfrf_put_varint(out, pair->key.value);
    }
}

static void put_named_fields(struct jfrf_buffer *out, const struct jfrf_symbols *symbols)
{
    put_pairs(out, symbols);
    for (uint32_t id = 0; id < symbols->fields.count; id++) {
        const struct jfrf_pairs pairs = jfrf_pairs_at(symbols, id);
        jfrf_put_varint(out, symbols->fields.items[id].key.longest_span);
        jfrf_put_varint(out, pairs.count);
        for (size_t i = 0; i < pairs.count; i++)
            jfrf_put_varint(out, pairs.ids[i]);
    }
}

static void put_body(struct saver *s, struct jfrf_buffer *out)
{
    static const struct {
        const char *name;
        void (*put)(struct jfrf_buffer *out, const struct jfrf_symbols *symbols);
    } symbol_sections[] = {{"names", put_names},     {"types", put_types},
                           {"methods", put_methods}, {"frames", put_frames},
                           {"stacks", put_stacks},   {"threads", put_threads},
                           {"fields", put_fields},   {"named_fields", put_named_fields}};
    struct jfrf_buffer content = {.context = out->context}, inputs = content;
    JFRF_EACH(input, s->profile->inputs) {
        put_input(s, &content, input);
        put_section(&inputs, "input", &content);
    }
    put_settings(&content, s->profile);
    put_section(out, "settings", &content);
    for (size_t i = 0; i < JFRF_COUNT(symbol_sections); i++) {
        symbol_sections[i].put(&content, &s->symbols);
        put_section(out, symbol_sections[i].name, &content);
    }
    jfrf_put(out, inputs.items, inputs.count);
    jfrf_buffer_release(&content);
    jfrf_buffer_release(&inputs);
}

static void set_big_endian(char *bytes, uint64_t value, size_t size)
{
    for (; size; value >>= 8)
        bytes[--size] = (char)value;
}

void jfrf_profile_save(const struct jfrf_profile *profile, struct jfrf_buffer *out)
{
    struct jfrf_context *context = out->context;
    struct saver s = {profile, .translation.to = &s.symbols};
    char header[JFRF_SAVED_HEADER_SIZE] = JFRF_SAVED_MAGIC;
    jfrf_put(out, header, sizeof header);
    if (jfrf_symbols_reset(&s.symbols, context, jfrf_limit_infos[JFRF_LIMIT_FRAME_TYPES].highest) &&
        jfrf_translation_init(&s.translation, &s.symbols, &profile->symbols))
        put_body(&s, out);
    if (!jfrf_stopped(context)) {
        set_big_endian(out->items + 4, JFRF_SAVED_VERSION, 2);
        set_big_endian(out->items + 8, out->count, 8);
        set_big_endian(
            out->items + 16,
            crc32_z(0, (const uint8_t *)out->items + sizeof header, out->count - sizeof header), 4);
    }
    jfrf_translation_release(&s.translation);
    jfrf_symbols_release(&s.symbols);
}
