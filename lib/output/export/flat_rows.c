#include "output/export/flat_rows.h"

#include "base/quantity.h"
#include "base/word_lists.h"
#include "output/labels.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const columns[] = {
    "profile",
    "unit",
    "grouped_by",
    "class",
    "name",
    "descriptor",
    "line",
    "start_ms",
    "end_ms",
    "self",
    "self_weight",
    "self_share",
    "total",
    "total_weight",
    "total_share",
    /* `self_weight` by the leaf's jfrf_frame_kind, so that every file has the same columns. */
    "jit_compiled_weight",
    "interpreted_weight",
    "inlined_weight",
    "native_weight",
    "cpp_weight",
    "kernel_weight",
    "unknown_weight",
    NULL,
};

bool jfrf_is_column(const char *name)
{
    return jfrf_equals_any(name, columns);
}

static void add_field(struct jfrf_flat_line *line, const char *text, bool is_literal)
{
    struct jfrf_flat_field field = {line->columns[line->fields], text, is_literal};
    line->write(line->writer, line->fields++, &field);
}

void jfrf_flat_text(struct jfrf_flat_line *line, const char *text)
{
    add_field(line, text, false);
}

void jfrf_flat_literal(struct jfrf_flat_line *line, const char *text)
{
    add_field(line, text, true);
}

void jfrf_flat_count(struct jfrf_flat_line *line, uint64_t count)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, count);
    jfrf_flat_literal(line, digits);
}

void jfrf_flat_integer(struct jfrf_flat_line *line, int64_t integer)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, integer);
    jfrf_flat_literal(line, digits);
}

void jfrf_flat_end(struct jfrf_flat_line *line)
{
    struct jfrf_label label;
    for (size_t i = 0; jfrf_label_at(line->writer, i, &label); i++)
        line->write(line->writer, line->fields++,
                    &(struct jfrf_flat_field){label.key, label.value, false});
    line->write(line->writer, line->fields, NULL);
}

/* A share always has decimals, or a reader would take a column of zeros for integers. */
static void add_amount(struct jfrf_flat_line *line, jfrf_amount amount, uint64_t whole)
{
    jfrf_flat_count(line, amount.count);
    jfrf_flat_count(line, amount.weight);
    jfrf_flat_literal(line, jfrf_fixed(jfrf_share(amount.weight, whole), 6).text);
}

/* Only the rows of a field have these. Release 1.0 took their names for labels, so they yield. */
static void add_durations(struct jfrf_flat_line *line, const jfrf_row *row)
{
    static const char *const names[] = {"p50_ns", "p99_ns", "max_ns"};
    const uint64_t durations[] = {row->p50_ns, row->p99_ns, row->max_ns};
    struct jfrf_buffer column = {.context = &line->writer->context}, digits = column;
    for (size_t i = 0; i < JFRF_COUNT(names); i++) {
        jfrf_put_free_key(jfrf_buffer_reset(&column), line->writer, names[i]);
        jfrf_put_decimal(jfrf_buffer_reset(&digits), durations[i]);
        line->write(
            line->writer, line->fields++,
            &(struct jfrf_flat_field){jfrf_buffer_text(&column), jfrf_buffer_text(&digits), true});
    }
    jfrf_buffer_release(&column);
    jfrf_buffer_release(&digits);
}

static void write_row(struct jfrf_flat_line line, const jfrf_profile *profile, const jfrf_row *row)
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
        jfrf_flat_text(&line, texts[i]);
    jfrf_flat_integer(&line, row->line);
    jfrf_flat_integer(&line, summary->recording->start_ms);
    jfrf_flat_integer(&line, summary->recording->end_ms);
    add_amount(&line, row->self, whole);
    add_amount(&line, row->total, whole);

    jfrf_amount by_kind[JFRF_FRAME_KINDS] = {0};
    for (size_t i = 0; i < row->type_count; i++)
        jfrf_amount_add(&by_kind[row->self_by_type[i].type->kind], row->self_by_type[i].amount);
    for (size_t kind = 0; kind < JFRF_FRAME_KINDS; kind++)
        jfrf_flat_count(&line, by_kind[kind].weight);
    if (summary->by == JFRF_BY_FIELD)
        add_durations(&line, row);
    jfrf_flat_end(&line);
}

void jfrf_write_flat_zeros(struct jfrf_writer *w, const jfrf_profile *profile,
                           jfrf_field_writer *write)
{
    static const jfrf_row zeros = {.class_name = "", .name = "", .descriptor = ""};
    write_row((struct jfrf_flat_line){w, write, columns, 0}, profile, &zeros);
}

void jfrf_write_flat_rows(struct jfrf_writer *w, const jfrf_profile *profile,
                          jfrf_field_writer *write)
{
    const jfrf_row *row;
    size_t i = 0;
    for (; i < w->options.top && jfrf_writer_pump(w) &&
           (row = jfrf_profile_row(profile, JFRF_TABLE_ROWS, i));
         i++)
        write_row((struct jfrf_flat_line){w, write, columns, 0}, profile, row);
    if (!i) /* from no rows, a reader could not tell the columns' types */
        jfrf_write_flat_zeros(w, profile, write);
}
