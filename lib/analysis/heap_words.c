#include "analysis/heap_words.h"

/* Some line always allocates most. Below this, it is not the place to start. */
static const double least_allocated_share = 0.1;

/* The recorder also samples what start-up left behind, so a leak must stand out among those. */
static const double least_old_share = 0.15;
enum { LEAST_SAMPLES = 5, LEAST_CAUGHT = 3 /* the throttle leaves few */ };

static const char *describe_class(struct jfrf_rule_input *c, const struct jfrf_top_sites *top,
                                  double least_share)
{
    if (!top->class_name || top->class_share < least_share)
        return "";
    return jfrf_phrase(c, "%s are %s", jfrf_percent(top->class_share).text,
                       jfrf_name_of(c, top->class_name));
}

const char *jfrf_growth_phrase(struct jfrf_rule_input *c, const struct jfrf_live_heap *heap)
{
    const bool is_slow = heap->bytes_per_second < 100 << 10;
    const double rate = heap->bytes_per_second * (is_slow ? 3600 : 1);
    return jfrf_phrase(c, "by about %s%s, from %s to %s in %s",
                       jfrf_byte_size((uint64_t)jfrf_clamp(rate)).text, is_slow ? " an hour" : "/s",
                       jfrf_byte_size((uint64_t)heap->from_bytes).text,
                       jfrf_byte_size((uint64_t)heap->to_bytes).text,
                       jfrf_duration((uint64_t)jfrf_clamp(heap->seconds * 1e9)).text);
}

const char *jfrf_allocator_sentence(struct jfrf_rule_input *c)
{
    const struct jfrf_top_sites *top = jfrf_top_sites_of(c, JFRF_PROFILE_ALLOC);
    const char *by_class = describe_class(c, top, least_allocated_share);
    if (top->method && top->line_share >= least_allocated_share)
        return jfrf_phrase(c, " %s allocates about %s of the bytes%s%s.",
                           jfrf_name_of(c, top->site), jfrf_percent(top->line_share).text,
                           *by_class ? ", and " : "", by_class);
    return *by_class ? jfrf_phrase(c, " Of the bytes allocated, about %s.", by_class) : "";
}

const char *jfrf_see_allocations(const struct jfrf_rule_input *c)
{
    return jfrf_has_profile(c, JFRF_PROFILE_ALLOC) ? ": see --profile alloc" : "";
}

static const char *describe_samples(struct jfrf_rule_input *c)
{
    const struct jfrf_top_sites *top = jfrf_top_sites_of(c, JFRF_PROFILE_LIVE);
    if (top->samples.count < LEAST_SAMPLES)
        return "";
    const char *by_line =
        top->method && top->line_share >= least_old_share
            ? jfrf_phrase(c, "%s were made at %s", jfrf_percent(top->line_share).text,
                          jfrf_name_of(c, top->site))
            : "";
    const char *by_class = describe_class(c, top, least_old_share);
    return *by_line || *by_class ? jfrf_phrase(c, " Of the sampled old objects, %s%s%s.", by_line,
                                               *by_line && *by_class ? " and " : "", by_class)
                                 : "";
}

/* The commonest line of the old objects that allocation samples caught being made, or NULL. */
static const struct jfrf_count *caught_site(const struct jfrf_rule_input *c)
{
    const jfrf_counts *sites = jfrf_stat_counts(c->stats, "survivors.sites");
    const struct jfrf_count *top = sites->items;
    return sites->count && top->key.symbol && top->amount.count >= LEAST_CAUGHT &&
                   jfrf_share(top->amount.count, jfrf_counts_sum(sites).count) >= least_old_share
               ? top
               : NULL;
}

static const char *describe_caught(struct jfrf_rule_input *c)
{
    const struct jfrf_count *site = caught_site(c);
    if (!site)
        return "";
    return jfrf_phrase(
        c, " Allocation samples caught %s old objects being made, %s of them at %s.",
        jfrf_grouped(jfrf_stat_sum(c, "survivors.sites").count).text,
        jfrf_grouped(site->amount.count).text,
        jfrf_site_phrase(c, "survivors.calls", site->key.symbol, 0, site->amount.weight));
}

bool jfrf_knows_old_lines(const struct jfrf_rule_input *c)
{
    return jfrf_top_sites_of(c, JFRF_PROFILE_LIVE)->method || caught_site(c);
}

jfrf_view jfrf_view_of_old_objects(const struct jfrf_rule_input *c)
{
    const struct jfrf_count *site = caught_site(c);
    return site ? (jfrf_view){JFRF_PROFILE_ALLOC,
                              .site = jfrf_name_of(c, (uint32_t)site->key.symbol)}
                : jfrf_view_of_top_site(c, JFRF_PROFILE_LIVE);
}

static const char *describe_path(struct jfrf_rule_input *c)
{
    const jfrf_counts *paths = jfrf_stat_counts(c->stats, "roots.paths");
    if (!paths->count || paths->items->amount.count < LEAST_SAMPLES)
        return "";
    const struct jfrf_count_key most = paths->items->key;
    const char *root = jfrf_name_of(c, most.number);
    return jfrf_phrase(c, " The commonest path from a root is %s%s%s.", root, *root ? " > " : "",
                       jfrf_name_of(c, (uint32_t)most.symbol));
}

const char *jfrf_old_objects_sentences(struct jfrf_rule_input *c, const struct jfrf_live_heap *heap)
{
    /* They are written at the end. If the heap was emptied by then, they are not what filled it. */
    if (heap->ran_short && heap->bytes < heap->most_bytes / 2)
        return "";
    return jfrf_phrase(c, "%s%s%s", describe_samples(c), describe_caught(c), describe_path(c));
}
