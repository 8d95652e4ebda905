/* The rules on waiting, their look-alikes, and the account of threads' time. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#define POOL_ROOT "java/util/concurrent/ThreadPoolExecutor.runWorker()V", "java/lang/Thread.run()V"
#define TASK "com/shop/Orders.handle()V:12", "org/apache/catalina/Valve.invoke()V:5", POOL_ROOT
#define PARK "jdk/internal/misc/Unsafe.park()V", "java/util/concurrent/locks/LockSupport.park()V"
#define READ "java/net/Socket$SocketInputStream.read()I"
#define IN_RATES "com/shop/Rates.current()V:22", TASK
#define CALLS_PEER READ, "com/shop/Http.get()V:7"

/* Each of `threads` waits ten times, once in each tenth of the chunk. */
struct waits {
    const char *event;
    const char *const *frames;
    unsigned threads;
    int64_t ms;
    const char *pool;   /* exec */
    const char *target; /* a class, host or path */
    int port, port_step;
    int64_t every_ms; /* 1,000 */
    int64_t timeout_ms;
};

static void add_wait(struct chunk *c, const struct waits *w, unsigned thread, int64_t at_ms)
{
    char name[64];
    snprintf(name, sizeof name, "%s-%u", w->pool ? w->pool : "exec", thread);
    struct named_value with[5] = {{"duration", v_span(c, w->ms)}};
    if (w->port) {
        with[1] = (struct named_value){"host", v_text(w->target)};
        with[2] = (struct named_value){"port", v_int(w->port + w->port_step * (int)thread)};
        with[3] = (struct named_value){"timeout", v_int(w->timeout_ms)};
    } else if (w->target && strstr(w->event, "File")) {
        with[1] = (struct named_value){"path", v_text(w->target)};
    } else if (w->target) {
        with[1] = (struct named_value){strstr(w->event, "Park") ? "parkedClass" : "monitorClass",
                                       intern_constant(c, "java.lang.Class", v_class(w->target))};
    }
    add_sample(c, (struct sample){w->frames, .event = w->event, .thread = name, .at_ms = at_ms,
                                  .with = with});
}

static struct chunk *with_waits(struct chunk *c, struct waits w)
{
    for (unsigned thread = 0; thread < w.threads; thread++)
        for (int64_t i = 0; i < 10; i++)
            add_wait(c, &w, thread, i * (w.every_ms ? w.every_ms : 1000));
    return c;
}

static struct chunk *only(struct waits w)
{
    return with_waits(jvm_chunk(), w);
}

static struct waits at_monitor(unsigned threads, int64_t ms)
{
    static const char *const frames[] = {IN_RATES, NULL};
    return (struct waits){"jdk.JavaMonitorEnter", frames, threads, ms, .target = "com/shop/Rates"};
}

static struct waits for_work(unsigned threads, int64_t ms)
{
    static const char *const frames[] = {PARK, "java/util/concurrent/ThreadPoolExecutor.getTask()V",
                                         POOL_ROOT, NULL};
    return (struct waits){"jdk.ThreadPark", frames, threads, .ms = ms};
}

/* It is the only warning, of the recording and of its saved profile, and has all the words. */
static void expect_cause(const char *code, const char *const *words, struct chunk *c)
{
    const char *path = save_chunks("a.jfr", c);
    char saved[4096];
    snprintf(saved, sizeof saved, "%s.jfrp", path);
    expect_exit(0, "", path, "-o", saved);
    for (const char *const *file = ARGS(path, saved); *file; file++) {
        expect_warnings(code, *file);
        cJSON *report = json_report(*file);
        const cJSON *finding = json_row(report, "findings", "code", code);
        for (const char *const *word = words; finding && *word; word++)
            cr_expect(strstr(json_text(finding, "message"), *word) ||
                          strstr(json_text(finding, "advice"), *word),
                      "no \"%s\" in: %s", *word, json_text(finding, "message"));
        cJSON_Delete(report);
    }
}

static void expect_healthy(struct chunk *c)
{
    expect_warnings("", save_chunks("a.jfr", c));
}

Test(waits, contention_names_the_threads_the_lock_and_the_line)
{
    expect_cause("lock-contention",
                 ARGS("6.4 of the 8 threads of exec-#", "of type Rates",
                      "Rates.current:22 from Orders.handle:12", "64 s in 80 waits of up to 800 ms"),
                 only(at_monitor(8, 800)));
}

