/* --redact: secrets are planted wherever a recording has text, and sought in every output. */
#include "support/inputs.h"
#include "support/outputs.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

/* Every secret has one of these in it. */
static const char *const marks[] = {"acme", "10.77.", "fd77"};

#define TASK "com/shop/Orders.handle()V:12", "java/lang/Thread.run()V"
#define READ "java/net/Socket$SocketInputStream.read()I", "com/shop/Http.get()V:7"
#define IN_LOCK "com/shop/Rates.current()V:22", TASK
#define CYCLE(thread, address, holder)                                                             \
    "\"" thread "\":\n  waiting to lock monitor 0x7f (object " address ", a com.shop.Cart),\n"     \
    "  which is held by \"" holder "\"\n\n"
#define DUMPED(thread) "\"" thread "\":\n\tat com.shop.Cart.add(Cart.java:28)\n"

static const char dump[] = "\nFound one Java-level deadlock:\n=====\n"                            //
    CYCLE("to mq.acme.net", "0x1", "of /srv/acme") CYCLE("of /srv/acme", "0x2", "to mq.acme.net") //
    "\nJava stack information for the threads listed above:\n=====\n"                             //
    DUMPED("to mq.acme.net") DUMPED("of /srv/acme") "\nFound 1 deadlock.\n\n";

static const char *const threads[] = {
    "RMI TCP Connection(3)-10.77.0.9",
    "OkHttp https://user:acme@api.acme.com/v1/acme?key=acme",
    "cluster-rtt-mongo7.acme.internal:27017",
    "peer-[fd77:1::2]:7000",
    "link /fd77:0:0:0:0:0:0:2", /* as Java prints it */
    "link to 2001:0:0:0:0:0:0:fd77",
    "tail /var/log/acme files/acme.log",
    "watch C:\\acme\\logs",
    "keepalive-acmedb", /* only the socket's events tell that this is a host */
};

static void add_waits(struct chunk *c, const char *host)
{
    for (int64_t ms = 0; ms < 10000; ms += 1000) {
        add_sample(c, (struct sample){FRAMES(READ, IN_LOCK), .event = "jdk.SocketRead",
                                      .thread = "holder", .at_ms = ms,
                                      .with = FIELDS({"duration", v_span(c, 950)},
                                                     {"host", v_text(host)}, {"port", v_int(5432)},
                                                     {"address", v_text("10.77.0.1")})});
        add_sample(c, (struct sample){FRAMES("java/io/FileOutputStream.write()V", TASK),
                                      .event = "jdk.FileWrite", .thread = "logger", .at_ms = ms,
                                      .with = FIELDS({"duration", v_span(c, 800)},
                                                     {"path", v_text("acme-orders.db")})});
        for (char name[] = "exec-1"; name[5] <= '8'; name[5]++)
            add_sample(c, (struct sample){FRAMES(IN_LOCK), .event = "jdk.JavaMonitorEnter",
                                          .thread = name, .at_ms = ms,
                                          .with = FIELDS({"duration", v_span(c, 900)},
                                                         {"monitorClass", v_class("a/Rates")})});
    }
}

static const char *plant(const char *name)
{
    struct chunk *c = jvm_chunk();
    add_waits(c, "acmedb");
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        add_sample(c,
                   (struct sample){FRAMES(TASK), .thread = threads[i], .times = 40 + (unsigned)i});
    add_sample(c, (struct sample){FRAMES("java/io/IOException.<init>()V", TASK),
                                  .event = "jdk.JavaExceptionThrow",
                                  .with = FIELDS({"message", v_text("no acme for you")},
                                                 {"thrownClass", v_class("java/io/IOException")})});
    declare_event(c, "jdk.ExecuteVMOperation",
                  "duration:long@Timespan=TICKS operation:java.lang.String safepoint:boolean "
                  "caller:java.lang.Thread*");
    add_event(c, "jdk.ExecuteVMOperation",
              FIELDS({"startTime", v_time(c, 5000)}, {"duration", v_span(c, 2000)},
                     {"operation", v_text("ThreadDump")}, {"safepoint", v_int(1)},
                     {"caller", v_thread(c, "RMI TCP Connection(4)-10.77.0.8")}));
    declare_event(c, "jdk.ThreadDump", "result:java.lang.String");
    add_event(c, "jdk.ThreadDump",
              FIELDS({"startTime", v_time(c, 4000)}, {"result", v_text(dump)}));
    save_chunks(name, c);
    return name;
}

static void enter_scratch_folder(void)
{
    cr_assert(chdir(scratch_path("")) == 0 && mkdir("acme", 0700) == 0);
    plant("acme/a.jfr");
}

