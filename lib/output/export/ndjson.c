/* Flat rows as JSON objects, one to a line. */
#include "output/export/flat_rows.h"
#include "output/json/writer.h"

void jfrf_write_ndjson_field(struct jfrf_writer *w, size_t index,
                             const struct jfrf_flat_field *field)
{
    if (!field) {
        jfrf_put_text(&w->out, "}\n");
        return;
    }
    jfrf_put_text(&w->out, index ? ",\"" : "{\"");
    jfrf_put_text(&w->out, field->column);
    jfrf_put_text(&w->out, "\":");
    if (field->is_literal)
        jfrf_put_text(&w->out, field->text);
    else
        jfrf_json_print(w, cJSON_CreateStringReference(field->text));
}

void jfrf_write_ndjson(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_write_flat_rows(w, profile, jfrf_write_ndjson_field);
}