Test(waits, light_contention_is_no_fault)
{
    expect_healthy(only(at_monitor(2, 240)));  /* under half a thread */
    expect_healthy(only(at_monitor(40, 190))); /* under a fifth of their time */
    expect_cause("lock-contention", ARGS("0.5 of the 2"), only(at_monitor(2, 260)));
    /* The same waits are most of the time of threads that are otherwise idle. */
    expect_cause("lock-contention", ARGS("7.6 of the 40"),
                 with_waits(only(at_monitor(40, 190)), for_work(40, 700)));
}

Test(waits, a_lock_whose_holder_reads_a_socket_is_one_story)
{
    const struct waits holder = {"jdk.SocketRead",
                                 FRAME_LIST(CALLS_PEER, "com/shop/Rates.current()V:23", TASK),
                                 1,
                                 950,
                                 "refresh",
                                 "rates",
                                 .port = 8081};
    expect_cause("lock-contention",
                 ARGS("Its holder is mostly in a socket read from rates:8081, at Http.get:7",
                      "Move the slow call out"),
                 with_waits(only(at_monitor(8, 800)), holder));

    /* A call before the lock is taken is a fault of its own. */
    struct waits before = holder;
    before.frames = FRAME_LIST(CALLS_PEER, "com/shop/Rates.current()V:21", TASK);
    expect_warnings("lock-contention, slow-io",
                    save_chunks("a.jfr", with_waits(only(at_monitor(8, 800)), before)));
}

/* Four readers wait for most of each 200 ms, and `threads` others sleep for `ms` of them. */
static struct chunk *reloading(int64_t ms, unsigned threads)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "jdk.ThreadSleep",
                  "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "
                  "stackTrace:jdk.types.StackTrace*");
    const struct waits readers = at_monitor(4, 170);
    for (int64_t at_ms = 0; at_ms < 10000; at_ms += 200) {
        for (unsigned thread = 0; thread < readers.threads; thread++)
            add_wait(c, &readers, thread, at_ms + 10);
        for (unsigned thread = 0; thread < threads; thread++) {
            const char *reload =
                thread ? "com/shop/Rates.reload()V:40[Interpreted]" : "com/shop/Rates.reload()V:40";
            add_wait(c,
                     &(struct waits){"jdk.ThreadSleep", FRAME_LIST(reload, POOL_ROOT), .ms = ms,
                                     .pool = "timer"},
                     thread, at_ms);
        }
    }
    return c;
}

Test(waits, a_holder_in_another_method_is_the_one_whose_calls_end_as_the_waits_do)
{
    expect_cause("lock-contention", ARGS("Its holder is mostly asleep, at Rates.reload:40"),
                 reloading(170, 1));
    const char *const *without_holder = ARGS("Do less while holding");
    expect_cause("lock-contention", without_holder, reloading(169, 1));
    expect_cause("lock-contention", without_holder, reloading(181, 1));
    expect_cause("lock-contention", without_holder, reloading(179, 2));
}

/* Only a later pass over the events meets the stacks of waits that the time filter leaves out. */
Test(waits, a_holder_is_found_beside_many_stacks_outside_the_time_filter)
{
    struct chunk *c = reloading(175, 1);
    for (int i = 0; i < 500; i++) {
        char frame[64];
        snprintf(frame, sizeof frame, "com/shop/Late.nap()V:%d", i + 1);
        add_wait(c, &(struct waits){"jdk.ThreadSleep", FRAME_LIST(frame), .ms = 30}, 0, 9900);
    }
    cJSON *report = json_report("--to", "9s", save_chunks("a.jfr", c));
    const cJSON *finding = json_row(report, "findings", "code", "lock-contention");
    cr_assert(finding);
    cr_expect(strstr(json_text(finding, "message"), "asleep, at Rates.reload:40"));
    cJSON_Delete(report);
}

/* The threads of a load test wait for 900 ms of each second. */
static struct chunk *called_from(const char *host, struct waits of_server)
{
    return with_waits(only(of_server),
                      (struct waits){"jdk.SocketRead",
                                     FRAME_LIST(CALLS_PEER, "com/shop/Load.visit()V:3", TASK), 8,
                                     900, "user", host, .port = 8080});
}

