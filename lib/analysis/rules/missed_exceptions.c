#include "analysis/rule.h"
#include "profile/class_lookup.h"

/* The counter and the events are not read at the same moments. */
static const double most_recorded = 0.9;
enum { FEWEST_MISSED = 20 };

/* Most recordings have the events off, and a trickle of exceptions is not worth a word. This is
 * the rate from which JDK 25 throttles them. */
enum { LEAST_RATE = 100, FEWEST_UNRECORDED = 1000 };

static const char *advise(struct jfrf_rule_input *c)
{
    return jfrf_phrase(
        c, "To record them all, at a cost in speed and file size, %s.",
        jfrf_advice_for(JFRF_PROFILE_EXCEPTIONS, jfrf_java_release(c->input->recording.jvm)));
}

/* Without the counter, there is only the sign that I/O has. */
static bool judge_by_rate(struct jfrf_rule_input *c, const struct jfrf_count *throttle)
{
    if (!throttle || !throttle->amount.weight)
        return throttle;
    const struct jfrf_rule_finding finding = {
        .message =
            jfrf_phrase(c,
                        "jdk.JavaExceptionThrow was at or near the JVM's throttle of %s. The "
                        "exceptions profile is a lower bound, and its shares understate bursts.",
                        jfrf_name_of(c, throttle->key.number)),
        .advice = advise(c),
    };
    return jfrf_raise(c, finding);
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_count *throttle =
        jfrf_count_named(jfrf_stat_counts(c->stats, "throttle.at_limit_ns"), &c->profile->symbols,
                         "jdk.JavaExceptionThrow");
    const double seconds = (double)jfrf_stat_or(c->stats, "exceptions.counted_ns", 0) / 1e9;
    if (seconds <= 0)
        return judge_by_rate(c, throttle);
    const int64_t created = jfrf_stat_or(c->stats, "exceptions.created", 0);
    const int64_t events = jfrf_stat_or(c->stats, "exceptions.events", 0);
    const double rate = (double)created / seconds;
    if (events
            ? (double)events > most_recorded * (double)created || created - events < FEWEST_MISSED
            : rate < LEAST_RATE || created < FEWEST_UNRECORDED) {
        /* A burst before the counter's first reading, or after its last, is unknown to it. */
        if (created < events)
            judge_by_rate(c, throttle);
        return true;
    }
    const struct jfrf_rule_finding finding = {
        .cost = 1 - (double)events / (double)created,
        .figures = JFRF_FIGURES({"least_exceptions", (double)created},
                                {"exceptions_per_second", rate}, {"events", (double)events}),
        .message = jfrf_phrase(
            c, "The JVM counted at least %s exceptions, %s a second, but %s.",
            jfrf_grouped((uint64_t)created).text, jfrf_grouped(jfrf_rounded(rate)).text,
            !events    ? "jdk.JavaExceptionThrow, which tells where, was off"
            : throttle ? jfrf_phrase(c,
                                     "throttled their events to %s and kept %s. The exceptions "
                                     "profile has only those, and its shares understate bursts",
                                     jfrf_name_of(c, throttle->key.number),
                                     jfrf_grouped((uint64_t)events).text)
                       : jfrf_phrase(c, "the exceptions profile has only %s events",
                                     jfrf_grouped((uint64_t)events).text)),
        .advice = advise(c),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_missed_exceptions_rule = {
    .code = "missed-exceptions",
    .is_moot_as_symptom = true,
    .apply = apply,
};
