#include "analysis/diff/totals.h"

#include "analysis/crowding.h"
#include "analysis/findings.h"
#include "base/quantity.h"
#include "profile/class_lookup.h"

/* Runs of one program differ by less than this part of the larger total. */
static const double least_part = 1.0 / 3;

#define MIB (1024.0 * 1024)

struct total {
    const char *id, *name;
    double least; /* a smaller move in a second is a trifle, however large a part it is */
};

static const struct total load_totals[JFRF_LOAD_TOTALS] = {
    [JFRF_CPU_TOTAL] = {"cpu", "CPU time", 0.1 * JFRF_SECOND},
    [JFRF_ALLOCATION_TOTAL] = {"alloc", "Allocation", 10 * MIB},
    [JFRF_PAUSE_TOTAL] = {"gc", "GC pauses", 0.02 * JFRF_SECOND},
};

/* The kinds whose samples add up to something that was done. The others give only shares: the
 * periodic samplers miss threads, and live objects are a snapshot. */
static const struct {
    jfrf_profile_kind kind;
    const char *name;
} summed_kinds[] = {
    {JFRF_PROFILE_ALLOC, "Allocation"},      {JFRF_PROFILE_MALLOC, "Native allocation"},
    {JFRF_PROFILE_LOCK, "Lock waits"},       {JFRF_PROFILE_IO, "I/O waits"},
    {JFRF_PROFILE_EXCEPTIONS, "Exceptions"}, {JFRF_PROFILE_EVENT, "Events"},
};

static const double least_of_unit[] = {
    [JFRF_UNIT_NANOSECONDS] = 0.05 * JFRF_SECOND, [JFRF_UNIT_BYTES] = MIB, [JFRF_UNIT_EVENTS] = 10};

bool jfrf_has_moved(double before, double after, double least)
{
    double larger = JFRF_MAX(before, after), moved = larger - JFRF_MIN(before, after);
    return before >= 0 && after >= 0 && moved >= least && moved >= least_part * larger;
}

static jfrf_total_change judge(struct total total, jfrf_unit unit, double before, double after,
                               bool is_noise)
{
    return (jfrf_total_change){total.id,
                               total.name,
                               unit,
                               before < 0 ? -1 : before,
                               after < 0 ? -1 : after,
                               !is_noise && jfrf_has_moved(before, after, total.least)};
}

static jfrf_vital_change judge_vital(struct total vital, double before, double after)
{
    return (jfrf_vital_change){vital.id, vital.name, before, after,
                               jfrf_has_moved(before, after, vital.least)};
}

void jfrf_compare_vitals(const jfrf_findings *before, const jfrf_findings *after,
                         jfrf_vital_change changes[JFRF_VITALS])
{
    const jfrf_vitals *a = jfrf_findings_vitals(before), *b = jfrf_findings_vitals(after);
    changes[JFRF_HEAP_VITAL] = judge_vital((struct total){"live_heap_bytes", "Live heap", 32 * MIB},
                                           (double)a->live_heap_bytes, (double)b->live_heap_bytes);
    /* What the larger side has more may be old garbage. */
    changes[JFRF_HEAP_VITAL].matters &=
        !(a->live_heap_bytes > b->live_heap_bytes ? a : b)->is_live_heap_upper_bound;
    changes[JFRF_PAUSE_VITAL] = judge_vital((struct total){"pause_share", "All pauses", 0.02},
                                            a->pause_share, b->pause_share);
    changes[JFRF_PAUSE_VITAL].matters &=
        !jfrf_is_by_crowding(before->profile, after->profile, a->pause_share, b->pause_share);
    changes[JFRF_THREADS_VITAL] = judge_vital((struct total){"threads", "Threads", 50},
                                              (double)a->threads, (double)b->threads);
}

static void compare_load(jfrf_total_change *totals, const jfrf_recording *a,
                         const jfrf_recording *b)
{
    totals[JFRF_CPU_TOTAL] =
        judge(load_totals[JFRF_CPU_TOTAL], JFRF_UNIT_NANOSECONDS, jfrf_cores_used(a) * JFRF_SECOND,
              jfrf_cores_used(b) * JFRF_SECOND, false);
    totals[JFRF_ALLOCATION_TOTAL] =
        judge(load_totals[JFRF_ALLOCATION_TOTAL], JFRF_UNIT_BYTES, a->allocated_bytes_per_second,
              b->allocated_bytes_per_second, false);
    totals[JFRF_PAUSE_TOTAL] =
        judge(load_totals[JFRF_PAUSE_TOTAL], JFRF_UNIT_NANOSECONDS, a->gc_pause_share * JFRF_SECOND,
              b->gc_pause_share * JFRF_SECOND, false);
}

