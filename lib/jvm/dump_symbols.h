/* Turns the text of a thread dump into a chunk's names and frames. */
#ifndef JFRF_JVM_DUMP_SYMBOLS_H
#define JFRF_JVM_DUMP_SYMBOLS_H

#include "jvm/collector.h"
#include "jvm/thread_dump.h"

/* Of a jdk.ThreadDump. It lies in the chunk or in `copy`, which the caller releases. */
struct jfrf_bytes jfrf_text_of_dump(struct jfrf_chunk *chunk, struct jfrf_value event,
                                    struct jfrf_buffer *copy);

/* Short and well formed, and valid until the chunk's next text is read. */
const char *jfrf_dumped_name(const struct jfrf_collecting *c, struct jfrf_bytes name);

struct jfrf_frame_key jfrf_intern_dumped_frame(const struct jfrf_collecting *c,
                                               const struct jfrf_dumped_frame *frame);

/* Sets the frames of `c->sites`. */
void jfrf_read_dumped_stack(const struct jfrf_collecting *c, struct jfrf_bytes stack);

#endif
