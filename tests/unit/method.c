/* `jfrframes method`, and the findings that a class path proves. */
#include "support/archives.h"
#include "support/classes.h"
#include "support/outputs.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define RUN "a/App.run(Ljava/lang/Object;J)V"
#define MAIN "a/App.main()V"

/* The values of `keys` in each row of a method's table, as in `10 2; 11 {"INLINED":1}`. */
static const char *columns(const cJSON *rows, const char *const *keys)
{
    static struct bytes text;
    text.size = 0;
    put_bytes(&text, "", 0);
    const cJSON *row;
    cJSON_ArrayForEach(row, rows)
    {
        for (const char *const *key = keys; *key; key++) {
            const char *gap = key > keys ? " " : text.size ? "; " : "";
            const cJSON *value = json_at(row, *key);
            char *printed = cJSON_PrintUnformatted(value);
            const char *word = cJSON_IsString(value) ? value->valuestring : printed;
            put_bytes(&text, gap, strlen(gap));
            put_bytes(&text, word, strlen(word));
            cJSON_free(printed);
        }
    }
    return text.size ? (const char *)text.data : "";
}

#define expect_methods(document, wanted, ...)                                                      \
    cr_expect_str_eq(columns(json_at(document, "methods"), ARGS(__VA_ARGS__)), wanted)
#define expect_table(document, table, wanted, ...)                                                 \
    cr_expect_str_eq(                                                                              \
        columns(json_at(json_at(document, "methods")->child, table), ARGS(__VA_ARGS__)), wanted)

static struct bytes class_with(struct class_method method)
{
    struct bytes class_file = {0};
    put_class(&class_file, "a/App", &method, 1);
    return class_file;
}

/* Frees the class. */
static const char *jar_of(const char *name, struct bytes class_file)
{
    struct bytes jar = {0};
    put_zip(&jar, MEMBERS({"a/App.class", .content = class_file}));
    const char *path = scratch_file(name, jar);
    bytes_free(&jar);
    bytes_free(&class_file);
    return path;
}

/* Instructions start at 0, 1, 4, 5, 6, 7 and 10. Slot 1 is read, overwritten and read again. */
static const char *app_jar(void)
{
    return jar_of(
        "app.jar",
        class_with((struct class_method){
            CODE(OP_ALOAD_1, OP_INVOKESTATIC, U2(CONSTANT_METHOD), OP_ALOAD_0, OP_ASTORE_1,
                 OP_ALOAD_1, OP_INVOKESTATIC, U2(CONSTANT_METHOD), OP_RETURN),
            "run", "(Ljava/lang/Object;J)V", .lines = CODE(LINE(0, 10), LINE(4, 11), LINE(10, 12)),
            .variables = VARIABLES({"this", 0, 0, 11}, {"item\033", 1, 0, 11})}));
}

static const char *app_recording(void)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES(RUN ":10@0[Interpreted]", MAIN ":5@2"), .times = 2});
    add_sample(c, (struct sample){FRAMES(RUN ":11@6[Inlined]", MAIN ":6@9"), .times = 3});
    add_sample(
        c, (struct sample){FRAMES("a/B.f()V:70[Inlined]", RUN ":10@1", MAIN ":6@9"), .times = 4});
    add_sample(c, (struct sample){FRAMES("a/B.g()V", "a/B.f()V:71", RUN ":11@7", MAIN ":6@9")});
    add_leaves(c, MAIN ":7", 10, 0);
    return save_chunks("app.jfr", c);
}

static const char *one_leaf(const char *frame)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, frame, 1, 0);
    return save_chunks("leaf.jfr", c);
}

Test(method, counts_tiers_callers_callees_lines_and_sites)
{
    cJSON *json = json_report("method", "App.run", app_recording());
    expect_methods(json, "a.App 5 10 0.25 0.5 null null", "class", "self", "total", "self_share",
                   "total_share", "code_size", "argument_references");
    expect_methods(
        json,
        "{\"INTERPRETED\":2,\"INLINED\":3} {\"JIT_COMPILED\":5,\"INTERPRETED\":2,\"INLINED\":3}",
        "self_by_type", "total_by_type");
    expect_table(json, "callers",
                 "main 6 3 {\"JIT_COMPILED\":5,\"INLINED\":3}; main 5 2 {\"INTERPRETED\":2}",
                 "name", "line", "self", "total_by_type");
    expect_table(json, "callees", "f 10 4 {\"INLINED\":4}; f 11 0 {\"JIT_COMPILED\":1}", "name",
                 "line", "self", "total_by_type");
    expect_table(json, "lines", "10 2 6; 11 3 4", "line", "self", "total");
    expect_table(json, "sites", "0 10 2 2 null; 1 10 0 4 null; 6 11 3 3 null; 7 11 0 1 null", "bci",
                 "line", "self", "total", "live_references");
    cJSON_Delete(json);
}