TestSuite(redact, .init = enter_scratch_folder);

static bool has_secret(const void *bytes, size_t size);

/* Of zstd, zlib or gzip. */
static bool packs_secret(const void *bytes, size_t size)
{
    static uint8_t plain[1 << 20];
    const size_t unpacked = ZSTD_decompress(plain, sizeof plain, bytes, size);
    if (!ZSTD_isError(unpacked))
        return has_secret(plain, unpacked);
    z_stream stream = {bytes, (uInt)size, .next_out = plain, .avail_out = sizeof plain};
    cr_assert_eq(inflateInit2(&stream, MAX_WBITS + 32), Z_OK);
    const bool is_packed = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return is_packed && has_secret(plain, stream.total_out);
}

static bool has_secret(const void *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (memmem(bytes, size, marks[i], strlen(marks[i])))
            return true;
    return false;
}

/* Unpacks every run of base64. */
static bool encodes_secret(const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    bool found = false;
    while (*(text += strcspn(text, digits))) {
        struct bytes packed = {0};
        unsigned value = 0, bits = 0;
        for (const char *digit; *text && (digit = strchr(digits, *text)); text++) {
            value = (value << 6 | (unsigned)(digit - digits)) & 0xffff;
            if ((bits += 6) >= 8)
                put_big_endian(&packed, (uint8_t)(value >> (bits -= 8)), 1);
        }
        found |= packed.size > 8 && packs_secret(packed.data, packed.size);
        bytes_free(&packed);
    }
    return found;
}

static bool reveals(int status, bool redacts, const char *const *arguments)
{
    const char *words[16] = {"-o", "out", "--redact"};
    for (size_t i = redacts ? 3 : 2; (words[i] = *arguments); i++)
        arguments++;
    struct outcome outcome = run_with((struct streams){0}, words);
    cr_assert_eq(outcome.status, status, "%s", outcome.err);
    const struct bytes out = kept(read_file("out"));
    const bool found = has_secret(outcome.err, strlen(outcome.err)) ||
                       has_secret(out.data, out.size) || packs_secret(out.data, out.size) ||
                       encodes_secret((const char *)out.data);
    outcome_free(&outcome);
    return found;
}

/* The search must find something without the option, or it would prove nothing. */
#define expect_hidden(status, ...) expect_hidden_of(status, ARGS(__VA_ARGS__))
static void expect_hidden_of(int status, const char *const *arguments)
{
    struct bytes line = {0};
    for (const char *const *word = arguments; *word; word++)
        put_format(&line, " %s", *word);
    cr_expect(reveals(status, false, arguments), "nothing to hide in%s", line.data);
    cr_expect(!reveals(status, true, arguments), "a leak in%s", line.data);
    bytes_free(&line);
}

/* Read under a harmless name, so that the secrets which are found are the recording's. */
static const char *with_libraries(void)
{
    struct chunk *c = profiler_chunk("cpu");
    add_sample(c, (struct sample){FRAMES("/opt/acme/lib/libz_so.deflate()L;[Native]",
                                         "./opt/acme/bin/server()L;[Native]", TASK),
                                  .thread = threads[1], .times = 5});
    save_chunks("native.jfr", c);
    return "native.jfr";
}

Test(redact, no_format_has_a_secret)
{
    const jfrf_format_info *format;
    const char *native = with_libraries(), *other = plant("b.jfr");
    for (jfrf_format i = 0; (format = jfrf_format_describe(i)); i++) {
        expect_hidden(0, "-f", format->name, native);
        expect_hidden(0, "-f", format->name, "acme/a.jfr", native);
        if (format->detail == JFRF_DETAIL_TABLES)
            expect_hidden(0, "-f", format->name, "--by", "thread", "--top", "0", other);
        if (format->has_diff)
            expect_hidden(0, "diff", "-f", format->name, "--by", "pool", "acme/a.jfr", other);
    }
    expect_hidden(0, "-f", "saved", other);
    expect_hidden(0, "-f", "html", other);
    expect_hidden(0, "--profile", "io", other);
}

/* One value is also the name of a method, which stays. */
static const char *with_fields(const char *name)
{
    static const char *const tenants[] = {"acme", "handle"};
    struct chunk *c = jvm_chunk();
    declare_type(c, "jdk.jfr.Contextual", "");
    declare_event(c, "shop.Request",
                  "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "
                  "endpoint:java.lang.String@Contextual tenant:java.lang.String@Contextual");
    for (unsigned i = 0; i < COUNT_OF(tenants); i++) {
        add_event(c, "shop.Request",
                  FIELDS({"startTime", v_time(c, 1000 * i)}, {"duration", v_span(c, 500)},
                         {"eventThread", v_thread(c, "main")}, {"endpoint", v_text("GET acme")},
                         {"tenant", v_text(tenants[i])}));
        add_sample(c, (struct sample){FRAMES(TASK), .at_ms = 1000 * i + 1, .times = 5 - i});
    }
    add_sample(c, (struct sample){FRAMES(TASK), .at_ms = 5000});
    save_chunks(name, c);
    return name;
}

