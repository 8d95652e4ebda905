/* The outputs for other programs: flat rows, metrics, pprof, and the labels that tag them. */
#include "output/export/protobuf.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <stdio.h>
#include <zlib.h>

/* Two overloads, and names that a spreadsheet would run or a terminal obey. */
static const char *awkward_recording(void)
{
    struct bytes file = {0};
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES("a/B.f(I)V:7[Interpreted]", "a/B.f()V:3"),
                                  .thread = "=cmd|\"x\",1", .times = 4});
    add_sample(c,
               (struct sample){FRAMES("a/B.f(I)V:7", "a/B.f()V:3"), .thread = " -2+3", .times = 2});
    add_sample(c, (struct sample){FRAMES("a/B.f()V:4"), .thread = "a\nb"});
    add_sample(c, (struct sample){FRAMES("a/B.f()V:4"), .thread = "a\\u000ab"});
    chunk_end(c, &file);
    const char *path = scratch_file("awkward.jfr", file);
    bytes_free(&file);
    return path;
}

static void expect_parts(const char *const *arguments, const char *const *parts)
{
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_assert(outcome.status == 0, "%s", outcome.err);
    for (; *parts; parts++)
        cr_expect(strstr(outcome.out, *parts), "no %s in\n%s", *parts, outcome.out);
    outcome_free(&outcome);
}

static size_t occurrences(const char *part, const char *const *arguments)
{
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_assert(outcome.status == 0, "%s", outcome.err);
    size_t count = 0;
    for (const char *at = outcome.out; (at = strstr(at, part)); at++)
        count++;
    outcome_free(&outcome);
    return count;
}

Test(exports, a_csv_row_has_its_amounts_by_kind_and_then_the_labels)
{
    expect_parts(ARGS("-f", "csv", "--label", "host=a=b", awkward_recording()),
                 ARGS("profile,unit,grouped_by,class,name,descriptor,line,",
                      ",unknown_weight,host\n",
                      "\n\"cpu\",\"nanoseconds\",\"method\",\"a.B\",\"f\",\"(I)V\",0,"
                      "1700000000000,1700000010000,6,120000000,0.750000,6,120000000,0.750000,"
                      "40000000,80000000,0,0,0,0,0,\"a=b\"\n"));
}

Test(exports, a_formula_in_csv_stays_text_and_a_row_stays_one_line)
{
    const char *const *arguments =
        ARGS("-f", "csv", "--by", "thread", "--label", "v=@x", awkward_recording());
    expect_parts(arguments, ARGS(",\"'=cmd|\"\"x\"\",1\",", ",\"' -2+3\",", ",\"'@x\"\n"));
    cr_expect(occurrences("\n", arguments) == 5);
}

Test(exports, ndjson_has_exact_names)
{
    struct outcome outcome = run_command("-f", "ndjson", "--by", "thread", "--top", "1", "--label",
                                         "host=é", awkward_recording());
    cJSON *row = cJSON_ParseWithOpts(outcome.out, NULL, true);
    cr_assert(row, "%s", outcome.out);
    cr_expect_str_eq(json_text(row, "name"), "=cmd|\"x\",1");
    cr_expect_str_eq(json_text(row, "host"), "é");
    cr_expect(json_int(row, "interpreted_weight") == 80000000);
    cJSON_Delete(row);
    outcome_free(&outcome);
}

Test(exports, overloads_and_names_that_print_alike_are_separate_series)
{
    const char *path = awkward_recording();
    expect_parts(ARGS("-f", "prometheus", path),
                 ARGS("name=\"a.B.f\",class=\"a.B\",descriptor=\"(I)V\"} 0.75\n",
                      "name=\"a.B.f\",class=\"a.B\",descriptor=\"()V\"} 0.25\n",
                      "frame_type=\"INTERPRETED\",kind=\"INTERPRETED\"} 0.5\n",
                      "\njfrframes_sampled_seconds{profile=\"cpu\"} 0.16\n"));
    expect_parts(ARGS("-f", "prometheus", "--by", "thread", path),
                 ARGS("name=\"a\\\\u000ab\"} 0.125\n", "name=\"a\\\\u005cu000ab\"} 0.125\n"));
}

Test(exports, metrics_are_bounded_by_top)
{
    const char *series = "\njfrframes_self_ratio{", *path = SAMPLE_PATH("healthy-ap.jfr.zst");
    cr_expect(occurrences(series, ARGS("-f", "prometheus", path)) == 20);
    cr_expect(occurrences(series, ARGS("-f", "prometheus", "--top", "3", path)) == 3);
}

Test(exports, the_sites_that_wait_have_series_which_top_bounds)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES("a/Log.write()V:7"), .event = "jdk.JavaMonitorEnter",
                                  .times = 30, .with = FIELDS({"duration", v_span(c, 100)})});
    add_sample(c, (struct sample){FRAMES("a/Log.flush()V:9"), .event = "jdk.JavaMonitorEnter",
                                  .with = FIELDS({"duration", v_span(c, 100)})});
    const char *path = save_chunks("waits.jfr", c), *series = "\njfrframes_wait_seconds{";
    expect_parts(ARGS("-f", "prometheus", path),
                 ARGS("_wait_seconds{profile=\"lock\",kind=\"lock\",name=\"Log.write:7\"} 3\n",
                      "_waits{profile=\"lock\",kind=\"lock\",name=\"Log.write:7\"} 30\n"));
    cr_expect(occurrences(series, ARGS("-f", "prometheus", path)) == 2);
    cr_expect(occurrences(series, ARGS("-f", "prometheus", "--top", "1", path)) == 1);
}

