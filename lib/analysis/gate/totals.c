/* The conditions on what a whole JVM does in a second. A rise is held against how much the total
 * varies over the time of each run. */
#include "analysis/diff/totals.h"
#include "analysis/crowding.h"
#include "analysis/gate/gate.h"
#include "jvm/settings.h"
#include "jvm/wait_kinds.h"

/* Neighbouring seconds are alike, so a run is cut into a few stretches. The first fifth is left
 * out, for warming up would hide any rise. */
enum { STRETCHES = 10, FEWEST_STRETCHES = 3, WARM_UP_PART = 5, STANDARD_ERRORS = 3 };

static const enum jfrf_wait_class wait_classes[] = {JFRF_LOCK_CLASS, JFRF_POOL_CLASS,
                                                    JFRF_IO_CLASS};

static const struct {
    const char *name, *unit;
    double trifle; /* a smaller rise is noise, however large a part it is */
    const char *events[6];
} totals[JFRF_GATED_TOTALS] = {
    [JFRF_GATED_PAUSES] = {"pauses", " of the time", 0, {"jdk.GarbageCollection"}},
    [JFRF_GATED_CORES] = {"CPU load", " cores", .trifle = 0.02},
    [JFRF_GATED_ALLOC] = {"allocation", " a second", .trifle = 1 << 20},
    [JFRF_GATED_WAITING] = {"waiting",
                            " a second",
                            0.02 * JFRF_SECOND,
                            {"jdk.JavaMonitorEnter", "jdk.ThreadPark", "jdk.SocketRead"}},
};

static struct jfrf_words words_for(enum jfrf_gated_total total, double figure)
{
    const uint64_t whole = (uint64_t)jfrf_clamp(figure);
    return total == JFRF_GATED_PAUSES  ? jfrf_percent(figure)
           : total == JFRF_GATED_CORES ? jfrf_fixed(figure, 2)
           : total == JFRF_GATED_ALLOC ? jfrf_byte_size(whole)
                                       : jfrf_summed_duration(whole);
}

static double waited_ns(const jfrf_stats *stats)
{
    double ns = 0;
    for (size_t i = 0; i < JFRF_COUNT(wait_classes); i++)
        ns += (double)jfrf_counts_sum(
                  jfrf_stat_counts(stats, jfrf_wait_classes[wait_classes[i]].over_time))
                  .weight;
    return ns;
}

/* Negative if it is unknown. The JVM writes nothing where there was no pause or wait. */
static double figure_of(enum jfrf_gated_total total, const struct jfrf_profile *profile,
                        const struct jfrf_input_summary *input)
{
    const jfrf_recording *r = &input->recording;
    const jfrf_stats *stats = &input->stats;
    for (const char *const *event = totals[total].events; *event; event++)
        if (jfrf_event_is_off(stats, &profile->symbols, *event))
            return -1;
    const bool is_by_jvm = jfrf_has_jvm_chunks(stats);
    if (r->duration_ms <= 0)
        return -1;
    if (total == JFRF_GATED_CORES)
        return jfrf_cores_used(r);
    if (total == JFRF_GATED_ALLOC)
        return r->allocated_bytes_per_second;
    if (total == JFRF_GATED_PAUSES) {
        const double share = jfrf_pause_share(r, stats);
        return share < 0 && is_by_jvm ? 0 : share;
    }
    const double ns = waited_ns(stats);
    return jfrf_stat(stats, "waits.chunks") && (ns > 0 || is_by_jvm)
               ? ns * 1000 / (double)r->duration_ms
               : -1;
}

/* A total's amounts, by the buckets in which they were kept. */
struct timeline {
    struct jfrf_context *context;
    JFRF_ARRAY(struct point {
        int64_t start_ms;
        jfrf_amount amount;
    })
    points;
    int64_t width_ms;    /* of the widest bucket */
    bool is_of_readings; /* which are averaged, and not added up */
};

