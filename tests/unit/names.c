/* The run-specific suffixes of lambdas and hidden classes. */
#include "support/builder.h"
#include "support/command.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <stdio.h>

static const char *recording_of(const char *const *frames)
{
    struct bytes file = {0};
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_sample(c, (struct sample){.frames = frames});
    chunk_end(c, &file);
    const char *path = scratch_file("names.jfr", file);
    bytes_free(&file);
    return path;
}

Test(names, suffixes_are_dropped_unless_names_are_raw)
{
    static const struct {
        const char *recorded, *raw, *stable;
    } cases[] = {
        {"a/B$$Lambda$4/1500056228", "a.B$$Lambda$4.1500056228", "a.B$$Lambda"},
        {"a/B$$Lambda$87+0x0000000800c0a208/123", "a.B$$Lambda$87+0x0000000800c0a208.123",
         "a.B$$Lambda"},
        {"a/B$$Lambda/0x00007f3c4c001000", "a.B$$Lambda.0x00007f3c4c001000", "a.B$$Lambda"},
        {"a/Form$MH+0x0000000800c01000/109", "a.Form$MH+0x0000000800c01000.109", "a.Form$MH"},
        {"pkg/bad/123", "pkg.bad.123", "pkg.bad"},
        {"a/Bed+0x1f/4", "a.Bed+0x1f.4", "a.Bed"},
        {"a/1b/C/23", "a.1b.C.23", "a.1b.C"},
        {"pkg/bad", "pkg.bad", "pkg.bad"},
        {"a/B$1", "a.B$1", "a.B$1"},
        {"a/v2/Base64", "a.v2.Base64", "a.v2.Base64"},
        {"a/B$$LambdaMaker", "a.B$$LambdaMaker", "a.B$$LambdaMaker"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char frame[128];
        snprintf(frame, sizeof frame, "%s.lambda$run$0()V", cases[i].recorded);
        const char *path = recording_of(FRAME_LIST(frame));
        cJSON *stable = json_report(path), *raw = json_report("--raw-names", path);
        cr_expect_str_eq(json_text(json_at(stable, "methods")->child, "class"), cases[i].stable);
        cr_expect_str_eq(json_text(json_at(stable, "methods")->child, "name"), "lambda$run$0");
        cr_expect_str_eq(json_text(json_at(raw, "methods")->child, "class"), cases[i].raw);
        cJSON_Delete(stable);
        cJSON_Delete(raw);
    }
}

Test(names, lambdas_that_become_one_method_count_once_in_a_stack)
{
    const char *path = recording_of(FRAME_LIST("B$$Lambda$1/11.run()V", "B$$Lambda$2/22.run()V"));
    cJSON *stable = json_report(path), *raw = json_report("--raw-names", path);
    cr_expect_eq(cJSON_GetArraySize(json_at(stable, "methods")), 1);
    cr_expect_eq(json_int(json_at(stable, "methods")->child, "total"), 1);
    cr_expect_eq(cJSON_GetArraySize(json_at(raw, "methods")), 2);
    cJSON_Delete(stable);
    cJSON_Delete(raw);
}

Test(names, array_classes_are_spelt_as_in_source)
{
    static const char *const cases[][2] = {
        {"[Z", "boolean[]"}, {"[B", "byte[]"},      {"[C", "char[]"},  {"[S", "short[]"},
        {"[I", "int[]"},     {"[J", "long[]"},      {"[F", "float[]"}, {"[[D", "double[][]"},
        {"[La/B;", "a.B[]"}, {"[[[LI;", "I[][][]"},
    };
    struct bytes file = {0};
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    for (unsigned i = 0; i < COUNT_OF(cases); i++)
        add_sample(c, (struct sample){FRAMES("a/B.f()V"), .event = "jdk.ObjectAllocationSample",
                                      .with = FIELDS({"objectClass", v_class(cases[i][0])},
                                                     {"weight", v_int(8)}),
                                      .times = i + 1});
    chunk_end(c, &file);
    cJSON *report = json_report(scratch_file("arrays.jfr", file));
    for (unsigned i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(json_int(json_row(report, "classes", "name", cases[i][1]), "self"), i + 1,
                     "%s", cases[i][1]);
    cJSON_Delete(report);
    bytes_free(&file);
}
