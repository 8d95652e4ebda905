/* The most telling evidence is tried first: direct buffers, tracked memory, then resident size. */
#include "analysis/growth.h"
#include "analysis/rule.h"

#define MIB (1024.0 * 1024)

/* Pools of buffers take 4 to 16 MiB at a time. A large process also varies by a share. */
static const double least_bytes = 32 * MIB, least_share = 0.1;

/* The compilers' arenas and malloc's own keep this much, and a start-up adds code and classes. */
static const double least_resident = 64 * MIB, least_resident_at_start = 128 * MIB;

/* The collector's own tables grow with the heap. */
static const double heap_overhead = 1.1;

/* Without a collection to free them, direct buffers matter from this share of the limit. */
static const double least_uncollected = 0.25;

/* Of a limit. A size well past a container's counts pages that the container is not charged for. */
static const double nearly_full = 0.95, not_charged = 1.05;

/* The most that each is likely to take: a whole stack, and a large class with its code. */
static const double thread_bytes = MIB, class_bytes = 32 * 1024;

struct evidence {
    const char *what;
    struct jfrf_growth growth;
    double limit; /* not positive if there is none */
    const char *detail, *advice;
    const char *site;  /* a sentence; may be NULL */
    const char *cause; /* see jfrf_rule_finding */
};

static struct jfrf_words in_bytes(double bytes)
{
    return jfrf_byte_size(jfrf_rounded(bytes));
}

static struct jfrf_growth find_growth(const struct jfrf_gauge *gauge)
{
    return jfrf_find_growth(gauge, JFRF_MAX(least_bytes, least_share * gauge->items[0].value));
}

static const char *name_site(struct jfrf_rule_input *c)
{
    const struct jfrf_top_sites *top = jfrf_top_sites_of(c, JFRF_PROFILE_MALLOC);
    return top->method ? jfrf_phrase(c, " %s mallocs the most, freed or not: see --profile malloc.",
                                     jfrf_name_of(c, top->site))
                       : "";
}

/* Such calls are brief, so few samples catch them. */
static const char *name_caller(struct jfrf_rule_input *c, const char *stat, const char *doing)
{
    enum { FEWEST_SAMPLES = 2 };
    const char *site = jfrf_main_site(c, stat, FEWEST_SAMPLES);
    return site
               ? jfrf_phrase(
                     c,
                     " Of %s samples that %s during fast growth, kept or not, over half are at %s.",
                     jfrf_grouped(jfrf_stat_sum(c, stat).count).text, doing, site)
               : "";
}

static const char *name_buffer_site(struct jfrf_rule_input *c)
{
    return name_caller(c, "native.buffer_sites", "make a direct buffer");
}

/* The leak that could account for half of `bytes`, or NULL. */
static const char *leak_behind(const struct jfrf_rule_input *c, double bytes)
{
    const double of_threads =
                     jfrf_growth_in(c->stats, "threads.active_over_time").gain * thread_bytes,
                 of_classes = jfrf_growth_in(c->stats, "classes.live_over_time").gain * class_bytes;
    if (JFRF_MAX(of_threads, of_classes) < bytes / 2)
        return NULL;
    return of_threads > of_classes ? "thread-leak" : "class-leak";
}

static bool holds_classes(const char *kind)
{
    return jfrf_equal(kind, "Metaspace") || jfrf_equal(kind, "Class") || jfrf_equal(kind, "Symbol");
}

static bool raise_growth(struct jfrf_rule_input *c, struct evidence e)
{
    const struct jfrf_growth *growth = &e.growth;
    const double left = e.limit > growth->last ? (e.limit - growth->last) / growth->per_second : -1;
    const struct jfrf_rule_finding finding = {
        .cost = growth->gain / JFRF_MAX(growth->last, e.limit),
        .cause = e.cause,
        .figures = JFRF_FIGURES(
            {"first_bytes", growth->first}, {"last_bytes", growth->last},
            {"bytes_per_second", growth->per_second}, {"growth_ns", growth->seconds * 1e9},
            {"limit_bytes", e.limit > 0 ? e.limit : -1}, {"left_ns", left * 1e9}),
        .message = jfrf_phrase(
            c, "%s grew from %s to %s in %s, without levelling off.%s%s%s", e.what,
            in_bytes(growth->first).text, in_bytes(growth->last).text,
            jfrf_whole_seconds(growth->seconds).text, e.detail,
            left < 1 ? ""
                     : jfrf_phrase(c, " At this rate, the limit of %s is %s away.",
                                   in_bytes(e.limit).text, jfrf_whole_seconds(left).text),
            e.site ? e.site : ""),
        .advice = jfrf_phrase(c, "%s%s", e.advice, name_site(c)),
    };
    return jfrf_raise(c, finding);
}

