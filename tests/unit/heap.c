/* The rules on the Java heap, on both sides of their thresholds, and their look-alikes. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>

#define MIB (INT64_C(1) << 20)
#define TICKS ":long@Timespan=TICKS "
#define STACK "stackTrace:jdk.types.StackTrace* "
#define FOR_ROOM "Allocation Failure"
#define HUMONGOUS "G1 Humongous Allocation"

struct gc {
    const char *name;
    int64_t at_ms, after_mib;
    const char *cause; /* FOR_ROOM */
    const char *g1_type;
    int64_t pause_ms, freed_mib;
};

static int next_id;

/* With a heap of 1,000 MiB. */
static struct chunk *heap_from(int64_t start_s, int64_t seconds)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + start_s * 1000,
                                                  .duration_ms = seconds * 1000});
    pose_as_hotspot(c, "10 ms");
    declare_event(c, "jdk.GCHeapConfiguration", "maxSize:long");
    declare_event(c, "jdk.GCHeapSummary", "gcId:int when:java.lang.String heapUsed:long");
    declare_event(c, "jdk.G1GarbageCollection", "gcId:int type:java.lang.String");
    add_event(c, "jdk.GCHeapConfiguration", FIELDS({"maxSize", v_int(1000 * MIB)}));
    return c;
}

static void add_gc(struct chunk *c, struct gc gc)
{
    const struct value at = v_time(c, gc.at_ms), id = v_int(++next_id);
    add_event(c, "jdk.GarbageCollection",
              FIELDS({"startTime", at}, {"gcId", id}, {"name", v_text(gc.name)},
                     {"cause", v_text(gc.cause ? gc.cause : FOR_ROOM)},
                     {"sumOfPauses", v_span(c, gc.pause_ms)}));
    add_event(c, "jdk.GCHeapSummary",
              FIELDS({"startTime", at}, {"gcId", id}, {"when", v_text("Before GC")},
                     {"heapUsed", v_int((gc.after_mib + gc.freed_mib) * MIB)}));
    add_event(c, "jdk.GCHeapSummary",
              FIELDS({"startTime", at}, {"gcId", id}, {"when", v_text("After GC")},
                     {"heapUsed", v_int(gc.after_mib * MIB)}));
    if (gc.g1_type)
        add_event(c, "jdk.G1GarbageCollection",
                  FIELDS({"startTime", at}, {"gcId", id}, {"type", v_text(gc.g1_type)}));
}

/* A collection every 2 s, each of which leaves so many MiB. */
#define leaving(name, ...) leaving_list(name, (const int[]){__VA_ARGS__, 0})
static struct chunk *leaving_list(const char *name, const int *mib)
{
    struct chunk *c = heap_from(0, 20);
    for (int64_t i = 0; mib[i]; i++)
        add_gc(c, (struct gc){name, i * 2000, mib[i], .freed_mib = 200});
    return c;
}

static struct chunk *leaking(void)
{
    return leaving("SerialOld", 100, 120, 140, 160, 180, 200);
}

static void expect_raised(const char *codes, struct chunk *c)
{
    expect_warnings(codes, save_chunks("a.jfr", c));
}

/* `words` are in the finding's message; NULL if there must be no such finding. */
static void expect_message_in(const char *code, const char *words, const char *path)
{
    cJSON *report = json_report(path);
    const cJSON *finding = json_row(report, "findings", "code", code);
    cr_expect_eq(!finding, !words, "%s is %s", code, words ? "missing" : "raised");
    if (finding && words)
        cr_expect(strstr(json_text(finding, "message"), words), "no \"%s\" in: %s", words,
                  json_text(finding, "message"));
    cJSON_Delete(report);
}

static void expect_message(const char *code, const char *words, struct chunk *c)
{
    expect_message_in(code, words, save_chunks("a.jfr", c));
}

Test(heap, a_leak_has_a_rate_and_a_time_left)
{
    expect_message("heap-leak", "10 MiB/s, from 100 MiB to 200 MiB in 10 s", leaking());
    expect_message("heap-leak", "is full in about 80 s", leaking());
    expect_raised("heap-leak", leaving("ZGC Major", 100, 106, 112, 118, 124, 130, 137, 144, 152));
    expect_raised("", leaving("ZGC Major", 100, 120, 140, 160, 180, 200)); /* too short */
    expect_raised("", leaving("ZGC Major", 100, 106, 112, 118, 124, 130, 136, 142, 148));
    expect_raised("", leaving("SerialOld", 400, 415, 430, 445, 460, 475));
    expect_raised("", leaving("SerialOld", 100, 200, 300));
}