static void add_point(struct timeline *t, struct jfrf_time_axis axis, int64_t bucket,
                      jfrf_amount amount)
{
    t->width_ms = JFRF_MAX(t->width_ms, jfrf_bucket_width_ms(axis));
    (void)JFRF_PUSH(t->context, t->points,
                    (struct point){jfrf_bucket_start_ms(axis, bucket), amount});
}

static void add_series(struct timeline *t, const struct jfrf_aggregate *series)
{
    if (series)
        JFRF_EACH(count, series->counts)
            add_point(t, jfrf_series_axis(series), count->key.number, count->amount);
}

static void add_samples(struct timeline *t, const struct jfrf_input_summary *input,
                        jfrf_profile_kind kind)
{
    JFRF_EACH(sampler, input->samplers)
        if (sampler->is_chosen && sampler->info.type->kind == kind)
            JFRF_EACH(group, sampler->saved.groups)
                add_point(t, sampler->saved.axis, group->key.bucket, group->amount);
}

static void fill_timeline(struct timeline *t, enum jfrf_gated_total total,
                          const struct jfrf_input_summary *input)
{
    const jfrf_stats *stats = &input->stats;
    if (total == JFRF_GATED_PAUSES) {
        add_series(t, jfrf_stat(stats, "gc.pauses_over_time"));
        add_series(t, jfrf_stat(stats, "safepoints.stops_over_time"));
    } else if (total == JFRF_GATED_WAITING) {
        for (size_t i = 0; i < JFRF_COUNT(wait_classes); i++)
            add_series(t, jfrf_stat(stats, jfrf_wait_classes[wait_classes[i]].over_time));
    } else if (total == JFRF_GATED_ALLOC) {
        add_samples(t, input, JFRF_PROFILE_ALLOC);
    } else {
        add_series(t, jfrf_stat(stats, "cpu.jvm_over_time"));
        t->is_of_readings = t->points.count;
        if (!t->is_of_readings) /* a profiler's readings are not kept by time */
            add_samples(t, input, JFRF_PROFILE_CPU);
    }
}

/* The stretches of all the inputs of one side. */
struct spread {
    double count, sum, squares;
};

static double level_of(const struct timeline *t, jfrf_amount amount, int64_t ms)
{
    return (double)amount.weight / (t->is_of_readings ? (double)amount.count : (double)ms);
}

/* Only whole buckets count. A timeline gives the shape, and `figure` the scale. */
static void add_stretches(struct spread *spread, const struct timeline *t, const jfrf_recording *r,
                          double figure)
{
    const int64_t warm_ms = r->start_ms + (r->end_ms - r->start_ms) / WARM_UP_PART,
                  first = jfrf_floor_divide(warm_ms + t->width_ms - 1, t->width_ms),
                  buckets = jfrf_floor_divide(r->end_ms, t->width_ms) - first,
                  count = JFRF_MIN(buckets, STRETCHES);
    jfrf_amount all = {0}, stretches[STRETCHES] = {0};
    JFRF_EACH(point, t->points) {
        const int64_t bucket = jfrf_floor_divide(point->start_ms, t->width_ms);
        jfrf_amount_add(&all, point->amount);
        if (bucket >= first && bucket < first + buckets)
            jfrf_amount_add(&stretches[(bucket - first) * count / buckets], point->amount);
    }
    for (int64_t i = 0; i < count; i++) {
        if (t->is_of_readings && !stretches[i].count)
            continue;
        const int64_t length =
            ((i + 1) * buckets + count - 1) / count - (i * buckets + count - 1) / count;
        const double value = all.weight ? figure * level_of(t, stretches[i], length * t->width_ms) /
                                              level_of(t, all, r->duration_ms)
                                        : figure;
        spread->count++;
        spread->sum += value;
        spread->squares += value * value;
    }
}

struct side {
    double figure; /* the mean by time; negative if no input has one */
    struct spread spread;
    bool is_crowded;
};

