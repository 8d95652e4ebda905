/* The KEY=VALUE pairs that tag an output. */
#ifndef JFRF_OUTPUT_LABELS_H
#define JFRF_OUTPUT_LABELS_H

#include "output/writer.h"

enum { JFRF_LONGEST_KEY = 63 };

struct jfrf_label {
    char key[JFRF_LONGEST_KEY + 1];
    const char *value;
};

/* Splits the writer's label at `index`, or returns false just past the last. */
bool jfrf_label_at(const struct jfrf_writer *writer, size_t index, struct jfrf_label *label);

/* With _ for each dot in its key, as Prometheus needs. */
struct jfrf_label jfrf_without_dots(struct jfrf_label label);

/* Appends one of our own keys. Where the caller has a label of that name, the caller's wins, and
 * ours gets `exported_` in front, as in Prometheus. */
void jfrf_put_free_key(struct jfrf_buffer *out, const struct jfrf_writer *writer, const char *key);

#endif
