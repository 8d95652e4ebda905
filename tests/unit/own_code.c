/* Which code is the user's, and on which of its lines. */
#include "support/classes.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define OBJECT "Ljava/lang/Object;"

static const char *called_from_main(const char *leaf)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES("java/lang/String.trim()V:5", leaf, "a/Main.main()V:35")});
    return save_chunks("own.jfr", c);
}

Test(own_code, time_in_generated_code_goes_to_the_line_that_uses_it)
{
    static const char *const generated[] = {
        "a/Main$$Lambda$4/1500056228.apply()V",
        "a/Main$$Lambda/0x00007f3c4c001000.apply()V",
        "a/Main$$Lambda$lambda$go$2$1500056228.apply()V",
        "a/$Proxy12.save()V",
        "a/Dao$$EnhancerBySpringCGLIB$$1a2b3c4d.save()V",
        "a/Dao$$SpringCGLIB$$0.save()V",
        "a/Dao$Proxy$_$$_WeldClientProxy.save()V",
        "a/Order$HibernateProxy$Xk3PqLzA.total()V",
        "a/Ext$INVOKER$i$0$0$size.invoke()V",
        "java_lang_String$replaceAll$0.call(" OBJECT OBJECT ")" OBJECT,
        "a/Prices$total.callCurrent(Lgroovy/lang/GroovyObject;)" OBJECT,
        "a/Prices$total$12.callStatic(Ljava/lang/Class;[" OBJECT ")" OBJECT,
        "a/Prices.$getCallSiteArray()V",
        "a/order.invokeOther2:gsub()V:2",
    };
    for (size_t i = 0; i < COUNT_OF(generated); i++) {
        const char *path = called_from_main(generated[i]);
        expect_rows("application_lines", "a.Main.main:35=1", path);
        expect_rows("application_lines", "a.Main.main:35=1", "--raw-names", "--app", "a.", path);
    }
}

Test(own_code, a_language_s_own_library_is_not_the_user_s_unless_it_is_named)
{
    static const char *const libraries[] = {
        "kotlin/text/StringsKt.trim()V:1",
        "kotlinx/coroutines/JobSupport.join()V:1",
        "scala/collection/Iterator$$anon$9.next()V:1",
        "groovyjarjarantlr4/v4/runtime/Parser.match()V:1",
        "org/joni/Regex.matcher()V:1",
        "opt/jruby/lib/ruby/stdlib/set.RUBY$method$add$0()V:1",
        "org/python/modules/sre/PatternObject.match()V:1",
        "org/mozilla/javascript/ScriptRuntime.add()V:1",
        "clojure/string$replace.invokeStatic()V:106",
    };
    const char *path = NULL;
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        expect_rows("application_lines", "a.Main.main:35=1", path = called_from_main(libraries[i]));
    expect_rows("application_lines", "clojure.string$replace.invokeStatic:106=1", "--app",
                "clojure.string", path);
}

Test(own_code, what_the_user_wrote_is_the_user_s_in_any_language)
{
    static const char *const written[][2] = {
        {"a.Main.lambda$main$0", "()V"},
        {"a.Main$1.call", "(" OBJECT ")" OBJECT},
        {"a.Main$Proxy.call", "(" OBJECT ")" OBJECT},
        {"a.Main$$LambdaMaker.make", "()V"},
        {"a.Main.invokeOtherService", "()V"},
        {"a.Prices$_total_closure1.call", "(" OBJECT ")" OBJECT},
        {"a.MainKt$load$1.call", "()" OBJECT},
        {"a.Main$$anon$1.call", "(" OBJECT ")" OBJECT},
        {"a.Main$.$anonfun$main$1", "()V"},
        {"shop.core$total.invoke", "(" OBJECT ")" OBJECT},
        {"app.order.RUBY$method$total$0", "()V"},
        {"org.python.pycode._pyx0.total$1", "()V"},
        {"org.mozilla.javascript.gen.rules_1._c_total_1", "()V"},
    };
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        char frame[128], rows[128];
        snprintf(frame, sizeof frame, "%s%s:7", written[i][0], written[i][1]);
        snprintf(rows, sizeof rows, "%s:7=1", written[i][0]);
        expect_rows("application_lines", rows, called_from_main(frame));
    }
}

/* As kotlinc 2.3 writes it, for a file of 16 lines that calls `map` on line 4 and `filter` on 5. */
static const char inline_calls[] =
    "SMAP\nSum.kt\nKotlin\n*S Kotlin\n*F\n+ 1 Sum.kt\nSumKt\n"
    "+ 2 _Collections.kt\nkotlin/collections/CollectionsKt___CollectionsKt\n"
    "+ 3 fake.kt\nkotlin/jvm/internal/FakeKt\n"
    "*L\n1#1,16:1\n1586#2:18\n1661#2,3:19\n777#2:22\n1#3:25\n"
    "*S KotlinDebug\n*F\n+ 1 Sum.kt\nSumKt\n*L\n4#1:18\n4#1:19,3\n5#1:22\n*E\n";