Test(heap, a_heap_that_levels_off_or_swings_is_no_leak)
{
    expect_raised("", leaving("SerialOld", 100, 200, 300, 400, 500, 600, 605, 600, 610));
    expect_raised("", leaving("Z", 100, 250, 400, 550, 700, 700, 700, 620, 710));
    expect_raised("", leaving("Z", 100, 100, 100, 100, 100, 100, 500));
    expect_raised("", leaving("Z", 100, 200, 300, 400, 100, 200, 300, 400));
    expect_raised("heap-leak", leaving("SerialOld", 100, 100, 100, 100, 100, 200, 300, 400, 500));

    struct chunk *c = leaking();
    add_gc(c, (struct gc){"DefNew", 15000, .after_mib = 201});
    expect_raised("", c);
}

Test(heap, noise_neither_hides_a_leak_nor_makes_one)
{
    expect_raised("heap-leak",
                  leaving("SerialOld", 100, 160, 180, 260, 280, 360, 380, 480, 530, 520));
    expect_raised("", leaving("SerialOld", 100, 210, 280, 410, 480, 520, 490, 520, 480, 530));
}

static struct chunk *with_classes(struct chunk *c, int first, int per_second)
{
    declare_event(c, "jdk.ClassLoadingStatistics", "loadedClassCount:long");
    for (int64_t second = 0; second <= 10; second++)
        add_event(c, "jdk.ClassLoadingStatistics",
                  FIELDS({"startTime", v_time(c, second * 1000)},
                         {"loadedClassCount", v_int(first + second * per_second)}));
    return c;
}

Test(heap, growth_while_classes_are_loaded_is_start_up)
{
    expect_raised("", with_classes(leaking(), 1000, 1000));
    expect_raised("heap-leak", with_classes(leaking(), 10000, 10));
}

static struct chunk *promoting(void)
{
    return leaving("DefNew", 100, 120, 140, 160, 180, 200);
}

Test(heap, young_collections_only_suspect_what_an_old_one_confirms)
{
    expect_raised("", promoting());
    expect_message("suspected-leak", "from 100 MiB to 200 MiB", promoting());
    expect_message("suspected-leak", NULL, leaking());
    expect_message("suspected-leak", NULL, leaving("DefNew", 100, 101, 100, 102, 101, 103));
    expect_message("suspected-leak", NULL,
                   leaving("Z", 100, 250, 400, 550, 700, 700, 700, 620, 710));
    for (int left = 100; left <= 220; left += 120) {
        struct chunk *c = promoting();
        add_gc(c, (struct gc){"SerialOld", 12000, .after_mib = left});
        expect_raised(left == 220 ? "heap-leak" : "", c);
    }
}

Test(heap, a_suspected_leak_names_the_line_of_its_old_objects)
{
    struct chunk *c = promoting();
    declare_event(c, "jdk.OldObjectSample", "eventThread:java.lang.Thread* " STACK);
    add_sample(c, (struct sample){FRAMES("a/Carts.open()V:7"), .event = "jdk.OldObjectSample",
                                  .times = 5});
    expect_message("suspected-leak", "old objects, 100% were made at Carts.open:7.", c);
}

/* After marking come a young collection and another, which leaves `left` more in each cycle. */
static struct chunk *g1_cycles(const char *last_type, int64_t left)
{
    struct chunk *c = heap_from(0, 20);
    for (int64_t i = 0; i < 4; i++) {
        const int64_t at = i * 4000, marked = 200 + 100 * i;
        add_gc(c, (struct gc){"G1Old", at, .after_mib = marked});
        add_gc(c, (struct gc){"G1New", at + 1000, marked, .g1_type = "Normal"});
        add_gc(c, (struct gc){"G1New", at + 2000, 200 + left * i, .g1_type = last_type});
    }
    return c;
}

Test(heap, g1_shows_the_live_heap_when_a_cycle_is_over)
{
    expect_message("heap-leak", "from 200 MiB to 350 MiB", g1_cycles("Mixed", 50));
    expect_message("heap-leak", "from 200 MiB to 500 MiB", g1_cycles("Normal", 100));
    expect_raised("", g1_cycles("Mixed", 0));
}

