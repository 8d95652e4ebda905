/* Chunks of format 0.9. */
#include "fuzz/harness.h"
#include "support/legacy_builder.h"

/* Every data type, as a field and in an array, in events and in constants whose keys are reused. */
static void put_every_kind_of_value(struct bytes *file)
{
    struct legacy l = {0};
    legacy_pose_as_hotspot(&l);
    legacy_define_stack(&l, 100, "a/First");
    legacy_producer(&l, "http://www.oracle.com/jrockit/jvm/");
    legacy_struct(&l, "class:8/10 size:8/1");
    legacy_event_type(&l, 200, "java/object_alloc_in_new_tla", LEGACY_HAS_THREAD | LEGACY_HAS_STACK,
                      "object:14#0 tlaSize:8/1");
    legacy_event_type(&l, 201, "values", LEGACY_HAS_START,
                      "a:0 b:1 c:3 d:5/3 e:7/5 f:9/11 g:10 h:11 i:12 j:13#4 k:15#0 l:4/50");
    legacy_pool(&l, 50, "Link", 4, "next:4/50 names:13#11");
    legacy_event(&l, 200, "L50 I1 L1 L1 L24 L4096");
    legacy_event(&l, 201, "L60 L55 B1 B2 S3 I4 L5 I6 L7 'utf' <wide> I2 S8 S9 I1 L1 L16 S1");
    legacy_checkpoint(&l, 200, "I50 I2  S1 S2 I1 'one'  S2 S1 I0");
    legacy_define_stack(&l, 300, "a/Second");
    legacy_end(&l, file);
}

void make_seeds(void)
{
    for (unsigned seed = 0; seed < 24; seed++) {
        struct bytes file = {0};
        if (seed % 3 != 0)
            legacy_example(&file);
        if (seed % 3 != 1)
            put_every_kind_of_value(&file);
        save_recording_seed(&file);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (HAS_PREFIX(data, size, "FLR\0\0\0"))
        read_recording(data, size);
    return 0;
}
