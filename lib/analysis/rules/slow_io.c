#include "analysis/stuck.h"
#include "analysis/wait_load.h"
#include "profile/class_lookup.h"

/* Every service does some I/O. At half of its tasks' time, nothing else can be the larger cost. */
static const double least_threads = 0.5, least_share = 0.5;

/* An estimate from a few dozen samples can be a third too high. */
static const double least_estimated_share = 2.0 / 3;

/* A write to a socket only copies. On a busy machine it lasts until the thread runs again. */
static const uint64_t least_mean_write_ns = 50 * JFRF_MILLISECOND;

/* Below this, the number of calls is more likely the fault than their speed. */
static const uint64_t short_call_ns = 20 * JFRF_MILLISECOND;

enum { FIRST_WITH_THROTTLE = 25 };

static uint64_t mean_ns(jfrf_amount amount)
{
    return amount.weight / JFRF_MAX(amount.count, 1U);
}

/* A library's own threads use sockets for its housekeeping, and to wait for requests. */
static bool is_of_task(struct jfrf_rule_input *c, const struct jfrf_wait_site *site)
{
    (void)c;
    return site->kind == JFRF_FILE_ACCESS ||
           (site->is_own &&
            (site->kind != JFRF_SOCKET_WRITE || mean_ns(site->amount) >= least_mean_write_ns));
}

static const char *advise(const struct jfrf_wait_load *load)
{
    if (load->site.kind == JFRF_REPLY_WAIT)
        return "Find out why the peer is slow, or ask it less often. See --profile lock.";
    if (mean_ns(load->amount) < short_call_ns)
        return "The calls are short and many: batch, buffer or cache them. See --profile io.";
    if (load->site.kind == JFRF_FILE_ACCESS)
        return "Read, write or sync less, or do it off these threads. See --profile io.";
    return "Find out why the peer is slow, or ask it less often. See --profile io.";
}

/* Samples name no peer or path, and the few events at that line may be of another. */
static bool raise_for_short_calls(struct jfrf_rule_input *c, const struct jfrf_wait_load *load,
                                  const char *callers)
{
    const bool is_file =
        load->site.kind == JFRF_SHORT_FILE_ACCESS || load->site.kind == JFRF_FILE_ACCESS;
    const unsigned release = jfrf_java_release(c->input->recording.jvm);
    const struct jfrf_rule_finding finding = {
        .message = jfrf_phrase(
            c, "%s Many of these calls left no event, so their %s was not recorded%s.%s",
            jfrf_wait_phrase(c, load, is_file ? "are in file I/O" : "are in socket reads"),
            is_file ? "path" : "peer",
            load->rare_target ? jfrf_phrase(c, "; the others went to %s", load->rare_target) : "",
            callers),
        .advice = jfrf_phrase(
            c,
            "The calls are short and many: batch, buffer or cache them. To record each, at a cost, "
            "set the threshold of %s to 0 ms%s. See --profile native.",
            is_file ? "jdk.FileRead, jdk.FileWrite and jdk.FileForce" : "jdk.SocketRead",
            release >= FIRST_WITH_THROTTLE ? " and the throttle to off" : ""),
    };
    return jfrf_raise_wait(c, load, finding);
}

static bool is_costly(const struct jfrf_wait_load *load)
{
    return jfrf_wait_is_costly(load, least_threads,
                               load->is_estimate ? least_estimated_share : least_share);
}

/* A JVM may call itself, as in a load test. The threads that serve those calls then wait about as
 * often as the callers do, and for most of the same time. */
static bool serves(const struct jfrf_wait_load *inner, const struct jfrf_wait_load *callers)
{
    const double part = (double)inner->amount.weight / (double)JFRF_MAX(callers->amount.weight, 1U);
    return (callers->site.kind == JFRF_REPLY_WAIT || callers->site.is_local) && part >= 0.5 &&
           part <= 1.1 && (inner->is_estimate || inner->amount.count >= callers->amount.count / 2);
}

static const char *describe_callers(struct jfrf_rule_input *c, const struct jfrf_wait_load *callers)
{
    return jfrf_phrase(
        c, " The threads of %s spend %s waiting for a peer, which may be this JVM, at %s.",
        jfrf_name_of(c, callers->site.pool), jfrf_summed_duration(callers->amount.weight).text,
        callers->site.line);
}

/* The rule on the waits of those that serve the calls, or NULL. */
static const char *cause_within(struct jfrf_rule_input *c, const struct jfrf_wait_load *callers)
{
    const struct jfrf_wait_load at_lock = jfrf_worst_wait_outside(c, JFRF_LOCK_CLASS, NULL,
                                                                  callers->site.pool),
                                at_pool = jfrf_worst_wait_outside(c, JFRF_POOL_CLASS, NULL,
                                                                  callers->site.pool);
    return serves(&at_lock, callers)   ? "lock-contention"
           : serves(&at_pool, callers) ? "pool-exhausted"
                                       : NULL;
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_wait_load worst = jfrf_worst_wait(c, JFRF_IO_CLASS, is_of_task),
                                inner = jfrf_worst_wait_outside(c, JFRF_IO_CLASS, is_of_task,
                                                                worst.site.pool);
    const bool is_inner = serves(&inner, &worst) && is_costly(&inner);
    const struct jfrf_wait_load load = is_inner ? inner : worst;
    const char *callers = is_inner ? describe_callers(c, &worst) : "";
    if (!is_costly(&load))
        return jfrf_raise_stuck(c, JFRF_IO_CLASS) ||
               (jfrf_knows_waits(c) && jfrf_has_jvm_chunks(c->stats));
    if (load.is_estimate)
        return raise_for_short_calls(c, &load, callers);
    const char *verb =
        jfrf_phrase(c, "are %s%s", jfrf_wait_kinds[load.site.kind].activity,
                    load.site.kind == JFRF_REPLY_WAIT ? "" : jfrf_target_phrase(c, &load.site));
    const struct jfrf_rule_finding finding = {
        .message = jfrf_phrase(c, "%s%s", jfrf_wait_phrase(c, &load, verb), callers),
        .advice = advise(&load),
        .cause = cause_within(c, &load),
    };
    return jfrf_raise_wait(c, &load, finding);
}

const struct jfrf_rule jfrf_slow_io_rule = {
    .code = "slow-io",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .is_about_waits = true,
    .events = JFRF_WORDS("jdk.SocketRead"),
};
