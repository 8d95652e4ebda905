#include "support/varied.h"

static void add_facts(struct chunk *c)
{
    add_event(c, "jdk.CPULoad", FIELDS({"jvmUser", v_real(0.5)}, {"jvmSystem", v_real(0.1)}));
    add_event(c, "jdk.CPUInformation", FIELDS({"hwThreads", v_int(4)}));
    add_event(c, "jdk.BooleanFlag", FIELDS({"name", v_text("UseCompiler")}, {"value", v_int(1)}));
    add_event(c, "jdk.GarbageCollection",
              FIELDS({"name", v_text("G1New")}, {"sumOfPauses", v_span(c, 7)}));
    add_event(c, "jdk.Compilation",
              FIELDS({"compileId", v_int(9)}, {"method", v_method(c, "a/B.leaf(I)V")}));
    add_event(c, "jdk.CompilationFailure",
              FIELDS({"compileId", v_int(9)}, {"failureMessage", v_text("out of nodes")}));
    add_event(c, "jdk.CodeCacheFull", FIELDS({"fullCount", v_int(1)}));
}

static void add_requests(struct chunk *c)
{
    declare_event(
        c, "profiler.Span",
        "duration:long@Timespan=TICKS eventThread:java.lang.Thread* tag:java.lang.String");
    for (int64_t ms = 0; ms < 9000; ms += 3000)
        add_event(c, "profiler.Span",
                  FIELDS({"startTime", v_time(c, ms)}, {"duration", v_span(c, 2500)},
                         {"eventThread", v_thread(c, "main")}, {"tag", v_text(ms ? "/a" : "/b")}));
}

void put_varied_chunk(struct bytes *file, struct layout layout, uint64_t seed)
{
    struct chunk *c = chunk_begin(layout);
    if (seed % 2)
        pose_as_async_profiler(c, seed % 4 == 1 ? "cpu" : "wall", "10000000");
    else
        pose_as_hotspot(c, "20 ms");
    const char *const *const stacks[] = {
        FRAME_LIST("a/B.leaf(I)V:12@3[Inlined]", "a/B.leaf(I)V:9", "a/B.main()V[Interpreted]"),
        FRAME_LIST("java/util/Map.get()J[C1 compiled]", "a/B$$Lambda$7/0x0000008001.run()V"),
        FRAME_LIST("libjvm/so.G1Task::work()L;[C++]", "?[]", "a/注文.size()I[Native]"),
        NULL,
    };
    const struct value class = v_class("[Ljava/lang/String;"), size = v_int(4096);
    const struct named_value *wait = FIELDS({"duration", v_span(c, 30)});
    const struct sample others[] = {
        {.event = "jdk.NativeMethodSample"},
        {.event = "profiler.WallClockSample", .with = FIELDS({"samples", v_int(3)})},
        {.event = "jdk.CPUTimeSample", .with = FIELDS({"samplingPeriod", v_span(c, 10)})},
        {.event = "jdk.ObjectAllocationSample",
         .with = FIELDS({"objectClass", class}, {"weight", size})},
        {.event = "jdk.ObjectAllocationInNewTLAB",
         .with = FIELDS({"objectClass", class}, {"tlabSize", size})},
        {.event = "jdk.JavaMonitorEnter", .with = wait},
        {.event = "jdk.ThreadPark", .with = wait},
        {.event = "jdk.SocketRead", .with = wait},
        {.event = "jdk.JavaExceptionThrow", .with = FIELDS({"thrownClass", class})},
    };
    for (unsigned i = 0; i < 12; i++) {
        struct sample sample = {.state = i % 3 ? NULL : "STATE_SLEEPING"};
        if (i >= 8)
            sample = others[random_below(&seed, COUNT_OF(others))];
        sample.frames = stacks[i % COUNT_OF(stacks)];
        sample.truncated = i == 1;
        sample.thread = i % 2 ? "pool-1-thread-2" : "main";
        sample.at_ms = 800 * (int64_t)i;
        add_sample(c, sample);
    }
    add_facts(c);
    add_requests(c);
    chunk_end(c, file);
}
