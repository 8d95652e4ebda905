/* Metrics in Prometheus's text format, for the node exporter's textfile collector. Their number is
 * bounded by `top`, the rules and the frame types. docs/dashboards.md lists them. */
#include "analysis/findings.h"
#include "base/quantity.h"
#include "base/unicode.h"
#include "output/labels.h"
#include "output/watched_jvms.h"

struct metrics {
    struct jfrf_writer *writer;
    const jfrf_profile *profile;
    const struct jfrf_measure_counts *measure;
    jfrf_profile_kind kind; /* for the label `profile` */
    const char *jvm_id;     /* NULL unless the JVM is watched */
    const char *name, *help;

    /* A metric's series must stand together, so they wait here, by the id of its name. */
    struct jfrf_interned names;
    JFRF_ARRAY(struct jfrf_buffer) series;
};

#define PARTIAL_HELP "1 if some input was damaged or unreadable."

/* A series' own labels: a key, then its value, and so on. */
#define TAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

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

static void begin_metric(struct metrics *m, const char *name, const char *help)
{
    m->name = name;
    m->help = help;
}

/* The current metric's lines so far, or NULL after a failure. */
static struct jfrf_buffer *lines_of_metric(struct metrics *m)
{
    struct jfrf_context *context = &m->writer->context;
    const uint32_t id = jfrf_intern(context, &m->names, m->name, strlen(m->name));
    if (!id || !JFRF_EXTEND(context, m->series, id))
        return NULL;
    struct jfrf_buffer *out = &m->series.items[id - 1];
    out->context = context;
    const char *suffix = strrchr(m->name, '_');
    if (!out->count)
        jfrf_putf(out, "# HELP jfrframes_%s %s\n# TYPE jfrframes_%s %s\n", m->name, m->help,
                  m->name, suffix && jfrf_equal(suffix, "_total") ? "counter" : "gauge");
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

/* A negative value is unknown, and has no series. `tags` may be NULL. */
static void add_series(struct metrics *m, const char *const *tags, double value)
{
    struct jfrf_buffer *out = value < 0 ? NULL : lines_of_metric(m);
    if (!out)
        return;
    jfrf_putf(out, "jfrframes_%s{profile=\"%s\"", m->name, jfrf_profile_kind_name(m->kind));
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
    begin_metric(m, name, help);
    add_series(m, NULL, value);
}

/* Without samples there are no shares, which is not the same as shares of 0. */
static void add_share(struct metrics *m, jfrf_table table, const char *const *tags,
                      jfrf_amount amount)
{
    uint64_t whole = jfrf_measure_whole(&m->measure->measure, table).weight;
    if (whole)
        add_series(m, tags, jfrf_share(amount.weight, whole));
}

static void write_recording(struct metrics *m)
{
    const jfrf_summary *s = &m->profile->summary;
    const jfrf_recording *r = s->recording;
    begin_metric(m, "info", "What was recorded, and the filters that were applied.");
    add_series(m, TAGS("jvm", r->jvm, "writer", r->writer, "filters", s->filters), 1);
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
    begin_metric(m, "cpu_cores", "Cores that the mean JVM kept busy.");
    add_series(m, TAGS("mode", "user"), r->cores_user);
    add_series(m, TAGS("mode", "system"), r->cores_system);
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

static void write_pools(struct metrics *m, const jfrf_findings *findings)
{
    static const char *const states[] = {"running", "lock", "io", "pinned", "idle", "unseen"};
    begin_metric(m, "pool_seconds", "How the threads of the busiest pools spent their time.");
    const jfrf_pool_time *pool;
    for (size_t i = 0; i < m->writer->options.top && (pool = jfrf_findings_pool(findings, i));
         i++) {
        const uint64_t ns[] = {pool->running_ns, pool->lock_ns, pool->io_ns,
                               pool->pinned_ns,  pool->idle_ns, pool->unseen_ns};
        for (size_t state = 0; state < JFRF_COUNT(states); state++)
            add_series(m, TAGS("name", pool->name, "mode", states[state]), (double)ns[state] / 1e9);
    }
    begin_metric(m, "pool_threads", "The mean number of threads in those pools.");
    for (size_t i = 0; i < m->writer->options.top && (pool = jfrf_findings_pool(findings, i)); i++)
        add_series(m, TAGS("name", pool->name), pool->threads);
}

/* What a site waits on is no label, since ports and paths change from one run to the next. */
static void write_waits(struct metrics *m, const jfrf_findings *findings)
{
    static const char *const metrics[][2] = {
        {"wait_seconds", "Time that tasks waited at the busiest sites, added up over threads."},
        {"waits", "Recorded waits at those sites."},
        {"longest_wait_seconds", "The longest wait at those sites."}};
    for (size_t metric = 0; metric < JFRF_COUNT(metrics); metric++) {
        begin_metric(m, metrics[metric][0], metrics[metric][1]);
        const jfrf_wait *wait;
        for (size_t i = 0; i < m->writer->options.top && (wait = jfrf_findings_wait(findings, i));
             i++) {
            const double values[] = {(double)wait->amount.weight / 1e9, (double)wait->amount.count,
                                     wait->longest_ns ? (double)wait->longest_ns / 1e9 : -1};
            add_series(m, TAGS("kind", wait->kind, "name", wait->site), values[metric]);
        }
    }
}

static void write_endpoints(struct metrics *m, const jfrf_findings *findings)
{
    static const char *const metrics[][2] = {
        {"requests", "Requests of the endpoints with the most time."},
        {"request_seconds", "The time that those requests took, added up."},
        {"request_p50_seconds", "The time that half of them do not pass."},
        {"request_p99_seconds", "The time that 99% of them do not pass."},
        {"longest_request_seconds", "The time of the longest."},
        {"request_running_seconds", "An estimate of the time that they ran."},
        {"request_waiting_seconds", "An estimate of the time that they waited."}};
    for (size_t metric = 0; metric < JFRF_COUNT(metrics); metric++) {
        begin_metric(m, metrics[metric][0], metrics[metric][1]);
        const jfrf_endpoint *e;
        for (size_t i = 0; i < m->writer->options.top && (e = jfrf_findings_endpoint(findings, i));
             i++) {
            const uint64_t values[] = {e->count,      e->total_ns,   e->p50_ns,    e->p99_ns,
                                       e->longest_ns, e->running_ns, e->waiting_ns};
            add_series(m, TAGS("name", e->name), (double)values[metric] / (metric ? 1e9 : 1));
        }
    }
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
static void write_findings(struct metrics *m)
{
    const jfrf_findings *findings = jfrf_writer_findings(m->writer, m->profile);
    begin_metric(m, "finding", "Inputs for which a finding holds.");
    for (size_t rank = 0; findings && rank < jfrf_rule_count; rank++) {
        const struct jfrf_rule *rule = jfrf_rules[rank];
        size_t raised = jfrf_count_outcomes(findings, rank, JFRF_RAISED);
        if (raised || jfrf_count_outcomes(findings, rank, JFRF_PASSED))
            add_series(m,
                       TAGS("code", rule->code, "severity", rule->is_warning ? "warning" : "note"),
                       (double)raised);
    }
}

static void write_shares(struct metrics *m)
{
    const struct jfrf_tables *tables = &m->measure->tables;
    begin_metric(m, "leaf_ratio", "Share of the samples whose leaf frame has this type.");
    JFRF_EACH(share, tables->frame_types) {
        const jfrf_frame_type *type = share->type;
        if (share->self.count || jfrf_records(&m->profile->recording, type->kind))
            add_share(m, JFRF_TABLE_METHODS,
                      TAGS("frame_type", type->id, "kind", jfrf_frame_type_of_kind(type->kind)->id),
                      share->self);
    }
    begin_metric(m, "work_ratio", "Share of the samples in the application, gc, jit or jvm.");
    JFRF_EACH(row, tables->rows[JFRF_TABLE_WORK])
        add_share(m, JFRF_TABLE_WORK, TAGS("work", row->name), row->self);
}

static bool is_written_as_zero(const struct metrics *m, jfrf_amount row)
{
    const uint64_t whole = jfrf_measure_whole(&m->measure->measure, JFRF_TABLE_ROWS).weight;
    return jfrf_equal(jfrf_trimmed(jfrf_share(row.weight, whole)).text, "0");
}

/* The class and descriptor keep overloads apart, and symbols of one name in two libraries. */
static void write_rows(struct metrics *m, bool is_total)
{
    struct jfrf_writer *w = m->writer;
    const char *by = m->profile->request.by_name;
    const jfrf_row *row;
    for (size_t i = 0;
         i < w->options.top && (row = jfrf_measure_row(&m->measure->measure, JFRF_TABLE_ROWS, i));
         i++) {
        const jfrf_amount amount = is_total ? row->total : row->self;
        if (m->jvm_id && is_written_as_zero(m, amount))
            continue;
        jfrf_put_row_name(jfrf_buffer_reset(&w->scratch), row);
        struct jfrf_words line = row->line ? jfrf_trimmed(row->line) : (struct jfrf_words){""};
        add_share(m, JFRF_TABLE_ROWS,
                  TAGS("grouped_by", by, "name", jfrf_buffer_text(&w->scratch), "class",
                       row->class_name, "descriptor", row->descriptor, "line", line.text),
                  amount);
    }
}

static void write_row_durations(struct metrics *m)
{
    static const char *const metrics[][2] = {
        {"event_p50_seconds", "The time that half of the events with a field's value do not pass."},
        {"event_p99_seconds", "The time that 99% of them do not pass."},
        {"longest_event_seconds", "The time of the longest."}};
    const jfrf_row *row;
    for (size_t i = 0; i < m->writer->options.top &&
                       (row = jfrf_measure_row(&m->measure->measure, JFRF_TABLE_ROWS, i));
         i++) {
        const uint64_t ns[] = {row->p50_ns, row->p99_ns, row->max_ns};
        for (size_t metric = 0; row->max_ns && metric < JFRF_COUNT(metrics); metric++) {
            begin_metric(m, metrics[metric][0], metrics[metric][1]);
            add_series(m, TAGS("grouped_by", m->profile->request.by_name, "name", row->name),
                       (double)ns[metric] / 1e9);
        }
    }
}

static void write_jvm(struct metrics *m)
{
    write_recording(m);
    write_load(m);
    const jfrf_findings *findings = jfrf_writer_findings(m->writer, m->profile);
    if (findings) {
        write_vitals(m, jfrf_findings_vitals(findings));
        write_pools(m, findings);
        write_waits(m, findings);
        write_endpoints(m, findings);
    }
    write_findings(m);
}

static void write_measure(struct metrics *m, const struct jfrf_measure_counts *measure)
{
    m->measure = measure;
    m->kind = measure->measure.kind;
    write_samples(m);
    write_shares(m);
    begin_metric(m, "self_ratio", "Share of the samples that end in one of the hottest rows.");
    write_rows(m, false);
    begin_metric(m, "total_ratio", "Share of the samples that have that row in their stack.");
    write_rows(m, true);
    write_row_durations(m);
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
    const char *tag[3] = {NULL};
    double divisor = 1;
    switch ((enum jfrf_counter_table)key.table) {
    case JFRF_SAMPLE_COUNTER:
        begin_metric(m, "samples_total", "Samples that passed the filters, in the JVM's life.");
        break;
    case JFRF_WEIGHT_COUNTER:
        begin_metric(m, weights[key.type].counter, "What those samples stand for.");
        divisor = weights[key.type].divisor;
        break;
    case JFRF_LEAF_COUNTER:
        begin_metric(m, "leaf_samples_total", "Those samples, by the kind of their leaf frame.");
        tag[0] = "kind";
        tag[1] = jfrf_frame_type_of_kind((jfrf_frame_kind)key.type)->id;
        break;
    case JFRF_EVENT_COUNTER:
        begin_metric(m, "events_total", "Events that the JVM has recorded.");
        tag[0] = "name";
        tag[1] = jfrf_interned_at(&all->names, key.symbol).bytes;
        break;
    case JFRF_RECORDED_COUNTER:
        begin_metric(m, "recorded_seconds_total", "Time that the JVM has recorded.");
        divisor = 1e9;
        break;
    case JFRF_GC_PAUSE_COUNTER:
        begin_metric(m, "gc_pause_seconds_total", "Time in the collector's pauses.");
        divisor = 1e9;
        break;
    }
    add_series(m, tag, (double)counter->amount.count / divisor);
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
