#include "support/inputs.h"

#include "support/files.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct bytes kept_blocks; /* pointers */

struct bytes kept(struct bytes bytes)
{
    put_bytes(&kept_blocks, (const void *)&bytes.data, sizeof bytes.data);
    return bytes;
}

struct bytes text_bytes(const char *text)
{
    struct bytes out = {0};
    put_bytes(&out, text, strlen(text));
    return kept(out);
}

struct bytes head_of(struct bytes bytes, size_t size)
{
    require(size <= bytes.size, "there are only %zu bytes", bytes.size);
    bytes.size = size;
    return bytes;
}

struct bytes packed_by(void (*put)(struct bytes *, struct bytes), struct bytes plain)
{
    struct bytes out = {0};
    put(&out, plain);
    return kept(out);
}

struct bytes overwritten(struct bytes bytes, size_t offset, size_t size, int value)
{
    struct bytes copy = join_list(&bytes, 1);
    require(copy.data && offset + size <= copy.size, "there are only %zu bytes", copy.size);
    memset(copy.data + offset, value, size);
    return copy;
}

struct bytes join_list(const struct bytes *parts, size_t count)
{
    struct bytes out = {0};
    for (size_t i = 0; i < count; i++)
        put_bytes(&out, parts[i].data, parts[i].size);
    return kept(out);
}

struct bytes zip_of(const struct zip_member *members)
{
    struct bytes out = {0};
    put_zip(&out, members);
    return kept(out);
}

struct bytes recording_with(struct layout layout, unsigned samples)
{
    static int64_t made;
    if (!layout.start_ms)
        layout.start_ms = DEFAULT_START_MS + 10000 * made++;
    struct bytes out = {0};
    struct chunk *c = chunk_begin(layout);
    pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES("a/B.leaf()V", "a/B.main()V"), .times = samples});
    chunk_end(c, &out);
    return kept(out);
}

struct bytes recording_of(unsigned samples)
{
    return recording_with(PLAIN_LAYOUT, samples);
}

void make_large(struct chunk *c)
{
    static const uint8_t padding[256 << 10];
    declare_event(c, "test.Padding", "");
    add_raw_event(c, type_id(c, "test.Padding"), padding, sizeof padding);
}

static void check(const char *path, const char *in, struct reading expected, int line)
{
    struct outcome outcome =
        run_with((struct streams){.in = in}, ARGS("--json", path, expected.option));
    const char *said = outcome.err;
    cr_expect_eq(outcome.status, expected.status, "line %d, %s: status %d: %s", line, path,
                 outcome.status, said);
    cr_expect(expected.says ? strstr(said, expected.says) != NULL : !*said,
              "line %d, %s: it said: %s", line, path, said);
    cJSON *report = cJSON_Parse(outcome.out);
    cr_expect_eq(report != NULL, expected.samples != 0, "line %d, %s: %.80s", line, path,
                 outcome.out);
    if (report) {
        int64_t samples =
            json_int(report, "profile.samples") - json_int(report, "profile.samples_without_stack");
        int64_t inputs = json_int(report, "recording.inputs");
        cr_expect(samples == expected.samples && (!expected.inputs || inputs == expected.inputs),
                  "line %d, %s: %lld samples in %lld inputs", line, path, (long long)samples,
                  (long long)inputs);
    }
    cJSON_Delete(report);
    outcome_free(&outcome);
}

void check_path(const char *path, struct reading expected, int line)
{
    check(path, NULL, expected, line);
}

void check_file(struct bytes input, struct reading expected, int line)
{
    check(scratch_file("input.jfr", input), NULL, expected, line);
}

void check_pipe(struct bytes input, struct reading expected, int line)
{
    const char *fifo = scratch_path("fifo");
    require(mkfifo(fifo, 0600) == 0, "cannot make %s", fifo);
    pid_t writer = fork();
    require(writer >= 0, "cannot fork");
    if (!writer)
        _exit(write(open(fifo, O_WRONLY), input.data, input.size) < 0);
    check("-", fifo, expected, line);
    waitpid(writer, NULL, 0);
    unlink(fifo);
}

void check_file_and_pipe(struct bytes input, struct reading expected, int line)
{
    check_file(input, expected, line);
    check_pipe(input, expected, line);
}