Test(redact, no_format_has_the_value_of_a_field)
{
    const jfrf_format_info *format;
    const char *path = with_fields("fields.jfr");
    expect_exit(0, "", "-o", "fields.jfrp", path);
    for (jfrf_format i = 0; (format = jfrf_format_describe(i)); i++) {
        expect_hidden(0, "-f", format->name, "--by", "field:tenant", path);
        expect_hidden(0, "-f", format->name, "--by", "field:endpoint", "fields.jfrp");
        if (format->has_diff)
            expect_hidden(0, "diff", "-f", format->name, "--by", "field:tenant", path, path);
    }
    expect_hidden(0, "-f", "pprof", path);
    expect_hidden(0, "--where", "tenant=acme", path);
    expect_hidden(0, "--profile", "exceptions", "--by", "field:message", plant("b.jfr"));
}

Test(redact, a_programs_own_state_is_hidden_and_a_threads_is_not)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "shop.Order",
                  "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "
                  "state:java.lang.String");
    add_event(c, "shop.Order",
              FIELDS({"startTime", v_time(c, 0)}, {"duration", v_span(c, 9000)},
                     {"eventThread", v_thread(c, "logger")}, {"state", v_text("sold to acme")}));
    add_waits(c, "db");
    add_sample(c, (struct sample){FRAMES(TASK), .times = 3});
    save_chunks("orders.jfr", c);
    const jfrf_format_info *format;
    for (jfrf_format i = 0; (format = jfrf_format_describe(i)); i++) {
        expect_hidden(0, "-f", format->name, "--by", "field:state", "--span", "Order", "--profile",
                      "io", "orders.jfr");
        if (format->detail == JFRF_DETAIL_TABLES) /* the event has no stack */
            expect_hidden(0, "-f", format->name, "--by", "field:state", "--event", "Order",
                          "orders.jfr");
    }
    expect_hidden(0, "--json", "--event", "Order", "orders.jfr");
    expect_rows("rows", "STATE_RUNNABLE=3", "--redact", "--by", "field:state", "orders.jfr");
}

Test(redact, an_error_that_ends_the_run_names_the_real_file)
{
    expect_exit(1, "acme/gone.jfr: ", "--redact", "acme/gone.jfr");
    expect_exit(0, "", "-o", "a.jfrp", "acme/a.jfr");
    expect_exit(2, "a.jfrp: a saved profile", "--redact", "--from", "1s", "a.jfrp");
}

Test(redact, a_value_has_the_placeholder_that_it_has_elsewhere)
{
    const char *path = with_fields("fields.jfr");
    expect_rows("rows", "value-1=5, value-2=4, [none]=1", "--redact", "--by", "field:tenant", path);
    expect_rows("methods", "com.shop.Orders.handle=10", "--redact", "--by", "field:tenant", path);
    cJSON *report = json_report("--redact", "--by", "field:endpoint", path);
    cr_expect(json_row(report, "rows", "name", "endpoint-1") &&
              json_row(report, "requests", "endpoint", "endpoint-1"));
    cJSON_Delete(report);
    for (const char *const *words = ARGS("\n  host-1 ", "host-1:5432"); *words; words++)
        expect_exit(0, *words, "--redact", "--event", "SocketRead", "--by", "field:host",
                    "acme/a.jfr");
    expect_exit(0, "\n  host-", "--redact", "--event", "SocketRead", "--by", "field:address",
                "acme/a.jfr");
}

Test(redact, no_command_or_message_has_a_secret)
{
    scratch_file("acme/cut.jfr", JOIN(kept(read_file("acme/a.jfr")), text_bytes("FLR\1rest")));
    expect_hidden(0, "info", "acme/a.jfr");
    expect_hidden(0, "info", "--json", "acme/a.jfr");
    expect_hidden(0, "method", "--json", "--classpath", "acme/gone.jar", "handle", "acme/a.jfr");
    expect_hidden(0, "--thread", "acme", "--include", "/opt/acme", with_libraries());
    expect_hidden(3, "--json", "acme/cut.jfr", "acme/gone.jfr");
    expect_hidden(4, "--fail-on", "warning", "acme/a.jfr", "native.jfr");
}

