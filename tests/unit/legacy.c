/* Format 0.9 reads as the same typed events as format 2. */
#include "base/quantity.h"
#include "format/value.h"
#include "support/builder.h"
#include "support/command.h"
#include "support/figures.h"
#include "support/files.h"
#include "support/legacy_builder.h"

#include <criterion/criterion.h>

static struct jfrf_context context;
static struct jfrf_chunk chunk;
static struct jfrf_buffer text;
static struct legacy l;
static struct bytes file;

static void set_up(void)
{
    jfrf_context_init(&context, NULL, 0);
    jfrf_chunk_init(&chunk, &context);
    text.context = &context;
}

static void tear_down(void)
{
    jfrf_chunk_release(&chunk);
    jfrf_buffer_release(&text);
    bytes_free(&file);
}

TestSuite(legacy, .init = set_up, .fini = tear_down);

static void open_file(jfrf_status expected)
{
    cr_assert(jfrf_chunk_open(&chunk, file.data, file.size), "%s", chunk.problem.message);
    cr_assert_eq(chunk.problem.status, expected, "%s", chunk.problem.message);
}

static void finish(jfrf_status expected)
{
    legacy_define_stack(&l, 9000, "a/B");
    legacy_end(&l, &file);
    open_file(expected);
}

static size_t count_of(const char *name)
{
    return jfrf_contents_of(&chunk, jfrf_type_named(&chunk.types, name))->events.count;
}

static struct jfrf_value first(const char *name)
{
    cr_assert(count_of(name), "there is no %s", name);
    const struct jfrf_type *type = jfrf_type_named(&chunk.types, name);
    return jfrf_event_value(&chunk, type, jfrf_contents_of(&chunk, type)->events.items[0]);
}

static struct jfrf_value member(struct jfrf_value value, const char *name)
{
    return jfrf_member(&chunk, value, name);
}

static int64_t integer(struct jfrf_value value, const char *name)
{
    return jfrf_value_integer(&chunk, member(value, name));
}

static void expect_text(struct jfrf_value value, const char *name, const char *expected)
{
    jfrf_value_text(&chunk, member(value, name), jfrf_buffer_reset(&text));
    cr_expect(jfrf_equal(jfrf_buffer_text(&text), expected), "%s is %s", name, text.items);
}

Test(legacy, reused_keys_mean_what_the_next_checkpoint_says_beside_a_modern_chunk)
{
    legacy_example(&file);
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "10 ms");
    add_sample(c, (struct sample){FRAMES("a/Modern.run()V"), .times = 4});
    chunk_end(c, &file);

    cJSON *figures = cJSON_Parse(
        "{\"samples\": 7, \"leaves JIT_COMPILED\": 7, \"frames JIT_COMPILED\": 7,"
        "\"self a.First.run()V\": 2, \"self a.Second.run()V\": 1, \"self a.Modern.run()V\": 4,"
        "\"total a.First.run()V\": 2, \"total a.Second.run()V\": 1, \"total a.Modern.run()V\": 4}");
    cJSON *report = json_report(scratch_file("joined.jfr", file));
    expect_profile(report, figures, "0.9 and 2.1");
    cJSON_Delete(report);
    cJSON_Delete(figures);
}

Test(legacy, events_get_modern_names_times_and_threads)
{
    legacy_example(&file);
    open_file(JFRF_OK);
    struct jfrf_value event = first("jdk.JavaMonitorEnter");
    cr_expect_eq(jfrf_value_ns(&chunk, member(event, "startTime")),
                 (LEGACY_START_MS + 190) * JFRF_MILLISECOND);
    cr_expect_eq(jfrf_value_ns(&chunk, member(event, "duration")), 30 * JFRF_MILLISECOND);
    expect_text(member(event, "monitorClass"), "name", "a/Second"); /* by its end, not its start */
    for (const char *const *name = ARGS("eventThread", "previousOwner"); *name; name++) {
        struct jfrf_value thread = member(event, *name);
        expect_text(thread, "osName", "main");
        expect_text(thread, "javaName", "main");
        expect_text(member(thread, "group"), "name", "workers");
        cr_expect_eq(integer(thread, "osThreadId"), 1);
        cr_expect_eq(integer(thread, "javaThreadId"), 9);
    }
}

Test(legacy, a_setting_names_the_period_of_its_converted_type)
{
    legacy_example(&file);
    open_file(JFRF_OK);
    struct jfrf_value setting = first("jdk.ActiveSetting");
    expect_text(setting, "name", "period");
    expect_text(setting, "value", "10 ms");
    cr_expect_eq((uint64_t)integer(setting, "id"),
                 jfrf_type_named(&chunk.types, "jdk.ExecutionSample")->key);
}

