/* Shorthand for tests that build a recording and look at one part of its report. */
#ifndef TESTS_REPORTS_H
#define TESTS_REPORTS_H

#include "support/builder.h"
#include "support/command.h"
#include "support/files.h"

#define MS INT64_C(1000000) /* in nanoseconds */

/* Ten seconds, sampled every 10 ms. */
struct chunk *jvm_chunk(void);
struct chunk *profiler_chunk(const char *event);

/* Ends the chunks, and yields the path of a scratch file that holds them. */
#define save_chunks(name, ...) save_chunk_list(name, (struct chunk *[]){__VA_ARGS__, 0})
const char *save_chunk_list(const char *name, struct chunk **chunks);

/* Adds `times` samples of one frame. */
void add_leaves(struct chunk *c, const char *frame, unsigned times, int64_t at_ms);
/* Adds `times` samples of one frame in each of the first ten seconds. */
void add_steady_leaves(struct chunk *c, const char *frame, unsigned times);

/* Each runs the command with the arguments that follow. */

#define expect_total(samples, weight, ...) expect_total_of(samples, weight, ARGS(__VA_ARGS__))
void expect_total_of(int64_t samples, int64_t weight, const char *const *arguments);

/* The rows that have samples of their own, as in "a.B.run:12=3, main=1". */
#define expect_rows(table, rows, ...) expect_rows_of(table, rows, ARGS(__VA_ARGS__))
void expect_rows_of(const char *table, const char *rows, const char *const *arguments);

/* The codes of the warnings, as in "c1-only, gc-pauses". */
#define expect_warnings(codes, ...) expect_warnings_of(codes, ARGS(__VA_ARGS__))
void expect_warnings_of(const char *codes, const char *const *arguments);

/* The exit status, and words in what is printed on either stream. */
#define expect_exit(status, words, ...) expect_exit_of(status, words, ARGS(__VA_ARGS__))
void expect_exit_of(int status, const char *words, const char *const *arguments);

#endif
