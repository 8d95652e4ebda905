#include "support/repository.h"

#include "support/files.h"
#include "support/inputs.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[64];

long pose_as_jvm(void)
{
    FILE *name = fopen("/proc/self/comm", "w");
    if (!name)
        cr_skip_test("processes can't be seen here");
    cr_assert(fputs("java", name) >= 0 && fclose(name) == 0);
    return getpid();
}

void start_jvm(int second, long pid)
{
    snprintf(folder, sizeof folder, "2026_01_31_14_03_%02d_%ld", second, pid);
    cr_assert_eq(mkdir(jvm_folder(), 0700), 0);
}

const char *jvm_folder(void)
{
    return scratch_path(folder);
}

const char *chunk_path(int number, const char *extension)
{
    char name[128];
    snprintf(name, sizeof name, "%s/2026_01_31_14_%02d_%02d.%s", folder, 4 + number / 60,
             number % 60, extension);
    return scratch_path(name);
}

/* In place, for a follower holds the file open. An open chunk has unflushed bytes after it. */
static void write_chunk(const char *path, struct bytes chunk, enum chunk_state state)
{
    enum { STATE_AT = 64, FLAGS_AT = 67, IS_FINAL = 2 };
    chunk.data[STATE_AT] = state == OPEN;
    chunk.data[FLAGS_AT] |= state == FINAL ? IS_FINAL : 0;
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(chunk.data, chunk.size, 1, file) &&
              fputs(state == OPEN ? "xx" : "", file) >= 0 && fclose(file) == 0);
}

void flush_to(const char *path, int number, unsigned samples, enum chunk_state state)
{
    const struct layout layout = {.start_ms = DEFAULT_START_MS + INT64_C(10000) * number,
                                  .constants_first =
                                      true, /* so that a chunk grows only at its end */
                                  .metadata_first = true};
    write_chunk(path, recording_with(layout, samples), state);
}

void flush(int number, unsigned samples, enum chunk_state state)
{
    flush_to(chunk_path(number, "jfr"), number, samples, state);
}

struct chunk *begin_flush(int number, int64_t chunk_ms, int64_t flushed_ms)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + chunk_ms * number,
                                                  .duration_ms = flushed_ms});
    pose_as_hotspot(c, "20 ms");
    return c;
}

void end_flush(struct chunk *c, int number, enum chunk_state state)
{
    struct bytes chunk = {0};
    chunk_end(c, &chunk);
    write_chunk(chunk_path(number, "jfr"), kept(chunk), state);
}

void leave_untouched(const char *path, time_t seconds)
{
    const struct timespec then = {.tv_sec = time(NULL) - seconds}, times[] = {then, then};
    cr_assert_eq(utimensat(AT_FDCWD, path, times, 0), 0);
}