Test(method, a_recursion_counts_each_sample_once)
{
    struct chunk *c = jvm_chunk();
    add_sample(c,
               (struct sample){FRAMES(RUN ":10@0[Inlined]", RUN ":11@7", RUN ":11@7", MAIN ":5")});
    cJSON *json = json_report("method", "run", save_chunks("a.jfr", c));
    expect_methods(json, "1 {\"INLINED\":1}", "self", "total_by_type");
    expect_table(json, "sites", "0 1 1; 7 0 1", "bci", "self", "total");
    expect_table(json, "callers", "main 1; run 1", "name", "total");
    cJSON_Delete(json);
}

Test(method, a_name_is_any_whole_tail_and_matches_come_hottest_first)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, "java/util/HashMap.put(I)V", 1, 0);
    add_leaves(c, "java/util/HashMap.put(J)V", 2, 0);
    add_leaves(c, "java/util/LinkedHashMap.put(I)V", 3, 0);
    add_leaves(c, "java/util/HashMap$Node.put(I)V", 4, 0);
    add_leaves(c, "a/B.output()V", 5, 0);
    const char *path = save_chunks("a.jfr", c);
    const char *const cases[][2] = {{"put", "4; 3; 2; 1"},
                                    {"HashMap.put", "2; 1"},
                                    {"util.HashMap#put", "2; 1"},
                                    {"java/util/HashMap::put", "2; 1"},
                                    {"HashMap.put(I", "1"},
                                    {"HashMap.Node.put", "4"},
                                    {"Node.put", "4"},
                                    {"Map.put", ""},
                                    {"x.java.util.HashMap.put", ""},
                                    {"", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cJSON *json = json_report("method", cases[i][0], path);
        expect_methods(json, cases[i][1], "self");
        cJSON_Delete(json);
    }
    expect_exit(0, "near names: java.util.HashMap.put,", "method", "util.hashmap.putt", path);
    expect_exit(0, "the hottest are a.B.output,", "method", "zzzzzz", path);
    expect_exit(2, "NAME RECORDING", "method", path);
}

Test(method, lists_compilations_failures_and_deoptimizations)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "jdk.Deoptimization", "method:jdk.types.Method* reason:java.lang.String");
    add_leaves(c, RUN, 1, 0);
    for (int id = 1; id <= 4; id++)
        add_event(c, "jdk.Compilation",
                  FIELDS({"compileId", v_int(id)}, {"method", v_method(c, id < 4 ? RUN : MAIN)},
                         {"compileLevel", v_int(id == 1 ? 3 : 4)}, {"duration", v_span(c, id)}));
    add_event(c, "jdk.CompilationFailure",
              FIELDS({"compileId", v_int(2)}, {"failureMessage", v_text("out of nodes")}));
    add_event(c, "jdk.Deoptimization",
              FIELDS({"method", v_method(c, RUN)}, {"reason", v_text("null_check")}));
    const char *path = save_chunks("a.jfr", c);
    cJSON *json = json_report("method", "run", path);
    expect_table(json, "compilations", "3 1 1000000; 4 2 5000000", "level", "count", "duration_ns");
    expect_table(json, "failures", "out of nodes 1", "reason", "count");
    expect_table(json, "deoptimizations", "null_check 1", "reason", "count");
    cJSON_Delete(json);
    expect_exit(0, "2 compilations at level 4 in 5 ms", "method", "run", path);
    expect_exit(0, "1 compilation at level 4", "method", "App.main", path); /* never sampled */
}

