#include "analysis/stuck.h"
#include "analysis/wait_load.h"

/* One thread that waits is a coordinator, or is held back on purpose. */
static const double least_threads = 1.5, least_share = 0.2;

/* Tasks queue only if far more threads wait for results than work on them. */
static const double least_waiters_per_worker = 2;

struct workers {
    uint32_t pool; /* the busiest but for the one that waits; 0 if none waits inside its tasks */
    double threads;
};

static struct workers find_workers(const struct jfrf_rule_input *c, uint32_t waiters)
{
    JFRF_EACH(count, *jfrf_stat_counts(c->stats, "waits.busy_by_pool"))
        if (count->key.symbol && count->key.symbol != waiters)
            return (struct workers){(uint32_t)count->key.symbol,
                                    (double)count->amount.weight / 1e9 / jfrf_seconds(c)};
    return (struct workers){0};
}

/* Virtual threads and threads that only compute have no busy time of their own. */
static double other_workers(const struct jfrf_rule_input *c, uint32_t waiters)
{
    const jfrf_recording *r = &c->input->recording;
    double in_io = 0;
    JFRF_EACH(count, *jfrf_stat_counts(c->stats, "waits.io_by_pool"))
        in_io += count->key.symbol != waiters ? (double)count->amount.weight / 1e9 : 0;
    return JFRF_MAX(in_io / jfrf_seconds(c), jfrf_cores_used(r));
}

static bool is_queueing(struct jfrf_rule_input *c, const struct jfrf_wait_site *site)
{
    if (site->kind != JFRF_RESULT_WAIT || jfrf_seconds(c) <= 0)
        return site->kind != JFRF_RESULT_WAIT;
    const double of_pool = find_workers(c, site->pool).threads,
                 others = other_workers(c, site->pool);
    return (double)site->amount.weight / 1e9 / jfrf_seconds(c) >=
           least_waiters_per_worker * JFRF_MAX(of_pool, others);
}

/* The heaviest site at which a pool's threads wait inside their tasks. */
static struct jfrf_wait_site work_of(const struct jfrf_rule_input *c, uint32_t pool)
{
    JFRF_EACH(count, *jfrf_stat_counts(c->stats, "waits.sites")) {
        const struct jfrf_wait_site site =
            jfrf_describe_site(c->stats, &c->profile->symbols, count);
        if (site.kind && site.pool == pool)
            return site;
    }
    return (struct jfrf_wait_site){0};
}

static bool raise_for_results(struct jfrf_rule_input *c, const struct jfrf_wait_load *load)
{
    const struct workers workers = find_workers(c, load->site.pool);
    const struct jfrf_wait_site work = work_of(c, workers.pool);
    /* A lone sleeper may as well be a timer. */
    const bool is_known = work.kind && (work.kind != JFRF_SLEEP || workers.threads > 1.5) &&
                          (double)work.amount.weight / 1e9 >= jfrf_seconds(c) / 2;
    const char *pool =
        is_known
            ? jfrf_phrase(
                  c, " The busiest other pool is %s, with %s threads at work, mostly %s%s, at %s.",
                  jfrf_name_of(c, workers.pool), jfrf_fixed(workers.threads, 0).text,
                  jfrf_wait_kinds[work.kind].activity, jfrf_target_phrase(c, &work), work.line)
            : "";
    const struct jfrf_rule_finding finding = {
        .message = jfrf_phrase(c, "%s%s",
                               jfrf_wait_phrase(c, load, "wait for another thread's result"), pool),
        .advice =
            "Far fewer threads work on those tasks than wait for them. Make the tasks shorter, or "
            "give their pool more threads if they don't need the CPU. See --profile lock.",
        .explains =
            is_known && jfrf_wait_kinds[work.kind].wait_class == JFRF_IO_CLASS ? "slow-io" : NULL,
    };
    return jfrf_raise_wait(c, load, finding);
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_wait_load load = jfrf_worst_wait(c, JFRF_POOL_CLASS, is_queueing);
    if (!jfrf_wait_is_costly(&load, least_threads, least_share))
        return jfrf_raise_stuck(c, JFRF_POOL_CLASS) || jfrf_knows_waits(c);
    if (load.site.kind == JFRF_RESULT_WAIT)
        return raise_for_results(c, &load);
    const bool is_queue = load.site.kind == JFRF_QUEUE_WAIT,
               may_limit_rate = load.site.kind == JFRF_PERMIT_WAIT && !*load.site.holder;
    const char *verb = load.site.kind == JFRF_PERMIT_WAIT ? "wait for a semaphore's permit"
                       : is_queue ? "wait to take from a queue that they use as a pool"
                                  : "wait to borrow from a pool";
    const struct jfrf_rule_finding finding = {
        .message = jfrf_phrase(c, "%s%s", jfrf_wait_phrase(c, &load, verb),
                               jfrf_holder_phrase(c, &load.site, "Those that have one are")),
        /* By its stack alone, the lock profile may take such a wait to be for work. */
        .advice = jfrf_phrase(c,
                              "%s each back sooner, and before any slow call. Allow more only if "
                              "what they protect can take the load. See %s.",
                              may_limit_rate ? "Unless it limits a rate on purpose, give" : "Give",
                              is_queue ? "--event jdk.ThreadPark" : "--profile lock"),
        .explains = jfrf_holder_is_in_io(c, &load.site) ? "slow-io" : NULL,
    };
    return jfrf_raise_wait(c, &load, finding);
}

const struct jfrf_rule jfrf_pool_exhausted_rule = {
    .code = "pool-exhausted",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .is_about_waits = true,
    .events = JFRF_WORDS("jdk.ThreadPark"),
};
