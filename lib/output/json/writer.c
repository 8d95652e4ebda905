#include "output/json/writer.h"

#include "base/quantity.h"

cJSON *jfrf_json_add(struct jfrf_writer *w, cJSON *parent, const char *key, cJSON *item)
{
    if (key ? cJSON_AddItemToObjectCS(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    jfrf_context_stop(&w->context, JFRF_OUT_OF_MEMORY);
    return NULL;
}

cJSON *jfrf_json_object(struct jfrf_writer *w, cJSON *parent, const char *key)
{
    return jfrf_json_add(w, parent, key, cJSON_CreateObject());
}

cJSON *jfrf_json_array(struct jfrf_writer *w, cJSON *parent, const char *key)
{
    return jfrf_json_add(w, parent, key, cJSON_CreateArray());
}

void jfrf_json_null(struct jfrf_writer *w, cJSON *parent, const char *key)
{
    jfrf_json_add(w, parent, key, cJSON_CreateNull());
}

void jfrf_json_text(struct jfrf_writer *w, cJSON *parent, const char *key, const char *text)
{
    jfrf_json_add(w, parent, key, cJSON_CreateStringReference(text));
}

void jfrf_json_flag(struct jfrf_writer *w, cJSON *parent, const char *key, bool flag)
{
    jfrf_json_add(w, parent, key, cJSON_CreateBool(flag));
}

static void add_digits(struct jfrf_writer *w, cJSON *parent, const char *key, bool is_negative,
                       uint64_t magnitude)
{
    char digits[22] = "", *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (is_negative)
        *--first = '-';
    jfrf_json_add(w, parent, key, cJSON_CreateRaw(first));
}

void jfrf_json_count(struct jfrf_writer *w, cJSON *parent, const char *key, uint64_t count)
{
    add_digits(w, parent, key, false, count);
}

void jfrf_json_integer(struct jfrf_writer *w, cJSON *parent, const char *key, int64_t integer)
{
    add_digits(w, parent, key, integer < 0, integer < 0 ? -(uint64_t)integer : (uint64_t)integer);
}

void jfrf_json_real(struct jfrf_writer *w, cJSON *parent, const char *key, double real)
{
    jfrf_json_add(w, parent, key, cJSON_CreateRaw(jfrf_trimmed(real).text));
}

void jfrf_json_real_or_null(struct jfrf_writer *w, cJSON *parent, const char *key, double real)
{
    if (real < 0)
        jfrf_json_null(w, parent, key);
    else
        jfrf_json_real(w, parent, key, real);
}

void jfrf_json_print(struct jfrf_writer *w, cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);
    cJSON_Delete(item);
    if (text)
        jfrf_put_printable(&w->out, text); /* its escapes are JSON's too; cJSON stops at U+001F */
    else
        jfrf_context_stop(&w->context, JFRF_OUT_OF_MEMORY);
    cJSON_free(text);
}

static void begin_item(struct jfrf_writer *w, const char *key)
{
    jfrf_put_text(&w->out, w->has_json_item ? ",\n " : "\n ");
    if (key)
        jfrf_putf(&w->out, "\"%s\": ", key);
    else
        jfrf_put_char(&w->out, ' ');
}

void jfrf_json_open(struct jfrf_writer *w, const char *key, char bracket)
{
    begin_item(w, key);
    jfrf_put_char(&w->out, bracket);
    w->has_json_item = false;
}

void jfrf_json_item(struct jfrf_writer *w, const char *key, cJSON *item)
{
    begin_item(w, key);
    jfrf_json_print(w, item);
    w->has_json_item = true;
    jfrf_writer_pump(w);
}

void jfrf_json_close(struct jfrf_writer *w, char bracket)
{
    jfrf_put_text(&w->out, w->has_json_item ? "\n " : "");
    jfrf_put_char(&w->out, bracket);
    w->has_json_item = true;
}

void jfrf_json_begin(struct jfrf_writer *w, const char *schema)
{
    jfrf_put_char(&w->out, '{');
    w->has_json_item = false;
    jfrf_json_item(w, "schema", cJSON_CreateStringReference(schema));
}

void jfrf_json_end(struct jfrf_writer *w)
{
    jfrf_put_text(&w->out, "\n}\n");
}
