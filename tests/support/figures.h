/* Reduces a JSON report to named counts, which any reader can give and a test can compare.
 *
 *     samples, samples_without_stack, samples_truncated
 *     leaves TYPE, frames TYPE         samples by their leaf's type, and all frames by type
 *     self METHOD, total METHOD        as in java.util.HashMap.size()I
 *
 * Code that is not Java goes by its symbol alone, and has no total. Zeros are left out. */
#ifndef TESTS_FIGURES_H
#define TESTS_FIGURES_H

#include <cJSON.h>
#include <stdint.h>

void add_figure(cJSON *figures, int64_t count, const char *name_format, ...)
    __attribute__((format(printf, 3, 4)));

/* Each fails the test for every count that differs, is missing or is extra. */
void expect_profile(const cJSON *report, const cJSON *figures, const char *context);
void expect_event_counts(const cJSON *report, const cJSON *counts, const char *context);

#endif
