/* Why the JVM ended, and why it dumped the recording by itself. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    {"shutdown.dump_reason", .type = &jfrf_latest_name}, /* "Crash" or "Out of Memory" */
    {"shutdown.reason", .type = &jfrf_latest_name},      /* "VM Error" for a crash */
    /* The thread that ended it, and the user's line there. */
    {"shutdown.thread", .type = &jfrf_latest_name},
    {"shutdown.site", .type = &jfrf_latest_name},
    {0},
};

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    JFRF_EACH_EVENT(each, open, "jdk.DumpReason")
        jfrf_collect(c, "shutdown.dump_reason",
                     jfrf_symbol_of(open, each.event, "reason", JFRF_AS_NAME));
    struct jfrf_event_iterator only = jfrf_events_named(open, "jdk.Shutdown", true);
    if (!jfrf_iterator_next(&only))
        return;
    const struct jfrf_value thread = jfrf_member(&open->chunk, only.event, "eventThread");
    jfrf_collect(c, "shutdown.reason", jfrf_symbol_of(open, only.event, "reason", JFRF_AS_NAME));
    jfrf_collect(c, "shutdown.thread", jfrf_symbol_of(open, thread, "osName", JFRF_AS_NAME));
    jfrf_collect(c, "shutdown.site", jfrf_site_of(c->sites, only.event).line);
}

const struct jfrf_collector jfrf_shutdown_collector = {stats, read_all};