static bool has_collected(const jfrf_stats *stats, const struct jfrf_growth *growth)
{
    const struct jfrf_gauge pauses = jfrf_gauge_of(stats, "gc.pauses_over_time");
    JFRF_EACH(pause, pauses)
        if (pause->time >= growth->start + growth->seconds / 4 &&
            pause->time < growth->start + growth->seconds)
            return true;
    return false;
}

static const char buffers_advice[] =
    "Find what keeps the results of ByteBuffer.allocateDirect, and release or reuse them. See "
    "jfrframes events --event DirectBufferStatistics.";

/* At their limit the JDK collects those that are garbage, so buffers that stay there are in use. */
static bool judge_full_buffers(struct jfrf_rule_input *c, const struct jfrf_gauge *buffers,
                               double limit)
{
    if (buffers->count < 2 || limit <= 0)
        return false;
    const struct jfrf_level *last = &buffers->items[buffers->count - 1];
    if (JFRF_MIN(last[-1].value, last->value) < nearly_full * limit)
        return false;
    const struct jfrf_rule_finding finding = {
        .cost = JFRF_MIN(last->value / limit, 1),
        .figures = JFRF_FIGURES({"last_bytes", last->value}, {"limit_bytes", limit}),
        .message =
            jfrf_phrase(c,
                        "Direct buffers stay at %s of the %s allowed, by -XX:MaxDirectMemorySize "
                        "or else by the heap's limit. More end in OutOfMemoryError.%s",
                        in_bytes(last->value).text, in_bytes(limit).text, name_buffer_site(c)),
        .advice = buffers_advice,
    };
    return jfrf_raise(c, finding);
}

/* Too few readings to show growth may still show a rise that no collection has tested. */
static bool awaits_collection(const jfrf_stats *stats, const struct jfrf_gauge *buffers)
{
    return buffers->count && !jfrf_stat(stats, "gc.pause_ns") &&
           jfrf_last_level(buffers).value - buffers->items[0].value >= least_bytes / 2;
}

/* Until a collection, buffers that were dropped rise just as those that are kept. */
static bool buffers_rise_untested(const jfrf_stats *stats)
{
    const struct jfrf_gauge buffers = jfrf_gauge_of(stats, "native.direct_over_time");
    const struct jfrf_growth growth = find_growth(&buffers);
    if (growth.gain > 0)
        return !has_collected(stats, &growth);
    return buffers.count > 1 && awaits_collection(stats, &buffers) &&
           jfrf_last_level(&buffers).value > buffers.items[buffers.count - 2].value;
}

/* Tells whether the buffers account for any other growth, even if they may be garbage. */
static bool judge_buffers(struct jfrf_rule_input *c, const struct jfrf_gauge *buffers)
{
    const struct jfrf_growth growth = find_growth(buffers);
    const double limit = (double)jfrf_stat_or(c->stats, "native.direct_limit", 0);
    if (growth.gain <= 0)
        return judge_full_buffers(c, buffers, limit) || awaits_collection(c->stats, buffers);
    const bool is_held = has_collected(c->stats, &growth);
    if (is_held || growth.last >= least_uncollected * limit)
        raise_growth(
            c, (struct evidence){"Direct buffers", growth, limit,
                                 is_held ? "" : " Some may be garbage that awaits a collection.",
                                 buffers_advice, .site = name_buffer_site(c)});
    return true;
}

static bool judge_tracked(struct jfrf_rule_input *c, const struct jfrf_gauge *tracked)
{
    const struct jfrf_growth growth = find_growth(tracked);
    struct jfrf_gain most = {0};
    JFRF_EACH(after, *jfrf_stat_counts(c->stats, "native.at_chunk_ends")) {
        const struct jfrf_gain gain =
            jfrf_gain_of(jfrf_stat_counts(c->stats, "native.at_chunk_starts"), after);
        most = gain.weight > most.weight ? gain : most;
    }
    /* Threads have a rule of their own, which allows for pools. Other kinds grow at any start. */
    const char *kind = jfrf_name_of(c, most.name);
    const bool is_unsafe = jfrf_equal(kind, "Other");
    if (growth.gain <= 0 || most.weight < least_bytes || jfrf_starts_with(kind, "Thread") ||
        (!is_unsafe && !jfrf_grows_after_start_up(c->stats, &growth)))
        return false;
    return raise_growth(
        c,
        (struct evidence){
            "Tracked native memory", growth, .cause = holds_classes(kind) ? "class-leak" : NULL,
            .detail = jfrf_phrase(c, " The kind \"%s\" gained %s in the recording.", kind,
                                  in_bytes(most.weight).text),
            .advice = is_unsafe ? "That is Unsafe.allocateMemory, direct buffers and arenas: free "
                                  "or close each. See jfrframes events --event "
                                  "NativeMemoryUsage."
                                : "With -XX:NativeMemoryTracking=detail, jcmd PID "
                                  "VM.native_memory detail tells what in the JVM takes it."});
}