Test(waits, a_jvm_that_calls_itself_is_judged_by_the_threads_that_serve)
{
    expect_cause("lock-contention", ARGS("Rates.current:22"),
                 called_from("localhost", at_monitor(8, 800)));
    expect_cause(
        "slow-io",
        ARGS("Audit.write:3", "user-# spend 72 s waiting for a peer, which may be this JVM"),
        called_from("127.0.0.1",
                    (struct waits){"jdk.FileWrite", FRAME_LIST("com/shop/Audit.write()V:3", TASK),
                                   8, 600, .target = "audit.log"}));
    expect_cause(
        "pool-exhausted", ARGS("Db.borrow:4"),
        called_from("localhost", (struct waits){"jdk.ThreadPark",
                                                FRAME_LIST(PARK, "com/shop/Db.borrow()V:4", TASK),
                                                8, .ms = 600}));
    /* The peer is elsewhere, or the other waits are too short to be those of the same requests. */
    expect_warnings("slow-io, lock-contention",
                    save_chunks("a.jfr", called_from("pay", at_monitor(8, 800))));
    expect_warnings("slow-io, lock-contention",
                    save_chunks("a.jfr", called_from("localhost", at_monitor(8, 440))));
}

Test(waits, a_lock_in_a_library_is_shown_after_the_line_that_leads_there)
{
    expect_cause("lock-contention", ARGS("of type ReentrantLock,", "Orders.handle:12 > Sink.write"),
                 only((struct waits){
                     "jdk.ThreadPark",
                     FRAME_LIST(PARK, "java/util/concurrent/locks/ReentrantLock.lock()V",
                                "ch/qos/logback/Sink.write()V:9", "org/slf4j/Log.info()V:3", TASK),
                     8, 800, .target = "java/util/concurrent/locks/ReentrantLock$NonfairSync"}));
}

Test(waits, the_package_of_the_main_class_and_then_app_decide_whose_line_it_is)
{
    struct waits w = at_monitor(8, 800);
    w.frames = FRAME_LIST("net/unheard/Cache.get()V:3", TASK);
    expect_cause("lock-contention", ARGS("at Cache.get:3"), only(w));
    struct chunk *c = only(w);
    add_event(c, "jdk.JVMInformation", FIELDS({"javaArguments", v_text("com.shop.web.Main -v")}));
    const char *path = save_chunks("a.jfr", c);
    expect_exit(0, "at Orders.handle:12 > Cache.get", "--json", path);
    expect_exit(0, "at Valve.invoke:5", "--json", "--app", "org.apache", path);
}

Test(waits, tasks_that_wait_for_a_connection_or_a_permit_exhaust_a_pool)
{
    const struct waits borrows = {"jdk.ThreadPark",
                                  FRAME_LIST(PARK, "java/util/concurrent/SynchronousQueue.poll()V",
                                             "com/zaxxer/hikari/Bag.borrow()V",
                                             "com/zaxxer/hikari/Source.getConnection()V", TASK),
                                  6, .ms = 900};
    expect_cause("pool-exhausted", ARGS("borrow", "Orders.handle:12 > Source.getConnection"),
                 only(borrows));
    struct waits permits = borrows;
    permits.frames = FRAME_LIST(PARK, "java/util/concurrent/Semaphore.acquire()V", TASK);
    expect_cause("pool-exhausted", ARGS("permit"), only(permits));
    permits.threads = 1; /* a producer that is held back on purpose */
    expect_healthy(only(permits));
}

Test(waits, waiting_for_results_exhausts_a_pool_only_if_few_threads_work_on_them)
{
    const struct waits gets = {"jdk.ThreadPark",
                               FRAME_LIST(PARK, "java/util/concurrent/FutureTask.get()V", TASK), 12,
                               .ms = 900};
    struct waits workers = {"jdk.SocketRead",
                            FRAME_LIST(CALLS_PEER, "com/shop/Shard.query()V:4", POOL_ROOT),
                            2,
                            990,
                            "shard",
                            "index",
                            .port = 9200};
    expect_cause("pool-exhausted", ARGS("another thread's result", "shard-#, with 2 threads"),
                 with_waits(only(gets), workers));
    workers.threads = 12;
    expect_cause("slow-io", ARGS("index:9200"), with_waits(only(gets), workers));
}

