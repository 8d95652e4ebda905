/* Metrics in Prometheus's text format, for the node exporter's textfile collector. Their number is
 * bounded by `top`, the rules and the frame types. docs/dashboards.md lists them. */
#include "analysis/findings.h"
#include "base/quantity.h"
#include "base/unicode.h"
#include "base/word_lists.h"
#include "output/labels.h"
#include "output/watched_jvms.h"

struct metrics {
    struct jfrf_writer *writer;
    const jfrf_profile *profile;
    const struct jfrf_measure_counts *measure;
    jfrf_profile_kind kind; /* for the label `profile` */
    const char *jvm_id;     /* NULL unless the JVM is watched */

    /* A metric's series must stand together, so they wait here, by the id of its name. */
    struct jfrf_interned names;
    JFRF_ARRAY(struct jfrf_buffer) series;
};

#define PARTIAL_HELP "1 if some input was damaged or unreadable."

/* Control characters are spelt `\u001b`. So is a backslash before a `u`, or two names could come
 * out as one series. */
static void put_value(struct jfrf_buffer *out, const char *value)
{
    jfrf_put_text(out, "=\"");
    for (const uint8_t *pos = (const uint8_t *)value, *end = pos + strlen(value); pos < end;) {
        uint32_t point = jfrf_utf8_next(&pos, end);
        char encoded[4];
        if (jfrf_is_control(point) || (point == '\\' && *pos == 'u'))
            jfrf_putf(out, "\\\\u%04x", point);
        else if (point == '\\' || point == '"')
            jfrf_putf(out, "\\%c", (char)point);
        else
            jfrf_put(out, encoded, jfrf_utf8_put(encoded, point));
    }
    jfrf_put_char(out, '"');
}

static void put_own_label(struct metrics *m, struct jfrf_buffer *out, const char *key,
                          const char *value)
{
    if (!value || !*value)
        return;
    jfrf_put_char(out, ',');
    jfrf_put_free_key(out, m->writer, key);
    put_value(out, value);
}

/* A metric's lines so far, or NULL after a failure. */
static struct jfrf_buffer *lines_of_metric(struct metrics *m, const char *name, const char *help)
{
    struct jfrf_context *context = &m->writer->context;
    const uint32_t id = jfrf_intern(context, &m->names, name, strlen(name));
    if (!id || !JFRF_EXTEND(context, m->series, id))
        return NULL;
    struct jfrf_buffer *out = &m->series.items[id - 1];
    out->context = context;
    const char *suffix = strrchr(name, '_');
    if (!out->count)
        jfrf_putf(out, "# HELP jfrframes_%s %s\n# TYPE jfrframes_%s %s\n", name, help, name,
                  suffix && jfrf_equal(suffix, "_total") ? "counter" : "gauge");
    return out;
}

static void end_metrics(struct metrics *m)
{
    JFRF_EACH(lines, m->series) {
        jfrf_writer_emit(m->writer, lines->items, lines->count);
        jfrf_buffer_release(lines);
    }
    JFRF_RELEASE(&m->writer->context, m->series);
    jfrf_interned_release(&m->writer->context, &m->names);
}

/* A negative value is unknown, and has no series. `tags` are its own labels, as a key, then its
 * value, and so on; or NULL. */
static void add_series(struct metrics *m, const char *name, const char *help,
                       const char *const *tags, double value)
{
    struct jfrf_buffer *out = value < 0 ? NULL : lines_of_metric(m, name, help);
    if (!out)
        return;
    jfrf_putf(out, "jfrframes_%s{profile=\"%s\"", name, jfrf_profile_kind_name(m->kind));
    struct jfrf_label label;
    for (size_t i = 0; jfrf_label_at(m->writer, i, &label); i++) {
        jfrf_putf(out, ",%s", jfrf_without_dots(label).key);
        put_value(out, label.value);
    }
    put_own_label(m, out, "jvm_id", m->jvm_id);
    for (; tags && *tags; tags += 2)
        put_own_label(m, out, tags[0], tags[1]);
    jfrf_putf(out, "} %s\n", jfrf_trimmed(value).text);
}

static void add_gauge(struct metrics *m, const char *name, const char *help, double value)
{
    add_series(m, name, help, NULL, value);
}

static double seconds(uint64_t ns)
{
    return (double)ns / 1e9;
}

/* Without samples there are no shares, which is not the same as shares of 0. */
static double share_in(const struct metrics *m, jfrf_table table, jfrf_amount amount)
{
    const uint64_t whole = jfrf_measure_whole(&m->measure->measure, table).weight;
    return whole ? jfrf_share(amount.weight, whole) : -1;
}

