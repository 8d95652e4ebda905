#include "support/archives.h"
#include "support/classes.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MARKS = 5 };

static jfrf_error error;
static struct bytes marked[MARKS]; /* versions of a.B, told apart by their number of locals */

static void set_up(void)
{
    cr_assert(chdir(scratch_path(".")) == 0 && mkdir("lib", 0700) == 0 && mkdir("a", 0700) == 0);
    for (unsigned mark = 1; mark < MARKS; mark++)
        put_class(&marked[mark], "a/B", &(struct class_method){CODE(OP_RETURN), .max_locals = mark},
                  1);
}

TestSuite(class_paths, .init = set_up);

static struct bytes borrowed(char *text)
{
    return (struct bytes){(uint8_t *)text, strlen(text), 0};
}

static void save_jar(const char *name, const char *prefix, const struct zip_member *members)
{
    struct bytes jar = {0};
    put_bytes(&jar, prefix, strlen(prefix));
    put_zip(&jar, members);
    scratch_file(name, jar);
    bytes_free(&jar);
}

static jfrf_status find(const char *path, const char *class_name, unsigned release, unsigned *mark)
{
    jfrf_class_options options = {sizeof options, .release = release};
    jfrf_classpath *classpath;
    const jfrf_java_method *method;
    jfrf_status status = jfrf_classpath_open(path, &options, &classpath, &error);
    if (!status)
        status = jfrf_classpath_find_method(classpath, class_name, "run", "()V", &method, &error);
    *mark = status ? 0 : method->max_locals;
    jfrf_classpath_free(classpath);
    return status;
}

static unsigned mark_found(const char *path, unsigned release)
{
    unsigned mark;
    cr_expect_eq(find(path, "a.B", release, &mark), JFRF_OK, "%s", error.message);
    return mark;
}

static void expect_failure(const char *path, const char *class_name, jfrf_status status,
                           const char *start)
{
    unsigned mark;
    cr_expect_eq(find(path, class_name, 0, &mark), status, "%s: %s", start, error.message);
    cr_expect(strstr(error.message, start) == error.message, "%s: %s", start, error.message);
}

Test(class_paths, the_first_entry_with_the_class_wins)
{
    scratch_file("a/B.class", marked[1]);
    save_jar("x.jar", "", MEMBERS({"a/B.class", marked[2], .style.zip64 = true}));
    save_jar("x.jmod", "JM\1\1", MEMBERS({"classes/a/B.class", .content = marked[3]}));
    save_jar("other.jar", "", MEMBERS({"shaded/a/B.class", .content = marked[4]}));
    cr_expect_eq(mark_found("./:x.jar", 0), 1);
    cr_expect_eq(mark_found("lib:other.jar:x.jar:.", 0), 2);
    cr_expect_eq(mark_found("::x.jmod:x.jar:", 0), 3);
    cr_expect_eq(mark_found("*", 0), 2, "only archives, by name");
}

Test(class_paths, a_folder_stands_for_its_archives_too)
{
    save_jar("lib/b.jar", "", MEMBERS({"a/B.class", .content = marked[2]}));
    save_jar("lib/a.JAR", "", MEMBERS({"a/B.class", .content = marked[1]}));
    scratch_file("lib/notes.txt", borrowed("no jar"));
    cr_expect_eq(mark_found("lib", 0), 1);
    cr_expect_eq(mark_found("lib/*", 0), 1);
}

static void save_versions(char *manifest)
{
    save_jar("x.jar", "",
             MEMBERS({"META-INF/MANIFEST.MF", .content = borrowed(manifest)},
                     {"META-INF/versions/21/a/B.class", .content = marked[3]},
                     {"a/B.class", .content = marked[1]},
                     {"META-INF/versions/11/a/B.class", .content = marked[2]}));
}

