#include "analysis/tiers.h"

/* The default is 240 MiB, or 48 without tiers. A small service needs more than this. */
enum { SMALL_CACHE = 16 << 20 };

/* Healthy runs have 3%. */
static const double least_interpreted = 0.2;

static uint64_t count_collections(const struct jfrf_rule_input *c)
{
    const jfrf_counts *collections = jfrf_stat_counts(c->stats, "gc.collections");
    uint64_t count = 0;
    JFRF_EACH(cause, *collections)
        if (jfrf_starts_with(jfrf_name_of(c, (uint32_t)cause->key.symbol), "CodeCache GC"))
            count += cause->amount.count;
    return count;
}

static bool has_refused_compilations(const struct jfrf_rule_input *c)
{
    const jfrf_counts *failures = jfrf_stat_counts(c->stats, "jit.failures");
    JFRF_EACH(failure, *failures) {
        const char *message = jfrf_name_of(c, failure->key.number);
        if (strstr(message, "ode cache is full") || strstr(message, "CodeCache is full"))
            return true;
    }
    return false;
}

static bool knows_tiers(const struct jfrf_rule_input *c)
{
    return c->samples >= JFRF_ENOUGH_SAMPLES && jfrf_cpu_has_tiers(c->cpu);
}

/* A JVM that flushes code can thrash without ever being full. It shows as code that is still
 * interpreted late in the run, beside a cache that is short of room. */
static bool is_starved(const struct jfrf_rule_input *c, double free_share, int64_t size)
{
    const struct jfrf_cpu_summary *cpu = c->cpu;
    if (!knows_tiers(c) || jfrf_is_huge(c, &cpu->hot_methods[0]) ||
        jfrf_interpreted_between(cpu, cpu->slice_count * 2 / 3, cpu->slice_count) <
            least_interpreted)
        return false;
    /* HotSpot sweeps hardest below 10% free. Since JDK 20 it asks for collections well before. */
    return free_share < 0.1 || (count_collections(c) && free_share < 0.3) ||
           (size > 0 && size <= SMALL_CACHE &&
            (free_share < 0.5 || !jfrf_stat(c->stats, "jit.code_cache_free_ppm")));
}

/* 1 if it is unknown. */
static double find_free_share(const struct jfrf_rule_input *c)
{
    double share = (double)jfrf_stat_or(c->stats, "jit.code_cache_free_ppm", 1000000) / 1e6;
    /* Saved profiles of version 1, which lack this stat, took format 0.9's KiB for bytes. */
    bool is_in_kib = !jfrf_stat(c->stats, "gaps.overrun_ns") &&
                     jfrf_stat_or(c->stats, "recording.jvm_format", 21) < 10 && share * 1024 <= 1;
    return is_in_kib ? share * 1024 : share;
}

static bool apply(struct jfrf_rule_input *c)
{
    int64_t size = jfrf_stat_or(c->stats, "flags.ReservedCodeCacheSize", 0);
    double free_share = find_free_share(c);
    bool has_filled = jfrf_stat_or(c->stats, "jit.code_cache_full", 0) > 0 ||
                      jfrf_stat_or(c->stats, "jit.code_cache_ever_full", 0) > 0 ||
                      has_refused_compilations(c);
    bool has_tiers = knows_tiers(c);
    if (!has_filled && !is_starved(c, free_share, size))
        return has_tiers;

    uint64_t collections = count_collections(c);
    const struct jfrf_rule_finding finding = {
        .cost = jfrf_interpreted_share(c),
        .view.profile = JFRF_PROFILE_CPU,
        .figures = JFRF_FIGURES(
            {"size_bytes", size > 0 ? (double)size : -1},
            {"free_share", jfrf_stat(c->stats, "jit.code_cache_free_ppm") ? free_share : -1},
            {"collections", (double)collections},
            {"interpreted_share", has_tiers ? jfrf_interpreted_share(c) : -1}),
        .message = jfrf_phrase(
            c,
            "The code cache%s %s%s%s, so hot methods are not compiled or are thrown out again%s.",
            size > 0 ? jfrf_phrase(c, " of %s", jfrf_byte_size((uint64_t)size).text) : "",
            has_filled ? "has been full" : "is too small",
            free_share < 1 && !has_filled
                ? jfrf_phrase(c, " (%s free)", jfrf_percent(free_share).text)
                : "",
            collections ? jfrf_phrase(c, " and caused %s collection%s",
                                      jfrf_grouped(collections).text, jfrf_plural(collections))
                        : "",
            has_tiers ? jfrf_phrase(c, ": %s of the samples are interpreted",
                                    jfrf_percent(jfrf_interpreted_share(c)).text)
                      : ""),
        .advice = "Raise -XX:ReservedCodeCacheSize (240m by default, or 48m without tiers), and "
                  "leave -XX:+UseCodeCacheFlushing on.",
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_code_cache_rule = {
    .code = "code-cache",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .explains = JFRF_WORDS("recompilation", "warm-up", "interpreted-hot-method", "unsampled-cpu"),
};
