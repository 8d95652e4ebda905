#include "analysis/rule.h"

static const char *count_threads(struct jfrf_rule_input *c, int64_t in_cycles, uint64_t stuck)
{
    if (in_cycles > 1)
        return jfrf_phrase(c, "%s threads are stuck in", jfrf_grouped((uint64_t)in_cycles).text);
    return jfrf_phrase(c, "At least %s thread%s stuck in or behind", jfrf_grouped(stuck).text,
                       stuck == 1 ? " is" : "s are");
}

static const char *count_those_behind(struct jfrf_rule_input *c, int64_t in_cycles, uint64_t stuck)
{
    if (in_cycles <= 1 || stuck <= (uint64_t)in_cycles)
        return "";
    const uint64_t behind = stuck - (uint64_t)in_cycles;
    return jfrf_phrase(c, " At least %s more %s for their locks.", jfrf_grouped(behind).text,
                       behind == 1 ? "thread waits" : "threads wait");
}

/* The JVM has proved the cycle, so there is no threshold. */
static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_aggregate *seen = jfrf_stat(c->stats, "deadlocks.first_seen_ns");
    if (!seen)
        return jfrf_stat(c->stats, "deadlocks.dumps");
    const char *waits = jfrf_text_in(c, "deadlocks.description");
    const int64_t cycles = jfrf_stat_or(c->stats, "deadlocks.cycles", -1),
                  in_cycles = jfrf_stat_or(c->stats, "deadlocks.cycle_threads", -1),
                  threads = jfrf_stat_or(c->stats, "deadlocks.stuck_threads", 0);
    const uint64_t stuck = (uint64_t)JFRF_MAX(threads, 1);
    const struct jfrf_rule_finding finding = {
        .cost = 1,
        .figures = JFRF_FIGURES({"cycles", (double)cycles}, {"cycle_threads", (double)in_cycles},
                                {"least_stuck_threads", (double)stuck}),
        .message = jfrf_phrase(c, "%s %s began some time before the %s at %s s%s%s.%s",
                               count_threads(c, in_cycles, stuck),
                               cycles > 1 ? jfrf_phrase(c, "%s deadlocks, of which one or more",
                                                        jfrf_grouped((uint64_t)cycles).text)
                                          : "a deadlock, which",
                               cycles < 0 ? "check" : "thread dump",
                               jfrf_fixed(jfrf_seconds_into(c, (double)seen->scalar.value), 0).text,
                               !*waits      ? ""
                               : cycles > 1 ? ". In the first, "
                                            : ": ",
                               waits, count_those_behind(c, in_cycles, stuck)),
        .advice = jfrf_phrase(c,
                              "Each thread in a deadlock holds a lock that another needs. Take "
                              "these locks in one order "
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