Test(waits, slow_io_names_the_peer_or_the_file)
{
    struct waits calls = {"jdk.SocketRead", FRAME_LIST(CALLS_PEER, TASK), 4, 600, .target = "pay",
                          .port = 443};
    expect_cause("slow-io", ARGS("socket read from pay:443", "Http.get:7 from Orders.handle:12"),
                 only(calls));
    calls.ms = 400;
    expect_healthy(only(calls));
    expect_cause("slow-io", ARGS("file I/O on audit.log", "Audit.write:3"),
                 only((struct waits){"jdk.FileWrite", FRAME_LIST("com/shop/Audit.write()V:3", TASK),
                                     1, 900, .target = "audit.log"}));
    expect_cause(
        "slow-io", ARGS("waiting for a peer's reply"),
        only((struct waits){"jdk.ThreadPark",
                            FRAME_LIST(PARK, "java/util/concurrent/CompletableFuture.get()V",
                                       "jdk/internal/net/http/HttpClientImpl.send()V", TASK),
                            4, .ms = 900}));
}

Test(waits, a_method_that_only_sounds_like_a_pools_borrows_nothing)
{
#define GET PARK, "java/util/concurrent/CompletableFuture.get()V"
    struct waits gets = {"jdk.ThreadPark", NULL, 6, .ms = 900};
    gets.frames = FRAME_LIST(GET, "jdk/internal/net/http/HttpClientImpl.send()V",
                             "com/shop/Tokens.acquire()V:3", TASK);
    expect_cause("slow-io", ARGS("a peer's reply"), only(gets));
    for (const char *const *frame =
             ARGS("com/shop/Cart.checkout()V:3", "com/shop/Stock.release()V:3",
                  "com/shop/Server.handleConnection()V:3");
         *frame; frame++) {
        gets.frames = FRAME_LIST(GET, *frame, TASK);
        expect_cause("pool-exhausted", ARGS("another thread's result"), only(gets));
    }
    gets.frames = FRAME_LIST(GET, "com/shop/LinkPool.checkoutLink()V:3", TASK);
    expect_cause("pool-exhausted", ARGS("borrow"), only(gets));
}

Test(waits, reads_that_time_out_are_idle_only_in_a_threads_own_loop)
{
    struct waits polls = {"jdk.SocketRead",
                          FRAME_LIST(READ, "com/shop/Feed.run()V:2"),
                          4,
                          990,
                          .target = "broker",
                          .port = 5672,
                          .timeout_ms = 990};
    expect_healthy(only(polls));
    polls.timeout_ms = 5000;
    expect_cause("slow-io", ARGS("broker:5672"), only(polls));
    polls.timeout_ms = 990;
    polls.frames = FRAME_LIST(CALLS_PEER, TASK);
    expect_cause("slow-io", ARGS("broker:5672"), only(polls));
}

Test(waits, threads_that_share_a_broker_and_wait_for_its_messages_are_idle)
{
#define IN_JEDIS READ, "redis/clients/jedis/Connection.read()V"
    struct waits reads = {"jdk.SocketRead", NULL, 4, 990, .target = "broker", .port = 6379};
    reads.frames = FRAME_LIST(IN_JEDIS, "redis/clients/jedis/Jedis.brpop()V", TASK);
    expect_healthy(only(reads));
    reads.frames = FRAME_LIST(READ, "com/shop/Ticks.listen()V:2", TASK);
    expect_healthy(only(reads));
    reads.frames = FRAME_LIST(READ, "com/shop/Broker.nextJob()V:2", TASK);
    expect_healthy(only(reads));
    reads.frames = FRAME_LIST(READ, "com/shop/Broker.nextJob()V:2",
                              "jakarta/servlet/http/HttpServlet.service()V", TASK);
    expect_cause("slow-io", ARGS("broker:6379"), only(reads));
    reads.frames = FRAME_LIST(IN_JEDIS, "redis/clients/jedis/Jedis.get()V",
                              "com/shop/Cache.find()V:2", "com/shop/Ticks.subscribe()V:2", TASK);
    expect_cause("slow-io", ARGS("broker:6379"), only(reads));

    reads.pool = "subscriber";
    expect_cause("slow-io", ARGS("broker:6379"), only(reads));
    reads.frames = FRAME_LIST(READ, "com/shop/Feed.run()V:2");
    expect_healthy(only(reads));
}

