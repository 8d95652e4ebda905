#include "analysis/stuck.h"
#include "analysis/wait_load.h"

/* Two threads that take turns at one lock come to just under one that waits. Below a fifth of their
 * busy time, something else is why tasks are slow. */
static const double least_threads = 0.5, least_share = 0.2;

static const char *advise(const struct jfrf_wait_site *site)
{
    if (*site->holder && !jfrf_starts_with(site->holder, "running"))
        return "Move the slow call out of the lock. See --profile lock.";
    return "Do less while holding the lock, or split it. See --profile lock.";
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_wait_load load = jfrf_worst_wait(c, JFRF_LOCK_CLASS, NULL);
    if (!jfrf_wait_is_costly(&load, least_threads, least_share))
        return jfrf_raise_stuck(c, JFRF_LOCK_CLASS) || jfrf_knows_waits(c);
    const char *verb = jfrf_phrase(c, "wait for a lock%s", jfrf_target_phrase(c, &load.site));
    const struct jfrf_rule_finding finding = {
        .message = jfrf_phrase(c, "%s%s", jfrf_wait_phrase(c, &load, verb),
                               jfrf_holder_phrase(c, &load.site, "Its holder is")),
        .advice = advise(&load.site),
        .explains = jfrf_holder_is_in_io(c, &load.site) ? "slow-io" : NULL,
    };
    return jfrf_raise_wait(c, &load, finding);
}

const struct jfrf_rule jfrf_lock_contention_rule = {
    .code = "lock-contention",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .is_about_waits = true,
    .events = JFRF_WORDS("jdk.JavaMonitorEnter", "jdk.ThreadPark"),
};
