#include "analysis/old_objects.h"

/* The recorder also samples what start-up left behind, so a leak must stand out among those. */
static const double least_named_share = 0.15;
enum { LEAST_SAMPLES = 5 };

static const char *describe_samples(struct jfrf_rule_input *c)
{
    const struct jfrf_top_sites *top = jfrf_top_sites_of(c, JFRF_PROFILE_LIVE);
    if (top->samples.count < LEAST_SAMPLES)
        return "";
    const char *by_line =
        top->method && top->line_share >= least_named_share
            ? jfrf_phrase(c, "%s were made at %s", jfrf_percent(top->line_share).text,
                          jfrf_name_of(c, top->site))
            : "";
    const char *by_class = top->class_name && top->class_share >= least_named_share
                               ? jfrf_phrase(c, "%s are %s", jfrf_percent(top->class_share).text,
                                             jfrf_name_of(c, top->class_name))
                               : "";
    return *by_line || *by_class ? jfrf_phrase(c, " Of the sampled old objects, %s%s%s.", by_line,
                                               *by_line && *by_class ? " and " : "", by_class)
                                 : "";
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
    return jfrf_phrase(c, "%s%s", describe_samples(c), describe_path(c));
}
