#include "output/export/flat_rows.h"

#include "base/quantity.h"
#include "output/labels.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const columns[] = {
    "profile",     "unit",       "grouped_by", "class",        "name",
    "descriptor",  "line",       "start_ms",   "end_ms",       "self",
    "self_weight", "self_share", "total",      "total_weight", "total_share",
};

/* They split `self_weight` by the kind of the leaf, so that every file has the same columns. */
static const char *const kind_columns[JFRF_FRAME_KINDS] = {
    [JFRF_INTERPRETED] = "interpreted_weight",
    [JFRF_JIT_COMPILED] = "jit_compiled_weight",
    [JFRF_INLINED] = "inlined_weight",
    [JFRF_NATIVE] = "native_weight",
    [JFRF_CPP] = "cpp_weight",
    [JFRF_KERNEL] = "kernel_weight",
    [JFRF_UNKNOWN] = "unknown_weight",
};

/* Only the rows of a field have these. */
static const char *const duration_columns[] = {"p50_ns", "p99_ns", "max_ns"};

enum { USUAL_COLUMNS = JFRF_COUNT(columns) + JFRF_FRAME_KINDS };
enum { COLUMNS = USUAL_COLUMNS + JFRF_COUNT(duration_columns) };

static const char *column_at(size_t index)
{
    return index < JFRF_COUNT(columns) ? columns[index]
           : index < USUAL_COLUMNS     ? kind_columns[index - JFRF_COUNT(columns)]
                                       : duration_columns[index - USUAL_COLUMNS];
}

bool jfrf_is_column(const char *name)
{
    for (size_t i = 0; i < COLUMNS; i++)
        if (jfrf_equal(name, column_at(i)))
            return true;
    return false;
}

struct line {
    struct jfrf_writer *writer;
    jfrf_field_writer *write;
    size_t fields;
};

static void add_field(struct line *line, const char *text, bool is_number)
{
    struct jfrf_flat_field field = {column_at(line->fields), text, is_number};
    line->write(line->writer, line->fields++, &field);
}

static void add_count(struct line *line, uint64_t count)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, count);
    add_field(line, digits, true);
}

static void add_integer(struct line *line, int64_t integer)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, integer);
    add_field(line, digits, true);
}

/* A share always has decimals, or a reader would take a column of zeros for integers. */
static void add_amount(struct line *line, jfrf_amount amount, uint64_t whole)
{
    add_count(line, amount.count);
    add_count(line, amount.weight);
    add_field(line, jfrf_fixed(jfrf_share(amount.weight, whole), 6).text, true);
}

static void write_row(struct line line, const jfrf_profile *profile, const jfrf_row *row)
{
    const jfrf_summary *summary = &profile->summary;
    const uint64_t whole = jfrf_measure_whole(&profile->main->measure, JFRF_TABLE_ROWS).weight;
    const char *texts[] = {jfrf_profile_kind_name(summary->profile),
                           jfrf_unit_name(summary->unit),
                           profile->request.by_name,
                           row->class_name,
                           row->name,
                           row->descriptor};
    for (size_t i = 0; i < JFRF_COUNT(texts); i++)
        add_field(&line, texts[i], false);
    add_integer(&line, row->line);
    add_integer(&line, summary->recording->start_ms);
    add_integer(&line, summary->recording->end_ms);
    add_amount(&line, row->self, whole);
    add_amount(&line, row->total, whole);

    jfrf_amount by_kind[JFRF_FRAME_KINDS] = {0};
    for (size_t i = 0; i < row->type_count; i++)
        jfrf_amount_add(&by_kind[row->self_by_type[i].type->kind], row->self_by_type[i].amount);
    for (size_t kind = 0; kind < JFRF_FRAME_KINDS; kind++)
        add_count(&line, by_kind[kind].weight);
    if (summary->by == JFRF_BY_FIELD) {
        add_count(&line, row->p50_ns);
        add_count(&line, row->p99_ns);
        add_count(&line, row->max_ns);
    }

    struct jfrf_label label;
    for (size_t i = 0; jfrf_label_at(line.writer, i, &label); i++)
        line.write(line.writer, line.fields++,
                   &(struct jfrf_flat_field){label.key, label.value, false});
    line.write(line.writer, line.fields, NULL);
}

static const jfrf_row zeros = {.class_name = "", .name = "", .descriptor = ""};

void jfrf_write_flat_heading(struct jfrf_writer *w, const jfrf_profile *profile,
                             jfrf_field_writer *write)
{
    write_row((struct line){w, write, 0}, profile, &zeros);
}

void jfrf_write_flat_rows(struct jfrf_writer *w, const jfrf_profile *profile,
                          jfrf_field_writer *write)
{
    /* An empty table gets a row of zeros: from no rows, a reader cannot tell the columns' types. */
    const jfrf_row *row = jfrf_top_row(w, profile, JFRF_TABLE_ROWS, 0);
    size_t next = 1;
    do
        write_row((struct line){w, write, 0}, profile, row ? row : &zeros);
    while (jfrf_writer_pump(w) && (row = jfrf_top_row(w, profile, JFRF_TABLE_ROWS, next++)));
}
