/* Writes one fixed recording to standard output, in the random layout of a seed.
 * tests/consumers/test_builder.py knows what it holds. */
#include "support/builder.h"

#include <stdio.h>
#include <stdlib.h>

static void add_every_kind_of_value(struct chunk *c)
{
    declare_type(c, "test.Point", "x:int y:int");
    declare_event(c, "test.Values",
                  "duration:long@Timespan=TICKS flag:boolean tiny:byte letter:char small:short "
                  "medium:int large:long ratio:float precise:double none:java.lang.String "
                  "texts:java.lang.String[] inline:test.Point pooled:test.Point*[] "
                  "absent:test.Point* wait:long@Timespan=MILLISECONDS");
    const struct value texts[] = {v_text(""), v_text("plain"), v_text("Größe"), v_text("注文")};
    const struct value points[] = {v_struct({"x", v_int(3)}), v_struct({"y", v_int(4)})};
    add_event(c, "test.Values",
              FIELDS({"duration", v_span(c, 1500)}, {"flag", v_int(true)}, {"tiny", v_int(-2)},
                     {"letter", v_int('q')}, {"small", v_int(-300)}, {"medium", v_int(-70000)},
                     {"large", v_int(INT64_MIN + 1)}, {"ratio", v_real(0.25)},
                     {"precise", v_real(-1e100)}, {"texts", v_array(texts, COUNT_OF(texts))},
                     {"inline", v_struct({"x", v_int(1)}, {"y", v_int(2)})},
                     {"pooled", v_array(points, COUNT_OF(points))}, {"absent", v_missing()},
                     {"wait", v_int(2000)}));
}

int main(int argc, char **argv)
{
    require(argc == 2, "usage: write-recording SEED");
    uint64_t seed = strtoull(argv[1], NULL, 10);
    struct layout layout = random_layout(seed);
    /* JMC's writer goes further in both, but the JDK cannot read what it writes. */
    layout.field_order = FIELDS_SHUFFLED;
    layout.pooled_frames = false;
    struct chunk *c = chunk_begin(layout);
    if (seed % 2)
        pose_as_async_profiler(c, "cpu", "10000000");
    else
        pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES("java/util/HashMap.put(I)V:12@3[Inlined]",
                                         "a/Größe.main([J)V[Interpreted]"),
                                  .thread = "worker", .state = "STATE_SLEEPING", .at_ms = 250,
                                  .truncated = true, .times = 2});
    add_sample(c, (struct sample){FRAMES("a/B.make()V"), .event = "jdk.ObjectAllocationSample",
                                  .with = FIELDS({"objectClass", v_class("java/lang/String")},
                                                 {"weight", v_int(4096)})});
    add_event(c, "jdk.GarbageCollection",
              FIELDS({"name", v_text("G1New")}, {"sumOfPauses", v_span(c, 7)}));
    add_every_kind_of_value(c);

    struct bytes file = {0};
    chunk_end(c, &file);
    require(fwrite(file.data, file.size, 1, stdout) && fflush(stdout) == 0, "cannot write");
    bytes_free(&file);
    return 0;
}