Test(waits, threads_that_wait_for_work_raise_nothing)
{
    expect_healthy(only(for_work(50, 990)));
    /* A server's connections, each from a port of its own. */
    expect_healthy(only((struct waits){
        "jdk.SocketRead",
        FRAME_LIST(READ, "com/shop/Wire.next()V", "com/shop/Session.step()V", "com/shop/S.run()V"),
        8, 990, .target = "client", .port = 40000, .port_step = 1}));
    /* A subscriber. */
    expect_healthy(
        only((struct waits){"jdk.SocketRead", FRAME_LIST(READ, "com/shop/Feed.run()V", POOL_ROOT),
                            1, 990, .target = "broker", .port = 5672}));
    struct waits of_recorder = at_monitor(8, 800);
    of_recorder.pool = "JFR Recorder";
    expect_healthy(only(of_recorder));
}

static struct chunk *pinned_on(const char *version, int64_t ms)
{
    struct chunk *c = jvm_chunk();
    add_event(
        c, "jdk.JVMInformation",
        FIELDS({"jvmName", v_text("OpenJDK 64-Bit Server VM")}, {"jvmVersion", v_text(version)}));
    add_event(c, "jdk.CPUInformation", FIELDS({"hwThreads", v_int(8)}));
    declare_event(c, "jdk.VirtualThreadPinned",
                  "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "
                  "stackTrace:jdk.types.StackTrace*");
    return with_waits(
        c, (struct waits){"jdk.VirtualThreadPinned", FRAME_LIST(PARK, IN_RATES), 8, .ms = ms});
}

Test(waits, pinning_is_judged_by_the_carriers_and_advised_by_the_release)
{
    expect_cause("pinned-threads", ARGS("Rates.current:22", "8 carriers", "Use a ReentrantLock"),
                 pinned_on("21.0.1+12", 260));
    expect_cause("pinned-threads", ARGS("synchronized does not"), pinned_on("25.0.1+8", 900));
    expect_healthy(pinned_on("21.0.1+12", 240));
}

Test(waits, the_worst_stretch_of_a_long_recording_is_judged)
{
    for (int64_t every_ms = 3000; every_ms <= 60000; every_ms *= 20) {
        struct chunk *c = chunk_begin((struct layout){.duration_ms = 600000});
        pose_as_hotspot(c, "20 ms");
        struct waits w = at_monitor(8, 2700);
        w.every_ms = every_ms;
        if (every_ms == 3000)
            expect_cause("lock-contention", ARGS("threads in the worst 30 s"), with_waits(c, w));
        else
            expect_healthy(with_waits(c, w));
    }
}

Test(waits, a_pools_time_is_split_and_each_site_has_its_figures)
{
    struct chunk *c = with_waits(only(at_monitor(4, 500)), for_work(4, 200));
    with_waits(c, (struct waits){"jdk.SocketRead", FRAME_LIST(CALLS_PEER, TASK), 4, 100,
                                 .target = "pay", .port = 443});
    add_sample(c, (struct sample){FRAMES(TASK), .thread = "exec-1", .times = 200});
    const char *path = save_chunks("a.jfr", c);
    cJSON *report = json_report(path);
    const cJSON *pool = json_row(report, "thread_time", "name", "exec-#"),
                *site = json_row(report, "waits", "kind", "socket-read");
    cr_assert(pool && site);
    cr_expect_eq(json_int(pool, "whole_ns"), 40000 * MS);
    cr_expect_eq(json_int(pool, "running_ns"), 2000 * MS);
    cr_expect_eq(json_int(pool, "lock_ns"), 20000 * MS);
    cr_expect_eq(json_int(pool, "io_ns"), 4000 * MS);
    cr_expect_eq(json_int(pool, "idle_ns"), 8000 * MS);
    cr_expect_eq(json_int(pool, "unseen_ns"), 6000 * MS);
    cr_expect_str_eq(json_text(site, "site"), "Http.get:7");
    cr_expect_str_eq(json_text(site, "on"), "pay:443");
    cr_expect_eq(json_int(site, "waits"), 40);
    cr_expect_eq(json_int(site, "longest_ns"), 100 * MS);
    cJSON_Delete(report);

    report = json_report("--from", "2.25s", "--to", "4s", path);
    cr_expect_eq(json_int(json_row(report, "waits", "kind", "lock"), "waited_ns"), 3000 * MS);
    cJSON_Delete(report);
    expect_exit(0, "mode=\"lock\"} 20\n", "-f", "prometheus", path);
}

