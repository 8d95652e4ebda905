/* Where threads spent their time, and where they waited. */
#include "analysis/findings.h"
#include "output/text/report.h"
#include "request/own_code.h"

/* Of the first row. Unless more rows were asked for, a table spends no line on less. */
static const double least_part = 0.02;

static uint64_t waited_ns(const jfrf_pool_time *pool)
{
    return pool->lock_ns + pool->io_ns + pool->pinned_ns;
}

static bool is_trifle(const struct jfrf_writer *w, uint64_t ns, uint64_t first_ns)
{
    return !w->has_own_top && jfrf_share(ns, first_ns) < least_part;
}

static void say_part(struct jfrf_text_table *table, uint64_t ns, const jfrf_pool_time *pool)
{
    const double share = jfrf_share(ns, pool->whole_ns);
    struct jfrf_words words = jfrf_fixed(100 * share, 0);
    memcpy(words.text + strlen(words.text), "%", sizeof "%");
    jfrf_say_figure(table, share < 0.005 ? JFRF_DIM : JFRF_PLAIN_STYLE, words.text);
}

void jfrf_report_pools(struct jfrf_writer *w, const jfrf_findings *findings, size_t rows)
{
    static const struct jfrf_head heads[] = {{"count", .width = 6},    {"running", .width = 9},
                                             {"lock", .width = 6},     {"I/O", .width = 6},
                                             {"pinned", 8, .rank = 1}, {"idle", 6, .rank = 1},
                                             {"unseen", 8, .rank = 1}, {0}};
    const jfrf_pool_time *first = jfrf_findings_pool(findings, 0), *pool;
    if (!first)
        return;
    struct jfrf_text_table table = {w, heads, .narrowest_name = 16, .widest_name = 48};
    jfrf_begin_table(&table, "Threads");
    for (size_t i = 0; i < rows && (pool = jfrf_findings_pool(findings, i)); i++) {
        if (is_trifle(w, waited_ns(pool) + pool->running_ns, waited_ns(first) + first->running_ns))
            break;
        jfrf_begin_row(&table);
        jfrf_say_name(w, pool->name, table.name_end);
        jfrf_say_figure(&table, JFRF_DIM, jfrf_fixed(pool->threads, pool->threads < 0.95).text);
        say_part(&table, pool->running_ns, pool);
        say_part(&table, pool->lock_ns, pool);
        say_part(&table, pool->io_ns, pool);
        say_part(&table, pool->pinned_ns, pool);
        say_part(&table, pool->idle_ns, pool);
        if (pool->is_virtual)
            jfrf_say_figure(&table, JFRF_DIM, "virtual");
        else
            say_part(&table, pool->unseen_ns, pool);
        jfrf_end_line(w);
    }
}

static void say_wait(struct jfrf_text_table *table, const jfrf_wait *wait)
{
    struct jfrf_writer *w = table->w;
    jfrf_begin_row(table);
    jfrf_say_name(w, wait->site, table->name_end);
    if (*wait->caller &&
        jfrf_column(w) + strlen(JFRF_CALLED_FROM) + strlen(wait->caller) <= table->name_end)
        jfrf_say(w, JFRF_DIM, JFRF_CALLED_FROM "%s", wait->caller);
    const struct jfrf_words time = jfrf_summed_duration(wait->amount.weight);
    if (wait->amount.count)
        jfrf_say_figure(table, JFRF_PLAIN_STYLE, time.text);
    else
        jfrf_say_estimate(table, time.text);
    jfrf_say_figure(table, JFRF_DIM,
                    wait->amount.count ? jfrf_grouped(wait->amount.count).text : "");
    jfrf_say_figure(table, JFRF_DIM,
                    wait->longest_ns ? jfrf_summed_duration(wait->longest_ns).text : "");
    if (jfrf_begin_words(table)) {
        jfrf_say(w, JFRF_PLAIN_STYLE, "  ");
        jfrf_say_name(w, *wait->on ? wait->on : wait->kind, w->options.width);
    }
    jfrf_end_line(w);
}

void jfrf_report_waits(struct jfrf_writer *w, const jfrf_findings *findings, size_t rows)
{
    static const struct jfrf_head heads[] = {{"time", .width = 9},
                                             {"waits", 8, .rank = 1},
                                             {"longest", 9, .rank = 1},
                                             {"  on", 22, .rank = 1, .is_words = true},
                                             {0}};
    const jfrf_wait *first = jfrf_findings_wait(findings, 0), *wait;
    if (!first)
        return;
    struct jfrf_text_table table = {w, heads, .narrowest_name = 22, .widest_name = 60};
    jfrf_begin_table(&table, "Waiting inside tasks");
    for (size_t i = 0; i < rows && (wait = jfrf_findings_wait(findings, i)) &&
                       !is_trifle(w, wait->amount.weight, first->amount.weight);
         i++)
        say_wait(&table, wait);
}
