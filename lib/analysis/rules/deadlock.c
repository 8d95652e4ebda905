#include "analysis/rule.h"

/* The JVM has proved the cycle, so there is no threshold. */
static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_aggregate *seen = jfrf_stat(c->stats, "deadlocks.first_seen_ns");
    if (!seen)
        return jfrf_stat(c->stats, "deadlocks.dumps");
    const char *waits = jfrf_text_in(c, "deadlocks.description");
    const int64_t cycles = jfrf_stat_or(c->stats, "deadlocks.cycles", -1),
                  threads = jfrf_stat_or(c->stats, "deadlocks.stuck_threads", 0);
    const uint64_t stuck = (uint64_t)JFRF_MAX(threads, 1);
    const struct jfrf_rule_finding finding = {
        .cost = 1,
        .figures = JFRF_FIGURES({"cycles", (double)cycles}, {"least_stuck_threads", (double)stuck}),
        .message = jfrf_phrase(
            c, "At least %s thread%s stuck in %s, first seen at %s s%s%s.",
            jfrf_grouped(stuck).text, stuck == 1 ? " is" : "s are",
            cycles > 1 ? jfrf_phrase(c, "%s deadlocks", jfrf_grouped((uint64_t)cycles).text)
                       : "a deadlock",
            jfrf_fixed(jfrf_seconds_into(c, (double)seen->scalar.value), 0).text,
            !*waits      ? ""
            : cycles > 1 ? ". In the first, "
                         : ": ",
            waits),
        .advice = jfrf_phrase(c,
                              "Each holds a lock that another needs. Take these locks in one order "
                              "everywhere, or one at a time. See jfrframes events --event %s.",
                              cycles < 0 ? "DeadlockedThread" : "ThreadDump"),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_deadlock_rule = {
    .code = "deadlock",
    .is_warning = true,
    .urgency = JFRF_FAILED,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .events = JFRF_WORDS("jdk.ThreadDump"),
    .evidence = "no thread dump: set the period of jdk.ThreadDump to everyChunk",
    .explains = JFRF_WORDS("lock-contention", "pool-exhausted", "idle"),
};