Test(method, a_class_adds_size_instructions_and_live_references)
{
    const char *path = app_recording(), *jar = app_jar();
    cJSON *json = json_report("method", "run", "--classpath", jar, path);
    expect_methods(json, "11 [0,1] []", "code_size", "argument_references", "notes");
    expect_table(
        json, "sites",
        "0 [0,1] aload_1; 1 [0] invokestatic a/B.f:()V; 6 [1] aload_1; 7 [] invokestatic a/B.f:()V",
        "bci", "live_references", "instruction");
    expect_methods(json, "{\"0\":\"this\",\"1\":\"item\\u001b\"}", "slot_names");
    cJSON_Delete(json);
    struct outcome text = run_command("method", "run", "--classpath", jar, path);
    cr_expect(strstr(text.out, "11 bytes of bytecode"));
    cr_expect(strstr(text.out, "; live references: 1 item\\u001b\n        3         3 inlined      "
                               "             6  aload_1\n"),
              "%s", text.out);
    cr_expect(strstr(text.out, "12    10  return\n") && !strchr(text.out, '\033'));
    outcome_free(&text);
}

Test(method, text_fits_any_width)
{
    const char *path = app_recording(), *jar = app_jar();
    for (const char *const *width = ARGS("40", "60", "80"); *width; width++) {
        setenv("COLUMNS", *width, true);
        for (const char *const *classpath = ARGS(jar, ""); *classpath; classpath++) {
            struct outcome text = run_command("method", "run", "--classpath", *classpath, path);
            long column = 0, widest = 0;
            for (const char *c = text.out; *c; c++) {
                column = *c == '\n' ? 0 : column + ((*c & 0xC0) != 0x80);
                widest = column > widest ? column : widest;
            }
            cr_expect(widest > 30 && widest <= strtol(*width, NULL, 10), "%s", text.out);
            outcome_free(&text);
        }
    }
}

Test(method, a_saved_profile_gives_the_same_answer)
{
    const char *path = app_recording(), *saved = scratch_path("a.jfrp"), *jar = app_jar();
    expect_exit(0, "", "-o", saved, path);
    cJSON *direct = json_report("method", "run", "--classpath", jar, path),
          *later = json_report("method", "run", "--classpath", jar, saved);
    cr_expect(cJSON_Compare(json_at(direct, "methods"), json_at(later, "methods"), true));
    cJSON_Delete(direct);
    cJSON_Delete(later);
}

static void expect_recording_alone(int status, const char *words, const char *classpath,
                                   const char *path)
{
    expect_exit(status, words, "method", "run", "--classpath", classpath, path);
    cJSON *json = run_for_json(status, ARGS("method", "run", "--classpath", classpath, path));
    expect_methods(json, "1 null", "self", "code_size");
    expect_table(json, "sites", "null ", "live_references", "instruction");
    cJSON_Delete(json);
}

Test(method, a_class_that_is_missing_or_does_not_fit_annotates_nothing)
{
    const char *jar = app_jar();
    expect_recording_alone(0, "b.Other is not on the class path", jar, one_leaf("b/Other.run()V"));
    expect_recording_alone(0, "from the recording alone", jar, one_leaf("a/App.run()V"));
    expect_recording_alone(0, "index 2 is inside the invokestatic", jar, one_leaf(RUN ":10@2"));
    expect_recording_alone(0, "index 4 is on line 11, not 10", jar, one_leaf(RUN ":10@4"));
    expect_recording_alone(3, "index 11 is past the code", jar, one_leaf(RUN ":12@11"));
    expect_recording_alone(0, "absent.jar: No such file", scratch_path("absent.jar"),
                           one_leaf(RUN));
}

Test(method, lines_that_all_moved_alike_still_fit)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, RUN ":20@0", 1, 0);
    add_leaves(c, RUN ":21@4", 1, 0);
    const char *path = save_chunks("a.jfr", c), *jar = app_jar();
    expect_exit(0, "has moved in its source", "method", "run", "--classpath", jar, path);
    expect_exit(0, "11 bytes of bytecode", "method", "run", "--classpath", jar, path);
}

Test(method, a_damaged_class_or_jar_is_named_and_costs_no_other_entry)
{
    struct bytes cut = example_class();
    cut.size /= 2;
    const char *path = one_leaf(RUN ":10@0"), *rubbish = scratch_file("rubbish.jar", CODE(1, 2, 3));
    expect_recording_alone(3, "cut.jar!/a/App.class", jar_of("cut.jar", cut), path);
    expect_recording_alone(3, "rubbish.jar", rubbish, path);
    cJSON *json = run_for_json(
        3, ARGS("method", "run", "--classpath", rubbish, "--classpath", app_jar(), path));
    expect_methods(json, "11", "code_size");
    cr_expect_eq(cJSON_GetArraySize(json_at(json, "warnings")), 1);
    cJSON_Delete(json);
    expect_exit(3, "rubbish.jar", "--classpath", rubbish, path);
}

