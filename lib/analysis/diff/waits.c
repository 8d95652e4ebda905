/* Each side lists at most JFRF_TOP_COUNTS sites, so all of them can be tried against each other. */
#include "analysis/diff/waits.h"

#include "aggregate/top.h"
#include "analysis/diff/shares.h"
#include "analysis/diff/totals.h"
#include "base/quantity.h"
#include "profile/class_lookup.h"

/* Fewer threads than this wait in most healthy JVMs. */
static const double least_threads = 0.5;

/* The longest threshold in the JVM's own settings. Releases differ in the shorter waits. */
static const uint64_t always_recorded_ns = 20 * JFRF_MILLISECOND;

static bool is_same_line(const jfrf_wait *a, const jfrf_wait *b)
{
    return jfrf_equal(a->kind, b->kind) && jfrf_equal(a->site, b->site);
}

static const char *past_line(const char *site)
{
    return *site == ':' ? site + 1 + strspn(site + 1, "0123456789") : site;
}

/* The same but for line numbers, which shift from one build to the next. */
static bool is_same_method(const jfrf_wait *a, const jfrf_wait *b)
{
    const char *x = past_line(a->site), *y = past_line(b->site);
    while (*x && *x == *y) {
        x = past_line(x + 1);
        y = past_line(y + 1);
    }
    return *x == *y && jfrf_equal(a->kind, b->kind);
}

/* Pairs each change that has only a later side with one that has only an earlier side. */
static void join(jfrf_wait_changes *changes, bool (*matches)(const jfrf_wait *, const jfrf_wait *))
{
    JFRF_EACH(later, *changes) {
        JFRF_EACH(earlier, *changes) {
            if (later->after && !later->before && earlier->before && !earlier->after &&
                matches(earlier->before, later->after)) {
                later->before = earlier->before;
                earlier->before = NULL;
            }
        }
    }
    size_t kept = 0;
    JFRF_EACH(change, *changes)
        if (jfrf_changed_wait(change))
            changes->items[kept++] = *change;
    changes->count = kept;
}

/* Of a site that is not listed, the most that it can have had. */
static jfrf_amount amount_of(const jfrf_findings *side, const jfrf_wait *wait)
{
    if (wait)
        return wait->amount;
    const size_t listed = side->account.waits.count;
    const bool is_cut =
        jfrf_stat_counts(&side->profile->stats, "waits.sites")->count > JFRF_TOP_COUNTS;
    return (jfrf_amount){0, is_cut && listed ? side->account.waits.items[listed - 1].amount.weight
                                             : 0};
}

static double threads_of(const jfrf_findings *side, jfrf_amount amount)
{
    return (double)amount.weight / 1e6 / (double)side->profile->recording.duration_ms;
}

static double threads_in_method(const jfrf_findings *side, const jfrf_wait *like)
{
    double threads = 0;
    JFRF_EACH(wait, side->account.waits)
        threads += is_same_method(wait, like) ? threads_of(side, wait->amount) : 0;
    return threads;
}

static void judge(jfrf_wait_change *change, const jfrf_findings *before, const jfrf_findings *after)
{
    const jfrf_amount was = amount_of(before, change->before),
                      now = amount_of(after, change->after);
    change->threads_before = threads_of(before, was);
    change->threads_after = threads_of(after, now);
    const double rise = change->threads_after - change->threads_before;
    const jfrf_amount larger = rise > 0 ? now : was;
    /* A single wait is a coordinator's, and is recorded only if it happens to end in time. */
    if (larger.count < 2 ||
        !jfrf_has_moved(change->threads_before, change->threads_after, least_threads))
        return;
    const jfrf_wait *wait = jfrf_changed_wait(change);
    const bool is_recorded_alike = larger.weight / larger.count >= always_recorded_ns ||
                                   jfrf_java_release(before->profile->recording.jvm) ==
                                       jfrf_java_release(after->profile->recording.jvm),
               has_method_moved =
                   (threads_in_method(after, wait) - threads_in_method(before, wait)) / rise >= 0.5;
    change->matters = is_recorded_alike && has_method_moved &&
                      jfrf_direction_in(JFRF_UNIT_NANOSECONDS, &before->profile->recording,
                                        &after->profile->recording, was, now);
}

static double distance(const jfrf_wait_change *change)
{
    return jfrf_distance(change->threads_before, change->threads_after);
}

static int furthest_first(const void *a, const void *b)
{
    const jfrf_wait *x = jfrf_changed_wait(a), *y = jfrf_changed_wait(b);
    int order = JFRF_ORDER(distance(b), distance(a));
    order = order ? order : strcmp(x->site, y->site);
    return order ? order : strcmp(x->kind, y->kind);
}

static bool has_waits(const struct jfrf_profile *profile)
{
    return profile->recording.duration_ms > 0 && !jfrf_profile_is_selected(profile) &&
           jfrf_stat(&profile->stats, "waits.chunks");
}

void jfrf_compare_waits(struct jfrf_context *context, const jfrf_findings *before,
                        const jfrf_findings *after, jfrf_wait_changes *changes)
{
    /* Writers record different kinds of wait. */
    if (!has_waits(before->profile) || !has_waits(after->profile) ||
        !jfrf_equal(before->profile->recording.writer, after->profile->recording.writer))
        return;
    JFRF_EACH(wait, after->account.waits)
        (void)JFRF_PUSH(context, *changes, (jfrf_wait_change){.after = wait});
    JFRF_EACH(wait, before->account.waits)
        (void)JFRF_PUSH(context, *changes, (jfrf_wait_change){.before = wait});
    join(changes, is_same_line);
    join(changes, is_same_method);
    JFRF_EACH(change, *changes)
        judge(change, before, after);
    JFRF_SORT(*changes, furthest_first);
}
