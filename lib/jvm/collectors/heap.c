/* The Java heap: its limit, and what each collection leaves in it. */
#include "jvm/collector.h"
#include "jvm/gc_causes.h"

static const struct jfrf_stat stats[] = {
    /* By each writer's allocation samples. The job on a chunk adds these, having counted those. */
    {"heap.jvm_allocated_bytes", .type = &jfrf_sum},
    {"heap.profiler_allocated_bytes", .type = &jfrf_sum},

    {"heap.most_bytes", .type = &jfrf_latest},
    /* After any collection: an upper bound of the live heap, for old garbage may remain. */
    {"heap.used_bytes", .type = &jfrf_floor},
    /* After those that collected the old generation too. */
    {"heap.live_bytes", .type = &jfrf_floor},
    {"heap.concurrent_cycles", .type = &jfrf_sum},
    /* The heap grows while a JVM starts, and this tells how long that lasts. */
    {"heap.loaded_classes", .type = &jfrf_floor},

    /* Full collections for lack of room. The futile ones found the heap full, and left it so. */
    {"heap.forced_collections", .type = &jfrf_sum},
    {"heap.futile_pauses", .type = &jfrf_series},
    {"heap.futile_cycles", .type = &jfrf_sum}, /* how many of those were concurrent cycles */
    {"heap.futile_freed_bytes", .type = &jfrf_sum},
    {"heap.futile_left_bytes", .type = &jfrf_most},
    {"heap.first_futile_ns", .type = &jfrf_least},
    {"heap.last_futile_ns", .type = &jfrf_most},
    {"heap.last_roomy_ns", .type = &jfrf_most}, /* when a collection left under half in use */
    {"heap.dumped_for_memory", .type = &jfrf_most},
    {0},
};

/* The parallel collector keeps up to two ninths of the heap for survivors, so it is full early. */
static const double full_share = 0.75;
static const double futile_share = 0.1;

/* A concurrent collector's reading includes what was allocated meanwhile. If that filled the heap,
 * it says nothing of what is live. */
static const double filled_share = 0.95;

/* A concurrent collector that leaves this much, and starts over at once, is short of room.
 * Shenandoah holds back 5% of the heap. What is allocated meanwhile is sampled, so a run must last
 * a while. */
static const double nearly_full_share = 0.85;
static const double most_rest_ns = 100e6, least_run_ns = 1e9;

enum kind { YOUNG, G1_YOUNG, G1_BEFORE_MIXED, G1_MIXED, G1_MARKING, CONCURRENT, FULL };

struct collection {
    int64_t id; /* first, for jfrf_by_int64() */
    int64_t start_ns, end_ns, pause_ns;
    int64_t before, after, after_ns; /* `after` is 0 if it was not recorded */
    enum kind kind;
    bool is_for_room;
    bool is_forced; /* an allocation had to wait for it */
};

typedef JFRF_ARRAY(struct collection) collections;

static enum kind kind_of(const char *name)
{
    static const struct {
        const char *name;
        enum kind kind;
    } kinds[] = {
        {"G1New", G1_YOUNG},        {"G1Old", G1_MARKING},
        {"G1Full", FULL},           {"SerialOld", FULL},
        {"ParallelOld", FULL},      {"Z", CONCURRENT},
        {"ZGC Major", CONCURRENT},  {"ConcurrentMarkSweep", CONCURRENT},
        {"Shenandoah", CONCURRENT},
    };
    for (size_t i = 0; i < JFRF_COUNT(kinds); i++)
        if (jfrf_equal(name, kinds[i].name))
            return kinds[i].kind;
    return YOUNG;
}

/* The one that an event is about, or NULL. */
static struct collection *find(struct jfrf_open_chunk *open, const collections *all,
                               struct jfrf_value event)
{
    const struct collection key = {.id = jfrf_integer_of(open, event, "gcId")};
    return all->count ? bsearch(&key, all->items, all->count, sizeof key, jfrf_by_int64) : NULL;
}