Test(heap, what_g1_promotes_during_mixed_collections_is_not_live)
{
    struct chunk *c = heap_from(0, 20);
    for (int64_t i = 0; i < 4; i++) {
        add_gc(c, (struct gc){"G1Old", i * 4000, .after_mib = 200 + 100 * i});
        add_gc(c, (struct gc){"G1New", i * 4000 + 1000, 600, .g1_type = "Prepare Mixed"});
        add_gc(c, (struct gc){"G1New", i * 4000 + 2000, 700, .g1_type = "Mixed"});
    }
    expect_message("heap-leak", "from 200 MiB to 500 MiB", c);
}

Test(heap, a_slow_leak_shows_across_chunks_and_in_a_saved_profile)
{
    struct chunk *chunks[5] = {0};
    for (int64_t hour = 0; hour < 4; hour++) {
        chunks[hour] = heap_from(hour * 3600, 3600);
        for (int64_t minute = 0; minute < 60; minute++)
            add_gc(chunks[hour],
                   (struct gc){"Z", minute * 60000, .after_mib = 200 + hour * 10 + minute / 6});
    }
    const char *path = save_chunk_list("a.jfr", chunks), *saved = scratch_path("a.jfrp");
    expect_message_in("heap-leak", "an hour, from 200 MiB to 239 MiB", path);
    expect_exit(0, "", "-o", saved, path);
    expect_message_in("heap-leak", "an hour, from 200 MiB to 239 MiB", saved);
}

static struct value held_by(struct chunk *c, const char *field, struct value holder)
{
    return intern_constant(
        c, "jdk.types.Reference",
        v_struct({"field", v_struct({"name", v_text(field)})}, {"object", holder}));
}

Test(heap, a_leak_names_its_line_class_and_static_field)
{
    struct chunk *c = leaking();
    declare_type(c, "jdk.types.OldObjectField", "name:java.lang.String");
    declare_type(c, "jdk.types.Reference",
                 "field:jdk.types.OldObjectField* object:jdk.types.OldObject*");
    declare_type(
        c, "jdk.types.OldObject",
        "type:java.lang.Class* description:java.lang.String referrer:jdk.types.Reference*");
    declare_event(c, "jdk.OldObjectSample",
                  "eventThread:java.lang.Thread* " STACK "object:jdk.types.OldObject*");
    const struct value classes = held_by(c, "classes", v_struct({"type", v_class("a/Loader")}));
    const struct value all = held_by(
        c, "all", v_struct({"description", v_text("Class Name: a.Carts")}, {"referrer", classes}));
    const struct value head =
        held_by(c, "head", v_struct({"type", v_class("a/Chain")}, {"referrer", all}));
    add_sample(c, (struct sample){FRAMES("a/Carts.open()V:7"), .event = "jdk.OldObjectSample",
                                  .times = 5,
                                  .with = FIELDS({"object", v_struct({"type", v_class("a/Cart")},
                                                                     {"referrer", head})})});
    expect_message(
        "heap-leak",
        "100% were made at Carts.open:7 and 100% are a.Cart. The commonest path from a root "
        "is static Carts.all > Chain.head.",
        c);
}

/* How the allocation sample of an old object differs from it. */
struct caught {
    unsigned objects, dumps;
    int64_t later_ns;
    const char *thread, *class_name;
};

/* Old objects without stacks. Another line allocates far more of their class. */
static struct chunk *catching(struct caught caught)
{
    struct chunk *c = leaking();
    declare_type(c, "jdk.types.OldObject", "type:java.lang.Class*");
    declare_event(c, "jdk.OldObjectSample",
                  "eventThread:java.lang.Thread* " STACK
                  "allocationTime:long@Timestamp=TICKS object:jdk.types.OldObject*");
    for (int64_t i = 0; i < caught.objects; i++) {
        const struct value made = v_time(c, 1000 * (i + 1));
        for (unsigned dump = 0; dump <= caught.dumps; dump++)
            add_event(c, "jdk.OldObjectSample",
                      FIELDS({"eventThread", v_thread(c, "main")}, {"allocationTime", made},
                             {"object", v_struct({"type", v_class("a/Cart")})}));
        add_event(
            c, "jdk.ObjectAllocationSample",
            FIELDS({"startTime", v_int(made.integer + caught.later_ns)},
                   {"eventThread", v_thread(c, caught.thread ? caught.thread : "main")},
                   {"stackTrace",
                    v_stack(c, FRAME_LIST("a/Carts.open()V:7", "a/Shop.visit()V:3"), false)},
                   {"objectClass", v_class(caught.class_name ? caught.class_name : "a/Cart")}));
        add_sample(c, (struct sample){FRAMES("a/Carts.preview()V:9"),
                                      .event = "jdk.ObjectAllocationSample",
                                      .at_ms = 1000 * (i + 1) + 1, .times = 20,
                                      .with = FIELDS({"objectClass", v_class("a/Cart")})});
    }
    return c;
}

