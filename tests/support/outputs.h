/* What the library writes, kept in memory until the test's process ends. */
#ifndef TESTS_OUTPUTS_H
#define TESTS_OUTPUTS_H

#include "support/bytes.h"

#include <jfrframes.h>

/* A jfrf_write_callback for a `struct bytes`. */
bool append_output(void *bytes, const void *data, size_t size);

/* With every row. These fail the test if the library does. */
struct bytes output_of(const jfrf_profile *profile, jfrf_format format);
const char *output_text(const jfrf_profile *profile, jfrf_format format);

jfrf_reader *new_reader(jfrf_options options);
/* Frees the reader. */
jfrf_profile *finish_reader(jfrf_reader *reader);

#endif
