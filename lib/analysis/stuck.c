#include "analysis/stuck.h"

#include "analysis/crowding.h"
#include "analysis/wait_load.h"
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

/* "waiting for a lock, at Till.pay:5 from Shop.order:9. Its holder, ..." */
static const char *describe_wait(struct jfrf_rule_input *c, enum jfrf_wait_kind kind)
{
    const char *caller = jfrf_text_in(c, "stuck.caller"), *holder = jfrf_text_in(c, "stuck.holder");
    const char *held =
        *holder ? jfrf_phrase(c, " %s, %s.",
                              kind == JFRF_LOCK_WAIT ? "Its holder" : "A likely holder", holder)
                : "";
    return jfrf_phrase(c, "%s, at %s%s%s.%s", jfrf_wait_kinds[kind].activity,
                       jfrf_text_in(c, "stuck.line"), *caller ? JFRF_CALLED_FROM : "", caller,
                       held);
}

/* How many of the pool's threads were in no recorded wait, on average. */
static double unrecorded_threads(const struct jfrf_rule_input *c, int64_t of_pool)
{
    const uint32_t pool = (uint32_t)jfrf_stat_or(c->stats, "stuck.pool_of_waits", 0);
    const double recorded_ns = jfrf_seconds(c) * 1e9,
                 alive_ns = (double)jfrf_pool_ns(c, "waits.alive_by_pool", pool);
    double ns = alive_ns > 0 ? alive_ns : (double)of_pool * recorded_ns;
    for (enum jfrf_wait_class each = 0; each < JFRF_WAIT_CLASSES; each++)
        ns -= (double)jfrf_pool_ns(c, jfrf_wait_classes[each].by_pool, pool);
    return recorded_ns > 0 ? ns / recorded_ns : 0;
}

static uint64_t count_recorded_waits(const struct jfrf_rule_input *c, enum jfrf_wait_kind kind)
{
    JFRF_EACH(count, *jfrf_stat_counts(c->stats, "waits.sites")) {
        const struct jfrf_wait_site site =
            jfrf_describe_site(c->stats, &c->profile->symbols, count);
        if (site.kind == kind && jfrf_equal(site.line, jfrf_text_in(c, "stuck.line")))
            return site.amount.count;
    }
    return 0;
}

/* What shows that the last dump is no chance; or NULL. On a full machine, threads pile up for a
 * moment whenever a holder loses its processor. */
static const char *describe_support(struct jfrf_rule_input *c, enum jfrf_wait_kind kind,
                                    int64_t earlier)
{
    enum { FEWEST_WAITS = 20 };
    if (earlier)
        return jfrf_phrase(
            c, "In a dump %s earlier, %s waited there.",
            seconds_rounded_down(jfrf_stat_or(c->stats, "stuck.between_dumps_ns", 0)).text,
            jfrf_grouped((uint64_t)earlier).text);
    const uint64_t waits = count_recorded_waits(c, kind);
    return waits >= FEWEST_WAITS && (double)waits >= jfrf_seconds(c) &&
                   !jfrf_machine_was_full(c->stats)
               ? jfrf_phrase(c, "The JVM recorded %s waits there.", jfrf_grouped(waits).text)
               : NULL;
}

/* Where events cover the pool's time, they tell more than a dump does. */
static bool raise_for_line(struct jfrf_rule_input *c, enum jfrf_wait_kind kind, int64_t threads,
                           int64_t of_pool)
{
    const int64_t earlier = JFRF_MAX(jfrf_stat_or(c->stats, "stuck.earlier_threads", 0), 0);
    const double fewer = (double)(earlier ? JFRF_MIN(threads, earlier) : threads);
    const char *support = describe_support(c, kind, earlier);
    if (!support || unrecorded_threads(c, of_pool) < fewer / 2)
        return false;
    const struct jfrf_rule_finding finding = {
        .cost = fewer / ((double)of_pool + 1),
        .figures = JFRF_FIGURES({"dumped_threads", (double)threads},
                                {"earlier_dumped_threads", earlier ? (double)earlier : -1},
                                {"pool_threads", (double)of_pool}),
        .message =
            jfrf_phrase(c,
                        "In the last thread dump, %s of the %s threads of %s are %s %s The tables "
                        "have only the waits that were long enough to be recorded.",
                        jfrf_grouped((uint64_t)threads).text, jfrf_grouped((uint64_t)of_pool).text,
                        jfrf_text_in(c, "stuck.pool"), describe_wait(c, kind), support),
        .advice = jfrf_phrase(c, "%s See `events --event ThreadDump`.",
                              kind == JFRF_LOCK_WAIT
                                  ? "Do less while holding the lock, or split it."
                                  : "Give each back sooner. Allow more only if what they protect "
                                    "can take the load."),
    };
    return jfrf_raise(c, finding);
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
    if (jfrf_stat_or(c->stats, "stuck.is_in_line", false))
        return raise_for_line(c, kind, threads, of_pool);
    const char *pool = jfrf_text_in(c, "stuck.pool");
    const char *whose = *pool ? jfrf_phrase(c, "of the %s threads of %s",
                                            jfrf_grouped((uint64_t)of_pool).text, pool)
                              : "threads";
    const struct jfrf_rule_finding finding = {
        .cost = (double)threads / ((double)of_pool + 1),
        .figures = JFRF_FIGURES({"least_stuck_threads", (double)threads},
                                {"least_stuck_ns", ns ? (double)ns : -1},
                                {"pool_threads", *pool ? (double)of_pool : -1}),
        .message = jfrf_phrase(
            c, "In the last thread dump, %s %s %s, %s", jfrf_grouped((uint64_t)threads).text, whose,
            since_when(c, ns, jfrf_stat_or(c->stats, "stuck.quiet_ns", 0)), describe_wait(c, kind)),
        .advice = jfrf_phrase(c, "%s See `events --event ThreadDump`.",
                              advise(kind, *jfrf_text_in(c, "stuck.holder"))),
    };
    return jfrf_raise(c, finding);
}
