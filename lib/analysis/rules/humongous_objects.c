#include "analysis/heap_words.h"
#include "analysis/lost_time.h"

/* Half the bar of gc-pauses, since each of these also starts concurrent marking. Full collections
 * are never meant to happen under G1, so with some of those it takes less. */
static const double least_share = 0.05, least_share_with_full = 0.01;
enum { SOME_FULL_COLLECTIONS = 3 };

/* One large array now and then is ordinary. */
enum { LEAST_COLLECTIONS = 5 };
static const uint64_t least_pauses_ns = 200 * JFRF_MILLISECOND;

/* Of all GC pauses. Below this, something else drives the collections. */
static const double least_part = 0.5;

/* The largest that every release accepts. */
static const int64_t most_region_bytes = 32 << 20;

/* With fewer, G1 has too little to choose from, and each region that is partly used wastes much. */
enum { FEWEST_REGIONS = 100 };

static bool drives_collections(const struct jfrf_rule_input *c, const struct jfrf_lost_time *lost,
                               double bar)
{
    const struct jfrf_lost_time all = jfrf_time_lost_in(c, "gc.pauses_over_time");
    return lost->total.count >= LEAST_COLLECTIONS && lost->total.weight >= least_pauses_ns &&
           ((lost->share >= bar && lost->share >= least_part * all.share) ||
            (jfrf_peak_is_costly(lost, bar) && lost->peak_share >= least_part * all.peak_share));
}

static const char *describe_site(struct jfrf_rule_input *c)
{
    const jfrf_counts *sites = jfrf_stat_counts(c->stats, "humongous.sites");
    if (!sites->count || !sites->items->key.symbol)
        return jfrf_allocator_sentence(c);
    return jfrf_phrase(c, " The likeliest source is the %s at %s.",
                       jfrf_name_of(c, sites->items->key.number),
                       jfrf_site_phrase(c, "humongous.calls", sites->items->key.symbol,
                                        sites->items->key.number, sites->items->amount.weight));
}

/* The arrays' sizes are seldom recorded, so it says up to which size this works. */
static const char *advise_on_regions(struct jfrf_rule_input *c, int64_t region)
{
    const int64_t heap = jfrf_stat_or(c->stats, "heap.most_bytes", 0);
    int64_t largest = most_region_bytes;
    while (largest && largest > heap / FEWEST_REGIONS)
        largest /= 2;
    if (region <= 0 || largest <= region || largest < 2 << 20)
        return "";
    return jfrf_phrase(c,
                       " If they are under %s, you can also raise -XX:G1HeapRegionSize to over "
                       "twice their size, up to %dm.",
                       jfrf_byte_size((uint64_t)largest / 2).text, (int)(largest >> 20));
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_lost_time lost = jfrf_time_lost_in(c, "humongous.pauses");
    const int64_t full = jfrf_stat_or(c->stats, "humongous.full_collections", 0),
                  region = jfrf_stat_or(c->stats, "humongous.region_bytes", -1);
    const double bar = full >= SOME_FULL_COLLECTIONS ? least_share_with_full : least_share;
    if (!drives_collections(c, &lost, bar))
        return jfrf_records_gc(c);
    const char *size = region > 0 ? jfrf_phrase(c, "%s or more, half of G1's region of %s,",
                                                jfrf_byte_size((uint64_t)region / 2).text,
                                                jfrf_byte_size((uint64_t)region).text)
                                  : "half a G1 region or more";
    const struct jfrf_rule_finding finding = {
        .cost = jfrf_cost_of(&lost),
        .view.profile = JFRF_PROFILE_ALLOC,
        .figures = JFRF_FIGURES({"share", lost.share}, {"pauses_ns", (double)lost.total.weight},
                                {"collections", (double)lost.total.count},
                                {"full_collections", (double)full},
                                {"region_bytes", (double)region}, {"peak_share", lost.peak_share}),
        .message = jfrf_phrase(
            c, "Arrays of %s caused %s collections%s, which stop the application for %s.%s", size,
            jfrf_grouped(lost.total.count).text,
            full ? jfrf_phrase(c, " (%s full)", jfrf_grouped((uint64_t)full).text) : "",
            jfrf_lost_time_phrase(c, &lost, bar), describe_site(c)),
        .advice = jfrf_phrase(
            c, "Reuse the arrays, or make them smaller%s. Or give the heap more room (-Xmx).%s",
            jfrf_see_allocations(c), advise_on_regions(c, region)),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_humongous_objects_rule = {
    .code = "humongous-objects",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .explains = JFRF_WORDS("gc-pauses", "unsampled-cpu"),
};