Test(waits, a_waiting_service_gets_no_tables_from_a_few_samples_and_is_judged_by_a_gate)
{
    struct chunk *c = only(at_monitor(8, 800));
    add_leaves(c, "a/App.rare()V", 12, 0);
    const char *path = save_chunks("a.jfr", c);
    struct outcome outcome = run_command(path);
    cr_expect(strstr(outcome.out, "Waiting inside tasks") &&
              strstr(outcome.out, "only 12 samples"));
    cr_expect_null(strstr(outcome.out, "App.rare"), "%s", outcome.out);
    outcome_free(&outcome);
    expect_exit(0, "App.rare", "--profile", "cpu", path);
    expect_exit(4, "lock-contention", "--fail-on", "warning", path);
    expect_exit(0, "No warnings.", "--fail-on", "warning",
                save_chunks("b.jfr", only(for_work(8, 900))));
}

Test(waits, steady_waits_are_judged_alike_in_a_long_recording)
{
    struct chunk *c = chunk_begin((struct layout){.duration_ms = 100000});
    pose_as_hotspot(c, "20 ms");
    expect_healthy(
        with_waits(c, (struct waits){"jdk.SocketRead", FRAME_LIST(CALLS_PEER, TASK), 8, 3500,
                                     .target = "db", .port = 5432, .every_ms = 10000}));
}

Test(waits, a_wait_counts_from_the_start_of_its_chunk_and_a_park_needs_a_stack)
{
    struct chunk *c = jvm_chunk();
    const struct waits old = at_monitor(1, 3600500),
                       unknown = {"jdk.ThreadPark", NULL, 1, .ms = 9000};
    add_wait(c, &old, 0, -3600000);
    add_wait(c, &unknown, 0, 500);
    cJSON *report = json_report(save_chunks("a.jfr", c));
    cr_expect_eq(json_int(json_row(report, "thread_time", "name", "exec-#"), "lock_ns"), 500 * MS);
    cJSON_Delete(report);
}

#define NATIVE_READ "sun/nio/ch/SocketDispatcher.read0()I", READ
#define NATIVE_WRITE                                                                               \
    "sun/nio/ch/SocketDispatcher.write0()I", "java/net/Socket$SocketOutputStream.write()V"

/* Four threads and an acceptor are in native code throughout, so each round takes five periods. The
 * four are at `frames`, but in the first and the last round at `between`. */
static struct chunk *sampled_at(const char *const *frames, const char *const *between)
{
    struct chunk *c = jvm_chunk();
    add_setting(c, "jdk.NativeMethodSample", "period", "20 ms");
    const char *const *accepts = FRAME_LIST("sun/nio/ch/Net.accept()I", "com/shop/Door.run()V:3");
    /* In the order of the ids that the builder gives them. */
    const char *const threads[] = {"exec-1", "exec-4", "door", "exec-2", "exec-3"};
    for (int64_t i = 0; i < 500; i++)
        add_sample(c, (struct sample){i % 5 == 2          ? accepts
                                      : i < 5 || i >= 495 ? between
                                                          : frames,
                                      .event = "jdk.NativeMethodSample", .thread = threads[i % 5],
                                      .at_ms = 20 * i});
    return c;
}

static const char *const in_zlib[] = {"java/util/zip/Deflater.deflate()I", TASK, NULL};

Test(waits, calls_too_short_for_events_are_estimated_from_native_samples)
{
    const char *const *query = FRAME_LIST(NATIVE_READ, "com/shop/Items.query()V:8", TASK);
    /* 98 rounds of 100 ms, for each of the four. */
    expect_cause("slow-io",
                 ARGS("about 3.9 of the 4 threads of exec-#", "Items.query:8 from Orders.handle:12",
                      "an estimated 39 s", "peer was not recorded", "jdk.SocketRead to 0 ms"),
                 sampled_at(query, in_zlib));
    expect_cause("slow-io", ARGS("Wire.row:8"),
                 sampled_at(FRAME_LIST(NATIVE_READ, "com/shop/Wire.row()V:8", TASK),
                            FRAME_LIST(NATIVE_WRITE, "com/shop/Wire.row()V:7", TASK)));
    expect_cause("slow-io", ARGS("Audit.write:3", "path was not recorded"),
                 sampled_at(FRAME_LIST("java/io/FileOutputStream.write()V",
                                       "com/shop/Audit.write()V:3", TASK),
                            in_zlib));

    /* Long calls are sampled too, and must not count twice. */
    expect_cause(
        "slow-io", ARGS("36 s in 40 waits"),
        with_waits(sampled_at(query, in_zlib),
                   (struct waits){"jdk.SocketRead", query, 4, 900, .target = "db", .port = 5432}));
}

