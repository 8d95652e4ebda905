/* Version 2 is made of named sections. What this release does not know of them is passed over. */
#include "frames/named_fields.h"
#include "saved/loader.h"

/* Up to the cursor's end. `load` gets a name that is valid until a string is read. */
static void load_sections(struct jfrf_loader *l,
                          void (*load)(struct jfrf_loader *l, const char *name))
{
    struct jfrf_cursor *c = &l->in.cursor;
    const uint8_t *end = c->end;
    while (c->pos < end && jfrf_loader_goes_on(l)) {
        const char *name = jfrf_load_string(l).bytes;
        size_t size = jfrf_cursor_count(c);
        c->end = c->pos + size;
        load(l, name);
        c->pos = c->end;
        c->end = end;
    }
}

static void load_key(struct jfrf_loader *l, struct jfrf_group_key *key)
{
    key->thread = jfrf_decode_id(&l->in, &l->threads);
    key->fields = jfrf_decode_id(&l->in, &l->fields);
}

static uint32_t load_pair(struct jfrf_loader *l, uint32_t name)
{
    struct jfrf_symbols *symbols = &l->profile->symbols;
    const struct jfrf_bytes value =
        jfrf_interned_at(&symbols->names, jfrf_decode_id(&l->in, &l->in.names));
    jfrf_loader_spend(l, value.size);
    return jfrf_add_pair(symbols, name, value);
}

/* They are those of whole rows, so they answer only the same `by`, with no filter. */
static void load_durations(struct jfrf_loader *l, jfrf_count_list *ranges)
{
    const struct jfrf_request *request = &l->profile->request;
    const uint32_t field = jfrf_decode_id(&l->in, &l->in.names);
    if (!request->by_field || jfrf_request_selects(request) ||
        !jfrf_equal(request->by_field, jfrf_name_at(&l->profile->symbols, field)))
        return;
    JFRF_EACH_SAVED(l) {
        const uint32_t pair = load_pair(l, field);
        jfrf_amount range = jfrf_decode_amount(&l->in);
        range.weight = JFRF_MIN(range.weight, JFRF_MOST_WEIGHT);
        const int64_t highest = jfrf_duration_range((int64_t)range.weight);
        (void)JFRF_PUSH(
            l->in.context, *ranges,
            (struct jfrf_count){jfrf_count_key(JFRF_FIELD_DURATIONS, pair, highest, 0), range});
    }
}

static void load_sampler(struct jfrf_loader *l)
{
    struct jfrf_saved_samples *samples = jfrf_load_sampler(l);
    if (!samples)
        return;
    struct jfrf_sampler_info *info = &l->input.samplers.items[l->samples.count - 1].info;
    info->covered_ns = (int64_t)jfrf_decode_below(&l->in, INT64_MAX);
    jfrf_load_samples(l, samples, jfrf_load_interval_ms(l), load_key);
    if (info->is_adjusted)
        samples->idle = jfrf_decode_amount(&l->in);
    if (l->sampler_flags & JFRF_SAVED_DURATIONS)
        load_durations(l, &samples->durations);
}

/* Merging checks and bounds what was decoded. */
static void load_stat(struct jfrf_loader *l, const struct jfrf_stat *stat)
{
    struct jfrf_translation same = jfrf_same_symbols(&l->profile->symbols);
    struct jfrf_aggregate decoded = {.type = stat->type}, *kept;
    stat->type->decode(&l->in, &decoded);
    if (jfrf_loader_goes_on(l) && (kept = jfrf_stats_open(l->in.context, &l->input.stats, stat)))
        stat->type->merge(kept, &decoded, &same);
    jfrf_aggregate_release(l->in.context, &decoded);
}

static void load_input_section(struct jfrf_loader *l, const char *name)
{
    const struct jfrf_stat *stat = jfrf_stat_named(name);
    if (stat)
        load_stat(l, stat);
    else if (jfrf_equal(name, "sampler"))
        load_sampler(l);
}

