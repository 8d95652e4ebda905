/* The text report on terminals of any width, and with any bytes in names. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

static void set_environment(void)
{
    cr_assert(setlocale(LC_CTYPE, "C.UTF-8"));
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
    unsetenv("COLUMNS");
}

TestSuite(text_report, .init = set_environment);

static const char *recording_of(const char *frame, const char *thread)
{
    struct bytes file = {0};
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES(frame), .thread = thread, .times = 3});
    chunk_end(c, &file);
    const char *path = scratch_file("report.jfr", file);
    bytes_free(&file);
    return path;
}

static char *report_at(int columns, const char *const *arguments)
{
    char number[16];
    snprintf(number, sizeof number, "%d", columns);
    setenv("COLUMNS", number, 1);
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_assert(outcome.status == 0 && *outcome.out, "%s", outcome.err);
    free(outcome.err);
    return outcome.out;
}

/* By the C library, whose answer is negative for invalid UTF-8 and for control characters. */
static int columns_of(const char *line)
{
    size_t length = mbstowcs(NULL, line, 0);
    if (length == (size_t)-1)
        return -1;
    wchar_t *wide = calloc(length + 1, sizeof *wide);
    cr_assert(wide);
    int columns = wcswidth(wide, mbstowcs(wide, line, length + 1));
    free(wide);
    return columns;
}

/* Frees the report. */
static void expect_plain_lines_within(int columns, char *report)
{
    for (char *rest = report, *line; (line = strsep(&rest, "\n"));) {
        int used = columns_of(line);
        if (used < 0 || used > columns)
            cr_expect_fail("%d of %d columns: %s", used, columns, line);
    }
    free(report);
}

Test(text_report, fits_any_width_and_has_no_escapes_off_a_terminal)
{
    const char *wide =
        recording_of("注文/注文注文注文注文注文注文注文注文.在庫を確認して予約する()V"
                     "[A frame type with a long name]",
                     "作業者作業者作業者作業者作業者作業者作業者作業者");
    const char *const inputs[] = {wide, SAMPLE_PATH("orders.jfr"),
                                  SAMPLE_PATH("healthy-ap.jfr.zst"),
                                  SAMPLE_PATH("huge-method.jfr.zst"),
                                  SAMPLE_PATH("../tests/scenarios/shop/pinned-threads.jfr.zst")};
    for (int columns = 40; columns <= 160; columns++)
        for (size_t i = 0; i < COUNT_OF(inputs); i++)
            if (i < 2 || columns % 10 == 0)
                expect_plain_lines_within(columns, report_at(columns, ARGS(inputs[i])));
}

Test(text_report, packages_are_shortened_before_classes_and_methods)
{
    const char *path = recording_of("organisation/warehouse/logistics/Stock.reserveAll()V", NULL);
    const struct {
        int columns;
        const char *name;
    } cases[] = {
        {160, " organisation.warehouse.logistics.Stock.reserveAll "},
        {88, " o.w.logistics.Stock.reserveAll "},
        {48, " o.w.l.Stock.reserveAll "},
        {42, " Stock.reserveAll "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *report = report_at(cases[i].columns, ARGS(path));
        cr_expect(strstr(report, cases[i].name), "no '%s' in\n%s", cases[i].name, report);
        free(report);
    }
}

/* The report is small enough to wait in the terminal's buffer. */
static bool has_escapes_on_a_terminal(const char *path)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    struct outcome outcome = run_with((struct streams){.out = ptsname(terminal)}, ARGS(path));
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    char text[4096] = "";
    size_t size = 0;
    for (ssize_t count; (count = read(terminal, text + size, sizeof text - 1 - size)) > 0;)
        size += (size_t)count;
    cr_assert(strstr(text, "Hottest methods"), "%s", text);
    close(terminal);
    outcome_free(&outcome);
    return strchr(text, '\033');
}

