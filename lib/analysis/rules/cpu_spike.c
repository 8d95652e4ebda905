#include "analysis/gauge.h"
#include "analysis/rule.h"

/* A steady service varies by a factor of two, and an idle one by any factor. */
static const double least_factor = 2.5, least_rise_millicores = 250;

/* A single reading may be one collection or compilation. */
static const double fewest_readings = 2;
enum { FEWEST_LEVELS = 6 };

/* A JVM is busy with itself for its first seconds, and its compilers for a minute or two. So a
 * spike that the samples don't show must come later, and be larger than one compiler thread. */
static const double start_seconds = 5, warm_up_seconds = 120, least_unseen_millicores = 1500;

struct spike {
    double from, to; /* seconds from the epoch */
    double readings, excess;
};

static int by_value(const void *a, const void *b)
{
    const struct jfrf_level *x = a, *y = b;
    return JFRF_ORDER(x->value, y->value);
}

static double median_of(struct jfrf_gauge load)
{
    qsort(load.items, load.count, sizeof *load.items, by_value);
    return load.items[(load.count - 1) / 2].value;
}

/* The one with the most load above the usual, of those that start after `earliest`. */
static struct spike find_spike(const struct jfrf_gauge *load, double usual, double earliest)
{
    const double high = JFRF_MAX(usual * least_factor, usual + least_rise_millicores);
    struct spike best = {0}, current = {0};
    JFRF_EACH(level, *load) {
        if (level->value < high)
            continue;
        /* Readings drift, and so skip a bucket now and then. */
        if (current.readings <= 0 || level->time > current.to + load->bucket_seconds)
            current = (struct spike){.from = level->time};
        current.to = level->time + load->bucket_seconds;
        current.readings += level->readings;
        current.excess += (level->value - usual) * level->readings;
        if (current.from > earliest && current.readings >= fewest_readings &&
            current.excess > best.excess)
            best = current;
    }
    return best;
}

/* The heaviest key of the spike, and its share of the samples that were read with it. */
struct top {
    const struct jfrf_count *count; /* NULL if there is none */
    double share;
};

static struct top find_top(const struct jfrf_rule_input *c, const char *stat,
                           const struct spike *spike)
{
    const jfrf_counts *counts = jfrf_stat_counts(c->stats, stat);
    const struct jfrf_count *top = NULL;
    JFRF_EACH(each, *counts)
        if (!top && each->key.symbol && (double)each->key.number >= spike->from - 1 &&
            (double)each->key.number <= spike->to)
            top = each;
    if (!top)
        return (struct top){0};
    uint64_t all = 0;
    JFRF_EACH(each, *counts)
        if (each->key.number == top->key.number)
            all = jfrf_add_weights(all, each->amount.weight);
    return (struct top){top, jfrf_share(top->amount.weight, all)};
}

/* Empty if the samples don't show the spike. */
static const char *describe(struct jfrf_rule_input *c, struct top site, struct top method)
{
    if (!site.count || !method.count)
        return "";
    const struct jfrf_count_key key = site.count->key;
    return jfrf_phrase(
        c, " About %s of its samples are under %s, and the hottest method is %s.",
        jfrf_percent(site.share).text,
        jfrf_site_phrase(c, "spikes.calls", key.symbol, key.number, site.count->amount.weight),
        jfrf_line_phrase(c, method.count->key.symbol, 0));
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_gauge load = jfrf_gauge_of(c->stats, "spikes.load_over_time"),
                            high = jfrf_gauge_of(c->stats, "spikes.high_load_over_time");
    if (load.count < FEWEST_LEVELS)
        return false;
    const double usual = median_of(load),
                 started = (double)jfrf_stat_or(c->stats, "process.start_ms", 0) / 1000,
                 earliest = JFRF_MAX(load.items[0].time, started + start_seconds);
    /* Wide buckets blur a short spike, and no chunk stands out within a long one. */
    const struct spike wide = find_spike(&load, usual, earliest),
                       narrow = find_spike(&high, usual, earliest);
    const struct spike spike =
        load.bucket_seconds > 1 && narrow.excess >= 0.8 * wide.excess ? narrow : wide;
    if (spike.readings <= 0)
        return true;
    const double rise = spike.excess / spike.readings;
    const struct top site = find_top(c, "spikes.sites", &spike);
    const char *where = describe(c, site, find_top(c, "spikes.methods", &spike));
    if (!*where && (rise < least_unseen_millicores || spike.from < started + warm_up_seconds))
        return true;

    /* --from counts from the recording's start, even if this is a window of it. */
    const double origin = (double)jfrf_stat_or(c->stats, "recording.start_ns", 0) / 1e9;
    const unsigned long long from = jfrf_rounded(spike.from - origin),
                             to = jfrf_rounded(spike.to - origin);
    const struct jfrf_rule_finding finding = {
        .cost = rise / (usual + rise),
        .view = {JFRF_PROFILE_CPU, jfrf_clamp((origin + (double)from) * 1000),
                 jfrf_clamp((origin + (double)to) * 1000),
                 .site = site.count ? jfrf_name_of(c, (uint32_t)site.count->key.symbol) : ""},
        .figures =
            JFRF_FIGURES({"spike_cores", (usual + rise) / 1000}, {"usual_cores", usual / 1000},
                         {"from_ns", (double)from * 1e9}, {"to_ns", (double)to * 1e9}),
        .message = jfrf_phrase(
            c, "CPU use rose from a usual %s cores to %s for %s, %s into the recording.%s",
            jfrf_fixed(usual / 1000, 2).text, jfrf_fixed((usual + rise) / 1000, 2).text,
            jfrf_whole_seconds(spike.to - spike.from).text, jfrf_whole_seconds((double)from).text,
            where),
        .advice = jfrf_phrase(c, "See --from %llus --to %llus.", from, to),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_cpu_spike_rule = {
    .code = "cpu-spike",
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
};