Test(class_paths, a_multi_release_jar_serves_the_release)
{
    save_versions("Manifest-Version: 1.0\r\nMulti-Release: true\r\n");
    const unsigned marks[][2] = {{8, 1}, {11, 2}, {17, 2}, {21, 3}, {0, 3}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        cr_expect_eq(mark_found("x.jar", marks[i][0]), marks[i][1]);
    save_versions("Was-Multi-Release: true\r\n");
    cr_expect_eq(mark_found("x.jar", 21), 1);
}

Test(class_paths, an_executable_jar_has_classes_and_then_libraries)
{
    struct bytes inner = {0};
    put_zip(&inner, MEMBERS({"a/B.class", .content = marked[2]}));
    struct zip_member library = {"BOOT-INF/lib/x.jar", inner, .style.stored = true};
    save_jar("app.jar", "#!/bin/sh\n", MEMBERS(library));
    cr_expect_eq(mark_found("app.jar", 0), 2);
    save_jar("app.jar", "", MEMBERS(library, {"BOOT-INF/classes/a/B.class", .content = marked[1]}));
    cr_expect_eq(mark_found("app.jar", 0), 1);
    library.content.size--;
    save_jar("app.jar", "", MEMBERS(library));
    expect_failure("app.jar", "a.B", JFRF_CORRUPT, "app.jar!/BOOT-INF/lib/x.jar: ");
    bytes_free(&inner);
}

Test(class_paths, a_war_has_its_libraries_deflated)
{
    struct bytes other = {0}, inner = {0};
    put_zip(&other, MEMBERS({"a/C.class", .content = marked[4]}));
    put_zip(&inner, MEMBERS({"META-INF/MANIFEST.MF", .content = borrowed("Multi-Release: true\n")},
                            {"a/B.class", .content = marked[2]},
                            {"META-INF/versions/11/a/B.class", marked[3], .style.stored = true}));
    struct zip_member library = {"WEB-INF/lib/x.jar", .content = inner};
    save_jar("app.war", "", MEMBERS({"WEB-INF/lib/other.jar", .content = other}, library));
    cr_expect_eq(mark_found("app.war", 8), 2);
    cr_expect_eq(mark_found("app.war", 17), 3);
    expect_failure("app.war", "a.C", JFRF_NOT_FOUND, "app.war!/WEB-INF/lib/other.jar!/a/C.class: ");

    library.wrong_crc = true;
    save_jar("app.war", "", MEMBERS(library));
    expect_failure("app.war", "a.B", JFRF_CORRUPT, "app.war!/WEB-INF/lib/x.jar: ");
    bytes_free(&inner);
    bytes_free(&other);
}

Test(class_paths, a_library_that_grows_beyond_reason_is_refused)
{
    static uint8_t zeros[2 << 20];
    save_jar("app.war", "", MEMBERS({"WEB-INF/lib/x.jar", .content = {zeros, sizeof zeros}}));
    expect_failure("app.war", "a.B", JFRF_LIMIT_EXCEEDED,
                   "app.war!/WEB-INF/lib/x.jar: it grows more than 32 times");
}

Test(class_paths, the_recorded_release_chooses_the_class_whatever_hotspot_calls_itself)
{
    static const char *const cases[][3] = {
        {"25.472-b08", "VM 1.8.0_472", "x.jar!/a/B.class"},
        {"25.5-b02", "VM 1.8.0_05", "x.jar!/a/B.class"},
        {"25.0-b70", "VM 1.8.0", "x.jar!/a/B.class"},
        {"24.80-b11", "VM 1.7.0", "x.jar!/a/B.class"},
        {"17.0.2+8-86", "VM 17.0.2+8", "versions/11/"},
        {"25+36-3489", "VM 25+36", "versions/21/"},
        {"25.0.2+10-b1", "VM 25.0.2+10", "versions/21/"},
    };
    save_versions("Multi-Release: true\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct chunk *c = profiler_chunk("cpu");
        add_event(c, "jdk.JVMInformation",
                  FIELDS({"jvmName", v_text("VM")}, {"jvmVersion", v_text(cases[i][0])}));
        add_leaves(c, "a/B.absent()V", 1, 0);
        const char *path = save_chunks("profiler.jfr", c);
        cJSON *report = json_report(path);
        cr_expect_str_eq(json_text(report, "recording.jvm"), cases[i][1]);
        cJSON_Delete(report);
        expect_exit(0, cases[i][2], "method", "--json", "--classpath", "x.jar", "B.absent", path);
    }
}

Test(class_paths, a_missing_class_is_not_found)
{
    scratch_file("a/C.class", marked[1]);
    expect_failure(".", "a.B", JFRF_NOT_FOUND, "class a.B is not on the class path");
    expect_failure("", "", JFRF_NOT_FOUND, "class  is not");
    expect_failure(".", "a.C", JFRF_NOT_FOUND, "./a/C.class: it holds a.B, not a.C");
}

Test(class_paths, a_name_from_a_recording_cannot_leave_its_folder)
{
    scratch_file("B.class", borrowed("if this is read, it is an error"));
    const char *const names[] = {"../B", "...B", ".B", "a/../../B", scratch_path("B")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_failure("lib", names[i], JFRF_NOT_FOUND, "class ");
}

Test(class_paths, a_bad_entry_is_named)
{
    expect_failure("lib:gone.jar", "a.B", JFRF_IO_ERROR, "gone.jar: No such file");
    expect_failure("gone/*", "a.B", JFRF_IO_ERROR, "gone: No such file");
    cr_assert_eq(mkfifo("pipe", 0600), 0);
    expect_failure("pipe", "a.B", JFRF_IO_ERROR, "pipe: not a regular file");
    scratch_file("lib/x.jar", borrowed("no jar"));
    expect_failure("lib", "a.B", JFRF_CORRUPT, "lib/x.jar: not a whole zip");
}

Test(class_paths, a_damaged_class_is_named)
{
    struct bytes cut = {marked[1].data, 40, 0};
    scratch_file("a/B.class", cut);
    expect_failure(".", "a.B", JFRF_TRUNCATED, "./a/B.class: the class file is cut short");
    cr_assert_eq(truncate("a/B.class", (64 << 20) + 1), 0);
    expect_failure(".", "a.B", JFRF_LIMIT_EXCEEDED, "./a/B.class: larger than 64 MiB");
    save_jar("x.jar", "",
             MEMBERS({"a/B.class", marked[1], .wrong_crc = true},
                     {"a/C.class", .content = borrowed("no class")}));
    expect_failure("x.jar", "a.B", JFRF_CORRUPT, "x.jar!/a/B.class: ");
    expect_failure("x.jar", "a.C", JFRF_CORRUPT, "x.jar!/a/C.class: not a class file");
}

Test(class_paths, a_damaged_jar_never_gives_a_wrong_class)
{
    struct bytes jar = {0};
    put_zip(&jar, MEMBERS({"a/B.class", marked[3], .style.stored = true}));
    size_t refusals = 0;
    for (size_t at = 0; at < jar.size; at++) {
        jar.data[at] ^= 0x81;
        scratch_file("x.jar", jar);
        jar.data[at] ^= 0x81;
        unsigned mark;
        jfrf_status status = find("x.jar", "a.B", 0, &mark);
        refusals += status != JFRF_OK;
        if (status ? status != JFRF_NOT_FOUND && !strstr(error.message, "x.jar") : mark != 3)
            cr_assert_fail("byte %zu: %s", at, error.message);
    }
    cr_expect_geq(refusals, marked[3].size);
    bytes_free(&jar);
}

Test(class_paths, each_class_is_looked_for_once)
{
    scratch_file("a/B.class", marked[1]);
    scratch_file("a/C.class", borrowed("no class"));
    jfrf_classpath *classpath;
    cr_assert_eq(jfrf_classpath_open(".", NULL, &classpath, NULL), JFRF_OK);
    const jfrf_class *first, *again;
    cr_expect_eq(jfrf_classpath_find_class(classpath, "a.C", &first, NULL), JFRF_CORRUPT);
    cr_expect_eq(jfrf_classpath_find_class(classpath, "a.B", &first, NULL), JFRF_OK);
    cr_assert(remove("a/B.class") == 0 && remove("a/C.class") == 0);
    cr_expect_eq(jfrf_classpath_find_class(classpath, "a.B", &again, NULL), JFRF_OK);
    cr_expect_eq(first, again);
    cr_expect_eq(jfrf_classpath_find_class(classpath, "a.C", &again, &error), JFRF_CORRUPT);
    cr_expect_str_eq(error.message, "./a/C.class: not a class file");
    jfrf_classpath_free(classpath);
}
