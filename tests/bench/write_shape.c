/* Writes recordings of shapes that ordinary ones lack: write-shape SHAPE COUNT >FILE */
#include "support/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { METHODS = 2000, DEPTH = 60 };

static struct chunk *begin(int64_t start_ms)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = start_ms});
    pose_as_hotspot(c, "10 ms");
    return c;
}

static struct value numbered_method(struct chunk *c, size_t number)
{
    char name[64];
    snprintf(name, sizeof name, "shape/Class%zu.method%zu()V", number / 10, number);
    return v_method(c, name);
}

/* One chunk, with `count` distinct stacks of about 350 bytes. */
static void write_one_chunk(struct bytes *file, size_t count)
{
    struct chunk *c = begin(DEFAULT_START_MS);
    struct value thread = v_thread(c, "main"), methods[METHODS];
    struct value type = intern_constant(c, "jdk.types.FrameType", v_text("JIT compiled"));
    for (size_t i = 0; i < METHODS; i++)
        methods[i] = numbered_method(c, i);
    uint64_t random = 1;
    for (size_t key = 1; key <= count; key++) {
        struct named_value fields[DEPTH][5];
        struct value frames[DEPTH];
        for (size_t i = 0; i < DEPTH; i++) {
            random = random * 6364136223846793005 + 1;
            memcpy(fields[i],
                   FIELDS({"method", methods[(random >> 33) % METHODS]},
                          {"lineNumber", v_int(200 + (random >> 61))},
                          {"bytecodeIndex", v_int(random >> 61)}, {"type", type}),
                   sizeof *fields);
            frames[i] = (struct value){.kind = IS_STRUCT, .data = fields[i]};
        }
        define_constant(c, "jdk.types.StackTrace", key,
                        v_struct({"frames", v_array(frames, DEPTH)}));
        add_event(c, "jdk.ExecutionSample",
                  FIELDS({"sampledThread", thread}, {"stackTrace", v_key(key)}));
    }
    chunk_end(c, file);
}

static void write_tiny_chunks(struct bytes *file, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct chunk *c = begin(DEFAULT_START_MS + (int64_t)i * 10000);
        add_sample(c,
                   (struct sample){FRAMES("shape/A.leaf()V:3", "shape/A.main()V:9"), .times = 20});
        chunk_end(c, file);
    }
}

/* Allocations from 50 stacks, by 16 threads, over a minute. */
static void write_small_events(struct bytes *file, size_t count)
{
    struct chunk *c = begin(DEFAULT_START_MS);
    struct value stacks[50], threads[16],
        class = intern_constant(c, "java.lang.Class", v_class("[B"));
    char text[64];
    for (size_t i = 0; i < 50; i++) {
        snprintf(text, sizeof text, "shape/A.allocate%zu()V:3", i);
        stacks[i] = v_stack(c, FRAME_LIST(text, "shape/A.main()V:9"), false);
        snprintf(text, sizeof text, "worker-%zu", i % 16);
        threads[i % 16] = v_thread(c, text);
    }
    for (size_t i = 0; i < count; i++)
        add_event(c, "jdk.ObjectAllocationSample",
                  FIELDS({"startTime", v_time(c, (int64_t)(i * 60000 / count))},
                         {"eventThread", threads[i / 7 % 16]}, {"stackTrace", stacks[i % 50]},
                         {"objectClass", class}, {"weight", v_int(i % 100000)}));
    chunk_end(c, file);
}

static void write_threads(struct bytes *file, size_t count)
{
    struct chunk *c = begin(DEFAULT_START_MS);
    struct value stack = v_stack(c, FRAME_LIST("shape/A.leaf()V:3", "shape/A.main()V:9"), false);
    for (size_t key = 1; key <= count; key++) {
        char name[32];
        snprintf(name, sizeof name, "request-%zu", key);
        define_constant(c, "java.lang.Thread", key + 1000, v_struct({"javaName", v_text(name)}));
        add_event(c, "jdk.ExecutionSample",
                  FIELDS({"sampledThread", v_key(key + 1000)}, {"stackTrace", stack}));
    }
    chunk_end(c, file);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(struct bytes *file, size_t count);
    } shapes[] = {{"one-chunk", write_one_chunk},
                  {"tiny-chunks", write_tiny_chunks},
                  {"small-events", write_small_events},
                  {"threads", write_threads}};
    for (size_t i = 0; argc == 3 && i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(argv[1], shapes[i].name) != 0)
            continue;
        struct bytes file = {0};
        shapes[i].write(&file, strtoul(argv[2], NULL, 10));
        bool is_written =
            fwrite(file.data, 1, file.size, stdout) == file.size && fflush(stdout) == 0;
        free(file.data);
        return !is_written;
    }
    fputs("usage: write-shape one-chunk|tiny-chunks|small-events|threads COUNT\n", stderr);
    return 2;
}
