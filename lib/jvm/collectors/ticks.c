/* How late the JVM's sampler ticks. On a full machine it waits for a processor like the threads
 * that it samples, so each sample stands for more than its period. */
#include "jvm/collector.h"
#include "jvm/periods.h"

#define SAMPLE "jdk.ExecutionSample"

/* In millionths of the period. Only of chunks in which other processes filled the machine. */
static const struct jfrf_stat stats[] = {
    {"ticks.length_over_time", .type = &jfrf_series},
    {0},
};

/* Even an idle machine does not keep to a shorter period. */
static const int64_t least_period_ns = 10 * JFRF_MILLISECOND;

/* Beyond this, the thread has more likely waited for something. */
static const double most_periods = 6;

/* Looser than what `cpu-starved` asks of a whole stretch. It spares most chunks the pass. */
static bool is_ever_crowded(struct jfrf_open_chunk *open)
{
    JFRF_EACH_EVENT(each, open, "jdk.CPULoad") {
        const double machine = jfrf_real_of(open, each.event, "machineTotal"),
                     jvm = jfrf_real_of(open, each.event, "jvmUser") +
                           jfrf_real_of(open, each.event, "jvmSystem");
        if (machine >= 0.9 && machine - jvm >= 0.5)
            return true;
    }
    return false;
}

/* 0 if it is unknown, or changed. */
static int64_t only_period(struct jfrf_open_chunk *open)
{
    jfrf_periods periods = {0};
    jfrf_read_periods(open, SAMPLE, &periods);
    const int64_t period_ns = periods.count == 1 ? periods.items->period_ns : 0;
    JFRF_RELEASE(open->chunk.context, periods);
    return period_ns;
}

/* A gap of about a whole number of periods is that many punctual ticks, of which some found the
 * thread idle. Any other is taken for one late tick. */
static double tick_length(double periods)
{
    const double fraction = periods - (double)jfrf_clamp(periods);
    return fraction < 0.25 || fraction > 0.9 ? 1 : periods;
}

static void read_gaps(const struct jfrf_collecting *c, int64_t period_ns)
{
    struct jfrf_open_chunk *open = c->open;
    JFRF_TABLE(struct {
        uint64_t key;
        int64_t sampled_ns;
    })
    threads = {0};
    JFRF_EACH_EVENT(each, open, SAMPLE) {
        const uint64_t key = jfrf_member(&open->chunk, each.event, "sampledThread").bits;
        const uint32_t thread = JFRF_FIND_OR_ADD(open->chunk.context, threads, &key);
        if (thread == JFRF_NONE)
            break;
        const int64_t now_ns = jfrf_ns_of(open, each.event, "startTime");
        const double periods =
            ((double)now_ns - (double)threads.items[thread].sampled_ns) / (double)period_ns;
        threads.items[thread].sampled_ns = now_ns;
        if (periods > 0.9 && periods < most_periods)
            jfrf_collect_at(c, "ticks.length_over_time", now_ns,
                            jfrf_clamp(tick_length(periods) * 1e6));
    }
    JFRF_TABLE_RELEASE(open->chunk.context, threads);
}

static void read_all(const struct jfrf_collecting *c)
{
    if (c->open->is_profiler || !is_ever_crowded(c->open))
        return;
    const int64_t period_ns = only_period(c->open);
    if (period_ns >= least_period_ns)
        read_gaps(c, period_ns);
}

const struct jfrf_collector jfrf_ticks_collector = {stats, read_all};
