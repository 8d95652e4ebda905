/* The library as a guest in another program: how bytes reach it, and what it leaves alone. */
#include "support/files.h"
#include "support/inputs.h"
#include "support/legacy_builder.h"
#include "support/outputs.h"
#include "support/varied.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <glob.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static struct bytes varied(uint64_t seed, unsigned chunks)
{
    struct bytes file = {0};
    for (unsigned i = 0; i < chunks; i++) {
        struct layout layout = random_layout(seed + i);
        layout.start_ms = DEFAULT_START_MS + 10000 * (int64_t)(seed + i);
        put_varied_chunk(&file, layout, seed + i);
    }
    return kept(file);
}

/* The report and every stack. */
static const char *result_of(jfrf_reader *reader)
{
    jfrf_profile *profile = finish_reader(reader);
    cr_assert_gt(jfrf_profile_summary(profile)->samples.count, 0);
    struct bytes both =
        JOIN(output_of(profile, JFRF_FORMAT_JSON), output_of(profile, JFRF_FORMAT_COLLAPSED));
    jfrf_profile_free(profile);
    return (const char *)both.data;
}

static const char *read_whole(struct bytes input)
{
    jfrf_reader *reader = new_reader((jfrf_options){.detail = JFRF_DETAIL_ALL});
    cr_assert_eq(jfrf_reader_add_buffer(reader, "in", input.data, input.size, NULL), JFRF_OK);
    return result_of(reader);
}

/* Pieces are empty at times, and are freed at once so that a sanitizer sees any later use. */
static const char *push_in_pieces(struct bytes input, uint64_t seed, size_t largest)
{
    unsigned jobs = (unsigned)(seed % 3);
    jfrf_reader *reader = new_reader((jfrf_options){.detail = JFRF_DETAIL_ALL, .jobs = jobs});
    jfrf_status status = jfrf_reader_begin(reader, "in", NULL);
    for (size_t done = 0, size; !status && done < input.size; done += size) {
        size = random_below(&seed, largest + 1);
        size = size < input.size - done ? size : input.size - done;
        void *piece = size ? memcpy(malloc(size), input.data + done, size) : NULL;
        status = jfrf_reader_push(reader, piece, size, NULL);
        free(piece);
    }
    cr_assert(!status && !jfrf_reader_end(reader, NULL));
    return result_of(reader);
}

Test(embedding, any_split_of_any_container_gives_the_same_profile)
{
    for (uint64_t seed = 1; seed <= 12; seed += 4) {
        struct bytes plain = varied(seed, 2), other = varied(seed + 2, 1), legacy = {0};
        struct bytes gzip = packed_by(put_gzip, plain);
        legacy_example(&legacy);
        jfrf_reader *saver = new_reader((jfrf_options){.detail = JFRF_DETAIL_ALL});
        jfrf_reader_add_buffer(saver, "in", plain.data, plain.size, NULL);
        jfrf_profile *saved = finish_reader(saver);
        const struct bytes inputs[] = {
            plain,
            kept(legacy),
            output_of(saved, JFRF_FORMAT_SAVED),
            JOIN(gzip, packed_by(put_gzip, other)),
            packed_by(put_zstd, plain),
            packed_by(put_lz4, plain),
            ZIP({"a.jfr", plain, .style.descriptor = SIGNED_DESCRIPTOR},
                {"b.jfr", other, .style.descriptor = BARE_DESCRIPTOR}),
            ZIP({"a.jfr.gz", gzip, .style = {.stored = true, .zip64 = true}}),
            JOIN(plain, text_bytes("FLrubbish"), other),
            head_of(plain, plain.size - 50),
        };
        jfrf_profile_free(saved);
        for (size_t i = 0; i < COUNT_OF(inputs); i++) {
            const char *whole = read_whole(inputs[i]);
            for (size_t largest = 1; largest < 20000; largest *= 5)
                cr_assert_str_eq(push_in_pieces(inputs[i], seed + largest, largest), whole,
                                 "seed %d, input %zu, pieces up to %zu", (int)seed, i, largest);
        }
    }
}

struct source {
    struct bytes left;
    int calls, last_errno; /* 0 to end well */
};