Test(exports, a_finding_is_one_or_zero_and_absent_if_it_was_not_judged)
{
    const char *huge = SAMPLE_PATH("huge-method.jfr.zst");
    expect_parts(ARGS("-f", "prometheus", huge),
                 ARGS("code=\"huge-method\",severity=\"warning\"} 1\n",
                      "code=\"jit-disabled\",severity=\"warning\"} 0\n"));
    cr_expect(!occurrences("huge-method", ARGS("-f", "prometheus", "--thread", "main", huge)));
}

Test(exports, pprof_keeps_apart_threads_with_one_stack_and_has_labels_and_filters)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES("a/B.f()V"), .thread = "http-1"});
    add_sample(c, (struct sample){FRAMES("a/B.f()V"), .thread = "http-2"});
    const char *path = scratch_path("out.pb.gz");
    expect_exit(0, "", "-f", "pprof", "-o", path, "--label", "host=web1", "--thread", "http",
                save_chunks("two.jfr", c));
    char message[4096];
    gzFile file = gzopen(path, "rb");
    int size = gzread(file, message, sizeof message);
    cr_assert(gzclose(file) == Z_OK && size > 0);
    for (const char *const *text = ARGS("http-1", "http-2", "host", "web1", "Filters: --thread");
         *text; text++)
        cr_expect(memmem(message, (size_t)size, *text, strlen(*text)), "no %s", *text);
}

Test(exports, every_metric_has_the_labels)
{
    const char *const *arguments =
        ARGS("-f", "prometheus", "--label", "host=web1", awkward_recording());
    size_t series = occurrences("\njfrframes_", arguments);
    cr_expect(series && occurrences("host=\"web1\"", arguments) == series);
}

Test(exports, the_json_report_and_diff_have_the_labels)
{
    cJSON *report = json_report("--label", "app=shop", "--label", "app2=\"", awkward_recording());
    cr_expect_str_eq(json_text(report, "labels.app"), "shop");
    cr_expect_str_eq(json_text(report, "labels.app2"), "\"");
    cJSON_Delete(report);
    const char *orders = SAMPLE_PATH("orders.jfr");
    cJSON *diff = json_report("diff", "--label", "app=shop", orders, orders);
    cr_expect_str_eq(json_text(diff, "labels.app"), "shop");
    cJSON_Delete(diff);
}

Test(exports, a_bad_label_is_refused_before_anything_is_read)
{
    static const char *const cases[][2] = {
        {"host", "KEY=VALUE"},
        {"=x", "KEY=VALUE"},
        {"Host=x", "KEY=VALUE"},
        {"1a=x", "KEY=VALUE"},
        {"__a=x", "KEY=VALUE"},
        {"a-b=x", "KEY=VALUE"},
        {"a234567890123456789012345678901234567890123456789012345678901234=x", "up to 63"},
        {"name=x", "themselves"},
        {"code=x", "themselves"},
        {"cpp_weight=x", "themselves"},
        {"a=", "empty"},
        {"a=\n", "control"},
        {"a=\xff", "UTF-8"},
        {"env=x", "twice"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome =
            run_command("--label", "env=prod", "--label", cases[i][0], scratch_path("absent.jfr"));
        cr_expect(outcome.status == 2 && strstr(outcome.err, cases[i][1]), "%s", outcome.err);
        outcome_free(&outcome);
    }
    cr_expect(jfrf_labels_check(NULL, NULL) == JFRF_OK);
}

Test(exports, the_bytes_do_not_depend_on_the_number_of_jobs)
{
    static const char *const names[] = {"a.pb.gz", "a.prom", "a.csv", "a.ndjson"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = scratch_path(names[i]);
        struct bytes written[2];
        for (size_t run = 0; run < 2; run++) {
            expect_parts(ARGS("-j", run ? "4" : "1", "-o", path, SAMPLE_PATH("orders.jfr"),
                              SAMPLE_PATH("healthy-ap.jfr.zst"),
                              SAMPLE_PATH("orders-jdk17.jfr.zst")),
                         ARGS(NULL));
            written[run] = read_file(path);
        }
        cr_expect(written[0].size > 1000 && written[0].size == written[1].size &&
                      memcmp(written[0].data, written[1].data, written[0].size) == 0,
                  "%s", names[i]);
        bytes_free(&written[0]);
        bytes_free(&written[1]);
    }
}

Test(exports, a_protobuf_varint_has_seven_bits_in_each_of_up_to_ten_bytes)
{
    struct jfrf_context context;
    jfrf_context_init(&context, NULL, 0);
    struct jfrf_buffer out = {.context = &context};
    JFRF_PROTO_NUMBERS(&out, 16, 150, 0, UINT64_MAX);
    cr_expect_str_eq(jfrf_buffer_text(&out),
                     "\x82\x01\x0e\x08\x96\x01\x18\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01");
    jfrf_buffer_release(&out);
}

Test(exports, a_column_that_came_after_release_1_0_yields_its_name_to_a_label)
{
    const char *path = SOURCE_DIR "/samples/orders.jfr";
    struct outcome csv =
        run_command("-f", "csv", "--by", "field:state", "--label", "max_ns=mine", path);
    cr_expect(strstr(csv.out, ",p99_ns,exported_max_ns,max_ns"), "%s%s", csv.err, csv.out);
    outcome_free(&csv);
}
