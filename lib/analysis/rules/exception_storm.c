#include "analysis/gauge.h"
#include "analysis/rule.h"
#include "profile/class_lookup.h"

/* The JVM's sampler misses most of the time that goes into stack traces, so the cost is estimated.
 * One exception takes about 1 us in a shallow stack, and over 10 us under a framework. */
static const double seconds_each = 5e-6;

/* Fewer cost under 3% of a core. A short burst is over before it matters. */
static const double least_rate = 5000, fewest = 20000;

/* The estimate must be this share of the CPU used, or this many cores. The counter also takes the
 * plain Throwables by which loggers learn their caller, so less will do where real exceptions are
 * seen. */
static const double least_share = 0.15, least_share_if_seen = 0.03, least_cores = 0.25;

/* Under this share of the mean, a reading is quiet. Such readings must be a quarter to matter. */
static const double quiet_share = 0.1, most_busy_share = 0.75;

/* A JVM has a few events of its own, and those say nothing of a storm. */
enum { FEWEST_EVENTS = 100 };

static bool was_throttled(const struct jfrf_rule_input *c)
{
    const struct jfrf_count *throttle =
        jfrf_count_named(jfrf_stat_counts(c->stats, "throttle.at_limit_ns"), &c->profile->symbols,
                         "jdk.JavaExceptionThrow");
    return throttle && throttle->amount.weight;
}

/* Empty if it is unknown. */
static const char *describe_events(struct jfrf_rule_input *c)
{
    const struct jfrf_top_sites *top = jfrf_top_sites_of(c, JFRF_PROFILE_EXCEPTIONS);
    if (jfrf_stat_or(c->stats, "exceptions.events", 0) < FEWEST_EVENTS || !top->class_name)
        return "";
    return jfrf_phrase(
        c, " Of those %s, %s are %s%s.", was_throttled(c) ? "that its throttle kept" : "recorded",
        jfrf_percent(top->class_share).text, jfrf_name_of(c, top->class_name),
        top->method ? jfrf_phrase(c, ", and %s were made at %s", jfrf_percent(top->line_share).text,
                                  jfrf_name_of(c, top->site))
                    : "");
}

static const char *describe_samples(struct jfrf_rule_input *c)
{
    const jfrf_counts *sampled = jfrf_stat_counts(c->stats, "exceptions.sampled");
    if (!sampled->count)
        return "";
    const struct jfrf_count *top = sampled->items;
    return jfrf_phrase(c, " At least %s CPU or allocation sample%s caught %s being made%s%s.",
                       jfrf_grouped(top->amount.count).text, jfrf_plural(top->amount.count),
                       jfrf_name_of(c, (uint32_t)top->key.symbol), top->key.number ? " at " : "",
                       jfrf_site_phrase(c, "exceptions.sampled_calls", (uint32_t)top->key.number,
                                        (uint32_t)top->key.symbol, top->amount.weight));
}

static bool sees_exceptions(const struct jfrf_rule_input *c, bool has_events)
{
    const jfrf_counts *sampled = jfrf_stat_counts(c->stats, "exceptions.sampled");
    uint32_t thrown = sampled->count ? (uint32_t)sampled->items->key.symbol : 0;
    if (has_events)
        thrown = jfrf_top_sites_of(c, JFRF_PROFILE_EXCEPTIONS)->class_name;
    return thrown && !jfrf_equal(jfrf_name_of(c, thrown), "java.lang.Throwable");
}

static const char *advise(struct jfrf_rule_input *c, bool has_events)
{
    return jfrf_phrase(
        c, "Test for the case instead of throwing, or throw without a stack trace. %s",
        has_events ? "See --profile exceptions."
                   : jfrf_phrase(c, "To record each site, at a cost, %s.",
                                 jfrf_advice_for(JFRF_PROFILE_EXCEPTIONS,
                                                 jfrf_java_release(c->input->recording.jvm))));
}