static struct side measure_side(struct jfrf_judging *j, const struct jfrf_profile *profile,
                                const struct jfrf_input_summary *inputs, size_t count)
{
    struct side side = {.is_crowded = jfrf_ran_crowded(inputs, count)};
    double ms = 0;
    for (const struct jfrf_input_summary *input = inputs; input < inputs + count; input++) {
        const double figure = figure_of(j->condition->total, profile, input);
        if (figure < 0)
            continue;
        side.figure += figure * (double)input->recording.duration_ms;
        ms += (double)input->recording.duration_ms;
        struct timeline t = {j->context, .width_ms = 1000};
        fill_timeline(&t, j->condition->total, input);
        if (t.points.count || figure == 0 || j->condition->total == JFRF_GATED_PAUSES)
            add_stretches(&side.spread, &t, &input->recording, figure);
        JFRF_RELEASE(j->context, t.points);
    }
    side.figure = ms > 0 ? side.figure / ms : -1;
    return side;
}

static double variance_of_mean(struct spread s)
{
    return (s.squares - s.sum * s.sum / s.count) / (s.count - 1) / s.count;
}

static bool is_past_limit(const struct jfrf_condition *c, double before, double after)
{
    return 100 * (after - before) > c->limit * (c->total == JFRF_GATED_PAUSES ? 1 : before);
}

static enum jfrf_answer judge_rise(struct jfrf_judging *j, struct side before, struct side after)
{
    const enum jfrf_gated_total total = j->condition->total;
    if (!is_past_limit(j->condition, before.figure, after.figure))
        return JFRF_PASSES;
    jfrf_answer(j, JFRF_HOLDS, "%s went from %s to %s%s", totals[total].name,
                words_for(total, before.figure).text, words_for(total, after.figure).text,
                totals[total].unit);
    if (after.figure - before.figure < totals[total].trifle)
        return jfrf_answer(j, JFRF_WITHIN_NOISE, "%s, but that is a trifle", j->why.message);
    if ((before.is_crowded || after.is_crowded) &&
        after.figure < JFRF_CROWDED_FACTOR * before.figure)
        return jfrf_answer(j, JFRF_WITHIN_NOISE,
                           "%s, but other processes kept the machine full, which can explain that",
                           j->why.message);
    if (JFRF_MIN(before.spread.count, after.spread.count) < FEWEST_STRETCHES)
        return jfrf_answer(j, JFRF_UNJUDGED, "%s, but a timeline is too short to tell noise",
                           j->why.message);
    const double rise = after.spread.sum / after.spread.count -
                        before.spread.sum / before.spread.count,
                 variance = variance_of_mean(before.spread) + variance_of_mean(after.spread);
    if (rise < totals[total].trifle || rise * rise <= STANDARD_ERRORS * STANDARD_ERRORS * variance)
        return jfrf_answer(j, JFRF_WITHIN_NOISE, "%s, but it varies as much within the runs",
                           j->why.message);
    return JFRF_HOLDS;
}

enum jfrf_answer jfrf_judge_total(struct jfrf_judging *j)
{
    const enum jfrf_gated_total total = j->condition->total;
    const struct side after = measure_side(j, j->profile, j->input, 1);
    if (after.figure < 0)
        return jfrf_answer(j, JFRF_UNJUDGED, "it has no record of %s", totals[total].name);
    if (!j->before)
        return jfrf_answer(j,
                           is_past_limit(j->condition, 0, after.figure) ? JFRF_HOLDS : JFRF_PASSES,
                           "%s took %s%%%s", totals[total].name,
                           jfrf_fixed(100 * after.figure, 1).text, totals[total].unit);

    const struct side before =
        measure_side(j, j->before, j->before->inputs.items, j->before->inputs.count);
    if (before.figure < 0)
        return jfrf_answer(j, JFRF_UNJUDGED, "the earlier profile has no record of %s",
                           totals[total].name);
    if (total == JFRF_GATED_WAITING &&
        !jfrf_record_alike(&j->before->recording, &j->input->recording))
        return jfrf_answer(j, JFRF_UNJUDGED,
                           "the sides differ in writer or Java release, and so in the waits that "
                           "they record");
    return judge_rise(j, before, after);
}
