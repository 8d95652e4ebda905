/* Flat rows as comma-separated values, one row to a line. */
#include "base/word_lists.h"
#include "output/export/flat_rows.h"

/* An apostrophe before a formula keeps it text, and one before an apostrophe keeps names apart. */
static bool needs_apostrophe(const char *text)
{
    return jfrf_starts_with_any(
        text + strspn(text, " "),
        JFRF_WORDS("=", "+", "-", "@", "'", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"));
}

static void put_quoted(struct jfrf_writer *w, const char *text)
{
    jfrf_put_text(&w->out, needs_apostrophe(text) ? "\"'" : "\"");
    jfrf_put_printable(jfrf_buffer_reset(&w->scratch), text);
    text = jfrf_buffer_text(&w->scratch);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        jfrf_put(&w->out, text, (size_t)(quote - text));
        jfrf_put_text(&w->out, "\"\"");
    }
    jfrf_put_text(&w->out, text);
    jfrf_put_char(&w->out, '"');
}

void jfrf_write_csv_field(struct jfrf_writer *w, size_t index, const struct jfrf_flat_field *field)
{
    jfrf_put_text(&w->out, !field ? "\n" : index ? "," : "");
    if (field && field->is_literal)
        jfrf_put_text(&w->out, field->text);
    else if (field)
        put_quoted(w, field->text);
}

void jfrf_write_csv_column(struct jfrf_writer *w, size_t index, const struct jfrf_flat_field *field)
{
    jfrf_put_text(&w->out, !field ? "\n" : index ? "," : "");
    if (field)
        jfrf_put_text(&w->out, field->column);
}

void jfrf_write_csv(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_write_flat_zeros(w, profile, jfrf_write_csv_column);
    jfrf_write_flat_rows(w, profile, jfrf_write_csv_field);
}