static void write_recording(struct metrics *m)
{
    const jfrf_summary *s = &m->profile->summary;
    const jfrf_recording *r = s->recording;
    add_series(m, "info", "What was recorded, and the filters that were applied.",
               JFRF_WORDS("jvm", r->jvm, "writer", r->writer, "filters", s->filters), 1);
    add_gauge(m, "inputs", "Recordings that were read.", (double)s->input_count);
    add_gauge(m, "partial", PARTIAL_HELP, m->profile->summary.is_partial);
    add_gauge(m, "start_timestamp_seconds", "When recording began.", (double)r->start_ms / 1e3);
    add_gauge(m, "end_timestamp_seconds", "When recording ended.", (double)r->end_ms / 1e3);
    add_gauge(m, "duration_seconds", "Recorded time, added up over the inputs.",
              (double)r->duration_ms / 1e3);
}

static void write_load(struct metrics *m)
{
    const jfrf_recording *r = &m->profile->recording;
    const char *help = "Cores that the mean JVM kept busy.";
    add_series(m, "cpu_cores", help, JFRF_WORDS("mode", "user"), r->cores_user);
    add_series(m, "cpu_cores", help, JFRF_WORDS("mode", "system"), r->cores_system);
    add_gauge(m, "cpu_allowed_cores", "Cores that the mean JVM may use.", r->cores_allowed);
    add_gauge(m, "gc_pause_ratio", "Share of the time in the collector's pauses.",
              r->gc_pause_share);
    add_gauge(m, "allocated_bytes_per_second", "The rate of allocation on the heap.",
              r->allocated_bytes_per_second);
}

static void write_vitals(struct metrics *m, const jfrf_vitals *vitals)
{
    add_gauge(m, "pause_ratio", "Share of the time in any pause.", vitals->pause_share);
    add_gauge(m, "live_heap_bytes", "The heap in use after the last collection.",
              (double)vitals->live_heap_bytes);
    add_gauge(m, "live_heap_is_upper_bound", "1 if only young collections measured the live heap.",
              vitals->live_heap_bytes < 0 ? -1 : vitals->is_live_heap_upper_bound);
    add_gauge(
        m, "live_heap_growing", "1 if the live heap keeps growing, and 0 if it is steady.",
        jfrf_equal(vitals->heap_trend, "unknown") ? -1 : jfrf_equal(vitals->heap_trend, "growing"));
    add_gauge(m, "most_heap_bytes", "The most that the heap may grow to.",
              (double)vitals->most_heap_bytes);
    add_gauge(m, "threads", "Platform threads at the end.", (double)vitals->threads);
}

static void write_pool(struct metrics *m, const jfrf_pool_time *pool)
{
    static const char *const modes[] = {"running", "lock", "io", "pinned", "idle", "unseen"};
    const uint64_t ns[] = {pool->running_ns, pool->lock_ns, pool->io_ns,
                           pool->pinned_ns,  pool->idle_ns, pool->unseen_ns};
    for (size_t i = 0; i < JFRF_COUNT(modes); i++)
        add_series(m, "pool_seconds", "How the threads of the busiest pools spent their time.",
                   JFRF_WORDS("name", pool->name, "mode", modes[i]), seconds(ns[i]));
    add_series(m, "pool_threads", "The mean number of threads in those pools.",
               JFRF_WORDS("name", pool->name), pool->threads);
}

/* What a site waits on is no label, since ports and paths change from one run to the next. */
static void write_wait(struct metrics *m, const jfrf_wait *wait)
{
    const char *const *tags = JFRF_WORDS("kind", wait->kind, "name", wait->site);
    add_series(m, "wait_seconds",
               "Time that tasks waited at the busiest sites, added up over threads.", tags,
               seconds(wait->amount.weight));
    add_series(m, "waits", "Recorded waits at those sites.", tags, (double)wait->amount.count);
    add_series(m, "longest_wait_seconds", "The longest wait at those sites.", tags,
               wait->longest_ns ? seconds(wait->longest_ns) : -1);
}

static void write_endpoint(struct metrics *m, const jfrf_endpoint *e)
{
    const char *const *tags = JFRF_WORDS("name", e->name);
    add_series(m, "requests", "Requests of the endpoints with the most time.", tags,
               (double)e->count);
    add_series(m, "request_seconds", "The time that those requests took, added up.", tags,
               seconds(e->total_ns));
    add_series(m, "request_p50_seconds", "The time that half of them do not pass.", tags,
               seconds(e->p50_ns));
    add_series(m, "request_p99_seconds", "The time that 99% of them do not pass.", tags,
               seconds(e->p99_ns));
    add_series(m, "longest_request_seconds", "The time of the longest.", tags,
               seconds(e->longest_ns));
    add_series(m, "request_running_seconds", "An estimate of the time that they ran.", tags,
               seconds(e->running_ns));
    add_series(m, "request_waiting_seconds", "An estimate of the time that they waited.", tags,
               seconds(e->waiting_ns));
}

