/* The profile `unfreed` has the mallocs that no later free matches, apart from the latest. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <jfrframes.h>

#define UNFREED "--profile=unfreed"

static struct chunk *declared(struct chunk *c)
{
    declare_event(c, "profiler.Malloc",
                  "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* address:long "
                  "size:long");
    declare_event(c, "profiler.Free", "address:long");
    return c;
}

static struct chunk *chunk_number(int64_t number)
{
    if (!number)
        return declared(profiler_chunk("cpu"));
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + number * 10000});
    declare_type(c, "profiler.types.LogLevel", "name:java.lang.String");
    return declared(c);
}

static void allocate(struct chunk *c, const char *frame, int64_t at_ms, int64_t address,
                     int64_t size)
{
    add_sample(c, (struct sample){
                      FRAMES(frame, "a/B.main()V:9"), .event = "profiler.Malloc", .at_ms = at_ms,
                      .with = FIELDS({"address", v_int(address)}, {"size", v_int(size)})});
}

static void release(struct chunk *c, int64_t at_ms, int64_t address)
{
    add_event(c, "profiler.Free",
              FIELDS({"startTime", v_time(c, at_ms)}, {"address", v_int(address)}));
}

/* Of five mallocs, those of 2 and 16 bytes stay. */
static const char *leaking(void)
{
    struct chunk *c = chunk_number(0);
    release(c, 2000, 0x10); /* the file's order is not that of time */
    allocate(c, "a/B.leak()V:1", 3000, 0x10, 2);
    allocate(c, "a/B.tidy()V:2", 0, 0x10, 1);
    allocate(c, "a/B.tidy()V:2", 4000, 0x20, 4);
    release(c, 4000, 0x20);
    allocate(c, "a/B.late()V:3", 9001, 0x30, 8);
    allocate(c, "a/B.leak()V:4", 8999, 0x40, 16);
    release(c, 10000, 0x50);
    return save_chunks("a.jfr", c);
}

Test(unfreed, frees_match_by_address_and_time_and_the_last_tenth_is_left_out)
{
    const char *path = leaking();
    expect_total(2, 18, UNFREED, path);
    expect_rows("application_lines", "a.B.leak:4=1, a.B.leak:1=1", UNFREED, path);
    expect_total(5, 31, "--profile=malloc", path);
    expect_total(5, 31, path);
}

Test(unfreed, filters_choose_among_the_mallocs_and_leave_every_free_in_force)
{
    const char *path = leaking();
    expect_total(1, 16, UNFREED, "--from=5s", path);
    expect_total(0, 0, UNFREED, "--to=1s", path);
    expect_total(0, 0, UNFREED, "--exclude=leak", path);
}

Test(unfreed, later_chunks_free_blocks_and_use_their_addresses_again)
{
    struct chunk *first = chunk_number(0), *second = chunk_number(1), *third = chunk_number(2),
                 *last = chunk_number(3);
    add_setting(first, "profiler.Malloc", "nativemem", "100");
    for (int64_t address = 1; address <= 5; address++)
        allocate(first, "a/B.old()V:1", 0, address, 1000 * address);
    for (int64_t address = 1; address <= 3; address++)
        release(second, 0, address);
    allocate(third, "a/B.young()V:2", 0, 1, 7); /* weighs the interval */
    release(third, 1, 4);
    allocate(third, "a/B.young()V:2", 2, 4, 200);
    release(last, 9000, 6);
    const char *path = save_chunks("a.jfr", first, second, third, last);
    expect_total(3, 5000 + 100 + 200, UNFREED, path);
    expect_rows("application_lines", "a.B.old:1=1, a.B.young:2=2", UNFREED, path);
}

Test(unfreed, a_free_in_another_input_does_not_match)
{
    struct chunk *c = chunk_number(1);
    release(c, 0, 0x40);
    expect_total(2, 18, UNFREED, leaking(), save_chunks("b.jfr", c));
}

static struct chunk *of_jvm(int64_t number, int64_t age_ms)
{
    struct chunk *c =
        declared(chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + number * 10000}));
    pose_as_async_profiler(c, "cpu", "10000000");
    add_event(c, "jdk.JVMInformation", FIELDS({"jvmStartTime", v_int(DEFAULT_START_MS - age_ms)}));
    return c;
}

Test(unfreed, a_free_by_another_jvm_in_the_same_file_does_not_match)
{
    for (int is_other = 0; is_other <= 1; is_other++) {
        struct chunk *first = of_jvm(0, 1), *second = of_jvm(1, 1 + is_other);
        allocate(first, "a/B.leak()V:1", 0, 0x10, 2);
        allocate(first, "a/B.leak()V:2", 0, 0x20, 4);
        release(second, 0, 0x20);
        expect_total(1 + is_other, is_other ? 6 : 2, UNFREED, save_chunks("a.jfr", first, second));
    }
}

Test(unfreed, without_recorded_frees_nothing_is_called_a_leak)
{
    struct chunk *c = chunk_number(0);
    allocate(c, "a/B.f()V", 0, 1, 64);
    const char *path = save_chunks("a.jfr", c);
    expect_total(0, 0, UNFREED, path);
    expect_exit(0, "without --nofree", UNFREED, path);
}

Test(unfreed, says_so_when_all_was_freed)
{
    struct chunk *c = chunk_number(0);
    allocate(c, "a/B.f()V", 0, 1, 64);
    release(c, 1, 1);
    expect_exit(0, "every recorded malloc was freed", UNFREED, save_chunks("a.jfr", c));
}

Test(unfreed, a_saved_profile_has_it_only_if_it_was_asked_for)
{
    const char *path = leaking(), *with = scratch_path("with.jfrp"),
               *without = scratch_path("without.jfrp");
    expect_exit(0, "", UNFREED, "-o", with, path);
    expect_exit(0, "", "-o", without, path);
    expect_total(2, 18, with);
    expect_total(2, 18, UNFREED, with);
    expect_total(5, 31, "--profile=malloc", with);
    expect_total(5, 31, "--event=profiler.Malloc", with);
    expect_exit(2, "can't answer --profile unfreed", UNFREED, without);
}

static bool take_sample(void *user, const jfrf_sample *sample)
{
    (void)user, (void)sample;
    return true;
}

Test(unfreed, its_samples_are_not_given_one_by_one)
{
    const jfrf_options options = {sizeof options, .profile = JFRF_PROFILE_UNFREED,
                                  .on_sample = take_sample};
    jfrf_profile *profile;
    cr_expect_eq(jfrf_read_path(leaking(), &options, &profile, NULL), JFRF_INVALID_ARGUMENT);
}
