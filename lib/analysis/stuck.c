#include "analysis/stuck.h"

#include "request/own_code.h"

static const char *advise(enum jfrf_wait_kind kind, bool has_holder)
{
    if (kind == JFRF_SOCKET_READ)
        return "Find out why the peer doesn't answer, and give the read a timeout.";
    if (kind == JFRF_RESULT_WAIT)
        return "If those tasks are queued for the same pool, they can never start: run them in "
               "another, or don't wait for them.";
    if (kind == JFRF_LOCK_WAIT)
        return has_holder ? "Move that call out of the lock, or give it a timeout."
                          : "Check that every path unlocks it, in a finally block.";
    return has_holder ? "Give each back before any slow call, or give that call a timeout."
                      : "Check that every path gives back what it took, in a finally block.";
}

static struct jfrf_words seconds_rounded_down(int64_t ns)
{
    return jfrf_duration((uint64_t)JFRF_MAX(ns - ns % JFRF_SECOND, 0));
}

/* Short waits leave no event, so threads may have been quiet for longer than they are stuck. */
static const char *since_when(struct jfrf_rule_input *c, int64_t least_ns, int64_t quiet_ns)
{
    if (least_ns >= JFRF_SECOND && least_ns >= quiet_ns / 2)
        return jfrf_phrase(c, "have been stuck for at least %s",
                           seconds_rounded_down(least_ns).text);
    return jfrf_phrase(c, "are stuck, with no CPU sample or finished wait recorded for %s",
                       seconds_rounded_down(quiet_ns).text);
}

bool jfrf_raise_stuck(struct jfrf_rule_input *c, enum jfrf_wait_class wait_class)
{
    const int64_t threads = jfrf_stat_or(c->stats, "stuck.threads", 0);
    const enum jfrf_wait_kind kind =
        jfrf_wait_kind_named(jfrf_bytes_of(jfrf_text_in(c, "stuck.kind")));
    if (threads <= 0 || jfrf_wait_kinds[kind].wait_class != wait_class)
        return false;
    const int64_t of_pool = JFRF_MAX(jfrf_stat_or(c->stats, "stuck.pool_threads", 0), threads),
                  ns = JFRF_MAX(jfrf_stat_or(c->stats, "stuck.least_ns", 0), 0);
    const char *pool = jfrf_text_in(c, "stuck.pool"), *caller = jfrf_text_in(c, "stuck.caller"),
               *holder = jfrf_text_in(c, "stuck.holder");
    const char *whose = *pool ? jfrf_phrase(c, "of the %s threads of %s",
                                            jfrf_grouped((uint64_t)of_pool).text, pool)
                              : "threads";
    const char *held =
        *holder ? jfrf_phrase(c, " %s, %s.",
                              kind == JFRF_LOCK_WAIT ? "Its holder" : "A likely holder", holder)
                : "";
    const struct jfrf_rule_finding finding = {
        .cost = (double)threads / ((double)of_pool + 1),
        .figures = JFRF_FIGURES({"least_stuck_threads", (double)threads},
                                {"least_stuck_ns", ns ? (double)ns : -1},
                                {"pool_threads", *pool ? (double)of_pool : -1}),
        .message = jfrf_phrase(c, "In the last thread dump, %s %s %s, %s, at %s%s%s.%s",
                               jfrf_grouped((uint64_t)threads).text, whose,
                               since_when(c, ns, jfrf_stat_or(c->stats, "stuck.quiet_ns", 0)),
                               jfrf_wait_kinds[kind].activity, jfrf_text_in(c, "stuck.line"),
                               *caller ? JFRF_CALLED_FROM : "", caller, held),
        .advice = jfrf_phrase(c, "%s See `events --event ThreadDump`.", advise(kind, *holder)),
    };
    return jfrf_raise(c, finding);
}