Test(heap, old_objects_without_stacks_get_those_of_their_allocation_samples)
{
    static const struct caught found[] = {
        {5, .later_ns = 0}, {5, .later_ns = 10000}, {5, .dumps = 2, .later_ns = 900}};
    for (size_t i = 0; i < COUNT_OF(found); i++)
        expect_message(
            "heap-leak",
            "caught 5 old objects being made, 5 of them at Carts.open:7 from Shop.visit:3.",
            catching(found[i]));
    expect_message("heap-leak", "3 of them", catching((struct caught){.objects = 3}));
    static const struct caught missed[] = {{.objects = 2},
                                           {5, .later_ns = -1},
                                           {5, .later_ns = 10001},
                                           {5, .thread = "other"},
                                           {5, .class_name = "a/Item"}};
    for (size_t i = 0; i < COUNT_OF(missed); i++) {
        cJSON *report = json_report(save_chunks("a.jfr", catching(missed[i])));
        const cJSON *finding = json_row(report, "findings", "code", "heap-leak");
        cr_assert(finding);
        cr_expect_null(strstr(json_text(finding, "message"), "caught"), "case %zu", i);
        cr_expect(strstr(json_text(finding, "advice"), "To see the line"));
        cJSON_Delete(report);
    }
}

/* The heap grows by 10 MiB a second. */
static struct chunk *leaking_with_classes(int each_second)
{
    struct chunk *c = leaking();
    declare_event(c, "jdk.ClassLoadingStatistics", "loadedClassCount:long");
    declare_event(c, "jdk.ClassLoaderStatistics",
                  "classLoader:jdk.types.ClassLoader* classCount:long");
    for (int64_t second = 0; second <= 10; second++)
        add_event(c, "jdk.ClassLoadingStatistics",
                  FIELDS({"startTime", v_time(c, second * 1000)},
                         {"loadedClassCount", v_int(50000 + second * each_second)}));
    add_event(c, "jdk.ClassLoaderStatistics", FIELDS({"classCount", v_int(50000)}));
    for (int i = 0; i < 20; i++)
        add_event(c, "jdk.ClassLoaderStatistics",
                  FIELDS({"startTime", v_time(c, 10000)}, {"classCount", v_int(each_second / 2)},
                         {"classLoader", v_struct({"type", v_class("a/Script")})}));
    return c;
}

Test(heap, a_class_leak_explains_as_much_of_the_heap_as_its_classes_can_keep)
{
    expect_raised("class-leak", leaking_with_classes(660));
    expect_raised("heap-leak, class-leak", leaking_with_classes(300));
}

static struct chunk *with_full(struct chunk *c, int count, struct gc gc)
{
    for (int64_t i = 0; i < count; i++)
        add_gc(c, (struct gc){"G1Full", 12000 + i * 1000, gc.after_mib, gc.cause, .pause_ms = 900,
                              .freed_mib = gc.freed_mib});
    return c;
}

static struct chunk *thrashing(int count, int after_mib, int freed_mib, const char *cause)
{
    return with_full(heap_from(0, 20), count,
                     (struct gc){.after_mib = after_mib, .cause = cause, .freed_mib = freed_mib});
}

Test(heap, it_is_full_when_forced_collections_free_next_to_nothing)
{
    expect_message("heap-full",
                   "the 3 full collections that gained little room took 2.7 s, freed 10 MiB on "
                   "average, and left up to 760 MiB",
                   thrashing(3, 760, 10, NULL));
    expect_raised("heap-full", thrashing(3, 760, 99, NULL));
    expect_raised("gc-pauses", thrashing(3, 760, 101, NULL));
    expect_raised("gc-pauses", thrashing(3, 740, 10, NULL));
    expect_raised("gc-pauses", thrashing(3, 950, 10, "System.gc()"));
    expect_raised("", thrashing(2, 890, 10, NULL));
    expect_raised("heap-full", thrashing(2, 910, 10, NULL));
}