static ptrdiff_t read_some(void *user, void *buffer, size_t size)
{
    struct source *s = user;
    if (++s->calls % 5 == 0 || (!s->left.size && s->last_errno)) {
        errno = s->left.size || !s->last_errno ? EINTR : s->last_errno;
        return -1;
    }
    size = size < 77 ? size : 77;
    size = size < s->left.size ? size : s->left.size;
    memcpy(buffer, s->left.data, size);
    s->left.data += size;
    s->left.size -= size;
    return (ptrdiff_t)size;
}

Test(embedding, a_read_callback_may_be_short_or_interrupted)
{
    struct bytes input = packed_by(put_zstd, varied(1, 2));
    jfrf_reader *reader = new_reader((jfrf_options){.detail = JFRF_DETAIL_ALL});
    cr_assert(!jfrf_reader_add_stream(reader, "in", read_some, &(struct source){input, 0, 0}, 0));
    cr_expect_str_eq(result_of(reader), read_whole(input));
}

Test(embedding, a_failing_read_callback_keeps_what_came_before)
{
    struct source source = {recording_of(4), .last_errno = ECONNRESET};
    jfrf_reader *reader = new_reader((jfrf_options){0});
    cr_assert_eq(jfrf_reader_add_stream(reader, "peer", read_some, &source, NULL), JFRF_OK);
    jfrf_profile *profile = finish_reader(reader);
    const jfrf_summary *summary = jfrf_profile_summary(profile);
    cr_expect(summary->is_partial && summary->samples.count == 4);
    cr_expect(strstr(jfrf_profile_warning(profile, 0), strerror(ECONNRESET)));
    jfrf_profile_free(profile);
}

struct meter {
    size_t now, peak;
};

