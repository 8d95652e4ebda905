#include "output/labels.h"

#include "base/unicode.h"
#include "base/word_lists.h"
#include "output/export/flat_rows.h"

/* The labels of our metrics and of pprof's samples, and two that Prometheus keeps for itself. */
static const char *const own_keys[] = {"code", "filters",  "frame_type", "jvm",  "kind",
                                       "mode", "severity", "thread",     "work", "writer",
                                       "le",   "quantile", NULL};

/* Lower case alone, since SQL ignores a column's case and promtool refuses camelCase. */
static bool split(const char *text, struct jfrf_label *label)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    if (*text < 'a' || text[length] != '=' || length > JFRF_LONGEST_KEY)
        return false;
    *label = (struct jfrf_label){.value = text + length + 1};
    memcpy(label->key, text, length);
    return true;
}

static bool is_plain_text(const char *text)
{
    for (const uint8_t *pos = (const uint8_t *)text, *end = pos + strlen(text); pos < end;) {
        const uint8_t *start = pos;
        uint32_t point = jfrf_utf8_next(&pos, end);
        char encoded[4];
        size_t size = jfrf_utf8_put(encoded, point);
        if (jfrf_is_control(point) || start + size != pos || memcmp(start, encoded, size) != 0)
            return false;
    }
    return true;
}

struct jfrf_label jfrf_without_dots(struct jfrf_label label)
{
    for (char *dot; (dot = strchr(label.key, '.'));)
        *dot = '_';
    return label;
}

static const char *fault_of(const char *const *labels, size_t index)
{
    struct jfrf_label label, earlier;
    if (!split(labels[index], &label))
        return "write KEY=VALUE, with a key of up to 63 of a-z, 0-9, _ and . that begins with a "
               "letter";
    label = jfrf_without_dots(label);
    if (jfrf_equals_any(label.key, own_keys) || jfrf_is_column(label.key))
        return "the outputs use this key themselves; choose another";
    if (!*label.value)
        return "the value is empty";
    if (!is_plain_text(label.value))
        return "the value must be UTF-8, without control characters";
    for (size_t i = 0; i < index; i++)
        if (split(labels[i], &earlier) && jfrf_equal(jfrf_without_dots(earlier).key, label.key))
            return "the key is given twice";
    return NULL;
}

jfrf_status jfrf_labels_check(const char *const *labels, jfrf_error *error)
{
    for (size_t i = 0; labels && labels[i]; i++) {
        const char *fault = fault_of(labels, i);
        if (fault)
            return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "label '%.80s': %s", labels[i], fault);
    }
    return JFRF_OK;
}

bool jfrf_label_at(const struct jfrf_writer *w, size_t index, struct jfrf_label *label)
{
    const char *const *labels = w->options.label;
    return labels && labels[index] && split(labels[index], label);
}

static bool is_given(const struct jfrf_writer *w, const char *key)
{
    struct jfrf_label label;
    for (size_t i = 0; jfrf_label_at(w, i, &label); i++)
        if (jfrf_equal(label.key, key) || jfrf_equal(jfrf_without_dots(label).key, key))
            return true;
    return false;
}

void jfrf_put_free_key(struct jfrf_buffer *out, const struct jfrf_writer *w, const char *key)
{
    const size_t start = out->count;
    for (unsigned prefixes = 0; !jfrf_stopped(out->context); prefixes++) {
        out->count = start;
        for (unsigned i = 0; i < prefixes; i++)
            jfrf_put_text(out, "exported_");
        jfrf_put_text(out, key);
        if (jfrf_stopped(out->context) || !is_given(w, jfrf_buffer_text(out) + start))
            return;
    }
}