/* A heap of 50 MiB is full from 12 s to 14 s, and one more collection leaves 50 MiB. */
static const char *full_for_a_while(int64_t last_ms)
{
    struct chunk *c = leaving("G1Full", 50, 50, 50, 50, 50);
    with_full(c, 3, (struct gc){.after_mib = 990});
    add_gc(c, (struct gc){"G1Full", last_ms, .after_mib = 50});
    return save_chunks("a.jfr", c);
}

Test(heap, one_that_was_full_and_recovered_is_neither_full_nor_steady)
{
    const char *path = full_for_a_while(14500);
    expect_message_in("heap-full", "The heap was full: the 3 full collections", path);
    expect_message_in("heap-full",
                      "between 12.0 s and 14.0 s into the recording. It has since fallen to 50 MiB",
                      path);
    expect_exit(0, "too late for a heap dump", "--json", path);
    cJSON *report = json_report(path);
    cr_expect_str_eq(json_text(report, "vitals.heap_trend"), "unknown");
    cJSON_Delete(report);

    expect_message_in("heap-full", "The heap is full", full_for_a_while(13500));
}

Test(heap, one_that_filled_and_was_emptied_is_no_leak_even_if_it_fills_again)
{
    for (int fills_again = 0; fills_again <= 1; fills_again++) {
        struct chunk *c = with_full(leaving("G1Full", 100, 250, 400, 550, 700, 850), 3,
                                    (struct gc){.after_mib = 990});
        add_gc(c, (struct gc){"G1Full", 16000, .after_mib = 100, .freed_mib = 890});
        if (fills_again)
            add_gc(c, (struct gc){"G1Full", 19000, .after_mib = 990});
        const char *path = save_chunks("a.jfr", c);
        expect_warnings("heap-full", path);
        expect_message_in("heap-full", fills_again ? "is full: the 4 full" : "was full: the 3 full",
                          path);
        cJSON *report = json_report(path);
        cr_expect_str_eq(json_text(report, "vitals.heap_trend"), "unknown");
        cJSON_Delete(report);
    }
}

Test(heap, one_that_fills_within_its_last_second_has_not_recovered)
{
    struct chunk *c = heap_from(0, 20);
    for (int64_t i = 0; i < 4; i++)
        add_gc(c, (struct gc){"G1Full", 19000 + i * 100, .after_mib = i ? 990 : 50});
    expect_message("heap-full", "The heap is full", c);
}

/* Five cycles, during which threads allocate so much. */
static struct chunk *cycling(const char *cause, int64_t after_mib, int64_t allocated_mib)
{
    struct chunk *c = heap_from(0, 20);
    for (int64_t i = 0; i < 5; i++)
        add_gc(c, (struct gc){"Z", i * 1000, after_mib, .cause = cause});
    if (allocated_mib)
        add_sample(c, (struct sample){FRAMES("a/App.copy()V:9"), .at_ms = 2500,
                                      .event = "jdk.ObjectAllocationSample",
                                      .with = FIELDS({"weight", v_int(allocated_mib * MIB)})});
    return c;
}

Test(heap, concurrent_cycles_are_futile_if_little_is_allocated_meanwhile)
{
    expect_message("heap-full",
                   "5 collection cycles that gained little room freed about 99 MiB on average",
                   cycling("Allocation Stall", 1000, 495));
    expect_raised("", cycling("Allocation Stall", 1000, 505));
    expect_raised("", cycling("Allocation Stall", 1000, 0));
    expect_raised("", cycling("Allocation Stall", 840, 10));
    expect_raised("", cycling("Proactive", 900, 10));
}

static struct chunk *dumped_for(const char *reason, struct chunk *c)
{
    declare_event(c, "jdk.DumpReason", "reason:java.lang.String");
    add_event(c, "jdk.DumpReason", FIELDS({"startTime", v_time(c, 0)}, {"reason", v_text(reason)}));
    return c;
}

Test(heap, a_dump_for_lack_of_memory_needs_a_sign_in_the_heap)
{
    expect_message("heap-full", "ran out of heap",
                   dumped_for("Out of Memory", thrashing(1, 500, 0, NULL)));
    expect_message("heap-full", NULL, dumped_for("Out of Memory", heap_from(0, 20)));
    expect_message("heap-full", NULL, dumped_for("Crash", thrashing(1, 500, 0, NULL)));
}

