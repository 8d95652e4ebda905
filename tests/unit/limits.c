/* Past a limit, the refusal names it and its option. With the option, the input is read whole. */
#include "support/builder.h"
#include "support/command.h"
#include "support/files.h"
#include "support/legacy_builder.h"

#include <criterion/criterion.h>
#include <stdio.h>

static struct chunk *chunk_with_a_sample(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_sample(c, (struct sample){FRAMES("A.main()V")});
    return c;
}

static const char *saved(struct chunk *c)
{
    struct bytes file = {0};
    chunk_end(c, &file);
    const char *path = scratch_file("limit.jfr", file);
    bytes_free(&file);
    return path;
}

static void expect_refusal(struct outcome outcome, int status, const char *name, unsigned limit)
{
    char advice[96];
    snprintf(advice, sizeof advice, "(the limit is %u; raise it with --limit %s=N)", limit, name);
    cr_expect_eq(outcome.status, status, "status %d: %s", outcome.status, outcome.err);
    cr_expect(strstr(outcome.err, advice) || strstr(outcome.out, advice), "no %s in: %s", advice,
              outcome.err);
    outcome_free(&outcome);
}

/* Yields the report under the raised limit. */
static cJSON *refused_until_raised(const char *path, int status, const char *name,
                                   unsigned standard, unsigned enough)
{
    char option[64];
    expect_refusal(run_command(path), status, name, standard);
    snprintf(option, sizeof option, "%s=%u", name, enough);
    return json_report("--limit", option, path);
}

static void expect_samples(cJSON *report, int64_t with_stack)
{
    cr_expect_eq(json_int(report, "profile.samples"), with_stack);
    cr_expect_eq(json_int(report, "profile.samples_without_stack"), 0);
    cJSON_Delete(report);
}

/* A chunk of event types that share one name, with one event each. The builder cannot write it. */
static const char *saved_types(unsigned count, const char *name, size_t name_size)
{
    enum { HEADER = 68, FIRST_ID = 2, CLASS = 0, ID, NAME, SUPER_TYPE, EVENT, ITS_NAME, IDS };
    const char *const words[] = {"class", "id", "name", "superType", "jdk.jfr.Event"};
    struct bytes metadata = {0}, events = {0}, file = {0};
    put_big_endian(&metadata, 0, 4); /* type, time, duration and id */
    put_varint(&metadata, IDS + count, 1);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put_string(&metadata, words[i], strlen(words[i]), STRINGS_UTF8, 1);
    put_string(&metadata, name, name_size, STRINGS_UTF8, 1);
    for (unsigned i = 0; i < count; i++) {
        char id[16];
        put_string(&metadata, id, (size_t)snprintf(id, sizeof id, "%u", FIRST_ID + i), STRINGS_UTF8,
                   1);
    }
    put_bytes(&metadata, (uint8_t[]){ID, 0, 1, ID, 0}, 5); /* the two elements around the classes */
    put_varint(&metadata, count, 1);
    for (unsigned i = 0; i < count; i++) {
        put_bytes(&metadata, (uint8_t[]){CLASS, 3, NAME, ITS_NAME, SUPER_TYPE, EVENT, ID}, 7);
        put_varint(&metadata, IDS + i, 1);
        put_varint(&metadata, 0, 1);
        put_varint(&events, 4, 1);
        put_varint(&events, FIRST_ID + i, 3);
    }
    put_varint(&events, metadata.size + 4, 4);
    put_bytes(&events, metadata.data, metadata.size);

    const uint64_t header[] = {HEADER + events.size, 0, HEADER + 4 * count, 1, 1, 0, 1000};
    put_bytes(&file, "FLR\0\0\2\0\1", 8);
    for (size_t i = 0; i < COUNT_OF(header); i++)
        put_big_endian(&file, header[i], 8);
    put_big_endian(&file, 1, 4);
    put_bytes(&file, events.data, events.size);
    const char *path = scratch_file("types.jfr", file);
    bytes_free(&metadata);
    bytes_free(&events);
    bytes_free(&file);
    return path;
}

Test(limits, types)
{
    enum { TYPES = 65537 };
    cJSON *report = refused_until_raised(saved_types(TYPES, "T", 1), 1, "types", TYPES - 1, TYPES);
    cr_expect_eq(json_int(json_row(report, "recording.events", "type", "T"), "count"), TYPES);
    cJSON_Delete(report);
}

Test(limits, references_to_the_name_of_a_type)
{
    static char name[1 << 20];
    memset(name, 'x', sizeof name);
    expect_refusal(run_command(saved_types(60000, name, sizeof name)), 3, "references", 64);
}

