#include "analysis/tiers.h"

static const double high = 0.4;     /* a healthy start is above this for less than a second */
static const double settled = 0.15; /* well above a warm JVM's 3%, even in a slice of few samples */
static const double least_cost = 0.1; /* of all samples: every JVM warms up, and it must matter */

/* The first slice from which the share stays low; `slice_count` if it never does. */
static size_t find_settling(const struct jfrf_cpu_summary *cpu)
{
    size_t first = cpu->slice_count;
    while (first && (jfrf_interpreted_between(cpu, first - 1, first) <= settled ||
                     cpu->slices[first - 1].interpreted < 5))
        first--;
    return first;
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_cpu_summary *cpu = c->cpu;
    size_t count = cpu->slice_count, settling = find_settling(cpu), fifth = (count + 4) / 5;
    if (count < 3)
        return false;
    double start =
        jfrf_interpreted_between(cpu, 0, JFRF_MAX(JFRF_MIN(fifth, settling / 2), (size_t)1));
    double end = jfrf_interpreted_between(cpu, count - fifth, count);
    if (start < high || end > start / 2.5 || jfrf_interpreted_share(c) - end < least_cost)
        return true;

    const char *outcome = "had not settled by the end",
               *advice = "Record for longer, and judge speed only once it has.";
    if (settling < count) {
        /* --from counts from the recording's start, even if this is a window of it. */
        int64_t after_ms = cpu->slices[settling].start_ms -
                           jfrf_stat_or(c->stats, "recording.start_ns", 0) / JFRF_MILLISECOND;
        long long seconds = (JFRF_MAX(after_ms, 0) + 999) / 1000;
        outcome = jfrf_phrase(c, "settled after %lld s", seconds);
        advice = jfrf_phrase(
            c,
            "Use --from %llds for the steady state. If the start itself matters, warm the JVM up "
            "before it takes load, or try an AOT cache (JDK 25).",
            seconds);
    }
    const struct jfrf_rule_finding finding = {
        .cost = jfrf_interpreted_share(c),
        .view = {JFRF_PROFILE_CPU, .from_ms = settling < count ? cpu->slices[0].start_ms : 0,
                 .to_ms = settling < count ? cpu->slices[settling].start_ms : 0},
        .figures = JFRF_FIGURES({"interpreted_share", jfrf_interpreted_share(c)},
                                {"start_share", start}, {"end_share", end}),
        .message = jfrf_phrase(c,
                               "The JVM is warming up: the interpreted share falls from %s to %s, "
                               "and %s. Overall, %s of the samples are interpreted.",
                               jfrf_percent(start).text, jfrf_percent(end).text, outcome,
                               jfrf_percent(jfrf_interpreted_share(c)).text),
        .advice = advice,
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_warm_up_rule = {
    .code = "warm-up",
    .is_warning = true,
    .needs = JFRF_NEEDS_TIERS,
    .apply = apply,
    .explains = JFRF_WORDS("unsampled-cpu"),
};