/* Collections move objects about, and so touch more than is ever in use at once. */
static double heap_reach(const struct jfrf_rule_input *c)
{
    const double committed = (double)jfrf_stat_or(c->stats, "native.heap_committed", 0),
                 used = (double)jfrf_stat_or(c->stats, "native.heap_most_used", 0);
    return used > 0 ? JFRF_MIN(committed, used * (jfrf_stat(c->stats, "gc.pause_ns") ? 2 : 1))
                    : committed;
}

/* The most that first touching the heap can have added to the resident size since `time`. */
static double untouched_heap(const struct jfrf_rule_input *c, const struct jfrf_gauge *used,
                             double time)
{
    const double reach = heap_reach(c),
                 mappings = (double)jfrf_stat_or(c->stats, "native.heap_mappings", 1);
    double touched = 0;
    for (size_t i = 0; i < used->count && used->items[i].time + used->bucket_seconds <= time; i++)
        touched = JFRF_MAX(touched, used->items[i].value);
    return reach * heap_overhead * JFRF_MAX(mappings, 1) - JFRF_MIN(touched, reach);
}

/* A lower bound: the best that any reading of the stretch gives. */
static double gain_outside_heap(const struct jfrf_rule_input *c, const struct jfrf_gauge *resident,
                                const struct jfrf_growth *growth)
{
    const struct jfrf_gauge used = jfrf_gauge_of(c->stats, "native.heap_used_over_time");
    double most = 0;
    JFRF_EACH(from, *resident) {
        const double gain = growth->last - from->value - untouched_heap(c, &used, from->time);
        if (from->time >= growth->start && from->value >= growth->first)
            most = JFRF_MAX(most, gain);
    }
    return most;
}

static bool judge_resident(struct jfrf_rule_input *c, const struct jfrf_gauge *resident,
                           double limit)
{
    const struct jfrf_growth growth = find_growth(resident);
    if (growth.gain <= 0 || jfrf_stat_or(c->stats, "native.heap_committed", 0) <= 0)
        return false;
    const double outside = gain_outside_heap(c, resident, &growth);
    if (outside <
        (jfrf_grows_after_start_up(c->stats, &growth) ? least_resident : least_resident_at_start))
        return false;
    return raise_growth(
        c,
        (struct evidence){
            "The resident size", growth, limit,
            jfrf_phrase(c, " At least %s of that is outside the heap.", in_bytes(outside).text),
            "Look for unclosed Inflaters, Deflaters and arenas, Unsafe, native libraries and "
            "mapped files. -XX:NativeMemoryTracking=summary gives the kind, and async-profiler's "
            "nativemem the site.",
            name_caller(c, "native.zlib_sites", "make a Deflater or Inflater"),
            leak_behind(c, outside)});
}

static bool judge_room(struct jfrf_rule_input *c, const struct jfrf_gauge *resident, double limit)
{
    const double size = resident->count ? jfrf_last_level(resident).value : 0;
    if (limit <= 0 || size < nearly_full * limit || size > not_charged * limit)
        return false;
    const struct jfrf_rule_finding finding = {
        .cost = JFRF_MIN(size / limit, 1),
        .figures = JFRF_FIGURES({"last_bytes", size}, {"limit_bytes", limit}),
        .message =
            jfrf_phrase(c,
                        "The resident size is %s, %s of the container's limit of %s. The kernel "
                        "kills a process that needs more.",
                        in_bytes(size).text, jfrf_percent(size / limit).text, in_bytes(limit).text),
        .advice = "Unless much of it is mapped files, raise the limit, or lower -Xmx if the heap "
                  "has room. See jfrframes events --event ResidentSetSize.",
    };
    return jfrf_raise(c, finding);
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_gauge buffers = jfrf_gauge_of(c->stats, "native.direct_over_time"),
                            tracked = jfrf_gauge_of(c->stats, "native.tracked_over_time"),
                            resident = jfrf_gauge_of(c->stats, "native.resident_over_time");
    /* A size that counts the heap several times can't be held against the limit. */
    const double limit = jfrf_stat(c->stats, "native.heap_mappings")
                             ? 0
                             : (double)jfrf_stat_or(c->stats, "native.container_limit", 0);
    const size_t raised = c->raised.count;
    if (!judge_buffers(c, &buffers) && !judge_tracked(c, &tracked))
        judge_resident(c, &resident, limit);
    if (c->raised.count == raised)
        judge_room(c, &resident, limit);
    return (jfrf_can_show_growth(&buffers) || jfrf_can_show_growth(&resident)) &&
           !buffers_rise_untested(c->stats);
}

const struct jfrf_rule jfrf_native_memory_rule = {
    .code = "native-memory",
    .is_warning = true,
    .urgency = JFRF_FAILING,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .events = JFRF_WORDS("jdk.DirectBufferStatistics", "jdk.ResidentSetSize"),
    .evidence =
        "direct buffers grew, but no collection shows whether they are garbage: record for longer",
    .evidence_applies = buffers_rise_untested,
};
