/* From recordings to a profile: in one call, or through a reader that takes many inputs.
 *
 * Damage is not an error while anything can be read: the profile then has `is_partial` set, and
 * warnings that say what was lost. `options` and `error` may always be NULL. */
#ifndef JFRFRAMES_READER_H
#define JFRFRAMES_READER_H

#include "profile.h"

/** Reads a file or folder, packed or not. On JFRF_OK the caller frees `*profile`. */
JFRF_API jfrf_status jfrf_read_path(const char *path, const jfrf_options *options,
                                    jfrf_profile **profile, jfrf_error *error);

/** The same, for bytes that are only borrowed during the call. */
JFRF_API jfrf_status jfrf_read_buffer(const void *bytes, size_t size, const jfrf_options *options,
                                      jfrf_profile **profile, jfrf_error *error);

/** Readers share no state. Use each from one thread at a time, and not from its own callbacks. */
typedef struct jfrf_reader jfrf_reader;

/** Checks the options and makes a reader, which the caller frees. */
JFRF_API jfrf_status jfrf_reader_new(const jfrf_options *options, jfrf_reader **reader,
                                     jfrf_error *error);

/* Each of these reads one whole input, which `name` stands for in warnings. An input that cannot be
 * read becomes a warning too. A failure (memory, cancellation, a wrong option) ends the reader. */
JFRF_API jfrf_status jfrf_reader_add_path(jfrf_reader *reader, const char *path, jfrf_error *error);
JFRF_API jfrf_status jfrf_reader_add_buffer(jfrf_reader *reader, const char *name,
                                            const void *bytes, size_t size, jfrf_error *error);
/** Reads from the descriptor's position to its end, and leaves it open. */
JFRF_API jfrf_status jfrf_reader_add_fd(jfrf_reader *reader, const char *name, int fd,
                                        jfrf_error *error);

/** Fills `buffer` with up to `size` bytes, and returns how many: 0 at the end, or -1 with `errno`
 *  set. */
typedef ptrdiff_t jfrf_read_callback(void *user, void *buffer, size_t size);
JFRF_API jfrf_status jfrf_reader_add_stream(jfrf_reader *reader, const char *name,
                                            jfrf_read_callback *read, void *user,
                                            jfrf_error *error);

/** One input, pushed in pieces of any size, which are borrowed only during each call. Between
 *  `begin` and `end` no other input can be added. */
JFRF_API jfrf_status jfrf_reader_begin(jfrf_reader *reader, const char *name, jfrf_error *error);
JFRF_API jfrf_status jfrf_reader_push(jfrf_reader *reader, const void *bytes, size_t size,
                                      jfrf_error *error);
JFRF_API jfrf_status jfrf_reader_end(jfrf_reader *reader, jfrf_error *error);

/** Adds a sample of the caller's own, which is borrowed only during the call. Its strings may be
 *  NULL. By default it is one CPU sample, and its weight is its count. The weight's unit is that of
 *  its profile: nanoseconds, bytes, or events for exceptions. A Java frame has a descriptor. All
 *  such samples form one input. A sample that is refused does not end the reader. */
JFRF_API jfrf_status jfrf_reader_add_sample(jfrf_reader *reader, const jfrf_sample *sample,
                                            jfrf_error *error);

/** Yields the profile of all inputs, which the caller frees and which outlives the reader. Fails,
 *  with the first input's problem, if nothing could be read. The reader can then only be freed. */
JFRF_API jfrf_status jfrf_reader_finish(jfrf_reader *reader, jfrf_profile **profile,
                                        jfrf_error *error);

/** Makes the call under way, and every later one, fail with JFRF_CANCELLED. Safe from any thread
 *  and from a signal handler, until jfrf_reader_free() is called. */
JFRF_API void jfrf_reader_cancel(jfrf_reader *reader);

/** Accepts NULL. From one of the reader's own callbacks it only cancels. */
JFRF_API void jfrf_reader_free(jfrf_reader *reader);

#endif