static collections list_collections(struct jfrf_open_chunk *open)
{
    collections all = {0};
    JFRF_EACH_EVENT(each, open, "jdk.GarbageCollection") {
        struct collection one = {.id = jfrf_integer_of(open, each.event, "gcId")};
        one.start_ns = jfrf_ns_of(open, each.event, "startTime");
        one.end_ns =
            jfrf_clamp((double)one.start_ns + (double)jfrf_ns_of(open, each.event, "duration"));
        one.pause_ns = jfrf_ns_of(open, each.event, "sumOfPauses");
        one.kind = kind_of(jfrf_text_of(open, each.event, "name"));
        const char *cause = jfrf_text_of(open, each.event, "cause");
        one.is_for_room = jfrf_gc_is_for_room(cause);
        one.is_forced = jfrf_starts_with(cause, "Allocation Stall") ||
                        jfrf_starts_with(cause, "Allocation Failure");
        (void)JFRF_PUSH(open->chunk.context, all, one);
    }
    JFRF_SORT(all, jfrf_by_int64);
    JFRF_EACH_EVENT(each, open, "jdk.G1GarbageCollection") {
        const char *type = jfrf_text_of(open, each.event, "type");
        const enum kind kind = jfrf_equal(type, "Mixed")           ? G1_MIXED
                               : jfrf_equal(type, "Prepare Mixed") ? G1_BEFORE_MIXED
                                                                   : G1_YOUNG;
        struct collection *one = kind == G1_YOUNG ? NULL : find(open, &all, each.event);
        if (one)
            one->kind = kind;
    }
    return all;
}

static void read_summaries(const struct jfrf_collecting *c, const collections *all)
{
    struct jfrf_open_chunk *open = c->open;
    JFRF_EACH_EVENT(each, open, "jdk.GCHeapSummary") {
        const int64_t used = jfrf_integer_of(open, each.event, "heapUsed");
        struct collection unlisted, *one = find(open, all, each.event);
        one = one ? one : &unlisted;
        if (used <= 0)
            continue;
        if (!jfrf_equal(jfrf_text_of(open, each.event, "when"), "After GC")) {
            one->before = used;
            continue;
        }
        one->after = used;
        one->after_ns = jfrf_ns_of(open, each.event, "startTime");
        jfrf_collect_at(c, "heap.used_bytes", one->after_ns, used);
    }
}

static void observe_live(const struct jfrf_collecting *c, const struct collection *one)
{
    if (one->after)
        jfrf_collect_at(c, "heap.live_bytes", one->after_ns, one->after);
}

static const struct collection *lower_of(const struct collection *a, const struct collection *b)
{
    return a && a->after && a->after < b->after ? a : b;
}

/* G1 frees old garbage in marking and in the mixed collections that follow it, while it promotes
 * more. So the lowest of them tells. If marking found too little for any, the first collection
 * after it ends the cycle. JDK 11 does not label the one before the mixed ones, so only the next
 * collection shows which it is. */
static void read_g1_cycles(const struct jfrf_collecting *c, const collections *all)
{
    const struct collection *marking = NULL, *last = NULL, *lowest = NULL;
    JFRF_EACH(one, *all) {
        if (one->kind == G1_MARKING) {
            marking = one;
            continue;
        }
        if (last && one->kind != G1_MIXED && one->kind != FULL)
            observe_live(c, lowest);
        const bool follows_marking = marking && one->start_ns >= marking->end_ns;
        last = one->kind == G1_MIXED || (one->kind == G1_YOUNG && follows_marking) ? one : NULL;
        lowest = lower_of(follows_marking ? marking : one->kind == G1_MIXED ? lowest : NULL, one);
        if (follows_marking || one->kind == FULL)
            marking = NULL;
    }
    if (last && last->kind == G1_MIXED)
        observe_live(c, lowest);
}

static void observe_futile(const struct jfrf_collecting *c, const struct collection *one)
{
    jfrf_collect_at(c, "heap.futile_pauses", one->start_ns, one->pause_ns);
    jfrf_collect(c, "heap.futile_left_bytes", one->after);
    jfrf_collect(c, "heap.first_futile_ns", one->start_ns);
    jfrf_collect(c, "heap.last_futile_ns", one->after_ns);
}

static void read_forced(const struct jfrf_collecting *c, const struct collection *one, double most)
{
    const int64_t freed = one->before - one->after;
    jfrf_collect(c, "heap.forced_collections", 1);
    if (most <= 0 || !one->before || (double)one->after < full_share * most ||
        (double)freed > futile_share * most)
        return;
    observe_futile(c, one);
    jfrf_collect(c, "heap.futile_freed_bytes", freed);
}

/* Concurrent cycles in a row that each left the heap nearly full. */
struct run {
    const struct collection *first, *last;
    int64_t cycles;
    double allocated;
};

typedef JFRF_ARRAY(struct run) runs;

static bool follows_at_once(const struct collection *before, const struct collection *one)
{
    const double rest = (double)one->start_ns - (double)before->end_ns;
    return one->is_forced ||
           rest <= JFRF_MAX((double)one->end_ns - (double)one->start_ns, most_rest_ns);
}

static void end_run(struct jfrf_context *context, runs *found, struct run *run)
{
    if (run->cycles > 2 && (double)run->last->end_ns - (double)run->first->start_ns >= least_run_ns)
        (void)JFRF_PUSH(context, *found, *run);
    *run = (struct run){0};
}