Test(legacy, an_event_of_any_producer_keeps_values_of_every_data_type)
{
    l.zone_ms = -3600000;
    legacy_pose_as_hotspot(&l);
    legacy_producer(&l, "http://example.com/shop/");
    legacy_struct(&l, "x:5");
    legacy_event_type(&l, 200, "order/paid", 0,
                      "z:0 i8:1 u8:2 i16:3 u16:4 i32:5 u32:6 i64:7 u64:8 f:9 d:10 utf8:11 utf16:12 "
                      "shorts:13#3 point:14#0 points:15#0 wait:7/3");
    legacy_event(&l, 200,
                 "L5 B1 B-2 B254 S-3 S65533 I-4 I4294967292 L-5 L0x123456789A I0x3FC00000 "
                 "L0xC004000000000000 'Größe' I2 S0xD83D S0xDE00 I2 S1 S-2 I77 I2 I8 I9 L6");
    finish(JFRF_OK);

    struct jfrf_value event = first("example.com.shop.order.paid");
    const char *const *names = ARGS("z", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64");
    const int64_t numbers[] = {1, -2, 254, -3, 65533, -4, 4294967292, -5, 0x123456789A};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        cr_expect_eq(integer(event, names[i]), numbers[i], "%s", names[i]);
    cr_expect_eq(jfrf_value_real(&chunk, member(event, "f")), 1.5);
    cr_expect_eq(jfrf_value_real(&chunk, member(event, "d")), -2.5);
    expect_text(event, "utf8", "Größe");
    expect_text(event, "utf16", "😀");
    cr_expect_eq(integer(member(event, "point"), "x"), 77);
    for (const char *const *name = ARGS("shorts", "points"); *name; name++) {
        struct jfrf_value array = member(event, *name);
        struct jfrf_cursor c = jfrf_value_cursor(&chunk, array);
        cr_assert_eq(jfrf_cursor_count(&c), 2);
        jfrf_read_element(&chunk, &c, array.field);
        cr_expect_eq(jfrf_value_integer(&chunk, jfrf_read_element(&chunk, &c, array.field)),
                     **name == 's' ? -2 : 9);
    }
    cr_expect_eq(jfrf_value_ns(&chunk, member(event, "wait")), 6 * JFRF_MILLISECOND);
    cr_expect_eq(chunk.types.zone_ms, -3600000);
}

Test(legacy, jrockit_allocations_lose_their_inner_struct)
{
    legacy_pose_as_hotspot(&l);
    legacy_producer(&l, "http://www.oracle.com/jrockit/jvm/");
    legacy_struct(&l, "class:8/10 size:8/1");
    legacy_event_type(&l, 200, "java/object_alloc_in_new_tla", 0, "object:14#0 tlaSize:8/1");
    legacy_event(&l, 200, "L5 L1 L24 L4096");
    finish(JFRF_OK);
    struct jfrf_value event = first("jdk.ObjectAllocationInNewTLAB");
    expect_text(member(event, "objectClass"), "name", "a/B");
    cr_expect_eq(integer(event, "allocationSize"), 24);
    cr_expect_eq(integer(event, "tlabSize"), 4096);
}

Test(legacy, a_short_event_is_the_only_one_lost)
{
    legacy_pose_as_hotspot(&l);
    legacy_event(&l, LEGACY_SAMPLE, "L100 I1");
    legacy_event(&l, LEGACY_SAMPLE, "L100 I1 L1 S2");
    finish(JFRF_CORRUPT);
    cr_expect_eq(chunk.problem_offset, 16);
    cr_expect_eq(count_of("jdk.ExecutionSample"), 1);
}

Test(legacy, reading_goes_on_at_the_checkpoint_after_an_impossible_size)
{
    legacy_example(&file);
    file.data[16] = 0x7F;
    open_file(JFRF_CORRUPT);
    cr_expect_eq(count_of("jdk.ExecutionSample"), 1);
    cr_expect_eq(count_of("jdk.JavaMonitorEnter"), 1);
}

Test(legacy, a_struct_that_holds_itself_meets_the_nesting_limit)
{
    legacy_pose_as_hotspot(&l);
    legacy_producer(&l, "test/");
    legacy_event_type(&l, 200, "cycle", 0, "self:14#0");
    legacy_event(&l, 200, "L5");
    legacy_event(&l, LEGACY_SAMPLE, "L100 I1 L1 S2");
    finish(JFRF_LIMIT_EXCEEDED);
    cr_expect(strstr(chunk.problem.message, "nesting"));
    cr_expect_eq(count_of("jdk.ExecutionSample"), 1);
}

Test(legacy, empty_structs_that_multiply_meet_the_limit_on_references)
{
    legacy_pose_as_hotspot(&l);
    legacy_producer(&l, "test/");
    legacy_struct(&l, "");
    for (unsigned i = 0; i < 30; i++) {
        jfrf_putf(jfrf_buffer_reset(&text), "a:14#%u b:14#%u c:14#%u", i, i, i);
        legacy_struct(&l, jfrf_buffer_text(&text));
    }
    legacy_event_type(&l, 200, "tree", 0, "root:14#30");
    legacy_event(&l, 200, "L5");
    finish(JFRF_LIMIT_EXCEEDED);
    cr_expect(strstr(chunk.problem.message, "references"));
}

Test(legacy, a_chunk_with_any_byte_changed_is_read_or_says_why_not)
{
    legacy_example(&file);
    for (size_t i = 0; i < 8 * file.size; i += 3) {
        file.data[i / 8] ^= (uint8_t)(1 << i % 8);
        cr_assert(jfrf_chunk_open(&chunk, file.data, file.size) || chunk.problem.status, "bit %zu",
                  i);
        file.data[i / 8] ^= (uint8_t)(1 << i % 8);
    }
}
