/* Where threads spent their time, and where they waited. */
#include "analysis/findings.h"
#include "output/text/report.h"
#include "request/own_code.h"

/* Fewer threads than this wait in most healthy JVMs. */
static const double least_waiting_threads = 0.5;

/* Of the first row. Unless more rows were asked for, a table spends no line on less. */
static const double least_part = 0.02;

static uint64_t waited_ns(const jfrf_pool_time *pool)
{
    return pool->lock_ns + pool->io_ns + pool->pinned_ns;
}

/* Without a warning, it is if threads wait more than they run. A single wait is a coordinator's. */
bool jfrf_report_is_about_waiting(const jfrf_profile *profile, const jfrf_findings *findings)
{
    const jfrf_finding *finding;
    for (size_t i = 0; (finding = jfrf_findings_at(findings, i)); i++)
        if (finding->is_warning && jfrf_rules[jfrf_rule_rank(finding->code)]->is_about_waits)
            return true;
    double threads = 0;
    const jfrf_wait *wait;
    for (size_t i = 0; (wait = jfrf_findings_wait(findings, i)); i++)
        if (wait->amount.count != 1)
            threads += (double)wait->amount.weight / 1e6 / (double)profile->recording.duration_ms;
    return !jfrf_report_has_cause(findings) && threads >= least_waiting_threads &&
           threads > profile->recording.cores_user + profile->recording.cores_system;
}

static bool is_trifle(const struct jfrf_writer *w, uint64_t ns, uint64_t first_ns)
{
    return !w->has_own_top && jfrf_share(ns, first_ns) < least_part;
}

static void say_part(struct jfrf_writer *w, uint64_t ns, const jfrf_pool_time *pool, int width)
{
    const double share = jfrf_share(ns, pool->whole_ns);
    jfrf_say(w, share < 0.005 ? JFRF_DIM : JFRF_PLAIN_STYLE, "%*s%%", width - 1,
             jfrf_fixed(100 * share, 0).text);
}

static void say_parts(struct jfrf_writer *w, const jfrf_pool_time *pool, bool is_narrow)
{
    jfrf_say(w, JFRF_DIM, " %5s", jfrf_fixed(pool->threads, pool->threads < 0.95).text);
    say_part(w, pool->running_ns, pool, 9);
    say_part(w, pool->lock_ns, pool, 6);
    say_part(w, pool->io_ns, pool, 6);
    if (is_narrow)
        return;
    say_part(w, pool->pinned_ns, pool, 8);
    say_part(w, pool->idle_ns, pool, 6);
    if (pool->is_virtual)
        jfrf_say(w, JFRF_DIM, "%8s", "virtual");
    else
        say_part(w, pool->unseen_ns, pool, 8);
}

void jfrf_report_pools(struct jfrf_writer *w, const jfrf_findings *findings, size_t rows)
{
    enum { FIGURES = 49, FIRST_FIGURES = 27, NARROWEST_NAME = 16, WIDEST_NAME = 48 };
    const jfrf_pool_time *first = jfrf_findings_pool(findings, 0), *pool;
    const bool is_narrow = w->options.width < FIGURES + NARROWEST_NAME;
    const size_t room = w->options.width - (is_narrow ? FIRST_FIGURES : FIGURES),
                 name_end = JFRF_MIN(room, (size_t)WIDEST_NAME);
    if (!first)
        return;
    jfrf_heading(w, "Threads");
    jfrf_pad_to(w, name_end);
    jfrf_say(w, JFRF_DIM, " count  running  lock   I/O%s",
             is_narrow ? "" : "  pinned  idle  unseen");
    jfrf_end_line(w);
    for (size_t i = 0; i < rows && (pool = jfrf_findings_pool(findings, i)); i++) {
        if (is_trifle(w, waited_ns(pool) + pool->running_ns, waited_ns(first) + first->running_ns))
            break;
        jfrf_pad_to(w, 2);
        jfrf_say_name(w, pool->name, name_end);
        jfrf_pad_to(w, name_end);
        say_parts(w, pool, is_narrow);
        jfrf_end_line(w);
    }
}

/* Time without a count of waits is an estimate. */
static void say_time(struct jfrf_writer *w, jfrf_amount amount)
{
    const struct jfrf_words time = jfrf_summed_duration(amount.weight);
    if (amount.count)
        jfrf_say(w, JFRF_PLAIN_STYLE, " %8s", time.text);
    else
        jfrf_say(w, JFRF_PLAIN_STYLE, "%*s%s", 9 - (int)strlen(time.text), "~", time.text);
}

void jfrf_report_waits(struct jfrf_writer *w, const jfrf_findings *findings, size_t rows)
{
    enum { FIGURES = 28, TIME = 9, TARGET = 20, NARROWEST_NAME = 22, WIDEST_NAME = 60 };
    const jfrf_wait *first = jfrf_findings_wait(findings, 0), *wait;
    const bool is_narrow = w->options.width < FIGURES + TARGET + NARROWEST_NAME;
    const size_t room = w->options.width - (is_narrow ? TIME : FIGURES + TARGET),
                 name_end = JFRF_MIN(room, (size_t)WIDEST_NAME);
    if (!first)
        return;
    jfrf_heading(w, "Waiting inside tasks");
    jfrf_pad_to(w, name_end);
    jfrf_say(w, JFRF_DIM, "     time%s", is_narrow ? "" : "   waits  longest  on");
    jfrf_end_line(w);
    for (size_t i = 0; i < rows && (wait = jfrf_findings_wait(findings, i)); i++) {
        if (is_trifle(w, wait->amount.weight, first->amount.weight))
            break;
        jfrf_pad_to(w, 2);
        jfrf_say_name(w, wait->site, name_end);
        if (*wait->caller &&
            jfrf_column(w) + strlen(JFRF_CALLED_FROM) + strlen(wait->caller) <= name_end)
            jfrf_say(w, JFRF_DIM, JFRF_CALLED_FROM "%s", wait->caller);
        jfrf_pad_to(w, name_end);
        say_time(w, wait->amount);
        if (!is_narrow) {
            jfrf_say(w, JFRF_DIM, " %7s %8s  ",
                     wait->amount.count ? jfrf_grouped(wait->amount.count).text : "",
                     wait->longest_ns ? jfrf_summed_duration(wait->longest_ns).text : "");
            jfrf_say_name(w, *wait->on ? wait->on : wait->kind, w->options.width);
        }
        jfrf_end_line(w);
    }
}
