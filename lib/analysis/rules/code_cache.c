#include "analysis/rule.h"

/* The default is 240 MiB, or 48 without tiers. A small service needs more than this. */
enum { SMALL_CACHE = 16 << 20 };

/* A JVM that flushes code can thrash without ever being full. It shows as code that is still
 * interpreted late in the run, beside a cache that is short of room. */
static bool is_starved(const struct jfrf_rule_input *c, double free_share, int64_t size)
{
    const struct jfrf_cpu_summary *e = c->evidence;
    if (c->samples < JFRF_ENOUGH_SAMPLES || jfrf_is_huge(c, &e->suspects[0]) ||
        jfrf_interpreted_between(e, e->slice_count * 2 / 3, e->slice_count) <
            0.2) /* healthy runs have 3% */
        return false;
    /* HotSpot sweeps hardest below 10% free. Since JDK 20 it asks for collections well before. */
    return free_share < 0.1 || (e->code_cache_collections && free_share < 0.3) ||
           (size > 0 && size <= SMALL_CACHE &&
            (free_share < 0.5 || !jfrf_fact_known(c->facts, JFRF_FACT_CODE_CACHE_FREE_PPM)));
}

static bool apply(struct jfrf_rule_input *c)
{
    int64_t size = jfrf_fact_or(c->facts, JFRF_FACT_CODE_CACHE_SIZE, 0);
    double free_share =
        (double)jfrf_fact_or(c->facts, JFRF_FACT_CODE_CACHE_FREE_PPM, 1000000) / 1e6;
    bool has_filled = jfrf_fact_or(c->facts, JFRF_FACT_CODE_CACHE_FULL, 0) > 0 ||
                      jfrf_fact_or(c->facts, JFRF_FACT_CODE_CACHE_EVER_FULL, 0) > 0 ||
                      c->evidence->starved_compilations;
    bool has_tiers =
        c->samples >= JFRF_ENOUGH_SAMPLES && jfrf_records(&c->input->recording, JFRF_INTERPRETED);
    if (!has_filled && !is_starved(c, free_share, size))
        return has_tiers;

    uint64_t collections = c->evidence->code_cache_collections;
    return jfrf_raise(
        c,
        (struct jfrf_rule_finding){
            .cost = jfrf_interpreted_share(c),
            .message = jfrf_phrase(
                c,
                "The code cache%s %s%s%s, so hot methods are not compiled or are thrown out "
                "again%s.",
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
            .advice = "Raise -XX:ReservedCodeCacheSize (240m by default), and leave "
                      "-XX:+UseCodeCacheFlushing on.",
        });
}

const struct jfrf_rule jfrf_code_cache_rule = {
    "code-cache", true, JFRF_NEEDS_NOTHING, apply,
    "recompilation warm-up interpreted-hot-method unsampled-cpu"};
