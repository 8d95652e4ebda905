/* Inputs for tests of reading, and what the command should make of them. All the bytes that these
 * functions yield last until the test's process ends. */
#ifndef TESTS_INPUTS_H
#define TESTS_INPUTS_H

#include "support/archives.h"
#include "support/builder.h"
#include "support/command.h"

struct bytes kept(struct bytes bytes);
struct bytes text_bytes(const char *text);
struct bytes head_of(struct bytes bytes, size_t size);
struct bytes packed_by(void (*put)(struct bytes *, struct bytes), struct bytes plain);
/* A copy with `size` bytes at `offset` set to `value`. */
struct bytes overwritten(struct bytes bytes, size_t offset, size_t size, int value);
struct bytes join_list(const struct bytes *parts, size_t count);
struct bytes zip_of(const struct zip_member *members);

#define JOIN(...)                                                                                  \
    join_list((const struct bytes[]){__VA_ARGS__},                                                 \
              sizeof((const struct bytes[]){__VA_ARGS__}) / sizeof(struct bytes))
#define ZIP(...) zip_of(MEMBERS(__VA_ARGS__))

/* One HotSpot chunk. Each that a test makes starts after the last, unless its layout says when. */
struct bytes recording_with(struct layout layout, unsigned samples);
struct bytes recording_of(unsigned samples);

/* Makes a chunk so large that the thread that counts it also reads it, if another follows. */
void make_large(struct chunk *c);

struct reading {
    int status;
    int64_t samples;    /* that have a stack */
    int64_t inputs;     /* 0 for any number */
    const char *says;   /* on standard error, which must otherwise be empty */
    const char *option; /* as one argument */
};

/* Each runs the command, and fails the test unless it ends as expected. */
void check_path(const char *path, struct reading expected, int line);
void check_file(struct bytes input, struct reading expected, int line); /* named input.jfr */
void check_pipe(struct bytes input, struct reading expected, int line);
void check_file_and_pipe(struct bytes input, struct reading expected, int line);

#define expect_path(path, ...) check_path(path, (struct reading){__VA_ARGS__}, __LINE__)
#define expect_file(input, ...) check_file(input, (struct reading){__VA_ARGS__}, __LINE__)
#define expect_pipe(input, ...) check_pipe(input, (struct reading){__VA_ARGS__}, __LINE__)
#define expect_input(input, ...) check_file_and_pipe(input, (struct reading){__VA_ARGS__}, __LINE__)

#endif
