#include "analysis/wait_load.h"
#include "profile/class_lookup.h"

/* There is a carrier for each processor. With a quarter of them held, others start to queue. */
static const double least_share = 0.25;

enum { FIRST_WITH_VIRTUAL_THREADS = 19, FIRST_WITHOUT_MONITOR_PINS = 24 };

static const char *advise(unsigned release)
{
    if (release >= FIRST_WITHOUT_MONITOR_PINS)
        return "On this JDK, native frames and class initializers pin, and synchronized does not. "
               "Move the blocking call out of them. See --event jdk.VirtualThreadPinned.";
    return "On this JDK, a thread that blocks inside synchronized keeps its carrier. Use a "
           "ReentrantLock around that call, or JDK 24 or later. See --event "
           "jdk.VirtualThreadPinned.";
}

static bool apply(struct jfrf_rule_input *c)
{
    const unsigned release = jfrf_java_release(c->input->recording.jvm);
    const double cores = c->input->recording.cores_allowed, carriers = JFRF_MAX(cores, 1);
    struct jfrf_wait_load load = jfrf_worst_wait(c, JFRF_PINNED_CLASS, NULL);
    load.share = JFRF_MIN(load.threads / carriers, 1);
    if (!jfrf_wait_is_costly(&load, least_share * carriers, 0))
        return jfrf_knows_waits(c) || (release && release < FIRST_WITH_VIRTUAL_THREADS);
    const char *verb =
        jfrf_phrase(c, "are pinned to their carriers%s",
                    *load.site.target ? jfrf_phrase(c, " (%s)", load.site.target) : "");
    const struct jfrf_rule_finding finding = {
        .message = jfrf_phrase(c, "%s%s", jfrf_wait_phrase(c, &load, verb),
                               cores > 0 ? jfrf_phrase(c, " By default there are only %s carriers.",
                                                       jfrf_fixed(carriers, 0).text)
                                         : ""),
        .advice = advise(release),
    };
    return jfrf_raise_wait(c, &load, finding);
}

/* A pinned thread is also seen in the wait that pinned it. */
const struct jfrf_rule jfrf_pinned_threads_rule = {
    .code = "pinned-threads",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .is_about_waits = true,
    .events = JFRF_WORDS("jdk.VirtualThreadPinned"),
    .explains = JFRF_WORDS("slow-io", "lock-contention", "pool-exhausted"),
};
