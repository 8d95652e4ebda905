#include "analysis/lost_time.h"
#include "profile/class_lookup.h"

/* As for GC pauses. A healthy JVM stays under 1%, or under 5% on a machine that is full. */
static const double least_share = 0.1;

/* In a very short recording, one agent that loads is a large share. */
static const double least_stopped_ns = 500e6;

/* A long recording's mean hides a bad stretch, and one stop that times requests out. */
static const double least_peak_share = 0.25, least_longest_ns = 1e9;

/* A thread that is off its core reaches a safepoint about one time slice late. */
static const double time_slice_ns = 10e6;

/* With fewer, a rare call elsewhere could be taken for the frequent one. */
enum { FEWEST_SAMPLES = 5 };

static const char *advise_on_operation(const char *operation)
{
    static const char *const advice[][2] = {
        {"ThreadDump", "Something calls Thread.getAllStackTraces(), getStackTrace() or "
                       "ThreadMXBean. Call it less often, or for fewer threads and frames."},
        {"StackTrace", "An agent samples stacks through JVMTI. Make it sample less often."},
        {"PrintThreads", "Something runs jstack, jcmd Thread.print or kill -3. Run it less often."},
        {"FindDeadlocks", "A health check looks for deadlocks. Run it less often."},
        {"Heap", "A tool dumps or inspects the heap. Do that to a JVM that takes no load."},
        {"RedefineClasses", "An agent retransforms classes. Narrow what it instruments."},
        {"Bias", "Turn biased locking off (-XX:-UseBiasedLocking)."},
        {"Deoptimize", "Compiled code is being thrown away. Look for endless class loading and "
                       "retargeted call sites."},
    };
    for (size_t i = 0; i < JFRF_COUNT(advice); i++)
        if (strstr(operation, advice[i][0]))
            return advice[i][1];
    return "Find what asks for it, and make that rarer.";
}

/* Without strip mining, which came in JDK 10, a loop checks for a safepoint at every turn. */
static const char *advise_on_reaching(struct jfrf_rule_input *c)
{
    return jfrf_phrase(
        c,
        "All threads wait for one that is in a long counted loop or array copy, or gets no CPU. "
        "-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=100 names it, and "
        "-XX:+UseCountedLoopSafepoints%s lets loops stop. See jfrframes events --event "
        "SafepointBegin.",
        jfrf_java_release(c->input->recording.jvm) >= 10 ? " -XX:LoopStripMiningIter=1000" : "");
}

/* The costliest in a stat by caller and operation, or NULL. */
static const struct jfrf_count *caller_in(const struct jfrf_rule_input *c, const char *stat,
                                          const struct jfrf_count *operation)
{
    JFRF_EACH(each, *jfrf_stat_counts(c->stats, stat))
        if (each->key.number == (int64_t)operation->key.symbol && each->key.symbol)
            return each;
    return NULL;
}

static const char *describe_caller(struct jfrf_rule_input *c, const struct jfrf_count *operation)
{
    const struct jfrf_count *thread = caller_in(c, "safepoints.main_callers", operation),
                            *pool = caller_in(c, "safepoints.callers", operation);
    if (thread && thread->amount.weight > operation->amount.weight / 2)
        return jfrf_phrase(c, ", chiefly for the thread \"%s\"",
                           jfrf_name_of(c, (uint32_t)thread->key.symbol));
    return pool ? jfrf_phrase(c, ", chiefly for threads named \"%s\"",
                              jfrf_name_of(c, (uint32_t)pool->key.symbol))
                : "";
}

static const char *describe_operation(struct jfrf_rule_input *c, const struct jfrf_count *operation)
{
    return jfrf_phrase(c, "%s went on %s %s operation%s%s",
                       jfrf_duration(operation->amount.weight).text,
                       jfrf_grouped(operation->amount.count).text,
                       jfrf_name_of(c, (uint32_t)operation->key.symbol),
                       jfrf_plural(operation->amount.count), describe_caller(c, operation));
}

static const char *describe_site(struct jfrf_rule_input *c, const struct jfrf_count *operation)
{
    const char *site = jfrf_main_site(c, "safepoints.dump_sites", FEWEST_SAMPLES);
    if (!site || !jfrf_equal(jfrf_name_of(c, (uint32_t)operation->key.symbol), "ThreadDump"))
        return "";
    return jfrf_phrase(c, " Most of the CPU and allocation samples in such calls are at %s.", site);
}

/* A collector that cannot keep up asks for safepoints without rest, and ordinary delays add up. A
 * thread that is slow to stop costs each collection far more. */
static bool comes_of_many_collections(const struct jfrf_rule_input *c, uint64_t operating,
                                      uint64_t reaching, int64_t longest)
{
    return operating < reaching && (double)operating < least_stopped_ns &&
           (double)longest < least_longest_ns &&
           (double)reaching < time_slice_ns * (double)jfrf_stat_sum(c, "gc.collections").count;
}

static bool apply(struct jfrf_rule_input *c)
{
    const double span = jfrf_event_clock_ns(c);
    /* The JDK's settings record safepoints whenever they record collections. */
    if (!jfrf_stat(c->stats, "safepoints.stops_over_time") || span <= 0)
        return jfrf_stat_or(c->stats, "settings.records_gc", false);

    const jfrf_counts *operations = jfrf_stat_counts(c->stats, "safepoints.operations");
    const uint64_t operating = jfrf_counts_sum(operations).weight,
                   reaching = (uint64_t)jfrf_stat_or(c->stats, "safepoints.reaching_ns", 0),
                   stopped = jfrf_add_weights(operating, reaching);
    const int64_t longest = jfrf_stat_or(c->stats, "safepoints.longest_ns", 0);
    const double share = JFRF_MIN((double)stopped / span, 1),
                 peak = jfrf_time_lost_in(c, "safepoints.stops_over_time").peak_share;
    if ((double)stopped < least_stopped_ns ||
        (share < least_share && peak < least_peak_share && (double)longest < least_longest_ns))
        return true;

    const struct jfrf_count *worst = operating > reaching ? operations->items : NULL;
    const struct jfrf_rule_finding finding = {
        .cost = share,
        .cause =
            comes_of_many_collections(c, operating, reaching, longest) ? "allocation-stalls" : NULL,
        .figures = JFRF_FIGURES({"share", share}, {"operations_ns", (double)operating},
                                {"reaching_ns", (double)reaching},
                                {"longest_pause_ns", (double)longest}, {"peak_share", peak}),
        .message = jfrf_phrase(
            c,
            "Apart from GC pauses, safepoints stop the application for at least %s of the time%s, "
            "and for up to %s at once: %s.%s",
            jfrf_percent(share).text,
            peak >= least_peak_share && peak >= 2 * share
                ? jfrf_phrase(c, " (%s at worst)", jfrf_percent(peak).text)
                : "",
            jfrf_duration((uint64_t)JFRF_MAX(longest, 0)).text,
            worst ? describe_operation(c, worst)
                  : jfrf_phrase(c, "%s was time to safepoint", jfrf_duration(reaching).text),
            worst ? describe_site(c, worst) : ""),
        .advice =
            worst ? jfrf_phrase(c, "%s See jfrframes events --event ExecuteVMOperation.",
                                advise_on_operation(jfrf_name_of(c, (uint32_t)worst->key.symbol)))
                  : advise_on_reaching(c),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_vm_pauses_rule = {
    .code = "vm-pauses",
    .is_warning = true,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .events = JFRF_WORDS("jdk.SafepointBegin", "jdk.ExecuteVMOperation"),
    .explains = JFRF_WORDS("unsampled-cpu"),
};