static void write_account(struct metrics *m, const struct jfrf_account *account)
{
    const size_t top = m->writer->options.top;
    write_vitals(m, &account->vitals);
    for (size_t i = 0; i < JFRF_MIN(account->pools.count, top); i++)
        write_pool(m, &account->pools.items[i]);
    for (size_t i = 0; i < JFRF_MIN(account->waits.count, top); i++)
        write_wait(m, &account->waits.items[i]);
    for (size_t i = 0; i < JFRF_MIN(account->endpoints.count, top); i++)
        write_endpoint(m, &account->endpoints.items[i]);
}

static const struct {
    const char *gauge, *counter;
    double divisor;
} weights[] = {[JFRF_UNIT_NANOSECONDS] = {"sampled_seconds", "sampled_seconds_total", 1e9},
               [JFRF_UNIT_BYTES] = {"sampled_bytes", "sampled_bytes_total", 1},
               [JFRF_UNIT_EVENTS] = {"sampled_events", "sampled_events_total", 1}};

static void write_samples(struct metrics *m)
{
    const jfrf_measure *s = &m->measure->measure;
    const jfrf_amount truncated =
        jfrf_total_of(&m->profile->context, &m->measure->samples, JFRF_TRUNCATED_STACKS);
    add_gauge(m, "samples", "Samples that passed the filters.", (double)s->samples.count);
    add_gauge(m, "samples_without_stack", "Samples that have no stack.",
              (double)s->without_stack.count);
    add_gauge(m, "samples_truncated", "Samples whose stack was cut short.",
              (double)truncated.count);
    add_gauge(m, weights[s->unit].gauge, "What the samples stand for.",
              (double)s->samples.weight / weights[s->unit].divisor);
}

/* One series for each rule that could be judged, so that an alert sees a finding come and go. */
static void write_findings(struct metrics *m, const jfrf_findings *findings)
{
    for (size_t rank = 0; rank < jfrf_rule_count; rank++) {
        const struct jfrf_rule *rule = jfrf_rules[rank];
        size_t raised = jfrf_count_outcomes(findings, rank, JFRF_RAISED);
        if (raised || jfrf_count_outcomes(findings, rank, JFRF_PASSED))
            add_series(
                m, "finding", "Inputs for which a finding holds.",
                JFRF_WORDS("code", rule->code, "severity", rule->is_warning ? "warning" : "note"),
                (double)raised);
    }
}

static void write_shares(struct metrics *m)
{
    const struct jfrf_tables *tables = &m->measure->tables;

    JFRF_EACH(share, tables->frame_types) {
        const jfrf_frame_type *type = share->type;
        if (share->self.count || jfrf_records(&m->profile->recording, type->kind))
            add_series(
                m, "leaf_ratio", "Share of the samples whose leaf frame has this type.",
                JFRF_WORDS("frame_type", type->id, "kind", jfrf_frame_type_of_kind(type->kind)->id),
                share_in(m, JFRF_TABLE_METHODS, share->self));
    }
    JFRF_EACH(row, tables->rows[JFRF_TABLE_WORK])
        add_series(m, "work_ratio", "Share of the samples in the application, gc, jit or jvm.",
                   JFRF_WORDS("work", row->name), share_in(m, JFRF_TABLE_WORK, row->self));
}

static const jfrf_row *top_row(const struct metrics *m, size_t index)
{
    return index < m->writer->options.top
               ? jfrf_measure_row(&m->measure->measure, JFRF_TABLE_ROWS, index)
               : NULL;
}

/* The class and descriptor keep overloads apart, and symbols of one name in two libraries. */
static void write_rows(struct metrics *m, const char *name, const char *help, bool is_total)
{
    struct jfrf_writer *w = m->writer;
    const jfrf_row *row;
    for (size_t i = 0; (row = top_row(m, i)); i++) {
        const double share = share_in(m, JFRF_TABLE_ROWS, is_total ? row->total : row->self);
        if (m->jvm_id && jfrf_equal(jfrf_trimmed(share).text, "0"))
            continue;
        jfrf_put_row_name(jfrf_buffer_reset(&w->scratch), row);
        const struct jfrf_words line =
            row->line ? jfrf_trimmed(row->line) : (struct jfrf_words){""};
        add_series(m, name, help,
                   JFRF_WORDS("grouped_by", m->profile->request.by_name, "name",
                              jfrf_buffer_text(&w->scratch), "class", row->class_name, "descriptor",
                              row->descriptor, "line", line.text),
                   share);
    }
}

