#include "jvm/thread_times.h"

#include "jvm/chunk_times.h"
#include "request/classify.h"

static void add_thread(struct jfrf_open_chunk *open, jfrf_thread_times *times,
                       struct jfrf_value thread)
{
    struct jfrf_symbols *symbols = open->symbols;
    const uint32_t id = jfrf_resolve_as(&open->resolver, thread, JFRF_AS_THREAD);
    const char *name = jfrf_name_at(symbols, jfrf_thread_name(symbols, id));
    if (jfrf_work_of_thread(name, JFRF_APPLICATION_WORK) != JFRF_APPLICATION_WORK ||
        !JFRF_EXTEND(symbols->context, *times, (size_t)id + 1))
        return;
    jfrf_put_pool_name(jfrf_buffer_reset(&open->text), name);
    times->items[id].pool = jfrf_add_name(symbols, jfrf_buffer_bytes(&open->text));
    if (!jfrf_integer_of(open, thread, "virtual"))
        times->items[id].alive = jfrf_time_of_chunk(open);
}

static void clip(struct jfrf_open_chunk *open, jfrf_thread_times *times, const char *event,
                 bool is_start)
{
    JFRF_EACH_UNFILTERED(each, open, event)
    {
        const uint32_t id = jfrf_symbol_of(open, each.event, "thread", JFRF_AS_THREAD);
        const int64_t time_ns = jfrf_ns_of(open, each.event, "startTime");
        if (id >= times->count)
            continue;
        struct jfrf_window *alive = &times->items[id].alive;
        if (is_start)
            alive->from_ns = JFRF_MAX(alive->from_ns, time_ns);
        else
            alive->to_ns = JFRF_MIN(alive->to_ns, time_ns);
    }
}

/* Each chunk declares all the threads that are alive in it. */
void jfrf_read_thread_times(struct jfrf_open_chunk *open, jfrf_thread_times *times)
{
    const struct jfrf_type *type = jfrf_type_named(&open->chunk.types, "java.lang.Thread");
    const struct jfrf_contents *threads = jfrf_contents_of(&open->chunk, type);
    JFRF_EACH(constant, threads->pool)
        add_thread(open, times, (struct jfrf_value){&type->itself, constant->key, .is_key = true});
    clip(open, times, "jdk.ThreadStart", true);
    clip(open, times, "jdk.ThreadEnd", false);
}
