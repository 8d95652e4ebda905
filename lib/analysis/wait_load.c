#include "analysis/wait_load.h"

#include "request/own_code.h"

enum { PEAK_SECONDS = 30 };

/* What a holder does for less of the time is not why others wait. */
static const double least_holder_share = 0.1;

/* The series is of the whole class, so the load gets its part of the peak. */
static double peak_threads(const struct jfrf_rule_input *c, enum jfrf_wait_class wait_class,
                           uint64_t ns)
{
    const struct jfrf_aggregate *series =
        jfrf_stat(c->stats, jfrf_wait_classes[wait_class].over_time);
    if (!series || jfrf_seconds(c) < 2 * PEAK_SECONDS)
        return -1;
    const double part = jfrf_share(ns, jfrf_counts_sum(&series->counts).weight);
    return jfrf_series_peak_rate(series, (int64_t)PEAK_SECONDS * 1000) / 1e9 * JFRF_MIN(part, 1);
}

/* A lock that others always wait for is held all the time, so that is the whole. */
static double holder_share(const struct jfrf_rule_input *c, const struct jfrf_wait_site *site)
{
    const double recorded_ns = jfrf_seconds(c) * 1e9,
                 held_ns = JFRF_MIN(recorded_ns, (double)site->amount.weight);
    return held_ns > 0 ? (double)site->holder_ns / held_ns : 0;
}

/* Virtual threads have no lives on record. So theirs is the time that they were seen to wait inside
 * their tasks, with all that the JVM ran. */
static double busy_ns(const struct jfrf_rule_input *c, uint32_t pool)
{
    const jfrf_recording *r = &c->input->recording;
    if (jfrf_pool_ns(c, "waits.alive_by_pool", pool))
        return (double)jfrf_pool_ns(c, "waits.busy_by_pool", pool);
    double ns = JFRF_MAX(jfrf_cores_used(r), 0) * jfrf_seconds(c) * 1e9;
    for (enum jfrf_wait_class each = JFRF_LOCK_CLASS; each < JFRF_PINNED_CLASS; each++)
        ns += (double)jfrf_pool_ns(c, jfrf_wait_classes[each].by_pool, pool);
    return ns;
}

static bool waits_alike(const struct jfrf_wait_site *a, const struct jfrf_wait_site *b)
{
    if (jfrf_is_sampled_wait(a->kind) || jfrf_is_sampled_wait(b->kind))
        return a->pool == b->pool && jfrf_equal(a->line, b->line);
    return a->pool == b->pool && *a->target && jfrf_equal(a->target, b->target);
}

struct jfrf_wait_load jfrf_worst_wait_outside(struct jfrf_rule_input *c,
                                              enum jfrf_wait_class wait_class,
                                              jfrf_site_filter *counts, uint32_t pool)
{
    struct jfrf_wait_load load = {.peak_threads = -1};
    const double recorded_ns = jfrf_seconds(c) * 1e9;
    JFRF_EACH(count, *jfrf_stat_counts(c->stats, "waits.sites")) {
        const struct jfrf_wait_site site =
            jfrf_describe_site(c->stats, &c->profile->symbols, count);
        if (jfrf_wait_kinds[site.kind].wait_class != wait_class || site.pool == pool ||
            (counts && !counts(c, &site)))
            continue;
        if (!load.site.kind)
            load.site = site;
        if (load.amount.count && !waits_alike(&load.site, &site))
            continue;
        jfrf_amount_add(&load.amount, site.amount);
        if (*site.target && !load.rare_target)
            load.rare_target = site.target;
        load.is_estimate |= jfrf_is_sampled_wait(site.kind);
    }
    if (!load.site.kind || recorded_ns <= 0)
        return load;
    if (holder_share(c, &load.site) < least_holder_share)
        load.site.holder = "";
    const double busy = busy_ns(c, load.site.pool);
    load.threads = (double)load.amount.weight / recorded_ns;
    load.peak_threads = load.is_estimate ? -1 : peak_threads(c, wait_class, load.amount.weight);
    load.pool_threads =
        (double)jfrf_pool_ns(c, "waits.alive_by_pool", load.site.pool) / recorded_ns;
    load.share = busy > (double)load.amount.weight ? (double)load.amount.weight / busy : 1;
    return load;
}

bool jfrf_wait_is_costly(const struct jfrf_wait_load *load, double least_threads,
                         double least_share)
{
    /* One or two long waits may be a standby, a start or a shutdown. */
    enum { FEWEST_WAITS = 4, PEAK_FACTOR = 4 };
    const uint64_t least_ns = 2 * JFRF_SECOND;
    if (load->amount.count < FEWEST_WAITS || load->amount.weight < least_ns)
        return false;
    /* The short waits of virtual threads go unseen, so their share is too high. */
    const double least =
        load->pool_threads <= 0 && least_share > 0 ? PEAK_FACTOR * least_threads : least_threads;
    return (load->threads >= least && load->share >= least_share) ||
           (load->peak_threads >= PEAK_FACTOR * least && load->peak_threads > 2 * load->threads &&
            load->peak_threads >= load->pool_threads / 4);
}

