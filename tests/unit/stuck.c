/* Threads that a dump shows in a wait which has not ended. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define AT(frame, line) "\tat " frame "(A.java:" #line ")\n"
#define STATE(state) "   java.lang.Thread.State: " state "\n"
#define JUC "java.util.concurrent."
#define PARKED STATE("WAITING (parking)") AT(JUC "locks.LockSupport.park", 1)
#define TAKING                                                                                     \
    PARKED AT(JUC "locks.AbstractQueuedSynchronizer$ConditionObject.await", 1)                     \
        AT(JUC "ArrayBlockingQueue.take", 1)
#define READING STATE("RUNNABLE") AT("java.net.SocketInputStream.socketRead0", 1)
#define WORKER AT(JUC "ThreadPoolExecutor.runWorker", 1) AT("java.lang.Thread.run", 1)
#define IN_ORDER AT("com.shop.Shop.order", 9) WORKER

#define IDLE TAKING AT(JUC "ThreadPoolExecutor.getTask", 1) WORKER
#define BORROWING TAKING AT("com.shop.Db.borrow", 4) IN_ORDER
#define AWAITING PARKED AT(JUC "FutureTask.get", 1) IN_ORDER
#define QUERYING READING AT("com.shop.Db.query", 8) IN_ORDER
#define BLOCKED                                                                                    \
    STATE("BLOCKED (on object monitor)")                                                           \
    AT("com.shop.Till.pay", 5) "\t- waiting to lock <0x1> (a com.shop.Till)\n" IN_ORDER
#define HOLDING AT("com.shop.Till.pay", 6) "\t- locked <0x1> (a com.shop.Till)\n" IN_ORDER

/* Threads exec-1 and up, and perhaps others of their pool. */
struct scene {
    const char *stack, *other;
    int threads;
    double gained_ms; /* of CPU time, from the first dump to the last */
    const char *threshold;
    int more_others;
    int fewer_at_first; /* which are then like the others */
};

static int64_t id_of(int thread)
{
    return 100 + thread;
}

static void add_dump(struct chunk *c, struct scene scene, int64_t at_ms, double cpu_ms)
{
    char text[16384] = "Full thread dump:\n";
    const int waiting = scene.threads - (at_ms ? 0 : scene.fewer_at_first);
    for (int i = 1; i <= scene.threads + !!scene.other + scene.more_others; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "\n\"exec-%d\" #%d prio=5 cpu=%.2fms elapsed=99.00s tid=0x1\n%s", i, (int)id_of(i),
                 cpu_ms + 0.1, i <= waiting ? scene.stack : scene.other);
    add_event(c, "jdk.ThreadDump",
              FIELDS({"startTime", v_time(c, at_ms)}, {"result", v_text(text)}));
}

static struct chunk *chunk_at(int64_t start_ms, struct scene scene)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + start_ms});
    pose_as_hotspot(c, "10 ms");
    declare_event(c, "jdk.ThreadDump", "result:java.lang.String");
    add_setting(c, "jdk.ThreadPark", "enabled", "true");
    add_setting(c, "jdk.ThreadPark", "threshold", scene.threshold ? scene.threshold : "20 ms");
    add_dump(c, scene, 0, 40);
    add_dump(c, scene, 9000, 40 + scene.gained_ms);
    return c;
}

#define SCENE(...) chunk_at(0, (struct scene){__VA_ARGS__})
#define RECORDED(...) save_chunks("a.jfr", SCENE(__VA_ARGS__))

static void expect_message(const char *code, const char *message, const char *path)
{
    cJSON *report = json_report(path);
    cr_expect_str_eq(json_text(json_row(report, "findings", "code", code), "message"), message);
    cJSON_Delete(report);
}

static const char *const of_leak =
    "In the last thread dump, 3 of the 3 threads of exec-# have been stuck for at least 9 s, "
    "waiting for a pool, at Db.borrow:4 from Shop.order:9.";

Test(stuck, three_threads_are_enough_and_two_are_not)
{
    expect_message("pool-exhausted", of_leak, RECORDED(BORROWING, .threads = 3));
    expect_warnings("", RECORDED(BORROWING, .threads = 2));
}