/* At a steady rate, the two sides would share the weight as they share the time. */
int jfrf_direction_in(jfrf_unit unit, const jfrf_recording *before, const jfrf_recording *after,
                      jfrf_amount was, jfrf_amount now)
{
    double weight = (double)was.weight + (double)now.weight;
    double time = (double)before->duration_ms + (double)after->duration_ms;
    if (weight <= 0 || time <= 0)
        return 0;
    double events = (double)was.count + (double)now.count;
    if (unit == JFRF_UNIT_NANOSECONDS) /* a few waits are no accident if they last for minutes */
        events = JFRF_MAX(events, weight / JFRF_SECOND);
    double expected = (double)after->duration_ms / time;
    double moved = (double)now.weight / weight - expected;
    return jfrf_is_noise(moved, expected * (1 - expected) / events) ? 0 : JFRF_ORDER(moved, 0);
}

/* A side without samples has a main measure of any kind. */
static const jfrf_measure *main_of(const struct jfrf_profile *a, const struct jfrf_profile *b)
{
    return &(a->main->sampler ? a : b)->main->measure;
}

int jfrf_rate_direction(const struct jfrf_profile *before, const struct jfrf_profile *after,
                        jfrf_amount was, jfrf_amount now)
{
    return jfrf_direction_in(main_of(before, after)->unit, &before->recording, &after->recording,
                             was, now);
}

static double per_second(const struct jfrf_profile *profile, jfrf_amount amount)
{
    int64_t ms = profile->recording.duration_ms;
    return ms > 0 ? (double)amount.weight * 1000 / (double)ms : -1;
}

/* Either measure may be NULL, for no samples. */
static jfrf_total_change compare_measures(const struct jfrf_profile *before,
                                          const struct jfrf_profile *after, const char *name,
                                          const jfrf_measure *a, const jfrf_measure *b)
{
    const jfrf_measure *either = a && (!b || a->samples.count) ? a : b;
    jfrf_amount was = a ? a->samples : (jfrf_amount){0}, now = b ? b->samples : (jfrf_amount){0};
    struct total total = {jfrf_profile_kind_name(either->kind), name, least_of_unit[either->unit]};
    return judge(total, either->unit, per_second(before, was), per_second(after, now),
                 !jfrf_direction_in(either->unit, &before->recording, &after->recording, was, now));
}

static bool has_all_of(const struct jfrf_profile *profile, jfrf_profile_kind kind)
{
    const jfrf_measure *measure = jfrf_profile_measure_of(profile, kind);
    bool has_all = !measure || measure->is_complete;
    JFRF_EACH(input, profile->inputs)
        has_all &= !jfrf_input_lacks(input, kind);
    return has_all;
}

bool jfrf_record_alike(const jfrf_recording *a, const jfrf_recording *b)
{
    return jfrf_equal(a->writer, b->writer) &&
           jfrf_java_release(a->jvm) == jfrf_java_release(b->jvm);
}

/* Of a kind that was not asked for. */
static bool is_comparable(const struct jfrf_profile *a, const struct jfrf_profile *b,
                          jfrf_profile_kind kind)
{
    return jfrf_record_alike(&a->recording, &b->recording) && has_all_of(a, kind) &&
           has_all_of(b, kind);
}

bool jfrf_compare_totals(struct jfrf_context *context, const struct jfrf_profile *before,
                         const struct jfrf_profile *after, jfrf_total_changes *totals)
{
    if (!JFRF_EXTEND(context, *totals, JFRF_LOAD_TOTALS))
        return false;
    compare_load(totals->items, &before->recording, &after->recording);
    bool has_main_moved = false;
    for (size_t i = 0; i < JFRF_COUNT(summed_kinds); i++) {
        jfrf_profile_kind kind = summed_kinds[i].kind;
        bool is_main = main_of(before, after)->kind == kind;
        const jfrf_measure *a =
            is_main ? &before->main->measure : jfrf_profile_measure_of(before, kind);
        const jfrf_measure *b =
            is_main ? &after->main->measure : jfrf_profile_measure_of(after, kind);
        if (!is_main && (kind == JFRF_PROFILE_ALLOC || (!a && !b) ||
                         (a && b && a->unit != b->unit) || !is_comparable(before, after, kind)))
            continue;
        jfrf_total_change change = compare_measures(before, after, summed_kinds[i].name, a, b);
        has_main_moved |= is_main && change.matters;
        if (kind == JFRF_PROFILE_ALLOC) /* the profile's own has passed the filters */
            totals->items[JFRF_ALLOCATION_TOTAL] = change;
        else
            (void)JFRF_PUSH(context, *totals, change);
    }
    JFRF_EACH(total, *totals)
        total->matters &= !jfrf_is_by_crowding(before, after, total->before, total->after);
    return has_main_moved;
}