Test(method, native_arguments_follow_the_recorded_machine_or_the_option)
{
    const char *path = one_leaf("a/App.run(DIJJ)F[Native]");
    const char *jar =
        jar_of("app.jar", class_with((struct class_method){
                              .name = "run", "(DIJJ)F", JFRF_METHOD_NATIVE | JFRF_METHOD_STATIC}));
    cJSON *json = json_report("method", "run", "--classpath", jar, path);
    expect_methods(json, "sysv xmm0 []", "abi", "result.storage.debug_name", "argument_references");
    expect_table(json, "arguments", "L rdi; L rsi; D xmm0; I rdx; J rcx; J r8", "kind",
                 "storage.debug_name");
    cJSON_Delete(json);
    json = json_report("method", "run", "--classpath", jar, "--abi", "win64", path);
    expect_table(json, "arguments", "integer 1; integer 2; vector 2; integer 9; stack 0; stack 8",
                 "storage.type", "storage.index_or_offset");
    cJSON_Delete(json);
    expect_exit(0, "JNIEnv * in r0, the class in r1, then v0, r2, r3, r4;", "method", "run",
                "--classpath", jar, "--abi", "aapcs64", path);
    expect_exit(0, "its arguments need its class", "method", "run", path);
}

Test(method, samples_that_are_spread_thin_are_shown_by_ranges_of_lines)
{
    struct chunk *c = jvm_chunk();
    for (int line = 1; line <= 80; line++) {
        char frame[80];
        snprintf(frame, sizeof frame, RUN ":%d@%d[Interpreted]", line, line * 110);
        add_leaves(c, frame, line > 70 ? 3 : 1, 0);
    }
    const char *path = save_chunks("a.jfr", c);
    struct outcome text = run_command("method", "run", path);
    cr_expect(strstr(text.out, "At least 8,801 bytes of bytecode: HotSpot never compiles"));
    char range[16], share[8];
    const char *row = strstr(text.out, "  71-");
    cr_assert(row && sscanf(row, "%15s %*s %*s %7s", range, share) == 2, "%s", text.out);
    cr_expect(strcmp(range, "71-80") == 0 && strcmp(share, "30%") == 0);
    outcome_free(&text);
    expect_exit(0, "\n  37  ", "method", "run", "--top", "0", path);
}

static const char *jar_of_size(size_t size)
{
    struct bytes code = {calloc(size, 1), size, size}; /* of nop */
    code.data[size - 1] = OP_RETURN;
    const char *jar = jar_of(size > 8000 ? "huge.jar" : "large.jar",
                             class_with((struct class_method){.code = code}));
    bytes_free(&code);
    return jar;
}

static const char *hot_run(const char *name, struct chunk *c, const char *frame)
{
    add_steady_leaves(c, frame, 20);
    add_steady_leaves(c, MAIN, 20);
    return save_chunks(name, c);
}

Test(method, the_size_of_the_code_proves_a_huge_method)
{
    const char *huge = jar_of_size(8001), *large = jar_of_size(8000);
    const char *path = hot_run("a.jfr", profiler_chunk("cpu"), "a/App.run()V[Interpreted]");
    expect_warnings("interpreted-hot-method", path);
    expect_warnings("interpreted-hot-method", "--classpath", large, path);
    expect_warnings("huge-method", "--classpath", huge, path);
    expect_exit(4, "it has 8,001 bytes", "--classpath", huge, "--fail-on", "huge-method", path);
    expect_warnings("", "--classpath", huge, hot_run("b.jfr", jvm_chunk(), "a/App.run()V"));

    path = hot_run("c.jfr", jvm_chunk(), "a/App.run()V@9000[Interpreted]");
    expect_exit(0, "index 9000 is past the code", "--classpath", huge, path);
    expect_exit(0, "over 9,000 bytes", "--classpath", huge, path);
}

Test(method, it_does_so_for_a_writer_that_sees_no_tiers)
{
    const char *paths[2], *huge = jar_of_size(8001);
    for (size_t i = 0; i < 2; i++) {
        struct chunk *c = profiler_chunk("cpu");
        add_setting(c, "jdk.ActiveRecording", "cstack", "fp");
        paths[i] = hot_run(i ? "b.jfr" : "a.jfr", c, "a/App.run()V");
    }
    expect_exit(4, "can't be judged", "--fail-on", "huge-method", paths[0]);
    expect_exit(0, "", "--fail-on", "huge-method", "--classpath", jar_of_size(8000), paths[0]);
    expect_warnings("huge-method", "--classpath", huge, paths[0]);
    expect_exit(0, "In 2 of 2 inputs", "--classpath", huge, paths[0], paths[1]);
}