Test(waits, sampled_readers_that_wait_for_work_or_never_move_raise_nothing)
{
    const char *const *read = FRAME_LIST(NATIVE_READ, "com/shop/Wire.row()V:8", TASK),
                      *const *query = FRAME_LIST(NATIVE_READ, "com/shop/Items.query()V:8", TASK);
    expect_healthy(sampled_at(read, FRAME_LIST(NATIVE_WRITE, "com/shop/Wire.row()V:9", TASK)));
    expect_healthy(sampled_at(read, in_zlib));
    expect_healthy(sampled_at(query, query));
    expect_healthy(sampled_at(
        FRAME_LIST("java/io/FileInputStream.read()I", "java/io/BufferedInputStream.read()I", TASK),
        in_zlib));
}

#define TAKE PARK, "java/util/concurrent/LinkedBlockingQueue.take()V"

/* Every 100 ms one of five threads gets an item, after 400 ms. Its call then ends after `call_ms`.
 */
static struct chunk *taking(const char *const *frames, int64_t call_ms, int64_t address_step)
{
    struct chunk *c = jvm_chunk();
    const struct waits call = {"jdk.FileWrite", FRAME_LIST(TASK), .ms = call_ms};
    for (unsigned i = 0; i < 90; i++) {
        char name[16];
        snprintf(name, sizeof name, "exec-%u", i % 5);
        add_sample(c, (struct sample){frames, .event = "jdk.ThreadPark", .thread = name,
                                      .at_ms = 100 * (int64_t)i,
                                      .with = FIELDS({"duration", v_span(c, 400)},
                                                     {"address", v_int(4096 + address_step * i)})});
        add_wait(c, &call, i % 5, 100 * (int64_t)i + 400);
    }
    return c;
}

Test(waits, a_bare_queue_is_a_pool_if_its_takers_are_tasks_or_hand_items_over)
{
    const char *const *in_thread =
                          FRAME_LIST(TAKE, "com/shop/Db.save()V:4", "com/shop/Clerk.run()V:2"),
                      *const *in_task = FRAME_LIST(TAKE, "com/shop/Db.save()V:4", TASK),
                      *const *in_request =
                          FRAME_LIST(TAKE, "com/shop/Db.save()V:4",
                                     "jakarta/servlet/http/HttpServlet.service()V", POOL_ROOT);
    const char *const *words =
        ARGS("3.6 of the 5 threads", "a queue that they use as a pool", "Db.save:4");
    expect_cause("pool-exhausted", words, taking(in_thread, 99, 0));
    expect_cause("pool-exhausted", words, taking(in_request, 30, 0));
    expect_cause("pool-exhausted", words, with_waits(taking(in_task, 30, 0), for_work(5, 50)));

    /* Consumers, on threads of their own or of an executor; and a queue for each reply. */
    expect_healthy(taking(in_thread, 30, 0));
    expect_healthy(taking(in_task, 30, 0));
    expect_healthy(taking(FRAME_LIST(TAKE, "com/shop/Clerk.run()V:2", POOL_ROOT), 99, 0));
    expect_healthy(taking(in_request, 30, 64));
}

Test(waits, a_consumer_that_an_executor_runs_is_idle)
{
    const char *const *frames = FRAME_LIST(TAKE, "com/shop/App.lambda$main$0()V:2", POOL_ROOT);
    cJSON *report = json_report(save_chunks("a.jfr", taking(frames, 30, 0)));
    const cJSON *pool = json_row(report, "thread_time", "name", "exec-#");
    cr_expect_eq(json_int(pool, "idle_ns"), INT64_C(90) * 400 * 1000000);
    cr_expect_eq(json_int(pool, "lock_ns"), 0);
    cJSON_Delete(report);
}

Test(waits, a_deep_take_that_is_named_for_work_is_idle_only_on_a_thread_of_its_own)
{
#define PUMPING                                                                                    \
    TAKE, "com/shop/Events.pump()V:2", "com/shop/A.b()V", "com/shop/A.c()V", "com/shop/A.d()V"
    for (int is_task = 0; is_task < 2; is_task++) {
        const struct waits takes = {"jdk.ThreadPark",
                                    is_task ? FRAME_LIST(PUMPING, POOL_ROOT) : FRAME_LIST(PUMPING),
                                    4, .ms = 900};
        cJSON *report = json_report(save_chunks("a.jfr", only(takes)));
        cr_expect_eq(cJSON_GetArraySize(json_at(report, "waits")), is_task);
        cJSON_Delete(report);
    }
}