static struct chunk *crashing_on_lack_of_memory(struct chunk *c)
{
    add_event(c, "jdk.BooleanFlag",
              FIELDS({"name", v_text("CrashOnOutOfMemoryError")}, {"value", v_int(1)}));
    return dumped_for("Crash", c);
}

Test(heap, a_full_heap_explains_a_crash_only_if_the_jvm_was_told_to_crash_for_it)
{
    expect_raised("heap-full", crashing_on_lack_of_memory(thrashing(3, 950, 1, NULL)));
    expect_raised("crash, heap-full", dumped_for("Crash", thrashing(3, 950, 1, NULL)));
    expect_raised("crash", crashing_on_lack_of_memory(heap_from(0, 20)));
}

Test(heap, a_leak_explains_a_full_heap_but_not_explicit_collections)
{
    expect_raised("heap-leak", with_full(leaving("G1Full", 100, 250, 400, 550, 700, 850), 6,
                                         (struct gc){.after_mib = 990}));
    struct chunk *c = heap_from(0, 20);
    for (int64_t i = 0; i < 6; i++)
        add_gc(c, (struct gc){"G1Full", i * 2000, 100 + 20 * i, "System.gc()", .pause_ms = 500});
    expect_raised("heap-leak, gc-pauses", c);
}

/* Ten collections in 10 s, each followed by a full one if that has a pause. */
static struct chunk *collected_for(const char *cause, int64_t pause_ms, int64_t full_ms)
{
    struct chunk *c = heap_from(0, 10);
    for (int64_t at = 0; at < 10000; at += 1000) {
        add_gc(c, (struct gc){"G1New", at, 100, cause, .pause_ms = pause_ms});
        if (full_ms)
            add_gc(c, (struct gc){"G1Full", at, 100, "G1 Compaction Pause", .pause_ms = full_ms});
    }
    return c;
}

static void add_array(struct chunk *c, const char *frame, int64_t bytes, unsigned times)
{
    add_sample(c, (struct sample){FRAMES(frame), .event = "jdk.ObjectAllocationOutsideTLAB",
                                  .times = times,
                                  .with = FIELDS({"objectClass", v_class("[B")},
                                                 {"allocationSize", v_int(bytes)})});
}

Test(heap, humongous_objects_must_cost_time)
{
    expect_raised("humongous-objects", collected_for(HUMONGOUS, 51, 0));
    expect_raised("", collected_for(HUMONGOUS, 49, 0));
    expect_raised("humongous-objects", collected_for(HUMONGOUS, 1, 200));
    expect_message("humongous-objects", "20 collections (10 full)",
                   collected_for(HUMONGOUS, 1, 20));
    expect_raised("gc-pauses", collected_for("G1 Evacuation Pause", 1, 200));
}

Test(heap, the_humongous_site_is_not_the_one_that_allocates_most)
{
    struct chunk *c = collected_for(HUMONGOUS, 60, 0);
    declare_event(c, "jdk.UnsignedLongFlag", "name:java.lang.String value:long");
    add_event(c, "jdk.UnsignedLongFlag",
              FIELDS({"name", v_text("G1HeapRegionSize")}, {"value", v_int(4 * MIB)}));
    add_array(c, "a/App.small()V:3", 2 * MIB - 8, 10);
    add_array(c, "a/App.large()V:4", 2 * MIB, 1);
    const char *path = save_chunks("a.jfr", c);
    expect_message_in("humongous-objects", "2 MiB or more, half of G1's region of 4 MiB", path);
    expect_message_in("humongous-objects", "byte[] at App.large:4", path);
}

Test(heap, larger_regions_are_advised_only_if_the_heap_has_room_for_them)
{
    for (int64_t region_mib = 4; region_mib <= 8; region_mib *= 2) {
        struct chunk *c = collected_for(HUMONGOUS, 60, 0);
        declare_event(c, "jdk.UnsignedLongFlag", "name:java.lang.String value:long");
        add_event(c, "jdk.UnsignedLongFlag",
                  FIELDS({"name", v_text("G1HeapRegionSize")}, {"value", v_int(region_mib * MIB)}));
        expect_exit(0,
                    region_mib == 8 ? "more room (-Xmx).\""
                                    : "(-Xmx). If they are under 4 MiB, you can also raise "
                                      "-XX:G1HeapRegionSize to over twice their size, up to 8m.",
                    "--json", save_chunks("a.jfr", c));
    }
}