static void *metered(void *user, void *block, size_t old_size, size_t new_size)
{
    struct meter *meter = user;
    meter->now += new_size - old_size;
    meter->peak = meter->now > meter->peak ? meter->now : meter->peak;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

static jfrf_status read_within(struct bytes input, size_t limit, struct meter *meter)
{
    jfrf_options options = {sizeof options, .jobs = 1, .memory_limit = limit,
                            .allocator = {metered, meter}};
    jfrf_profile *profile;
    jfrf_status status = jfrf_read_buffer(input.data, input.size, &options, &profile, NULL);
    jfrf_profile_free(profile);
    cr_expect_eq(meter->now, 0);
    return status;
}

Test(embedding, the_memory_limit_bounds_what_the_allocator_is_asked_for)
{
    struct bytes input = recording_of(100000);
    struct meter free_hand = {0}, enough = {0}, tight = {0};
    cr_assert_eq(read_within(input, 0, &free_hand), JFRF_OK);
    cr_expect_gt(free_hand.peak, input.size);
    cr_expect_eq(read_within(input, free_hand.peak, &enough), JFRF_OK);
    cr_expect_eq(read_within(input, free_hand.peak / 2, &tight), JFRF_OUT_OF_MEMORY);
    cr_expect_leq(tight.peak, free_hand.peak / 2);
}

struct progress {
    uint64_t read, total, stop_at;
};

static bool note_progress(void *user, uint64_t bytes_read, uint64_t total)
{
    struct progress *p = user;
    cr_expect(bytes_read >= p->read && bytes_read <= total);
    *p = (struct progress){bytes_read, total, p->stop_at};
    return bytes_read < p->stop_at;
}

Test(embedding, progress_rises_to_the_total_and_can_cancel)
{
    struct bytes input = varied(1, 3);
    struct progress progress = {.stop_at = UINT64_MAX};
    jfrf_options options = {sizeof options, .user = &progress, .on_progress = note_progress};
    jfrf_profile *profile;
    cr_assert_eq(jfrf_read_path(scratch_file("a.jfr", input), &options, &profile, NULL), JFRF_OK);
    cr_expect(progress.read == input.size && progress.total == input.size);
    jfrf_profile_free(profile);
    progress = (struct progress){.stop_at = 1};
    cr_expect_eq(jfrf_read_path(scratch_path("a.jfr"), &options, &profile, NULL), JFRF_CANCELLED);
    cr_expect(!profile && progress.read < input.size);
}

struct endless {
    struct bytes chunk;
    size_t offset;
    jfrf_reader *reader;
    pthread_t canceller;
};

static void *cancel(void *reader)
{
    jfrf_reader_cancel(reader);
    return NULL;
}

static ptrdiff_t read_for_ever(void *user, void *buffer, size_t size)
{
    struct endless *e = user;
    size_t at = e->offset % e->chunk.size, left = e->chunk.size - at;
    if (e->offset == 5 * e->chunk.size)
        cr_assert_eq(pthread_create(&e->canceller, NULL, cancel, e->reader), 0);
    size = size < left ? size : left;
    memcpy(buffer, e->chunk.data + at, size);
    e->offset += size;
    return (ptrdiff_t)size;
}

Test(embedding, another_thread_can_cancel_an_endless_read)
{
    for (unsigned jobs = 1; jobs <= 3; jobs += 2) {
        struct endless e = {recording_of(100), .reader = new_reader((jfrf_options){.jobs = jobs})};
        jfrf_profile *profile;
        cr_expect_eq(jfrf_reader_add_stream(e.reader, "in", read_for_ever, &e, 0), JFRF_CANCELLED);
        pthread_join(e.canceller, NULL);
        cr_expect_eq(jfrf_reader_add_buffer(e.reader, "more", "", 0, NULL), JFRF_CANCELLED);
        cr_expect_eq(jfrf_reader_finish(e.reader, &profile, NULL), JFRF_CANCELLED);
        jfrf_reader_free(e.reader);
    }
}

static size_t count_threads(void)
{
    glob_t found;
    cr_assert_eq(glob("/proc/self/task/*", 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static size_t threads_started_with(unsigned jobs)
{
    struct bytes input = varied(1, 6);
    size_t before = count_threads();
    jfrf_reader *reader = new_reader((jfrf_options){.jobs = jobs});
    jfrf_reader_add_buffer(reader, "in", input.data, input.size, NULL);
    size_t started = count_threads() - before;
    jfrf_profile_free(finish_reader(reader));
    return started;
}

Test(embedding, one_job_starts_no_thread_and_no_handler_is_installed)
{
    struct sigaction before[SIGSYS], after;
    for (int number = 1; number < SIGSYS; number++)
        sigaction(number, NULL, &before[number]);
    cr_expect_eq(threads_started_with(1), 0);
    cr_expect_gt(threads_started_with(3), 0);
    for (int number = 1; number < SIGSYS; number++)
        cr_expect(!sigaction(number, NULL, &after) &&
                  after.sa_handler == before[number].sa_handler);
}

static bool write_events(void *out, jfrf_chunk_view *chunk)
{
    jfrf_output output = {sizeof output, append_output, .user = out};
    return jfrf_chunk_write_events(chunk, &output, NULL) == JFRF_OK;
}

static struct bytes all_text_of_orders(void)
{
    struct bytes out = {0};
    jfrf_reader *reader = new_reader((jfrf_options){.detail = JFRF_DETAIL_ALL,
                                                    .from = "0.5s",
                                                    .type = ARGS("inlined", "interpreted"),
                                                    .user = &out,
                                                    .on_chunk = write_events});
    jfrf_reader_add_path(reader, SAMPLE_PATH("orders.jfr"), NULL);
    jfrf_profile *profile = finish_reader(reader);
    const jfrf_format_info *info;
    for (jfrf_format format = 0; (info = jfrf_format_describe(format)); format++)
        if (!info->is_binary)
            put_bytes(&out, output_text(profile, format), output_of(profile, format).size);
    jfrf_profile_free(profile);
    return kept(out);
}

Test(embedding, the_hosts_locale_changes_no_output)
{
    struct bytes expected = all_text_of_orders();
    /* Turkish has a decimal comma, and its capital of i is not I. */
    setenv("LOCPATH", scratch_path("."), true);
    /* NOLINTNEXTLINE(cert-env33-c): the command is a constant */
    if (system("localedef -i tr_TR -f ISO-8859-9 \"$LOCPATH/tr_TR\"") != 0)
        cr_skip_test("localedef or its sources are missing");
    cr_assert(setlocale(LC_ALL, "tr_TR"));
    struct bytes local = all_text_of_orders();
    size_t same = 0;
    while (same < expected.size && local.data[same] == expected.data[same])
        same++;
    cr_expect(same == expected.size && same == local.size, "at %.60s", local.data + same);
    cr_expect_str_eq(localeconv()->decimal_point, ",");
}