Test(stuck, the_holder_of_a_lock_is_named_unless_it_waits_for_work)
{
    expect_message("lock-contention",
                   "In the last thread dump, 3 of the 4 threads of exec-# have been stuck for at "
                   "least 9 s, waiting for a lock, at Till.pay:5 from Shop.order:9. Its holder, "
                   "\"exec-4\", is in a socket read, at Db.query:8 from Till.pay:6.",
                   RECORDED(BLOCKED, READING AT("com.shop.Db.query", 8) HOLDING, .threads = 3));
    expect_warnings("", RECORDED(BLOCKED, STATE("RUNNABLE") AT("sun.nio.ch.Net.accept", 1) HOLDING,
                                 .threads = 3));
}

Test(stuck, a_read_counts_only_in_a_client)
{
    expect_warnings("slow-io", RECORDED(QUERYING, .threads = 3));
    expect_warnings("", RECORDED(READING AT("com.shop.Http.readHeader", 8) IN_ORDER, .threads = 3));
    expect_warnings("slow-io",
                    RECORDED(READING AT("com.shop.Cards.authorize", 8) AT("com.shop.Shop.order", 9)
                                 AT("jakarta.servlet.http.HttpServlet.service", 1) WORKER,
                             .threads = 3));
}

#define LEADING(root) AT("com.shop.Cleaner.start", 3) root
#define AT_LOCK PARKED AT(JUC "locks.ReentrantLock.lock", 1)
#define ASLEEP STATE("TIMED_WAITING (sleeping)") AT("java.lang.Thread.sleep", 1)
#define OWN_THREAD AT("java.lang.Thread.run", 1)

static const char *behind_sleeper(const char *stack, const char *of_holder, int64_t slept_at_ms)
{
    struct chunk *c = SCENE(stack, of_holder, .threads = 3);
    declare_event(c, "jdk.ThreadSleep", "eventThread:java.lang.Thread*");
    add_event(c, "jdk.ThreadSleep",
              FIELDS({"startTime", v_time(c, slept_at_ms)},
                     {"eventThread", v_struct({"javaThreadId", v_int(id_of(4))})}));
    return save_chunks("a.jfr", c);
}

Test(stuck, threads_of_their_own_that_are_parked_behind_a_living_leader_stand_by)
{
    const char *const leader = ASLEEP LEADING(OWN_THREAD);
    expect_warnings("", behind_sleeper(AT_LOCK LEADING(OWN_THREAD), leader, 6100));
    expect_warnings("lock-contention", behind_sleeper(AT_LOCK LEADING(OWN_THREAD), leader, 5900));
    expect_warnings("lock-contention", behind_sleeper(AT_LOCK LEADING(WORKER), leader, 6100));
    expect_warnings(
        "lock-contention",
        behind_sleeper(STATE("BLOCKED (on object monitor)") LEADING(OWN_THREAD), leader, 6100));
}

Test(stuck, a_request_body_or_a_brokers_next_message_is_no_reply)
{
    expect_warnings("", RECORDED(READING AT("sun.net.httpserver.Request$ReadStream.read", 1)
                                     AT("com.shop.Upload.store", 8) AT("com.shop.Shop.order", 9) AT(
                                         "com.sun.net.httpserver.Filter$Chain.doFilter", 1) WORKER,
                                 .threads = 3));
#define JEDIS(call)                                                                                \
    READING AT("redis.clients.jedis.Connection.read", 1) AT("redis.clients.jedis.Jedis." call, 1)  \
        IN_ORDER
    expect_warnings("slow-io", RECORDED(JEDIS("get"), .threads = 3));
    expect_warnings("", RECORDED(JEDIS("xread"), .threads = 3));
}

Test(stuck, results_count_only_if_few_threads_work_on_them)
{
    expect_warnings("pool-exhausted", RECORDED(AWAITING, .threads = 3, .gained_ms = 50));
    expect_warnings("",
                    RECORDED(AWAITING, STATE("RUNNABLE") IN_ORDER, .threads = 3, .gained_ms = 50));
}

Test(stuck, tasks_that_wait_for_results_are_not_at_work)
{
#define JOINING                                                                                    \
    PARKED AT(JUC "CompletableFuture.join", 1) AT("com.shop.Shop.lambda$order$0", 7)               \
        AT(JUC "FutureTask.run", 1) WORKER
    expect_warnings("pool-exhausted", RECORDED(JOINING, .threads = 3));
    expect_warnings("pool-exhausted", RECORDED(AWAITING, JOINING, .threads = 3));
    expect_warnings("pool-exhausted",
                    RECORDED(AWAITING, TAKING AT("com.shop.Topic.next", 3) WORKER, .threads = 3));
}

