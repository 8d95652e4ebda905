/* Version 2 is made of named sections. What this release does not know of them is passed over. */
#include "saved/loader.h"

/* Loads sections up to the cursor's end. `load` gets a name that is valid until a string is read.
 */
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

static void load_section(struct jfrf_loader *l, const char *name)
{
    static const struct {
        const char *name;
        void (*load)(struct jfrf_loader *l);
    } sections[] = {
        {"settings", load_settings},    {"names", jfrf_load_names},   {"types", jfrf_load_types},
        {"methods", jfrf_load_methods}, {"frames", jfrf_load_frames}, {"stacks", jfrf_load_stacks},
        {"threads", load_threads},      {"fields", load_fields},      {"input", load_input},
    };
    size_t i = 0;
    while (i < JFRF_COUNT(sections) && !jfrf_equal(name, sections[i].name))
        i++;
    if (i == JFRF_COUNT(sections))
        return;
    /* The settings come first and once, for they decide how the rest is read, and whether at all.
     */
    if ((sections[i].load == load_settings) == l->has_flags)
        jfrf_loader_fail(l);
    else
        sections[i].load(l);
}

void jfrf_load_version_2(struct jfrf_loader *l)
{
    load_sections(l, load_section);
}
