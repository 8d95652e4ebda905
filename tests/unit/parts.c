/* Threads that have no chunk help with the parts of another's, and nothing may tell that. */
#include "base/parts.h"

#include "support/heap.h"
#include "support/inputs.h"
#include "support/outputs.h"

#include <criterion/criterion.h>
#include <sched.h>

TestSuite(parts, .timeout = 120);

enum { PARTS = 1000 };

static struct jfrf_team team = {.lock = PTHREAD_MUTEX_INITIALIZER,
                                .has_work = PTHREAD_COND_INITIALIZER,
                                .has_result = PTHREAD_COND_INITIALIZER,
                                .has_part = PTHREAD_COND_INITIALIZER,
                                .workers = 1};
static struct jfrf_context context = {.team = &team};
static size_t squares[JFRF_SLOTS];
static atomic_size_t parts_done;

static void square(void *user, size_t part, size_t slot)
{
    (void)user;
    squares[slot] = part * part;
    parts_done++;
}

static size_t help_with_all(void)
{
    size_t count = 0;
    pthread_mutex_lock(&team.lock);
    while (jfrf_team_help(&team))
        count++;
    pthread_mutex_unlock(&team.lock);
    return count;
}

static void *keep_helping(void *user)
{
    while (parts_done < PARTS)
        if (!help_with_all())
            sched_yield();
    return user;
}

Test(parts, a_helper_gets_no_slot_that_is_in_use_and_nothing_after_the_stop)
{
    struct jfrf_parts parts;
    jfrf_parts_start(&parts, &context, PARTS, square, NULL);
    cr_expect_eq(help_with_all(), JFRF_SLOTS);
    for (size_t part = 0; part < 3 * (size_t)JFRF_SLOTS; part++) {
        const size_t slot = jfrf_parts_next(&parts);
        cr_expect_eq(help_with_all(), part ? 1 : 0);
        cr_expect_eq(squares[slot], part * part);
    }
    jfrf_parts_next(&parts);
    jfrf_parts_stop(&parts);
    cr_expect_eq(help_with_all(), 0);
}

Test(parts, come_in_order_whoever_does_them)
{
    pthread_t helpers[3];
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        cr_assert_eq(pthread_create(&helpers[i], NULL, keep_helping, NULL), 0);
    struct jfrf_parts parts;
    jfrf_parts_start(&parts, &context, PARTS, square, NULL);
    for (size_t part = 0; part < PARTS; part++)
        cr_expect_eq(squares[jfrf_parts_next(&parts)], part * part);
    jfrf_parts_stop(&parts);
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        pthread_join(helpers[i], NULL);
    cr_expect_eq(parts_done, PARTS);
}

enum { BITS = 14, STACKS = 1 << BITS, DEEP_ONES = 3 };

/* Stack `n` has a frame for each bit of `n`, below a long root. Every 5,000th has one more. */
static struct bytes chunk_of_many_stacks(void)
{
    enum { ROOT = 50, DEPTH = BITS + ROOT };
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "10 ms");
    struct named_value fields[3][5];
    const char *const methods[] = {"A.zero()V", "A.one()V", "A.root()V"};
    const char *const types[] = {"Interpreted", "Inlined", "JIT compiled"};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        memcpy(fields[i],
               FIELDS({"method", v_method(c, methods[i])}, {"lineNumber", v_int(200 + i)},
                      {"bytecodeIndex", v_int(200)},
                      {"type", intern_constant(c, "jdk.types.FrameType", v_text(types[i]))}),
               sizeof *fields);
    const struct value thread = v_thread(c, "main");
    for (size_t n = 0; n < STACKS; n++) {
        struct value frames[DEPTH + 1];
        for (size_t i = 0; i <= DEPTH; i++)
            frames[i] =
                (struct value){.kind = IS_STRUCT, .data = fields[i < BITS ? n >> i & 1 : 2]};
        const size_t depth = n % 5000 == 4999 ? DEPTH + 1 : DEPTH;
        define_constant(c, "jdk.types.StackTrace", n + 1,
                        v_struct({"frames", v_array(frames, depth)}));
        add_event(c, "jdk.ExecutionSample",
                  FIELDS({"sampledThread", thread}, {"stackTrace", v_key(n + 1)}));
    }
    struct bytes file = {0};
    chunk_end(c, &file);
    cr_assert_gt(file.size, 4 << 20, "too small for helpers");
    return kept(file);
}

static jfrf_profile *profile_of(struct bytes input, jfrf_options options)
{
    jfrf_reader *reader = new_reader(options);
    cr_assert_eq(jfrf_reader_add_buffer(reader, "input", input.data, input.size, NULL), JFRF_OK);
    return finish_reader(reader);
}

Test(parts, any_number_of_jobs_counts_a_large_chunk_alike)
{
    const struct bytes input = chunk_of_many_stacks();
    const char *first = NULL;
    for (unsigned jobs = 1; jobs <= 8; jobs *= 2) {
        jfrf_profile *profile =
            profile_of(input, (jfrf_options){.jobs = jobs, .detail = JFRF_DETAIL_STACKS});
        cr_expect_null(jfrf_profile_warning(profile, 0));
        const char *stacks = output_text(profile, JFRF_FORMAT_COLLAPSED);
        size_t lines = 0;
        for (const char *at = stacks; (at = strchr(at, '\n')); at++)
            lines += at[-1] == '1' && at[-2] == ' ';
        cr_expect_eq(lines, STACKS, "each stack is there once");
        first = first ? first : stacks;
        cr_expect(strcmp(stacks, first) == 0, "%u jobs", jobs);
        jfrf_profile_free(profile);
    }
}

Test(parts, stacks_that_are_too_deep_get_the_same_warning)
{
    const struct bytes input = chunk_of_many_stacks();
    const char *first = NULL;
    for (unsigned jobs = 1; jobs <= 8; jobs *= 2) {
        jfrf_profile *profile =
            profile_of(input, (jfrf_options){.jobs = jobs, .limit = ARGS("stack-depth=64")});
        cr_expect_eq(jfrf_profile_summary(profile)->without_stack.count, DEEP_ONES);
        const char *warning = jfrf_profile_warning(profile, 0);
        cr_assert(warning && strstr(warning, "too many frames"));
        first = first ? first : (const char *)text_bytes(warning).data;
        cr_expect(strncmp(warning, first, strlen(warning)) == 0, "%s", warning);
        jfrf_profile_free(profile);
    }
}

Test(parts, running_out_of_memory_meanwhile_leaks_nothing)
{
    const struct bytes input = chunk_of_many_stacks();
    jfrf_status status = JFRF_OUT_OF_MEMORY;
    for (size_t call = 1; status; call += 13) {
        struct heap heap = {.failing_call = call};
        const jfrf_options options = {sizeof options, .jobs = 3,
                                      .allocator = heap_allocator(&heap)};
        jfrf_profile *profile;
        status = jfrf_read_buffer(input.data, input.size, &options, &profile, NULL);
        cr_assert_eq(status, heap.calls < call ? JFRF_OK : JFRF_OUT_OF_MEMORY, "call %zu", call);
        jfrf_profile_free(profile);
        cr_expect_eq(heap.blocks, 0, "call %zu", call);
    }
}