/* Each of five threads waits for the lock through four turns of 100 ms, and then has its own. */
static struct chunk *taking_turns(int64_t idle_ms)
{
    struct chunk *c = jvm_chunk();
    const struct waits lock = {"jdk.JavaMonitorEnter", FRAME_LIST("com/shop/Clerk.run()V:2"),
                               .ms = 400},
                       take = {"jdk.ThreadPark", FRAME_LIST(TAKE, "com/shop/Clerk.run()V:3"),
                               .ms = idle_ms};
    for (unsigned i = 0; i < 90; i++) {
        add_wait(c, &lock, i % 5, 100 * (int64_t)i);
        add_wait(c, &take, i % 5, 100 * (int64_t)i + 400);
    }
    return c;
}

Test(waits, a_lock_that_comes_free_when_work_arrives_is_no_contention)
{
    expect_healthy(taking_turns(99));
    expect_cause("lock-contention", ARGS("Clerk.run:2"), taking_turns(70));
}

Test(waits, a_semaphore_whose_permits_no_thread_holds_only_sets_a_loops_pace)
{
#define ACQUIRE PARK, "java/util/concurrent/Semaphore.acquire()V"
    struct waits permits = {"jdk.ThreadPark", FRAME_LIST(ACQUIRE, "com/shop/Mailer.run()V:2"), 4,
                            .ms = 990};
    expect_healthy(only(permits));
    permits.ms = 750;
    expect_cause("pool-exhausted", ARGS("Mailer.run:2"), only(permits));
    permits.ms = 990;
    permits.frames = FRAME_LIST(ACQUIRE, "com/shop/Mailer.send()V:5", "com/shop/Mailer.run()V:2");
    expect_healthy(only(permits));
    permits.frames = FRAME_LIST(ACQUIRE, TASK);
    expect_cause("pool-exhausted", ARGS("Unless it limits a rate"), only(permits));

    struct chunk *thread_for_each_task = jvm_chunk();
    permits.frames = FRAME_LIST(ACQUIRE, "com/shop/Mailer.run()V:2");
    for (unsigned i = 0; i < 40; i++)
        add_wait(thread_for_each_task, &permits, i, 200 * (int64_t)i);
    cJSON *report = json_report(save_chunks("a.jfr", thread_for_each_task));
    cr_expect_not_null(json_row(report, "waits", "kind", "permit"));
    cJSON_Delete(report);
}

Test(waits, a_fork_join_worker_that_parks_outside_a_task_is_idle)
{
    const char *const *frames = FRAME_LIST(PARK, "java/util/concurrent/ForkJoinPool.runWorker()V",
                                           "java/util/concurrent/ForkJoinWorkerThread.run()V");
    cJSON *report = json_report(save_chunks(
        "a.jfr", with_waits(only((struct waits){"jdk.ThreadPark", frames, 2, .ms = 500}),
                            at_monitor(2, 100))));
    cr_expect_eq(json_int(json_row(report, "thread_time", "name", "exec-#"), "idle_ns"),
                 INT64_C(10000000000));
    cJSON_Delete(report);
}

Test(waits, a_rule_whose_events_are_off_is_not_judged_and_the_report_says_so)
{
    struct chunk *c = only(for_work(8, 900));
    add_setting(c, "jdk.SocketRead", "enabled", "true");
    expect_exit(0, "", "--fail-on", "slow-io", save_chunks("a.jfr", c));
    c = only(for_work(8, 900));
    add_setting(c, "jdk.SocketRead", "enabled", "false");
    const char *path = save_chunks("a.jfr", c);
    expect_exit(0, "Not judged: slow-io (enable jdk.SocketRead)", path);
    expect_exit(4, "can't be judged", "--fail-on", "slow-io", path);

    c = chunk_begin((struct layout){0});
    pose_as_async_profiler(c, "cpu", "10000000");
    add_leaves(c, "a/App.work()V", 300, 0);
    expect_exit(0, "--jfrsync", save_chunks("a.jfr", c));
}
