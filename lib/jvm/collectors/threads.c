/* How many platform threads are alive, and what started those that stayed so. */
#include "base/unicode.h"
#include "jvm/collector.h"
#include "request/classify.h"
#include "request/frame_words.h"

#define STATISTICS "jdk.JavaThreadStatistics"

static const struct jfrf_stat stats[] = {
    {"threads.active", .type = &jfrf_latest},
    {"threads.active_over_time", &jfrf_series, STATISTICS, .value = "activeCount"},
    /* Threads that outlive the chunk in which they start, by pool name and site (from JDK 17). The
     * later one starts the more it weighs, so that those of a start-up rank low. Pooled ones may
     * all belong to one pool, which has a bound. Separate ones cannot. */
    {"threads.pooled", .type = &jfrf_by_two_names},
    {"threads.separate", .type = &jfrf_by_two_names},
    /* Each weighs 1 if it has no pool, or is the first of one. */
    {"threads.separate_over_time", .type = &jfrf_series},
    /* By pool name, those that end after the chunk in which they start. */
    {"threads.ended_later", .type = &jfrf_by_name},
    {0},
};

/* What a stack says of the threads that it starts. */
struct starter {
    uint32_t key; /* the stack's handle */
    uint32_t site;
    enum { UNREAD, NO_STACK, POOL, NO_POOL } kind;
};

/* Where a new thread may stand in its pool. One without a pool counts as a first. */
enum pool_place { FIRST_OF_POOL, IN_SMALL_POOL, IN_ANY_POOL };

struct ended {
    uint32_t key; /* the thread */
    bool has_started;
};

struct starts {
    JFRF_TABLE(struct starter) starters;
    JFRF_TABLE(struct ended) ended;
    struct jfrf_buffer name;
};

static bool is_pool_class(const char *name)
{
    return strstr(name, "Pool") || strstr(name, "Executor");
}

/* A pool calls Thread.start itself, or through a few frames of the JDK's. */
static bool is_started_by_pool(const struct jfrf_collecting *c)
{
    enum { NEAR_FRAMES = 8 };
    const struct jfrf_symbols *symbols = c->open->symbols;
    const size_t depth = c->sites->frames.count;
    bool is_pool = false;
    for (size_t i = depth; i-- && depth - i <= NEAR_FRAMES;) {
        const char *owner = jfrf_names_of(symbols, &c->sites->frames.items[i]).class_name;
        /* This wraps the executors that have a single thread. */
        if (jfrf_starts_with(owner, "java.util.concurrent.Executors$Delegated"))
            return false;
        is_pool |= is_pool_class(owner);
        if (!jfrf_starts_with(owner, "java.") && !jfrf_starts_with(owner, "jdk."))
            break;
    }
    return is_pool;
}

static struct starter starter_of(const struct jfrf_collecting *c, struct starts *starts,
                                 struct jfrf_value event)
{
    const struct starter wanted = {.key = jfrf_stack_handle_of(c->open, event)};
    const uint32_t id = JFRF_FIND_OR_ADD(c->open->chunk.context, starts->starters, &wanted.key);
    if (id == JFRF_NONE)
        return wanted;
    struct starter *starter = &starts->starters.items[id];
    if (starter->kind == UNREAD) {
        jfrf_read_stack(c->sites, wanted.key);
        starter->site = jfrf_find_site(c->sites).line;
        starter->kind = !c->sites->frames.count ? NO_STACK : is_started_by_pool(c) ? POOL : NO_POOL;
    }
    return *starter;
}

/* A pool numbers its threads, so many with a low number, as in "pool-71-thread-2", are of many
 * pools. */
static enum pool_place place_in_pool(struct starter starter, const char *name)
{
    if (starter.kind == NO_POOL ||
        (starter.kind == NO_STACK &&
         (jfrf_starts_with(name, "Thread-") || jfrf_starts_with(name, "Timer-"))))
        return FIRST_OF_POOL;
    const size_t size = strlen(name);
    if (size < 2 || !jfrf_is_digit(name[size - 1]) || jfrf_is_digit(name[size - 2]))
        return IN_ANY_POOL;
    return name[size - 1] <= '1' ? FIRST_OF_POOL : IN_SMALL_POOL;
}

static const char *name_of(const struct jfrf_collecting *c, uint32_t thread)
{
    enum { LONGEST_NAME = 256 };
    const char *name = jfrf_name_at(c->open->symbols, jfrf_thread_name(c->open->symbols, thread));
    return strnlen(name, LONGEST_NAME) < LONGEST_NAME ? name : "";
}

static uint32_t pool_of(const struct jfrf_collecting *c, struct starts *starts, uint32_t thread)
{
    jfrf_put_pool_name(jfrf_buffer_reset(&starts->name), name_of(c, thread));
    return jfrf_add_name(c->open->symbols, jfrf_buffer_bytes(&starts->name));
}

static void read_start(const struct jfrf_collecting *c, struct starts *starts,
                       struct jfrf_value event)
{
    struct jfrf_open_chunk *open = c->open;
    const uint32_t thread = jfrf_symbol_of(open, event, "thread", JFRF_AS_THREAD);
    const uint32_t ended = JFRF_FIND(open->chunk.context, starts->ended, &thread);
    if (ended != JFRF_NONE) {
        starts->ended.items[ended].has_started = true;
        return;
    }
    const struct starter starter = starter_of(c, starts, event);
    const enum pool_place place = place_in_pool(starter, name_of(c, thread));
    const int64_t time_ns = jfrf_ns_of(open, event, "startTime");
    const struct jfrf_observation seen = {
        jfrf_time_between(open->chunk.header.start_ns, time_ns) / JFRF_MILLISECOND,
        pool_of(c, starts, thread), starter.site, .time_ns = time_ns};
    jfrf_observe(c, place == IN_ANY_POOL ? "threads.pooled" : "threads.separate", seen);
    if (place != IN_ANY_POOL)
        jfrf_collect_at(c, "threads.separate_over_time", time_ns, place == FIRST_OF_POOL);
}

static void read_starts(const struct jfrf_collecting *c)
{
    struct jfrf_context *context = c->open->chunk.context;
    struct starts starts = {.name.context = context};
    JFRF_EACH_EVENT(each, c->open, "jdk.ThreadEnd") {
        const uint32_t thread = jfrf_symbol_of(c->open, each.event, "thread", JFRF_AS_THREAD);
        (void)JFRF_FIND_OR_ADD(context, starts.ended, &thread);
    }
    JFRF_EACH_EVENT(each, c->open, "jdk.ThreadStart")
        read_start(c, &starts, each.event);
    JFRF_EACH(ended, starts.ended)
        if (!ended->has_started)
            jfrf_collect_by(c, "threads.ended_later", pool_of(c, &starts, ended->key), 0, 1);
    JFRF_TABLE_RELEASE(context, starts.starters);
    JFRF_TABLE_RELEASE(context, starts.ended);
    jfrf_buffer_release(&starts.name);
}

static void read_all(const struct jfrf_collecting *c)
{
    int64_t latest_ns = INT64_MIN;
    JFRF_EACH_EVENT(each, c->open, STATISTICS) {
        const int64_t time_ns = jfrf_ns_of(c->open, each.event, "startTime");
        if (time_ns >= latest_ns)
            jfrf_collect(c, "threads.active", jfrf_integer_of(c->open, each.event, "activeCount"));
        latest_ns = JFRF_MAX(latest_ns, time_ns);
    }
    read_starts(c);
}

const struct jfrf_collector jfrf_threads_collector = {stats, read_all};
