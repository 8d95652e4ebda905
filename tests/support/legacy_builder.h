/* Writes chunks of format 0.9 for tests. It shares no code with the library.
 *
 *     struct legacy l = {0};
 *     legacy_pose_as_hotspot(&l);
 *     legacy_event(&l, LEGACY_SAMPLE, "L100 I1 L1 S2");
 *     legacy_checkpoint(&l, 200, "I7 I1  I1 'main'");
 *     legacy_end(&l, &file);
 *
 * Values are spelt out as the file has them: B, S, I or L and a number for 1, 2, 4 or 8 bytes,
 * 'text' for UTF-8 and <text> for UTF-16 of ASCII. A tick is a millisecond, and the chunk lasts 10
 * seconds from tick 0. */
#ifndef TESTS_LEGACY_BUILDER_H
#define TESTS_LEGACY_BUILDER_H

#include "support/bytes.h"

#define LEGACY_START_MS INT64_C(1400000000000)

struct legacy_list {
    struct bytes items;
    unsigned count;
};

/* Start from {0}. */
struct legacy {
    struct bytes events;
    struct legacy_list producers, structs, event_types, pools;
    uint64_t last_checkpoint;
    int32_t zone_ms;
};

/* Declarations belong to the latest producer. */
void legacy_producer(struct legacy *l, const char *uri);
/* `fields` is a list like "size:8/1 frames:15#0": name, data type, /content type and #inner.
 * Yields the struct's number. */
unsigned legacy_struct(struct legacy *l, const char *fields);

enum { LEGACY_HAS_START = 1, LEGACY_HAS_THREAD = 2, LEGACY_HAS_STACK = 4 };
void legacy_event_type(struct legacy *l, unsigned id, const char *path, unsigned flags,
                       const char *fields);
void legacy_pool(struct legacy *l, unsigned id, const char *name, unsigned key_type,
                 const char *fields);

/* `values` begin with the end time. */
void legacy_event(struct legacy *l, unsigned id, const char *values);
/* `pools` has, for each, its id, its count, and the keys and values. */
void legacy_checkpoint(struct legacy *l, int64_t ticks, const char *pools);
/* Appends the chunk to `file`, and leaves `l` as new. */
void legacy_end(struct legacy *l, struct bytes *file);

/* Declares these events, and the pools of threads and stacks as JDK 8 has them. */
enum { LEGACY_SETTING = 100, LEGACY_SAMPLE, LEGACY_MONITOR_ENTER };
void legacy_pose_as_hotspot(struct legacy *l);

/* Defines thread 1 (`main`, which is Java thread 9), state 2, class 1 and stack 1, whose one frame
 * is the JIT compiled `run()V` of that class. */
void legacy_define_stack(struct legacy *l, int64_t ticks, const char *class_name);

/* A whole chunk, sampled every 10 ms: two samples in a/First and then, under the same keys, one in
 * a/Second, and a wait of 30 ms for a monitor. */
void legacy_example(struct bytes *file);

#endif