/* A mean understates a storm that began late, or that comes and goes. Empty if it is steady. */
static const char *describe_busy_time(struct jfrf_rule_input *c, double seconds)
{
    const struct jfrf_gauge counts = jfrf_levels_of(c->stats, "exceptions.created_over_time");
    const jfrf_amount all = jfrf_stat_sum(c, "exceptions.created_over_time");
    double created = 0, busy_share = 0;
    JFRF_EACH(level, counts) {
        if (level->value > quiet_share * jfrf_share(all.weight, all.count)) {
            created += level->value * level->readings;
            busy_share += level->readings / (double)all.count;
        }
    }
    if (busy_share <= 0 || busy_share > most_busy_share)
        return "";
    return jfrf_phrase(c, " on average, but about %s in the %s that had nearly all of them",
                       jfrf_grouped(jfrf_rounded(created / (busy_share * seconds))).text,
                       jfrf_whole_seconds(busy_share * seconds).text);
}

/* The highest reading, or 0. */
static double most_cores_used(const struct jfrf_rule_input *c)
{
    const struct jfrf_gauge load = jfrf_levels_of(c->stats, "cpu.jvm_over_time");
    double most = 0;
    JFRF_EACH(level, load)
        most = JFRF_MAX(most, level->value);
    return most / 1e6 * (double)jfrf_stat_or(c->stats, "cpu.jvm_processors", 0);
}

static bool apply(struct jfrf_rule_input *c)
{
    const double seconds = (double)jfrf_stat_or(c->stats, "exceptions.counted_ns", 0) / 1e9,
                 created = (double)jfrf_stat_or(c->stats, "exceptions.created", 0);
    if (seconds <= 0)
        return false;
    const struct jfrf_aggregate *series = jfrf_stat(c->stats, "exceptions.created_over_time");
    const double mean = created / seconds,
                 peak = jfrf_series_worst_stretch(series, jfrf_clamp(seconds * 1000)).per_second;
    const bool is_burst = peak > 2 * mean;
    const double rate = is_burst ? peak : mean;
    if (rate < least_rate || created < fewest)
        return true;

    const char *events = describe_events(c);
    const double used = jfrf_cores_used(&c->input->recording);
    const double cores = rate * seconds_each;
    /* The CPU used is a mean, so it says nothing of a burst's share. */
    if (cores < least_cores &&
        (is_burst ||
         cores < used * (sees_exceptions(c, *events) ? least_share_if_seen : least_share)))
        return true;
    const double limit = is_burst ? most_cores_used(c) : used;
    const bool is_overestimate = limit > 0 && cores >= limit;
    const struct jfrf_rule_finding finding = {
        .cost = JFRF_MIN((is_overestimate ? limit : cores) / JFRF_MAX(used, 1), 1),
        .view = jfrf_view_of_top_site(c, JFRF_PROFILE_EXCEPTIONS),
        .figures = JFRF_FIGURES({"least_exceptions", created}, {"exceptions_per_second", mean},
                                {"peak_per_second", peak},
                                {"estimated_cores", is_overestimate ? -1 : cores}),
        .message = jfrf_phrase(
            c, "The JVM counted at least %s exceptions, %s a second%s. %s%s",
            jfrf_grouped(jfrf_rounded(created)).text, jfrf_grouped(jfrf_rounded(rate)).text,
            is_burst ? " in its worst stretch" : describe_busy_time(c, seconds),
            is_overestimate
                ? "That many may take much of the CPU that the process used."
                : jfrf_phrase(c, "Their estimated cost is %s cores%s.", jfrf_fixed(cores, 2).text,
                              is_burst ? " in that stretch" : " on average"),
            *events ? events : describe_samples(c)),
        .advice = advise(c, *events),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_exception_storm_rule = {
    .code = "exception-storm",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .events = JFRF_WORDS("jdk.ExceptionStatistics"),
    .explains = JFRF_WORDS("missed-exceptions", "unsampled-cpu"),
};