Test(limits, nesting)
{
    uint8_t lengths[41] = {0};
    memset(lengths, 1, sizeof lengths - 1);
    struct chunk *c = chunk_with_a_sample();
    declare_type(c, "Tree", "children:Tree[]");
    define_constant(c, "Tree", 1, v_raw(lengths, sizeof lengths));
    expect_samples(refused_until_raised(saved(c), 3, "nesting", 32, 40), 1);
}

Test(limits, stack_depth)
{
    enum { DEPTH = 65537 };
    struct chunk *c = chunk_with_a_sample();
    struct bytes frames = {0};
    put_varint(&frames, DEPTH, 1);
    for (int i = 0; i < DEPTH; i++)
        put_big_endian(&frames, 0, 4);
    struct value stack = v_struct({"frames", v_raw(frames.data, frames.size)});
    add_event(c, "jdk.ExecutionSample", FIELDS({"stackTrace", stack}));
    bytes_free(&frames);
    cJSON *report = refused_until_raised(saved(c), 3, "stack-depth", DEPTH - 1, DEPTH);
    cr_expect_eq(json_int(json_row(report, "frame_types", "id", "UNKNOWN"), "frames"), DEPTH);
    expect_samples(report, 2);
}

Test(limits, string_length)
{
    enum { LENGTH = (16 << 20) + 1 };
    char *text = malloc(LENGTH);
    cr_assert(text);
    memset(text, 'x', LENGTH);
    struct chunk *c = chunk_with_a_sample();
    add_event(c, "jdk.BooleanFlag", FIELDS({"name", v_sized_text(text, LENGTH)}));
    free(text);
    expect_samples(refused_until_raised(saved(c), 3, "string-length", LENGTH - 1, LENGTH), 1);
}

Test(limits, string_length_in_the_metadata)
{
    const char *path = saved(chunk_with_a_sample());
    expect_refusal(run_command("--limit", "string-length=10", path), 1, "string-length", 10);
    expect_samples(json_report("--limit", "string-length=40", path), 1);
}

Test(limits, frame_types)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    for (int i = 0; i < 101; i++) {
        char frame[32];
        snprintf(frame, sizeof frame, "A.main()V[Tier %d]", i);
        add_sample(c, (struct sample){FRAMES(frame)});
    }
    const char *path = saved(c);
    cJSON *capped = run_for_json(3, ARGS(path));
    cr_expect_eq(json_int(json_row(capped, "frame_types", "id", "UNKNOWN"), "self"), 1);
    expect_samples(capped, 101);
    cJSON *report = refused_until_raised(path, 3, "frame-types", 100, 101);
    cr_expect_eq(json_int(json_row(report, "frame_types", "id", "UNKNOWN"), "self"), 0);
    expect_samples(report, 101);
}

/* A string of half a megabyte, read once for each of 200 events. */
Test(limits, references)
{
    static char text[1 << 19];
    memset(text, 'x', sizeof text);
    struct chunk *c = chunk_with_a_sample();
    define_constant(c, "java.lang.String", 7, v_sized_text(text, sizeof text));
    for (int i = 0; i < 200; i++)
        add_event(c, "jdk.BooleanFlag", FIELDS({"name", v_key(7)}));
    expect_samples(refused_until_raised(saved(c), 3, "references", 64, 200), 1);
}

/* Definitions of one key count too, and so do those of all pools together. */
Test(limits, constants)
{
    enum { LIMIT = 8 << 20, POOLS = 2, CHECKPOINT = 1 };
    static const uint8_t null_strings[LIMIT / POOLS][2];
    struct chunk *c = chunk_begin((struct layout){.constants_first = true});
    add_sample(c, (struct sample){FRAMES("A.main()V")});
    struct bytes checkpoint = {0};
    put_big_endian(&checkpoint, POOLS, 5); /* after the time, duration, link and reason */
    for (int i = 0; i < POOLS; i++) {
        put_varint(&checkpoint, type_id(c, i ? "java.lang.String" : "jdk.types.Symbol"), 1);
        put_varint(&checkpoint, COUNT_OF(null_strings), 1);
        put_bytes(&checkpoint, null_strings, sizeof null_strings);
    }
    add_raw_event(c, CHECKPOINT, checkpoint.data, checkpoint.size);
    bytes_free(&checkpoint);
    const char *path = saved(c);
    expect_samples(run_for_json(3, ARGS(path)), 1);
    expect_samples(refused_until_raised(path, 3, "constants", LIMIT, LIMIT + 100), 1);
}

Test(limits, constants_in_format_0_9)
{
    struct bytes file = {0};
    legacy_example(&file);
    const char *path = scratch_file("old.jfr", file);
    bytes_free(&file);
    expect_refusal(run_command("--limit", "constants=4", path), 3, "constants", 4);
    expect_samples(json_report("--limit", "constants=100", path), 3);
}