bool jfrf_knows_waits(const struct jfrf_rule_input *c)
{
    return jfrf_stat(c->stats, "waits.chunks") &&
           (jfrf_stat(c->stats, "waits.sites") || jfrf_stat(c->stats, "waits.idle_by_pool"));
}

static struct jfrf_words thread_count(double threads)
{
    return jfrf_fixed(threads, threads < 9.95 ? 1 : 0);
}

const char *jfrf_wait_phrase(struct jfrf_rule_input *c, const struct jfrf_wait_load *load,
                             const char *verb)
{
    const struct jfrf_wait_site *site = &load->site;
    const char *pool = jfrf_name_of(c, site->pool),
               *count = jfrf_phrase(c, "%s", thread_count(load->threads).text);
    const char *threads =
        jfrf_equal(pool, "[virtual]") ? jfrf_phrase(c, "%s virtual threads", count)
        : load->pool_threads < 0.5    ? jfrf_phrase(c, "%s virtual threads (%s)", count, pool)
        : load->pool_threads < 1.5
            ? jfrf_phrase(c, "%s threads (%s)", count, pool)
            : jfrf_phrase(c, "%s of the %s threads of %s", count,
                          jfrf_fixed(JFRF_MAX(load->pool_threads, load->threads), 0).text, pool);
    if (load->is_estimate)
        return jfrf_phrase(
            c, "On average about %s %s, at %s%s%s: an estimated %s, from native samples.", threads,
            verb, site->line, *site->caller ? JFRF_CALLED_FROM : "", site->caller,
            jfrf_summed_duration(load->amount.weight).text);
    return jfrf_phrase(
        c, "On average %s %s, %sat %s%s%s: %s in %s waits%s%s.", threads, verb,
        load->amount.count > site->amount.count ? "mostly " : "", site->line,
        *site->caller ? JFRF_CALLED_FROM : "", site->caller,
        jfrf_summed_duration(load->amount.weight).text, jfrf_grouped(load->amount.count).text,
        site->longest_ns ? jfrf_phrase(c, " of up to %s", jfrf_duration(site->longest_ns).text)
                         : "",
        load->peak_threads > 2 * load->threads
            ? jfrf_phrase(c, ", and about %s threads in the worst %d s",
                          thread_count(load->peak_threads).text, PEAK_SECONDS)
            : "");
}

const char *jfrf_target_phrase(struct jfrf_rule_input *c, const struct jfrf_wait_site *site)
{
    if (!*site->target)
        return "";
    struct jfrf_buffer text = {.context = c->context};
    jfrf_put_target(&text, site);
    const char *phrase =
        jfrf_phrase(c, " %s %s", jfrf_wait_kinds[site->kind].preposition, jfrf_buffer_text(&text));
    jfrf_buffer_release(&text);
    return phrase;
}

const char *jfrf_holder_phrase(struct jfrf_rule_input *c, const struct jfrf_wait_site *site,
                               const char *subject)
{
    return *site->holder
               ? jfrf_phrase(c, " %s %s %s.", subject,
                             holder_share(c, site) >= 0.5 ? "mostly" : "often", site->holder)
               : "";
}

bool jfrf_holder_is_in_io(struct jfrf_rule_input *c, const struct jfrf_wait_site *site)
{
    const struct jfrf_wait_site io = jfrf_worst_wait(c, JFRF_IO_CLASS, NULL).site;
    return io.kind && site->holder_ns >= io.amount.weight / 2 && strstr(site->holder, io.line);
}

/* The profile that has the waits of a kind. */
static jfrf_profile_kind profile_of(enum jfrf_wait_kind kind)
{
    if (jfrf_is_sampled_wait(kind))
        return JFRF_PROFILE_NATIVE;
    if (kind == JFRF_PINNED_WAIT)
        return JFRF_PROFILE_AUTO;
    return jfrf_is_io_call(kind) ? JFRF_PROFILE_IO : JFRF_PROFILE_LOCK;
}

bool jfrf_raise_wait(struct jfrf_rule_input *c, const struct jfrf_wait_load *load,
                     struct jfrf_rule_finding finding)
{
    /* One thread that waits all the time costs less than a pool that does. */
    finding.cost = load->share * load->threads / (load->threads + 1);
    finding.view = (jfrf_view){profile_of(load->site.kind),
                               .pool = jfrf_name_of(c, load->site.pool), .site = load->site.line};
    finding.figures = JFRF_FIGURES(
        {"share", load->share}, {"waiting_threads", load->threads},
        {"peak_threads", load->peak_threads},
        {"pool_threads", load->pool_threads > 0 ? load->pool_threads : -1},
        {"waited_ns", (double)load->amount.weight},
        {"waits", load->is_estimate ? -1 : (double)load->amount.count},
        {"longest_wait_ns", load->site.longest_ns ? (double)load->site.longest_ns : -1});
    return jfrf_raise(c, finding);
}
