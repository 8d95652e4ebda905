#include "analysis/rule.h"
#include "analysis/wait_sites.h"

/* An idle JVM's timers, with a recorder running, use up to about a tenth of a core. */
static const double most_cores = 0.15;

/* The first reading, a second in, says little. */
enum { FEWEST_SECONDS = 2 };

/* They have no lives on record. */
static bool has_virtual_threads(const struct jfrf_rule_input *c)
{
    for (size_t each = 0; each < JFRF_WAIT_CLASSES; each++)
        JFRF_EACH(pool, *jfrf_stat_counts(c->stats, jfrf_wait_classes[each].by_pool))
            if (pool->key.symbol && !jfrf_weight_by_name(c->stats, &c->profile->symbols,
                                                         "waits.alive_by_pool", pool->key.symbol))
                return true;
    return false;
}

static const char *advise(struct jfrf_rule_input *c)
{
    if (has_virtual_threads(c))
        return "If it is slow, it is waiting. The JVM records no parks of unpinned virtual "
               "threads, as at a ReentrantLock: `jcmd PID Thread.dump_to_file FILE` shows where "
               "they stand.";
    static const jfrf_profile_kind kinds[] = {JFRF_PROFILE_WALL, JFRF_PROFILE_LOCK, JFRF_PROFILE_IO,
                                              JFRF_PROFILE_NATIVE};
    const char *list = "", *last = NULL;
    for (size_t i = 0; i < JFRF_COUNT(kinds); i++) {
        if (!jfrf_has_profile(c, kinds[i]))
            continue;
        if (last)
            list = jfrf_phrase(c, "%s%s%s", list, *list ? ", " : "", last);
        last = jfrf_profile_kind_name(kinds[i]);
    }
    return last ? jfrf_phrase(c, "If it is slow, it is waiting: see --profile %s%s%s.", list,
                              *list ? " or " : "", last)
                : "If it is slow, it is waiting, but the recording has no profile of waits. A "
                  "thread dump shows where.";
}

static bool apply(struct jfrf_rule_input *c)
{
    const jfrf_recording *r = &c->input->recording;
    if (r->cores_user < 0 || jfrf_seconds(c) < FEWEST_SECONDS)
        return false;
    double cores = jfrf_cores_used(r);
    /* Threads that are running were starved, or their load was misread. */
    if (cores >= most_cores || jfrf_sampled_threads(c) >= 2 * most_cores)
        return true;
    const struct jfrf_rule_finding finding = {
        .figures = JFRF_FIGURES({"used_cores", cores}),
        .message = jfrf_phrase(
            c,
            "The process is idle, at %s cores, so even its hottest method costs next to nothing.",
            jfrf_fixed(cores, 2).text),
        .advice = advise(c),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_idle_rule = {
    .code = "idle",
    .is_moot_as_symptom = true,
    .needs = JFRF_NEEDS_UNFILTERED | JFRF_NEEDS_CPU_COUNTED,
    .apply = apply,
};