static void load_input(struct jfrf_loader *l)
{
    const char *name = jfrf_load_name(l);
    const struct jfrf_kind *kind = jfrf_kind_named(jfrf_load_name(l));
    l->input.choice = (struct jfrf_saved_choice){kind ? kind->kind : JFRF_PROFILE_AUTO,
                                                 jfrf_decode_id(&l->in, &l->in.names)};
    load_sections(l, load_input_section);
    jfrf_loader_end_input(l, name);
}

static void load_settings(struct jfrf_loader *l)
{
    jfrf_load_flags(l);
    jfrf_load_remarks(l);
}

static void load_threads(struct jfrf_loader *l)
{
    JFRF_EACH_SAVED(l) {
        struct jfrf_thread thread = {.name = jfrf_decode_id(&l->in, &l->in.names)};
        thread.java_id = jfrf_decode_signed(&l->in);
        thread.os_id = jfrf_decode_signed(&l->in);
        (void)JFRF_PUSH(l->in.context, l->threads, jfrf_add_thread(&l->profile->symbols, thread));
    }
}

static void load_fields(struct jfrf_loader *l)
{
    JFRF_EACH_SAVED(l)
        (void)JFRF_PUSH(l->in.context, l->fields, jfrf_load_fields(l));
}

static uint32_t load_pair_list(struct jfrf_loader *l, const jfrf_ids *pairs)
{
    struct jfrf_symbols *symbols = &l->profile->symbols;
    uint32_t ids[JFRF_MOST_NAMED_FIELDS];
    const size_t count = (size_t)jfrf_decode_below(&l->in, JFRF_MOST_NAMED_FIELDS + 1);
    for (size_t i = 0; i < count && jfrf_loader_goes_on(l); i++) {
        ids[i] = jfrf_decode_id(&l->in, pairs);
        jfrf_loader_spend(l, strlen(jfrf_pair_name(symbols, ids[i])));
        if (!ids[i] || (i && strcmp(jfrf_pair_name(symbols, ids[i - 1]),
                                    jfrf_pair_name(symbols, ids[i])) >= 0))
            jfrf_loader_fail(l);
    }
    return jfrf_loader_goes_on(l) ? jfrf_add_pairs(symbols, (struct jfrf_pairs){ids, count}) : 0;
}

static void load_named_fields(struct jfrf_loader *l)
{
    struct jfrf_symbols *symbols = &l->profile->symbols;
    jfrf_ids pairs = {0};
    JFRF_EACH_SAVED(l)
        (void)JFRF_PUSH(l->in.context, pairs, load_pair(l, jfrf_decode_id(&l->in, &l->in.names)));
    for (size_t i = 0; i < l->fields.count && jfrf_loader_goes_on(l); i++) {
        struct jfrf_field_values values = symbols->fields.items[l->fields.items[i]].key;
        values.longest_span = (uint16_t)jfrf_decode_below(&l->in, UINT16_MAX);
        values.named = load_pair_list(l, &pairs);
        l->fields.items[i] = jfrf_add_fields(symbols, values);
    }
    JFRF_RELEASE(l->in.context, pairs);
}

static void load_section(struct jfrf_loader *l, const char *name)
{
    static const struct {
        const char *name;
        void (*load)(struct jfrf_loader *l);
    } sections[] = {
        {"settings", load_settings},  {"names", jfrf_load_names},
        {"types", jfrf_load_types},   {"methods", jfrf_load_methods},
        {"frames", jfrf_load_frames}, {"stacks", jfrf_load_stacks},
        {"threads", load_threads},    {"fields", load_fields},
        {"input", load_input},        {"named_fields", load_named_fields},
    };
    size_t i = 0;
    while (i < JFRF_COUNT(sections) && !jfrf_equal(name, sections[i].name))
        i++;
    if (i == JFRF_COUNT(sections))
        return;
    /* The settings come first and once, for they decide whether and how the rest is read. */
    if ((sections[i].load == load_settings) == l->has_flags)
        jfrf_loader_fail(l);
    else
        sections[i].load(l);
}

void jfrf_load_version_2(struct jfrf_loader *l)
{
    load_sections(l, load_section);
}