Test(stuck, threads_that_wait_for_work_or_for_the_end_never_count)
{
    static const char *const stacks[] = {
        IDLE,
        TAKING AT("com.shop.Mailer.run", 3) AT("java.lang.Thread.run", 1),
        PARKED AT(JUC "Semaphore.acquire", 1) AT("com.shop.Mailer.run", 3) WORKER,
        PARKED AT(JUC "CompletableFuture.join", 1) AT("com.shop.App.awaitShutdown", 3) WORKER,
        PARKED AT(JUC "CountDownLatch.await", 1) IN_ORDER,
        STATE("WAITING (on object monitor)") AT("java.lang.Thread.join", 1) IN_ORDER,
        STATE("TIMED_WAITING (sleeping)") AT("java.lang.Thread.sleep", 1) IN_ORDER,
        STATE("BLOCKED (on object monitor)") AT("jdk.jfr.internal.PlatformRecorder.stop", 1),
    };
    for (size_t i = 0; i < sizeof stacks / sizeof *stacks; i++)
        expect_warnings("", RECORDED(stacks[i], .threads = 4));
}

Test(stuck, threads_that_may_go_through_unrecorded_waits_do_not_count)
{
    expect_warnings("pool-exhausted", RECORDED(BORROWING, IDLE, .threads = 3, .gained_ms = 4));
    expect_warnings("", RECORDED(BORROWING, IDLE, .threads = 3, .gained_ms = 5));
    expect_warnings("",
                    RECORDED(BORROWING, IDLE, .threads = 3, .gained_ms = 4, .threshold = "1 s"));
    expect_warnings("", RECORDED(QUERYING, .threads = 3, .gained_ms = 5));
}

/* They use enough CPU to go through short waits only. */
#define IN_LINE(stack, ...) SCENE(stack, IDLE, .gained_ms = 50, __VA_ARGS__)
#define expect_in_line(codes, ...)                                                                 \
    expect_warnings(codes, save_chunks("a.jfr", IN_LINE(__VA_ARGS__)))

Test(stuck, short_waits_count_if_half_of_a_pool_stands_in_line_in_two_dumps)
{
    expect_message(
        "pool-exhausted",
        "In the last thread dump, 6 of the 8 threads of exec-# are waiting for a pool, at "
        "Db.borrow:4 from Shop.order:9. In a dump 9 s earlier, 4 waited there. The tables have "
        "only the waits that were long enough to be recorded.",
        save_chunks("a.jfr",
                    IN_LINE(BORROWING, .threads = 6, .more_others = 1, .fewer_at_first = 2)));
    expect_in_line("lock-contention", BLOCKED, .threads = 4, .more_others = 3);
    expect_in_line("", BLOCKED, .threads = 4, .more_others = 4);
    expect_in_line("", BORROWING, .threads = 4, .more_others = 1, .fewer_at_first = 1);
    expect_in_line("", BORROWING, .threads = 10, .more_others = 2, .fewer_at_first = 4);
    expect_in_line("", PARKED AT(JUC "Semaphore.acquire", 1) AT("com.shop.Limit.pass", 2) IN_ORDER,
                   .threads = 6, .more_others = 1);
    expect_in_line("", QUERYING, .threads = 6);
}

/* A server's pool also has threads that accept and select. */
Test(stuck, four_fifths_of_a_pool_are_at_a_standstill)
{
    for (int others = 2; others <= 3; others++)
        expect_in_line(others == 2 ? "pool-exhausted" : "", BORROWING, .threads = 8,
                       .more_others = others - 1, .fewer_at_first = 8);
}

/* The only dump finds threads in line that have just left an event, each of 21 ms. */
static const char *in_one_dump(int others, int waits, double machine_share)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "jdk.ThreadDump", "result:java.lang.String");
    add_dump(c, (struct scene){BLOCKED, IDLE, 8, .more_others = others - 1}, 9000, 50);
    add_event(c, "jdk.CPULoad",
              FIELDS({"startTime", v_time(c, 5000)}, {"jvmUser", v_real(machine_share)},
                     {"machineTotal", v_real(machine_share)}));
    for (int i = 0; i < waits; i++) {
        char name[16];
        snprintf(name, sizeof name, "exec-%d", i % 8 + 1);
        add_event(
            c, "jdk.JavaMonitorEnter",
            FIELDS({"startTime", v_time(c, 8000)}, {"duration", v_span(c, 21)},
                   {"eventThread", v_struct({"javaName", v_text(name)},
                                            {"javaThreadId", v_int(id_of(i % 8 + 1))})},
                   {"stackTrace",
                    v_stack(c, FRAME_LIST("com/shop/Till.pay()V:5", "com/shop/Shop.order()V:9"),
                            false)}));
    }
    return save_chunks("a.jfr", c);
}

