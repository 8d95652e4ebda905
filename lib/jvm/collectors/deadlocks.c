/* Deadlocks, from the JVM's thread dumps and from Datadog's events. Of a dump, only one sentence
 * about its first cycle is kept. */
#include "frames/class_names.h"
#include "jvm/dump_symbols.h"

static const struct jfrf_stat stats[] = {
    {"deadlocks.dumps", .type = &jfrf_sum}, /* all that were searched */
    {"deadlocks.first_seen_ns", .type = &jfrf_least},
    /* Of the last dump that showed any. */
    {"deadlocks.description", .type = &jfrf_latest_name},
    {"deadlocks.cycles", .type = &jfrf_latest},        /* -1 if unknown */
    {"deadlocks.cycle_threads", .type = &jfrf_latest}, /* -1 if unknown */
    {"deadlocks.stuck_threads", .type = &jfrf_latest}, /* with those behind a cycle */
    {0},
};

/* "ReentrantLock" for java.util.concurrent.locks.ReentrantLock$NonfairSync. */
static void put_lock(struct jfrf_buffer *out, const char *class_name)
{
    const char *simple = *class_name == '[' ? "an array" : jfrf_simple_class_name(class_name);
    const bool is_of_jdk = jfrf_starts_with(class_name, "java.util.concurrent.");
    jfrf_put_text(out, *simple ? "a lock on " : "a lock");
    jfrf_put(out, simple, strcspn(simple, is_of_jdk ? "$@" : "@"));
}

static void put_wait(const struct jfrf_collecting *c, struct jfrf_buffer *out,
                     const struct jfrf_deadlocked_thread *thread)
{
    jfrf_putf(out, "%s\"%s\" waits for ", out->count ? "; " : "",
              jfrf_dumped_name(c, thread->name));
    put_lock(out, jfrf_dumped_name(c, thread->lock_class));
    jfrf_read_dumped_stack(c, thread->stack);
    const struct jfrf_site site = jfrf_find_site(c->sites);
    if (site.line)
        jfrf_putf(out, " in %s", jfrf_name_at(c->open->symbols, site.line));
    if (site.caller)
        jfrf_putf(out, JFRF_CALLED_FROM "%s", jfrf_name_at(c->open->symbols, site.caller));
}

static void collect(const struct jfrf_collecting *c, struct jfrf_value event,
                    struct jfrf_buffer *description, int64_t cycles, int64_t cycle_threads,
                    int64_t stuck_threads)
{
    jfrf_collect(c, "deadlocks.first_seen_ns", jfrf_ns_of(c->open, event, "startTime"));
    jfrf_collect_text(c, "deadlocks.description", jfrf_buffer_bytes(description));
    jfrf_collect(c, "deadlocks.cycles", cycles);
    jfrf_collect(c, "deadlocks.cycle_threads", cycle_threads);
    jfrf_collect(c, "deadlocks.stuck_threads", stuck_threads);
    jfrf_buffer_release(description);
}

static void read_dump(const struct jfrf_collecting *c, struct jfrf_value event)
{
    struct jfrf_buffer copy = {.context = c->open->chunk.context}, description = copy;
    const struct jfrf_deadlocks found =
        jfrf_find_deadlocks(jfrf_text_of_dump(&c->open->chunk, event, &copy));
    const size_t named = JFRF_MIN(found.first.length, (size_t)JFRF_KEPT_DEADLOCKED);
    for (size_t i = 0; i < named; i++)
        put_wait(c, &description, &found.first.threads[i]);
    if (found.first.length > named)
        jfrf_putf(&description, "; and %zu more", found.first.length - named);
    if (found.cycles)
        collect(c, event, &description, (int64_t)found.cycles, (int64_t)found.cycle_threads,
                (int64_t)found.stuck_threads);
    jfrf_collect(c, "deadlocks.dumps", 1);
    jfrf_buffer_release(&copy);
}

static struct jfrf_bytes name_in(const struct jfrf_collecting *c, struct jfrf_value event,
                                 const char *field)
{
    return jfrf_bytes_of(
        jfrf_name_at(c->open->symbols, jfrf_symbol_of(c->open, event, field, JFRF_AS_NAME)));
}

/* Datadog gives only the innermost frame, which for a java.util.concurrent lock is the JDK's. */
static void put_datadog_frame(const struct jfrf_collecting *c, struct jfrf_buffer *out,
                              struct jfrf_bytes text)
{
    struct jfrf_dumped_frame frame;
    if (!jfrf_parse_frame(text, &frame) || jfrf_equal(jfrf_dumped_name(c, frame.method), "park"))
        return;
    const struct jfrf_frame_key key = jfrf_intern_dumped_frame(c, &frame);
    jfrf_put_text(out, out->count ? ", " : ". The locks are taken in ");
    jfrf_put_short_method(out, c->open->symbols, key.method, key.line);
}

/* A thread has an event for each lock that it holds and each frame that waits for that. */
static void describe_datadog_threads(const struct jfrf_collecting *c, struct jfrf_buffer *out,
                                     int64_t deadlock)
{
    struct jfrf_buffer frames = {.context = out->context};
    size_t named = 0;
    int64_t previous = 0;
    JFRF_EACH_EVENT(each, c->open, "datadog.DeadlockedThread") {
        const int64_t thread = jfrf_integer_of(c->open, each.event, "threadId");
        if (jfrf_integer_of(c->open, each.event, "id") != deadlock || (named && thread == previous))
            continue;
        previous = thread;
        put_wait(
            c, out,
            &(struct jfrf_deadlocked_thread){name_in(c, each.event, "threadName"),
                                             .lock_class = name_in(c, each.event, "lockName")});
        put_datadog_frame(c, &frames, name_in(c, each.event, "lockingFrame"));
        put_datadog_frame(c, &frames, name_in(c, each.event, "waitingFrame"));
        if (++named == JFRF_KEPT_DEADLOCKED)
            break;
    }
    jfrf_put(out, frames.items, frames.count);
    jfrf_buffer_release(&frames);
}

static void read_all(const struct jfrf_collecting *c)
{
    /* Datadog repeats a deadlock for as long as it lasts, so a chunk's first will do. */
    struct jfrf_event_iterator datadog = jfrf_events_named(c->open, "datadog.Deadlock", true);
    if (jfrf_iterator_next(&datadog)) {
        struct jfrf_buffer description = {.context = c->open->chunk.context};
        describe_datadog_threads(c, &description, jfrf_integer_of(c->open, datadog.event, "id"));
        collect(c, datadog.event, &description, -1, -1,
                jfrf_integer_of(c->open, datadog.event, "threadCount"));
    }
    JFRF_EACH_EVENT(each, c->open, "jdk.ThreadDump")
        read_dump(c, each.event);
}

const struct jfrf_collector jfrf_deadlocks_collector = {stats, read_all};
