/* Runs of short events are listed and decoded in their own way. These lie on both sides of each
 * border between that and the general one. */
#include "support/inputs.h"
#include "support/outputs.h"

#include <criterion/criterion.h>
#include <inttypes.h>

enum { RUNS = 60, LONGEST_RUN = 12 };

struct trial {
    struct layout layout;
    uint64_t random;
    struct chunk *chunk;
    struct value thread, stack, state;
    struct bytes expected, given;
    uint64_t other_count, other_bytes, lost_bytes;
};

/* Pads the payload, often so that the event has about 128 bytes, and yields the event's size. */
static size_t add_padded(struct trial *t, const char *type, struct bytes *payload, bool may_pad)
{
    struct bytes id = {0};
    put_varint(&id, type_id(t->chunk, type), t->layout.varint_width);
    size_t wanted = may_pad && !random_below(&t->random, 3) ? 124 + random_below(&t->random, 6) : 0;
    while (id.size + payload->size < wanted)
        put_big_endian(payload, random_below(&t->random, 256), 1);
    add_raw_event(t->chunk, type_id(t->chunk, type), payload->data, payload->size);
    size_t body = id.size + payload->size;
    bytes_free(&id);
    bytes_free(payload);
    return body + (t->layout.size_width == 2 || body >= 127 ? 2 : 1);
}

static void add_other(struct trial *t)
{
    struct bytes payload = {0};
    put_bytes(&payload, "\0\0", random_below(&t->random, 3));
    t->other_bytes += add_padded(t, "test.Other", &payload, true);
    t->other_count++;
}

/* One that is cut lacks its last field, or the end of that. */
static void add_timed_sample(struct trial *t, bool is_cut)
{
    uint64_t ticks = random_below(&t->random, UINT64_C(1) << random_below(&t->random, 33));
    struct bytes payload = {0};
    put_varint(&payload, ticks, 1 + (unsigned)random_below(&t->random, 9));
    put_varint(&payload, (uint64_t)t->thread.integer, 1);
    put_varint(&payload, (uint64_t)t->stack.integer, 1);
    put_varint(&payload, (uint64_t)t->state.integer, 1 + (unsigned)random_below(&t->random, 2));
    payload.size -= is_cut;
    size_t size = add_padded(t, "jdk.ExecutionSample", &payload, !is_cut);
    if (is_cut)
        t->lost_bytes += size;
    else
        put_format(&t->expected, "%" PRIu64 " worker STATE_RUNNABLE 1\n", ticks);
}

static bool log_sample(void *log, const jfrf_sample *sample)
{
    put_format(log, "%" PRId64 " %s %s %zu\n", sample->time_ns - DEFAULT_START_MS * 1000000,
               sample->thread, sample->state, sample->frame_count);
    return true;
}

static struct bytes recording_for(struct trial *t, bool has_cuts)
{
    struct chunk *c = t->chunk = chunk_begin(t->layout);
    declare_event(c, "test.Other", "");
    t->thread = v_thread(c, "worker");
    t->stack = v_stack(c, FRAME_LIST("A.main()V"), false);
    t->state = intern_constant(c, "jdk.types.ThreadState", v_text("STATE_RUNNABLE"));
    for (int run = 0; run < RUNS; run++) {
        for (uint64_t left = 1 + random_below(&t->random, LONGEST_RUN); left; left--) {
            if (run % 2)
                add_timed_sample(t, has_cuts && t->lost_bytes < 500 && left % 5 == 0);
            else
                add_other(t);
        }
    }
    struct bytes file = {0};
    chunk_end(c, &file);
    return file;
}

static void check(struct trial *t, bool has_cuts)
{
    struct bytes file = recording_for(t, has_cuts), loss = {0};
    jfrf_reader *reader = new_reader((jfrf_options){.on_sample = log_sample, .user = &t->given});
    cr_assert_eq(jfrf_reader_add_buffer(reader, "events", file.data, file.size, NULL), JFRF_OK);
    jfrf_profile *profile = finish_reader(reader);
    cr_expect(t->given.size && strcmp((char *)t->given.data, (char *)t->expected.data) == 0,
              "the samples differ with type ids from %d", (int)t->layout.first_type_id);

    const jfrf_event_count *other;
    for (size_t i = 0;
         (other = jfrf_profile_event_count(profile, i)) && strcmp(other->type, "test.Other") != 0;)
        i++;
    cr_expect(other && other->count == t->other_count && other->bytes == t->other_bytes);

    const char *warning = jfrf_profile_warning(profile, 0);
    put_format(&loss, "runs past its size; lost %d bytes", (int)t->lost_bytes);
    cr_expect(has_cuts ? warning && strstr(warning, (char *)loss.data) : !warning, "%s",
              warning ? warning : "there is no warning");
    jfrf_profile_free(profile);
    bytes_free(&file);
    bytes_free(&loss);
    bytes_free(&t->given);
    bytes_free(&t->expected);
}

static void try_layouts(bool has_cuts)
{
    /* With the larger steps, all ids start with the same byte or two. */
    const struct layout layouts[] = {
        {.first_type_id = 2},
        {.first_type_id = 2, .varint_width = 2},
        {.first_type_id = 2, .size_width = 2},
        {.first_type_id = 2, .constants_first = true, .metadata_first = true},
        {.first_type_id = 120},
        {.first_type_id = 128, .type_id_step = 128},
        {.first_type_id = 16384, .type_id_step = 16384},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        check(&(struct trial){layouts[i], .random = i}, has_cuts);
}

Test(short_events, each_is_read_as_its_own_type_at_any_size)
{
    try_layouts(false);
}

Test(short_events, one_that_lacks_a_field_takes_none_from_the_next)
{
    try_layouts(true);
}

Test(short_events, a_size_too_small_for_the_type_id_ends_a_run)
{
    struct chunk *c = chunk_begin((struct layout){.first_type_id = 128});
    add_sample(c, (struct sample){FRAMES("A.main()V"), .times = 50});
    struct bytes file = {0};
    chunk_end(c, &file);
    const size_t first_event = 68, size = kept(file).data[first_event];
    struct bytes warning = {0};
    put_format(&warning, "offset 0x%zx: an event has an impossible size", first_event + 2 * size);
    for (int wrong = 0; wrong < 3; wrong++)
        expect_file(overwritten(file, first_event + 2 * size, 1, wrong), .status = 3, .samples = 2,
                    .says = (char *)warning.data);
    bytes_free(&warning);
}