static void write_durations(struct metrics *m, const jfrf_row *row)
{
    const char *const *tags =
        JFRF_WORDS("grouped_by", m->profile->request.by_name, "name", row->name);
    add_series(m, "event_p50_seconds",
               "The time that half of the events with a field's value do not pass.", tags,
               seconds(row->p50_ns));
    add_series(m, "event_p99_seconds", "The time that 99% of them do not pass.", tags,
               seconds(row->p99_ns));
    add_series(m, "longest_event_seconds", "The time of the longest.", tags, seconds(row->max_ns));
}

static void write_jvm(struct metrics *m)
{
    write_recording(m);
    write_load(m);
    const jfrf_findings *findings = jfrf_writer_findings(m->writer, m->profile);
    if (findings) {
        write_account(m, &findings->account);
        write_findings(m, findings);
    }
}

static void write_measure(struct metrics *m, const struct jfrf_measure_counts *measure)
{
    m->measure = measure;
    m->kind = measure->measure.kind;
    write_samples(m);
    write_shares(m);
    write_rows(m, "self_ratio", "Share of the samples that end in one of the hottest rows.", false);
    write_rows(m, "total_ratio", "Share of the samples that have that row in their stack.", true);
    const jfrf_row *row;
    for (size_t i = 0; (row = top_row(m, i)); i++)
        if (row->max_ns)
            write_durations(m, row);
}

void jfrf_write_prometheus(struct jfrf_writer *w, const jfrf_profile *profile)
{
    struct metrics m = {w, profile, profile->main, .kind = profile->summary.profile};
    write_jvm(&m);
    write_measure(&m, profile->main);
    end_metrics(&m);
}

static void write_counter(struct metrics *m, const struct jfrf_counters *all,
                          const struct jfrf_count *counter)
{
    const struct jfrf_count_key key = counter->key;
    const double count = (double)counter->amount.count;
    switch ((enum jfrf_counter_table)key.table) {
    case JFRF_SAMPLE_COUNTER:
        add_series(m, "samples_total", "Samples that passed the filters, in the JVM's life.", NULL,
                   count);
        break;
    case JFRF_WEIGHT_COUNTER:
        add_series(m, weights[key.type].counter, "What those samples stand for.", NULL,
                   count / weights[key.type].divisor);
        break;
    case JFRF_LEAF_COUNTER:
        add_series(m, "leaf_samples_total", "Those samples, by the kind of their leaf frame.",
                   JFRF_WORDS("kind", jfrf_frame_type_of_kind((jfrf_frame_kind)key.type)->id),
                   count);
        break;
    case JFRF_EVENT_COUNTER:
        add_series(m, "events_total", "Events that the JVM has recorded.",
                   JFRF_WORDS("name", jfrf_interned_at(&all->names, key.symbol).bytes), count);
        break;
    case JFRF_RECORDED_COUNTER:
        add_series(m, "recorded_seconds_total", "Time that the JVM has recorded.", NULL,
                   count / 1e9);
        break;
    case JFRF_GC_PAUSE_COUNTER:
        add_series(m, "gc_pause_seconds_total", "Time in the collector's pauses.", NULL,
                   count / 1e9);
        break;
    }
}

static void write_watched_jvm(struct metrics *m, const struct jfrf_watched_jvm *jvm,
                              bool has_every_profile)
{
    const jfrf_profile_kind kind = m->kind;
    m->jvm_id = jvm->id;
    m->profile = jvm->profile;
    add_gauge(m, "up", "1 while the JVM records, and 0 if it is there but does not.",
              jvm->is_recording);
    if (jvm->profile) {
        m->measure = jvm->profile->main;
        write_jvm(m);
        JFRF_EACH(measure, jvm->profile->measures)
            if (measure == jvm->profile->main || (has_every_profile && measure->sampler))
                write_measure(m, measure);
    } else if (jvm->problem.status != JFRF_NOT_FOUND) {
        add_gauge(m, "partial", PARTIAL_HELP, 1);
    }
    JFRF_EACH(counter, jvm->counters->counts) {
        m->kind = counter->key.number ? (jfrf_profile_kind)counter->key.number : kind;
        write_counter(m, jvm->counters, counter);
    }
    m->kind = kind;
    jfrf_findings_free(m->writer->findings);
    m->writer->findings = NULL;
}

void jfrf_write_watched_metrics(struct jfrf_writer *w, const struct jfrf_watched_jvms *all)
{
    /* An idle JVM has another main measure, but what is said of all of it keeps its labels. */
    const jfrf_options *asked = all->options;
    struct metrics m = {w, .kind = jfrf_likeliest_sampler(asked->event, asked->profile)->kind};
    add_gauge(&m, "watched_jvms", "Live JVMs in the repository.", (double)all->jvms.count);
    add_gauge(&m, "watch_timestamp_seconds", "When this was written.", (double)all->now);
    JFRF_EACH(jvm, all->jvms)
        write_watched_jvm(&m, jvm, !asked->event && !asked->profile);
    end_metrics(&m);
}
