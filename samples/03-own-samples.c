/* A profiler with a stack walker of its own gives its samples, and gets any output: here, collapsed
 * stacks for a flame graph.
 *
 *     cc 03-own-samples.c $(pkg-config --cflags --libs jfrframes) -o own && ./own */
#include <jfrframes.h>

#include <stdio.h>
#include <time.h>

enum { PERIOD_NS = 10 * 1000 * 1000 };

/* Leaf first. Java frames have a descriptor, and a type may be spelt as in any recording. */
static const jfrf_frame stack[] = {
    {.class_name = "libz.so", .name = "deflate", .type_id = "Native"},
    {"shop.Report", "pack", "([B)[B", .type_id = "JIT compiled", .line = 42, .bci = -1},
    {"shop.Main", "main", "([Ljava/lang/String;)V", .type_id = "Interpreted", .line = 7, .bci = -1},
};

static jfrf_status add_samples(jfrf_reader *reader, jfrf_error *error)
{
    jfrf_sample sample = {.size = sizeof sample, .weight = PERIOD_NS, .thread = "main"};
    sample.time_ns = (int64_t)time(NULL) * 1000000000;
    jfrf_status status = JFRF_OK;
    for (int tick = 0; tick < 100 && status == JFRF_OK; tick++) {
        size_t skipped = tick % 4 == 0; /* every fourth tick finds the thread in Java code */
        sample.frames = stack + skipped;
        sample.frame_count = 3 - skipped;
        sample.time_ns += PERIOD_NS;
        status = jfrf_reader_add_sample(reader, &sample, error);
    }
    return status;
}

int main(void)
{
    const jfrf_output output = {sizeof output, jfrf_write_to_stream, stdout,
                                .format = JFRF_FORMAT_COLLAPSED};
    const jfrf_options options = {sizeof options,
                                  .detail = jfrf_format_describe(output.format)->detail};

    jfrf_reader *reader = NULL;
    jfrf_profile *profile = NULL;
    jfrf_error error;
    bool has_failed = jfrf_reader_new(&options, &reader, &error) || add_samples(reader, &error) ||
                      jfrf_reader_finish(reader, &profile, &error) ||
                      jfrf_profile_write(profile, &output, &error);
    if (has_failed)
        fprintf(stderr, "%s\n", error.message);

    jfrf_profile_free(profile);
    jfrf_reader_free(reader);
    return has_failed;
}