Test(text_report, a_terminal_gets_colour_unless_told_otherwise)
{
    const char *path = recording_of("A.main()V", NULL);
    cr_expect(has_escapes_on_a_terminal(path));
    setenv("NO_COLOR", "1", 1);
    cr_expect_not(has_escapes_on_a_terminal(path));
    setenv("NO_COLOR", "", 1);
    cr_expect(has_escapes_on_a_terminal(path));
    setenv("TERM", "dumb", 1);
    cr_expect_not(has_escapes_on_a_terminal(path));
}

Test(text_report, control_characters_and_invalid_utf8_never_come_out_raw)
{
    static const struct {
        const char *recorded, *meant;
    } cases[] = {
        {"\033c", "\033c"}, {"\r\a\b", "\r\a\b"},       {"\n", "\n"},
        {"\x7F", "\x7F"},   {"\xC2\x9B", "\xC2\x9B"},   {"\u2028", "\u2028"},
        {"\xFF", "\uFFFD"}, {"\xED\xA0\x80", "\uFFFD"}, {"\xC0\x80", "\uFFFD"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char name[16], frame[80], meant[16];
        snprintf(name, sizeof name, "X%sY", cases[i].recorded);
        snprintf(meant, sizeof meant, "X%sY", cases[i].meant);
        snprintf(frame, sizeof frame, "%s.%s()V[%s]", name, name, name);
        const char *path = recording_of(frame, name);

        char *text = report_at(160, ARGS(path)), *json = report_at(160, ARGS("--json", path));
        cr_expect(!strstr(text, name), "case %zu is raw in the text", i);
        cr_expect(!strstr(json, name), "case %zu is raw in the JSON", i);
        cJSON *report = cJSON_Parse(json);
        cr_expect_str_eq(json_text(json_at(report, "methods")->child, "name"), meant);
        cJSON_Delete(report);
        expect_plain_lines_within(160, text);
        expect_plain_lines_within(1 << 20, json);
    }
}

Test(text_report, says_which_types_the_writer_cannot_record)
{
    char *report = report_at(100, ARGS(SAMPLE_PATH("orders-jdk11.jfr.zst")));
    cr_expect(strcasestr(report, "inlined"), "nothing says that JDK 11 marks no frame as inlined");
    free(report);
}

static size_t occurrences(const char *text, const char *word)
{
    size_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

Test(text_report, tables_yield_rows_to_findings_so_that_it_fits_one_screen)
{
    struct chunk *c = jvm_chunk();
    static const char *const types[] = {"Interpreted", "JIT compiled", "Inlined", "Native",
                                        "C++",         "Kernel",       ""};
    for (int i = 0; i < 20; i++) {
        char frame[64], thread[] = {(char)('a' + i), '\0'};
        snprintf(frame, sizeof frame, "a/App.work%d()V:1[%s]", i, types[i % 7]);
        for (int64_t ms = 0; ms < 10000; ms += 1000)
            add_sample(
                c, (struct sample){FRAMES(frame), true, .thread = thread, .at_ms = ms, .times = 2});
    }
    add_event(c, "jdk.CodeCacheFull", FIELDS({"fullCount", v_int(1)}));
    const char *path = save_chunks("a.jfr", c);
    struct outcome fitted = run_command(path), asked = run_command("--top", "10", path);
    cr_expect_gt(occurrences(asked.out, "\n"), 50, "%s", asked.out);
    cr_expect_leq(occurrences(fitted.out, "\n"), 50);
    cr_expect_eq(occurrences(asked.out, "App.work"), 14);
    cr_expect_eq(occurrences(fitted.out, "Warning"), 2);
    outcome_free(&fitted);
    outcome_free(&asked);
}

Test(text_report, shows_labels_and_speaks_of_one_sample_in_the_singular)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, "a/App.work()V", 1, 0);
    const char *path = save_chunks("a.jfr", c);
    expect_exit(0, "With 1 CPU sample,", path);
    expect_exit(0, "Labels: app=shop, host=web1\n", "--label", "app=shop", "--label", "host=web1",
                path);
}

Test(text_report, in_markdown_a_name_ends_neither_its_code_nor_its_cell)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, "a/B.x|`y()V", 30, 0);
    expect_exit(0, "| `a.B.x\\u007c\\u0060y` |", "-f", "markdown", save_chunks("a.jfr", c));
}
