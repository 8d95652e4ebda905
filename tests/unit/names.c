/* The parts of names that differ from run to run, and the names of rows and of the JVM. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

Test(names, generated_classes_lose_what_is_made_up)
{
    static const char *const cases[][2] = {
        {"a/D$$Lambda$lambda$go$2$1500056228", "a.D$$Lambda$lambda$go$2"},
        {"a/D$$Lambda$f09c2a4b71", "a.D$$Lambda"},
        {"a/D$$Lambda$lambda$go$2$15000", "a.D$$Lambda$lambda$go$2"},
        {"a/E$$EnhancerBySpringCGLIB$$1a2b3c4d", "a.E$$EnhancerBySpringCGLIB"},
        {"a/E$$EnhancerByCGLIB$$abcdef_2", "a.E$$EnhancerByCGLIB"},
        {"a/E$$EnhancerByCGLIB$$1f$$FastClassByCGLIB$$9e", "a.E$$EnhancerByCGLIB"},
        {"a/E$$FastClassByGuice$$1234567/0x0000000800c01000", "a.E$$FastClassByGuice"},
        {"a/E$$SpringCGLIB$$0", "a.E$$SpringCGLIB"},
        {"a/E$$SpringCGLIB$$FastClass$$1", "a.E$$SpringCGLIB$$FastClass"},
        {"a/E$HibernateProxy$Xk3PqLzA", "a.E$HibernateProxy"},
        {"a/E$In$ByteBuddy$Xk3PqLzA$auxiliary$mmN0", "a.E$In$ByteBuddy"},
        {"a/E$MockitoMock$77120", "a.E$MockitoMock"},
        {"a/E_$$_jvstd4a_1f", "a.E_$$_jvst"},
        {"jdk/proxy2/$Proxy31", "jdk.proxy.$Proxy"},
        {"com/sun/proxy/$Proxy7", "com.sun.proxy.$Proxy"},
        {"$Proxy0", "$Proxy"},
        {"jdk/internal/reflect/GeneratedMethodAccessor12",
         "jdk.internal.reflect.GeneratedMethodAccessor"},
        {"sun/reflect/GeneratedConstructorAccessor3", "sun.reflect.GeneratedConstructorAccessor"},
        /* People and compilers chose these. */
        {"a/D$$Lambda$lambda$go$1500", "a.D$$Lambda$lambda$go$1500"},
        {"a/B$Proxy2", "a.B$Proxy2"},
        {"a/B$ByteBuddyAgent$1", "a.B$ByteBuddyAgent$1"},
        {"a/GeneratedMethodAccessor1", "a.GeneratedMethodAccessor1"},
        {"a/B$$anonfun$f$$add$12345", "a.B$$anonfun$f$$add$12345"},
        {"a/BKt$f$$inlined$sortedBy$1", "a.BKt$f$$inlined$sortedBy$1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char frame[128], rows[128];
        snprintf(frame, sizeof frame, "%s.run()V", cases[i][0]);
        snprintf(rows, sizeof rows, "%s.run=1", cases[i][1]);
        const char *path = recording_of(FRAME_LIST(frame)), *saved = scratch_path("names.jfrp");
        expect_rows("methods", rows, path);
        /* Loading makes a name stable again. */
        expect_exit(0, "", "-o", saved, path);
        expect_rows("methods", rows, saved);
    }
}

Test(names, threads_that_differ_in_a_uuid_or_a_hash_are_one_pool)
{
    static const char *const cases[][3] = {
        {"in-3f2b8c1e-9a4d-4e7f-b6c5-0d1e2f3a4b5c-Stream-1",
         "in-abcdefab-cafe-4bad-face-DEADBEEF0000-Stream-12", "in-#-Stream-#=2"},
        {"job3f2b8c1e-9a4d-4e7f-b6c5-0d1e2f3a4b5c", "job7", "job#=2"},
        {"Log[Context@5e8c92f4]", "Log[Context@1b6d]", "Log[Context@#]=2"},
        {"sync_a94a8fe", "sync_deadbeef", "sync_#=2"},
        {"io 0x7f3a", "io 0xbeef", "io #=2"},
        {"feed1", "feed123", "feed#=2"},
        {"GC Thread#0", "GC Thread#11", "GC Thread#=2"},
        {"C1 Compiler0", "C2 Compiler0", "C1 Compiler#=1, C2 Compiler#=1"},
        {"decade-1", "facade-1", "decade-#=1, facade-#=1"},
        {"db1-reader", "ec2-reader", "db#-reader=1, ec#-reader=1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct chunk *c = jvm_chunk();
        add_sample(c, (struct sample){FRAMES("a/B.f()V"), .thread = cases[i][0]});
        add_sample(c, (struct sample){FRAMES("a/B.f()V"), .thread = cases[i][1]});
        expect_rows("pools", cases[i][2], save_chunks("pools.jfr", c));
    }
}

Test(names, rows_that_would_look_the_same_are_told_apart)
{
    static const char *const leaves[] = {
        "a/B.visit(La/Node;[[I)V:7", "a/B.visit()V:7",        "a/B.get()La/B;:8",
        "a/B.get()La/Any;:8",        "a/B.odd(?)V:9",         "a/B.odd(J)V:9",
        "a/B.alone(I)V:10",          "libc.read()L;[Native]", "libz.read()L;[Native]"};
    struct chunk *c = jvm_chunk();
    for (size_t i = 0; i < COUNT_OF(leaves); i++)
        add_sample(c, (struct sample){FRAMES(leaves[i], "a/Main.main()V:3"), .times = 50});
    const char *path = save_chunks("overloads.jfr", c);
    static const char *const shown[] = {"a.B.visit(Node, int[][]) ",
                                        "a.B.visit() ",
                                        "a.B.get()La/B; ",
                                        "a.B.odd(?)V ",
                                        "a.B.odd(long) ",
                                        "a.B.alone ",
                                        "read (libc) "};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        expect_exit(0, shown[i], "--top", "0", path);
        expect_exit(0, shown[i], "diff", "--top", "0", path, path);
        expect_exit(0, shown[i], "method", "Main.main", path);
    }
    expect_exit(0, "a.B.visit(Node, int[][]):7 ", "--top", "0", path);
}

Test(names, long_overloads_keep_both_ends_and_their_column)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, "a/Dispatcher.dispatch(La/LongRequestName;La/LongResponseName;La/Context;I)V", 2,
               0);
    add_leaves(c, "a/Dispatcher.dispatch(La/LongRequestName;La/LongResponseName;La/Context;J)V", 1,
               0);
    const char *path = save_chunks("long.jfr", c);
    cr_assert_eq(setenv("COLUMNS", "80", 1), 0);
    struct outcome report = run_command(path);
    cr_expect(strstr(report.out, "dispatch(Long") && strstr(report.out, "int) ") &&
                  strstr(report.out, "long) "),
              "%s", report.out);
    for (const char *line = strtok(report.out, "\n"); line; line = strtok(NULL, "\n")) {
        size_t columns = 0;
        for (const char *byte = line; *byte; byte++)
            columns += (*byte & 0xC0) != 0x80;
        cr_expect(columns <= 80 || !strstr(line, "dispatch"), "%s", line);
    }
    outcome_free(&report);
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