static runs find_runs(struct jfrf_context *context, const collections *all, double most)
{
    runs found = {0};
    struct run run = {0};
    JFRF_EACH(one, *all) {
        if (one->kind != CONCURRENT)
            continue;
        const bool is_nearly_full =
            one->is_for_room && one->before && (double)one->after >= nearly_full_share * most;
        if (run.cycles && !(is_nearly_full && follows_at_once(run.last, one)))
            end_run(context, &found, &run);
        if (is_nearly_full)
            run = (struct run){run.cycles ? run.first : one, one, .cycles = run.cycles + 1};
    }
    end_run(context, &found, &run);
    return found;
}

static int time_against_run(const void *time_ns, const void *item)
{
    const struct run *run = item;
    const int64_t ns = *(const int64_t *)time_ns;
    return ns < run->first->start_ns ? -1 : ns > run->last->end_ns;
}

/* Returns false if allocations were not sampled. */
static bool add_allocations(struct jfrf_open_chunk *open, const runs *all)
{
    bool has_samples = false;
    JFRF_EACH_EVENT(each, open, "jdk.ObjectAllocationSample") {
        const int64_t time_ns = jfrf_ns_of(open, each.event, "startTime");
        struct run *run = bsearch(&time_ns, all->items, all->count, sizeof *run, time_against_run);
        if (run)
            run->allocated += (double)jfrf_integer_of(open, each.event, "weight");
        has_samples = true;
    }
    return has_samples;
}

/* Threads take what a concurrent cycle frees at once, so a heap that is only too small for them
 * also stays full. What they could allocate tells the two apart. */
static void read_run(const struct jfrf_collecting *c, const struct run *run, double most)
{
    const double freed = (double)run->first->before - (double)run->last->after + run->allocated;
    if (freed > futile_share * most * (double)run->cycles)
        return;
    jfrf_collect(c, "heap.futile_cycles", run->cycles);
    jfrf_collect(c, "heap.futile_freed_bytes", jfrf_clamp(JFRF_MAX(freed, 0)));
    for (const struct collection *one = run->first; one <= run->last; one++) {
        if (one->kind == CONCURRENT) {
            observe_futile(c, one);
            observe_live(c, one);
        }
    }
}

static void read_runs(const struct jfrf_collecting *c, const collections *all, double most)
{
    runs found = find_runs(c->open->chunk.context, all, most);
    if (found.count && add_allocations(c->open, &found))
        JFRF_EACH(run, found)
            read_run(c, run, most);
    JFRF_RELEASE(c->open->chunk.context, found);
}

static void read_collections(const struct jfrf_collecting *c, double most)
{
    collections all = list_collections(c->open);
    read_summaries(c, &all);
    read_g1_cycles(c, &all);
    if (most > 0)
        read_runs(c, &all, most);
    JFRF_EACH(one, all) {
        const bool has_filled = most > 0 && (double)one->after >= filled_share * most;
        if (one->kind == FULL || (one->kind == CONCURRENT && !has_filled))
            observe_live(c, one);
        if (one->after && (double)one->after < most / 2)
            jfrf_collect(c, "heap.last_roomy_ns", one->after_ns);
        if (one->kind == CONCURRENT)
            jfrf_collect(c, "heap.concurrent_cycles", 1);
        if (one->kind == FULL && one->is_for_room)
            read_forced(c, one, most);
    }
    JFRF_RELEASE(c->open->chunk.context, all);
}

static void read_classes(const struct jfrf_collecting *c, struct jfrf_value event)
{
    const int64_t loaded = jfrf_integer_of(c->open, event, "loadedClassCount"),
                  unloaded = jfrf_integer_of(c->open, event, "unloadedClassCount");
    if (unloaded >= 0 && loaded > unloaded)
        jfrf_collect_at(c, "heap.loaded_classes", jfrf_ns_of(c->open, event, "startTime"),
                        loaded - unloaded);
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    int64_t most = 0;
    JFRF_EACH_UNFILTERED(each, open, "jdk.GCHeapConfiguration")
    most = jfrf_integer_of(open, each.event, "maxSize");
    if (most > 0)
        jfrf_collect(c, "heap.most_bytes", most);
    read_collections(c, (double)most);
    JFRF_EACH_EVENT(each, open, "jdk.ClassLoadingStatistics")
        read_classes(c, each.event);
    /* The JVM gives the same reason when it is classes that have no room. */
    JFRF_EACH_EVENT(each, open, "jdk.DumpReason")
        if (jfrf_equal(jfrf_text_of(open, each.event, "reason"), "Out of Memory") &&
            !jfrf_count_events(open, "jdk.MetaspaceOOM"))
            jfrf_collect(c, "heap.dumped_for_memory", true);
}

const struct jfrf_collector jfrf_heap_collector = {stats, read_all};