Test(stuck, one_dump_needs_more_of_the_pool_some_events_and_a_machine_with_room)
{
    expect_message(
        "lock-contention",
        "In the last thread dump, 8 of the 10 threads of exec-# are waiting for a lock, at "
        "Till.pay:5 from Shop.order:9. The JVM recorded 20 waits there. The tables have only the "
        "waits that were long enough to be recorded.",
        in_one_dump(2, 20, 0.8));
    expect_warnings("", in_one_dump(3, 20, 0.8));
    expect_warnings("", in_one_dump(2, 19, 0.8));
    expect_warnings("", in_one_dump(2, 20, 0.95));
}

Test(stuck, two_dumps_count_for_nothing_where_events_cover_the_time)
{
    for (int64_t idle_ms = 6000; idle_ms <= 7000; idle_ms += 1000) {
        struct chunk *c = IN_LINE(BORROWING, .threads = 4, .more_others = 1);
        for (int i = 1; i <= 6; i++) {
            char name[16];
            snprintf(name, sizeof name, "exec-%d", i);
            add_sample(
                c, (struct sample){FRAMES("java/util/concurrent/locks/LockSupport.park()V:1",
                                          "java/util/concurrent/ThreadPoolExecutor.getTask()V:1"),
                                   .event = "jdk.ThreadPark", .thread = name,
                                   .with = FIELDS({"duration", v_span(c, idle_ms)})});
        }
        expect_warnings(idle_ms == 6000 ? "pool-exhausted" : "", save_chunks("a.jfr", c));
    }
}

Test(stuck, a_time_is_claimed_only_as_far_as_cpu_time_proves_it)
{
    expect_message("pool-exhausted",
                   "In the last thread dump, 3 of the 3 threads of exec-# have been stuck for at "
                   "least 7 s, waiting for a pool, at Db.borrow:4 from Shop.order:9.",
                   RECORDED(BORROWING, .threads = 3, .gained_ms = 1));
    expect_message(
        "pool-exhausted",
        "In the last thread dump, 3 of the 3 threads of exec-# are stuck, with no CPU sample "
        "or finished wait recorded for 9 s, waiting for a pool, at Db.borrow:4 from "
        "Shop.order:9.",
        RECORDED(BORROWING, .threads = 3, .gained_ms = 50));
}

/* A millisecond of CPU time takes two seconds off the nine, as above. */
Test(stuck, fractions_of_a_millisecond_of_cpu_time_count)
{
    cJSON *report = json_report(RECORDED(BORROWING, .threads = 3, .gained_ms = 0.5));
    const cJSON *finding = json_row(report, "findings", "code", "pool-exhausted");
    cr_expect_eq(json_int(finding, "figures.least_stuck_ns"), 8000 * MS);
    cJSON_Delete(report);
}

static const char *sampled_at(int64_t at_ms)
{
    struct chunk *c = SCENE(BORROWING, .threads = 3, .gained_ms = 50);
    add_event(c, "jdk.ExecutionSample",
              FIELDS({"startTime", v_time(c, at_ms)},
                     {"sampledThread", v_struct({"javaName", v_text("exec-1")},
                                                {"javaThreadId", v_int(id_of(1))})}));
    return save_chunks("a.jfr", c);
}

Test(stuck, they_must_have_shown_no_life_for_three_seconds)
{
    expect_warnings("pool-exhausted", sampled_at(5900));
    expect_warnings("", sampled_at(6100));
}

Test(stuck, a_saved_profile_keeps_them_and_a_later_dump_clears_them)
{
    const char *saved = scratch_path("a.jfrp");
    expect_exit(0, "", "-o", saved, RECORDED(BORROWING, .threads = 3));
    expect_message("pool-exhausted", of_leak, saved);
    expect_warnings("", save_chunks("a.jfr", SCENE(BORROWING, .threads = 3),
                                    chunk_at(10000, (struct scene){BORROWING, .threads = 1})));
}
