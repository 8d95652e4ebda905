#include "analysis/growth.h"
#include "analysis/rule.h"

/* Any program loads some classes late, when it first takes a path. */
static const double fewest_classes = 200, least_share = 0.03;

/* A start-up makes a few loaders of a kind, and not this many. */
static const double fewest_loaders = 20;

/* Without new loaders, only the amount tells a leak from a feature's first use. */
static const double fewest_in_old_loaders = 1000, least_share_in_old_loaders = 0.1;

/* A program that is starting also loads much of the JDK. One that generates classes does not. */
static const double most_boot_share = 0.05;

/* Of the gain. A collection that unloads fewer has only cleared the JDK's own generated classes. */
static const double least_unloading = 0.1;

enum { FEWEST_SAMPLES = 5 };

struct loaders {
    struct jfrf_gain multiplying; /* of the kinds that have many more loaders, the largest */
    struct jfrf_gain largest, boot;
};

static struct loaders compare_loaders(const struct jfrf_rule_input *c)
{
    struct loaders found = {0};
    const jfrf_counts *before = jfrf_stat_counts(c->stats, "classes.at_chunk_starts");
    JFRF_EACH(after, *jfrf_stat_counts(c->stats, "classes.at_chunk_ends")) {
        const struct jfrf_gain gain = jfrf_gain_of(before, after);
        /* Up to JDK 17, each method that is often called by reflection gets one of these. */
        const bool is_reflection =
            strstr(jfrf_name_of(c, gain.name), ".reflect.DelegatingClassLoader");
        if (!gain.name && gain.weight > found.boot.weight)
            found.boot = gain;
        if (gain.weight > found.largest.weight)
            found.largest = gain;
        if (gain.count >= fewest_loaders && !is_reflection &&
            gain.weight > found.multiplying.weight)
            found.multiplying = gain;
    }
    return found;
}

/* Only a collection of the whole heap unloads classes, so garbage piles up between two of those.
 * Where they are seen to work, the classes that outlived the last one must make the case. */
static bool may_be_garbage(const struct jfrf_gauge *live, const struct jfrf_gauge *unloaded,
                           const struct jfrf_growth *growth)
{
    if (unloaded->count != live->count)
        return false;
    const struct jfrf_level *totals = unloaded->items;
    const size_t last = live->count - 1;
    if (totals[last].value - totals[0].value < least_unloading * growth->gain)
        return totals[0].value >= growth->gain;
    size_t after = last;
    while (after > 1 && totals[after].value - totals[after - 1].value <
                            (totals[last].value - totals[0].value) / (double)live->count)
        after--;
    return live->items[after].value - growth->first < JFRF_MAX(fewest_classes, growth->gain / 3);
}

static bool outgrows_start_up(const struct jfrf_rule_input *c, const struct jfrf_growth *growth,
                              const struct loaders *loaders)
{
    if (growth->gain < JFRF_MAX(fewest_in_old_loaders, least_share_in_old_loaders * growth->first))
        return false;
    return jfrf_grows_after_start_up(c->stats, growth) ||
           loaders->boot.weight < most_boot_share * loaders->largest.weight;
}

static const char *describe(struct jfrf_rule_input *c, struct jfrf_gain loader)
{
    if (!loader.name)
        return "";
    const char *name = jfrf_name_of(c, loader.name);
    const struct jfrf_words classes = jfrf_grouped(jfrf_rounded(loader.weight));
    return loader.count > 1
               ? jfrf_phrase(c, " The recording gained %s loaders of %s, with %s classes.",
                             jfrf_grouped(jfrf_rounded(loader.count)).text, name, classes.text)
               : jfrf_phrase(c, " %s gained %s in the recording.", name, classes.text);
}

static const char *describe_site(struct jfrf_rule_input *c)
{
    const char *site = jfrf_main_site(c, "classes.defining_sites", FEWEST_SAMPLES);
    return site ? jfrf_phrase(c, " Most of the samples in ClassLoader.defineClass are at %s.", site)
                : "";
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_gauge live = jfrf_gauge_of(c->stats, "classes.live_over_time"),
                            unloaded = jfrf_gauge_of(c->stats, "classes.unloaded_over_time");
    const struct jfrf_growth growth =
        jfrf_find_growth(&live, JFRF_MAX(fewest_classes, least_share * live.items[0].value));
    if (growth.gain <= 0 || may_be_garbage(&live, &unloaded, &growth))
        return jfrf_can_show_growth(&live);
    const struct loaders loaders = compare_loaders(c);
    const bool has_new_loaders = loaders.multiplying.weight >= growth.gain / 2;
    if (!has_new_loaders && !outgrows_start_up(c, &growth, &loaders))
        return true;
    const struct jfrf_gain loader = has_new_loaders ? loaders.multiplying : loaders.largest;
    const struct jfrf_rule_finding finding = {
        .cost = growth.gain / growth.last,
        .figures = JFRF_FIGURES({"first_classes", growth.first}, {"last_classes", growth.last},
                                {"classes_per_second", growth.per_second},
                                {"growth_ns", growth.seconds * 1e9},
                                {"new_loaders", loader.name ? loader.count : -1}),
        .message = jfrf_phrase(
            c, "Loaded classes grew from %s to %s in %s, and have not levelled off.%s%s",
            jfrf_grouped(jfrf_rounded(growth.first)).text,
            jfrf_grouped(jfrf_rounded(growth.last)).text, jfrf_whole_seconds(growth.seconds).text,
            describe(c, loader),
            /* The samples do not tell loaders apart. */
            loader.name == loaders.largest.name ? describe_site(c) : ""),
        .advice = "A class fills metaspace while its loader is reachable. Reuse generated classes, "
                  "and drop old loaders. If jcmd PID GC.run unloads them, they were only garbage. "
                  "See jfrframes events --event ClassLoaderStatistics.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_class_leak_rule = {
    .code = "class-leak",
    .is_warning = true,
    .urgency = JFRF_FAILING,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .events = JFRF_WORDS("jdk.ClassLoadingStatistics"),
};