/* Three threads stall together, in 20 s. */
static struct chunk *stalled(const char *event, int64_t ms)
{
    struct chunk *c = heap_from(0, 20);
    declare_event(c, event, "duration" TICKS);
    for (int thread = 0; thread < 3; thread++)
        add_event(c, event, FIELDS({"startTime", v_time(c, 1000)}, {"duration", v_span(c, ms)}));
    return c;
}

Test(heap, stalls_that_overlap_count_once)
{
    expect_raised("allocation-stalls", stalled("jdk.ZAllocationStall", 410));
    expect_raised("", stalled("jdk.ZAllocationStall", 390));
    expect_message("allocation-stalls", "10% of the time, which no GC pause shows: 6 s in 3 stalls",
                   stalled("jdk.ZPageAllocation", 2000));

    struct chunk *c = stalled("jdk.ZPageAllocation", 2000);
    declare_event(c, "jdk.ZAllocationStall", "duration" TICKS);
    expect_raised("", c);
}

Test(heap, stalls_explain_safepoints_that_are_only_many)
{
    for (int64_t cycles = 100; cycles <= 400; cycles += 300) {
        struct chunk *c = stalled("jdk.ZAllocationStall", 8000);
        declare_event(c, "jdk.SafepointBegin", "duration" TICKS);
        for (int64_t i = 0; i < cycles; i++) {
            add_gc(c, (struct gc){"ZGC Minor", i * 40, .after_mib = 500});
            add_event(
                c, "jdk.SafepointBegin",
                FIELDS({"startTime", v_time(c, i * 40)}, {"duration", v_span(c, 2400 / cycles)}));
        }
        expect_raised(cycles == 400 ? "allocation-stalls" : "allocation-stalls, vm-pauses", c);
    }
}

Test(heap, a_leak_explains_stalls_unless_the_heap_was_emptied_since)
{
    static const int left[] = {150, 300, 450, 600, 750, 900, 1000, 1000, 50};
    for (int64_t cycles = 8; cycles <= 9; cycles++) {
        struct chunk *c = stalled("jdk.ZAllocationStall", 2000);
        for (int64_t i = 0; i < cycles; i++)
            add_gc(c, (struct gc){"Z", i * 2000, .after_mib = left[i]});
        expect_raised(cycles == 8 ? "heap-leak" : "allocation-stalls", c);
    }
}

static struct chunk *with_burst(int64_t pause_ms)
{
    struct chunk *c = heap_from(0, 100);
    for (int64_t at = 40000; at < 50000; at += 1000)
        add_gc(c, (struct gc){"DefNew", at, 100, .pause_ms = pause_ms});
    return c;
}

Test(heap, gc_pauses_judge_the_worst_stretch_and_name_who_allocates)
{
    expect_raised("", with_burst(290));
    expect_message("gc-pauses", "31% of the 10 s from 2023-11-14 22:14:00 (3.1% overall)",
                   with_burst(310));

    struct chunk *c = with_burst(500);
    add_array(c, "a/App.copy()V:9", MIB, 3);
    add_array(c, "a/App.read()V:5", MIB, 1);
    expect_message("gc-pauses", "App.copy:9 allocates about 75% of the bytes, and 100% are byte[]",
                   c);
}

Test(heap, recordings_of_two_jvms_in_one_file_have_no_trend)
{
    for (int64_t age_ms = 0; age_ms <= 1; age_ms++) {
        struct chunk *chunks[2];
        for (int64_t i = 0; i < 2; i++) {
            chunks[i] = heap_from(i * 6, 6);
            add_event(chunks[i], "jdk.JVMInformation",
                      FIELDS({"jvmStartTime", v_int(DEFAULT_START_MS - 1000 - i * age_ms)}));
            for (int64_t gc = 0; gc < 3; gc++)
                add_gc(chunks[i], (struct gc){"SerialOld", gc * 2000, 100 + 20 * (3 * i + gc),
                                              .freed_mib = 200});
        }
        expect_warnings(age_ms ? "" : "heap-leak", save_chunks("a.jfr", chunks[0], chunks[1]));
    }
}