Test(redact, a_saved_profile_is_redacted_when_it_is_read)
{
    scratch_file("acme/cut.jfr", JOIN(kept(read_file("acme/a.jfr")), text_bytes("FLR\1rest")));
    expect_exit(3, "", "-o", "a.jfrp", "--from", "0s", "acme/cut.jfr");
    expect_hidden(3, "-f", "saved", "a.jfrp");
    expect_hidden(3, "--json", "--by", "thread", "a.jfrp");
}

Test(redact, a_followed_jvm_keeps_its_placeholders)
{
    cr_assert_eq(mkdir("acme/2026_01_31_14_03_00_1", 0700), 0);
    plant("acme/2026_01_31_14_03_00_1/2026_01_31_14_03_00.jfr");
    jfrf_follower *follower;
    cr_assert_eq(jfrf_follower_new("acme/2026_01_31_14_03_00_1",
                                   &(jfrf_options){sizeof(jfrf_options), .redact = true}, &follower,
                                   NULL),
                 JFRF_OK);
    for (int i = 0; i < 2; i++) {
        jfrf_profile *profile;
        jfrf_follower_poll(follower, NULL);
        cr_assert_eq(jfrf_follower_snapshot(follower, &profile, NULL), JFRF_OK);
        const char *json = output_text(profile, JFRF_FORMAT_JSON);
        cr_expect(!has_secret(json, strlen(json)) && strstr(json, "host-1:5432"), "%s", json);
        jfrf_profile_free(profile);
    }
    jfrf_follower_free(follower);
}

static void expect_same_figures(const cJSON *real, const cJSON *redacted)
{
    cr_assert_eq(cJSON_GetArraySize(real), cJSON_GetArraySize(redacted), "%s", real->string);
    cr_expect(cJSON_IsString(real) || real->child || cJSON_Compare(real, redacted, true), "%s",
              real->string);
    for (real = real->child, redacted = redacted->child; real;
         real = real->next, redacted = redacted->next)
        expect_same_figures(real, redacted);
}

Test(redact, figures_stay_and_a_host_has_one_placeholder)
{
    cJSON *real = json_report("--by", "thread", "acme/a.jfr"),
          *redacted = json_report("--by", "thread", "--redact", "acme/a.jfr");
    expect_same_figures(real, redacted);
    cJSON_Delete(real);
    cJSON_Delete(redacted);
    expect_exit(0, "holder is mostly in a socket read from host-1:5432", "--redact", "--json",
                "acme/a.jfr");
    expect_exit(0, "keepalive-host-1 ", "--redact", "--by", "thread", "acme/a.jfr");
}

Test(redact, a_diff_has_one_placeholder_for_a_host_on_both_sides)
{
    for (int side = 0; side < 2; side++) {
        struct chunk *c = jvm_chunk();
        add_sample(c,
                   (struct sample){FRAMES(TASK), .thread = side ? "new.acme.com" : "old.acme.com",
                                   .times = 100});
        add_sample(c, (struct sample){FRAMES(TASK), .thread = "both.acme.com", .times = 300});
        save_chunks(side ? "after.jfr" : "before.jfr", c);
    }
    cJSON *real = json_report("diff", "--by", "thread", "before.jfr", "after.jfr"),
          *redacted = json_report("diff", "--by", "thread", "--redact", "before.jfr", "after.jfr");
    cr_expect_eq(cJSON_GetArraySize(json_at(redacted, "rows")), 3);
    cr_expect_eq(cJSON_GetArraySize(json_at(real, "rows")), 3);
    cJSON_Delete(real);
    cJSON_Delete(redacted);
}

Test(redact, names_of_code_and_of_usual_threads_stay)
{
    static const char *const names[] = {"ForkJoinPool.commonPool-worker-1",
                                        "http-nio-8080-exec-1",
                                        "org.apache.kafka.Sender-2",
                                        "I/O dispatcher 1",
                                        "C2 CompilerThread0",
                                        "GC Thread#0"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct chunk *c = jvm_chunk();
        add_sample(c, (struct sample){FRAMES(TASK), .thread = names[i]});
        const char *path = save_chunks("usual.jfr", c);
        expect_exit(0, names[i], "--redact", "--by", "thread", path);
        expect_exit(0, "com.shop.Orders.handle:12", "--redact", path);
    }
}

Test(redact, what_cannot_be_redacted_is_refused)
{
    expect_exit(2, "events takes no --redact", "events", "--redact", "acme/a.jfr");
    expect_exit(2, "an input", "--redact", "-o", "acme/a.jfr", "-f", "saved", "acme/a.jfr");
}