struct heap {
    size_t calls, failing_call, blocks;
};

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    struct heap *heap = user;
    (void)old_size;
    if (new_size && ++heap->calls == heap->failing_call)
        return NULL;
    heap->blocks += (size_t)(new_size != 0) - (block != NULL);
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

static jfrf_status inspect_and_write(const char *path, const char *jar, struct heap *heap,
                                     struct bytes *out)
{
    jfrf_options options = {sizeof options, .detail = JFRF_DETAIL_STACKS, .classpath = ARGS(jar),
                            .jobs = 1, .allocator = {resize, heap}};
    jfrf_profile *profile = NULL;
    jfrf_status status = jfrf_read_path(path, &options, &profile, NULL);
    for (const char *const *name = ARGS("run", "runn"); *name && !status; name++) {
        jfrf_inspection *inspection;
        status = jfrf_inspection_new(profile, *name, JFRF_ABI_UNKNOWN, &inspection, NULL);
        for (jfrf_format format = 0; format <= JFRF_FORMAT_JSON && !status; format++)
            status = jfrf_inspection_write(
                inspection,
                &(jfrf_output){sizeof(jfrf_output), append_output, out, .format = format}, NULL);
        jfrf_inspection_free(inspection);
    }
    jfrf_profile_free(profile);
    return status;
}

Test(method, each_allocation_may_fail)
{
    const char *path = app_recording(), *jar = app_jar();
    struct heap plenty = {0};
    struct bytes truth = {0};
    cr_assert_eq(inspect_and_write(path, jar, &plenty, &truth), JFRF_OK);
    for (size_t call = 1; call <= plenty.calls; call++) {
        struct heap heap = {.failing_call = call};
        struct bytes out = {0};
        jfrf_status status = inspect_and_write(path, jar, &heap, &out);
        bool is_true =
            out.data && out.size == truth.size && memcmp(out.data, truth.data, out.size) == 0;
        if (heap.blocks || (status ? status != JFRF_OUT_OF_MEMORY : !is_true))
            cr_assert_fail("allocation %zu: a leak or a wrong result", call);
        bytes_free(&out);
    }
    bytes_free(&truth);
}

Test(method, the_library_gives_the_same_and_refuses_wrong_calls)
{
    const char *path = app_recording();
    jfrf_options options = {sizeof options, .detail = JFRF_DETAIL_STACKS,
                            .classpath = ARGS(app_jar())};
    jfrf_profile *profile, *shallow;
    jfrf_inspection *inspection;
    cr_assert_eq(jfrf_read_path(path, &options, &profile, NULL), JFRF_OK);
    cr_assert_eq(jfrf_read_path(path, NULL, &shallow, NULL), JFRF_OK);
    cr_expect_eq(jfrf_inspection_new(shallow, "run", 0, &inspection, NULL), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_inspection_new(profile, NULL, 0, &inspection, NULL), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_inspection_new(profile, "run", 99, &inspection, NULL), JFRF_INVALID_ARGUMENT);
    cr_expect(!jfrf_inspection_method(NULL, 0) && !jfrf_method_place(NULL, 0, 0) &&
              !jfrf_method_note(NULL, 0) && !jfrf_method_jit_events(NULL, 0));

    cr_assert_eq(jfrf_inspection_new(profile, "run", 0, &inspection, NULL), JFRF_OK);
    const jfrf_method *method = jfrf_inspection_method(inspection, 0);
    cr_expect(method->code_size == 11 && method->total.amount.count == 10);
    const jfrf_place *site = jfrf_method_place(method, JFRF_PLACE_SITE, 2);
    cr_expect(site->bci == 6 && site->live_references.count == 1 &&
              *site->live_references.slots == 1);
    cr_expect(!jfrf_inspection_method(inspection, 1) && !jfrf_method_place(method, 99, 0));
    jfrf_output csv = {sizeof csv, append_output, .format = JFRF_FORMAT_CSV};
    cr_expect_eq(jfrf_inspection_write(inspection, &csv, NULL), JFRF_INVALID_ARGUMENT);
    jfrf_inspection_free(inspection);
    jfrf_profile_free(shallow);
    jfrf_profile_free(profile);
}