/* Saves a class whose method `run` has these lines, one an instruction. Yields the class path. */
static const char *class_with(const char *name, const char *source_map)
{
    struct bytes bytes = {0};
    char file[128];
    struct class_method method = {
        CODE(OP_NOP, OP_NOP, OP_NOP, OP_NOP, OP_NOP, OP_RETURN),
        .lines = CODE(LINE(0, 4), LINE(1, 18), LINE(2, 21), LINE(3, 22), LINE(4, 25), LINE(5, 9))};
    put_mapped_class(&bytes, name, &method, 1, source_map);
    snprintf(file, sizeof file, "%s.class", name);
    scratch_file(file, bytes);
    bytes_free(&bytes);
    return scratch_path(".");
}

/* 1, 2, 4, 8, 16 and 32 samples on those lines. */
static const char *samples_in(const char *name)
{
    static const int lines[] = {4, 18, 21, 22, 25, 9};
    struct chunk *c = jvm_chunk();
    for (unsigned bci = 0; bci < COUNT_OF(lines); bci++) {
        char frame[128];
        snprintf(frame, sizeof frame, "%s.run()V:%d@%u", name, lines[bci], bci);
        add_leaves(c, frame, 1U << bci, 0);
    }
    return save_chunks("kotlin.jfr", c);
}

static const char as_recorded[] = "SumKt.run:9=32, SumKt.run:25=16, SumKt.run:22=8, "
                                  "SumKt.run:21=4, SumKt.run:18=2, SumKt.run:4=1";

Test(own_code, inlined_kotlin_is_on_the_line_that_calls_it_in_every_output)
{
    static const char mapped[] = "SumKt.run:9=32, SumKt.run=16, SumKt.run:5=8, SumKt.run:4=7";
    const char *classes = class_with("SumKt", inline_calls), *path = samples_in("SumKt");
    expect_rows("application_lines", as_recorded, path);
    expect_rows("application_lines", mapped, "--classpath", classes, path);
    expect_rows("rows", mapped, "--by", "line", "--classpath", classes, path);
    expect_exit(0, "SumKt.run:4_[j] 7\n", "-f", "collapsed", "--lines", "--classpath", classes,
                path);

    const char *saved = scratch_path("kotlin.jfrp");
    expect_exit(0, "", "-o", saved, "--classpath", classes, path);
    expect_rows("application_lines", mapped, saved);
    expect_rows("application_lines", mapped, "--classpath", classes, saved);

    cJSON *inspection = run_for_json(0, ARGS("method", "--classpath", classes, "SumKt.run", path));
    const cJSON *first = json_at(json_at(inspection, "methods")->child, "lines")->child;
    cr_expect_eq(cJSON_GetArraySize(json_at(inspection, "warnings")), 0);
    cr_expect(json_int(first, "line") == 4 && json_int(first, "self") == 7);
    cJSON_Delete(inspection);
}

Test(own_code, a_recursion_through_inlined_code_stays_within_its_method_s_total)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES("SumKt.run()V:18", "SumKt.run()V:4"), .times = 3});
    cJSON *report = json_report("--by", "line", "--classpath", class_with("SumKt", inline_calls),
                                save_chunks("recursion.jfr", c));
    cr_expect_eq(json_int(json_at(report, "rows")->child, "total"), 3);
    cJSON_Delete(report);
}

Test(own_code, a_copy_of_an_inline_function_s_class_keeps_only_the_user_s_lines)
{
    static const char name[] = "S$$inlined$by$1";
    const char *classes =
        class_with(name, "SMAP\nComparisons.kt\nKotlin\n*S Kotlin\n*F\n"
                         "+ 1 Comparisons.kt\nkotlin/comparisons/By\n+ 2 S.kt\nS\n"
                         "*L\n1#1,20:1\n7#2,5:21\n*E\n");
    expect_rows("application_lines",
                "S$$inlined$by$1.run=35, S$$inlined$by$1.run:11=16, S$$inlined$by$1.run:8=8, "
                "S$$inlined$by$1.run:7=4",
                "--classpath", classes, samples_in(name));
}

Test(own_code, the_line_after_a_mapped_range_is_not_in_it)
{
    expect_rows("application_lines",
                "SumKt.run:9=32, SumKt.run:25=16, SumKt.run:22=8, SumKt.run:21=4, SumKt.run:4=3",
                "--classpath", class_with("SumKt", "*S KotlinDebug\n*L\n4#1:18,3\n*E\n"),
                samples_in("SumKt"));
}

Test(own_code, a_source_map_that_is_malformed_or_not_kotlin_s_changes_nothing)
{
    static const char *const maps[] = {
        "",
        "*",
        "SMAP\na.jsp\nJSP\n*S JSP\n*F\n+ 1 a.jsp\na.jsp\n*L\n1#1,5:18\n*E\n",
        "*S KotlinDebug\n*L\n4#1\n4#1:18x\n:\n4,0:18\n4:18,0\n99999999999999999999:18\n",
        "*S Kotlin\n*F\n+ 99999999999 a\n\xff\n*L\n1#1,4294967295:4294967295,4294967295",
    };
    const char *path = samples_in("SumKt");
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        expect_rows("application_lines", as_recorded, "--classpath", class_with("SumKt", maps[i]),
                    path);
}

Test(own_code, a_damaged_class_keeps_its_recorded_lines_and_costs_no_samples)
{
    scratch_file("SumKt.class", CODE(0xCA, 0xFE));
    const char *path = samples_in("SumKt");
    expect_exit(0, "SumKt.class: ", "--classpath", scratch_path("."), path);
    expect_rows("application_lines", as_recorded, "--classpath", scratch_path("."), path);
}
