/* Deadlocks, in thread dumps and in Datadog's events. */
#include "support/reports.h"

#include <criterion/criterion.h>

#define REPORT "\nFound one Java-level deadlock:\n=============================\n"
#define STACKS "\nJava stack information for the threads listed above:\n====================\n"
#define END "\nFound 1 deadlock.\n\n"
#define ON_MONITOR(thread, address, holder)                                                        \
    "\"" thread "\":\n  waiting to lock monitor 0x7f (object " address ", a com.bank.Account),\n"  \
    "  which is held by \"" holder "\"\n\n"
#define ON_LOCK(thread, address, holder)                                                           \
    "\"" thread "\":\n  waiting for ownable synchronizer " address                                 \
    ", (a java.util.concurrent.locks.ReentrantLock$NonfairSync),\n"                                \
    "  which is held by \"" holder "\"\n"
#define IN_CREDIT(thread)                                                                          \
    "\"" thread "\":\n\tat com.bank.Account.credit(Account.java:28)\n"                             \
    "\tat com.bank.Teller.pay(Teller.java:7)\n\tat java.lang.Thread.run(Thread.java:750)\n"
#define PARKED(thread, park)                                                                       \
    "\"" thread "\":\n\tat jdk.internal.misc.Unsafe.park(java.base@21/Native Method)\n"            \
    "\tat java.util.concurrent.locks.LockSupport." park "(java.base@21/LockSupport.java:221)\n"    \
    "\tat org.apache.catalina.Gate.enter(Gate.java:5)\n\tat com.bank.Vault.open(Vault.java:40)\n"
#define BLOCKED(address) "\"private\" #9\n\t- waiting to lock <" address "> (a com.bank.Account)\n"

#define MONITORS                                                                                   \
    REPORT ON_MONITOR("a", "0x1", "b") ON_MONITOR("b", "0x2", "a") STACKS IN_CREDIT("a")           \
        IN_CREDIT("b")
#define LOCKS(park)                                                                                \
    REPORT ON_LOCK("c", "0x3", "d") ON_LOCK("d", "0x4", "c") STACKS PARKED("c", "park")            \
        PARKED("d", park)

static struct chunk *with_dump(struct chunk *c, const char *text)
{
    declare_event(c, "jdk.ThreadDump", "result:java.lang.String");
    add_event(c, "jdk.ThreadDump",
              FIELDS({"startTime", v_time(c, 4000)}, {"result", v_text(text)}));
    return c;
}

static const char *dumped(const char *text)
{
    return save_chunks("a.jfr", with_dump(jvm_chunk(), text));
}

static void expect_message(const char *message, const char *path)
{
    cJSON *report = json_report(path);
    cr_expect_str_eq(json_text(json_row(report, "findings", "code", "deadlock"), "message"),
                     message);
    cJSON_Delete(report);
}

static const char *const of_monitors =
    "2 threads are stuck in a deadlock, which began some time before the thread dump at 4 s: "
    "\"a\" waits for a lock on Account in Account.credit:28 from Teller.pay:7; "
    "\"b\" waits for a lock on Account in Account.credit:28 from Teller.pay:7.";

Test(deadlocks, a_cycle_of_monitors_is_named_in_any_layout)
{
    for (uint64_t seed = 0; seed < 8; seed++)
        expect_message(of_monitors, save_chunks("a.jfr", with_dump(chunk_begin(random_layout(seed)),
                                                                   MONITORS END)));
}

Test(deadlocks, a_lock_of_the_jdk_is_named_with_the_line_of_the_user)
{
    expect_message(
        "2 threads are stuck in a deadlock, which began some time before the thread dump at 4 s: "
        "\"c\" waits for a lock on ReentrantLock in Vault.open:40 > Gate.enter; "
        "\"d\" waits for a lock on ReentrantLock in Vault.open:40 > Gate.enter.",
        dumped(LOCKS("park") END));
}

Test(deadlocks, a_thread_that_only_leads_to_the_cycle_is_not_named)
{
    expect_message(of_monitors,
                   dumped(REPORT ON_MONITOR("late", "0x1", "a") ON_MONITOR("a", "0x2", "b")
                              ON_MONITOR("b", "0x1", "a") STACKS PARKED("late", "parkNanos")
                                  IN_CREDIT("a") IN_CREDIT("b") END));
}

Test(deadlocks, cycles_and_the_threads_behind_them_are_counted)
{
    cJSON *report = json_report(dumped(BLOCKED("0x1") BLOCKED("0x2") BLOCKED("0x1") BLOCKED("0x10")
                                           MONITORS LOCKS("park") "\nFound 2 deadlocks.\n\n"));
    const cJSON *finding = json_row(report, "findings", "code", "deadlock");
    cr_expect_eq(json_int(finding, "figures.cycles"), 2);
    cr_expect_eq(json_int(finding, "figures.least_stuck_threads"), 3 + 2);
    cr_expect_eq(json_int(finding, "figures.cycle_threads"), 2 + 2);
    cJSON_Delete(report);
}

Test(deadlocks, threads_behind_a_cycle_are_not_said_to_be_in_it)
{
    const char *path = dumped(BLOCKED("0x1") BLOCKED("0x2") BLOCKED("0x1") BLOCKED("0x1")
                                  BLOCKED("0x1") MONITORS END);
    expect_exit(0, "\"2 threads are stuck in a deadlock,", "--json", path);
    expect_exit(0, "Teller.pay:7. At least 3 more threads wait for their locks.", "--json", path);
}

Test(deadlocks, blocked_threads_and_waits_that_will_time_out_are_none)
{
    expect_warnings("", dumped(BLOCKED("0x1") BLOCKED("0x2")));
    expect_warnings("", dumped("\"the deadlock detector\" #7\n"));
    expect_warnings("", dumped(LOCKS("parkNanos") END));
    expect_warnings("", dumped(""));
}

Test(deadlocks, one_is_kept_by_later_chunks_and_saved_profiles_but_not_by_a_time_filter)
{
    const char *path = save_chunks(
                   "a.jfr", with_dump(jvm_chunk(), MONITORS END),
                   with_dump(chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000}),
                             BLOCKED("0x1"))),
               *saved = scratch_path("a.jfrp");
    expect_exit(0, "", "-o", saved, path);
    expect_message(of_monitors, saved);
    expect_warnings("", "--to", "3s", path);
}

static void add_datadog_thread(struct chunk *c, int id, const char *name, const char *waiting)
{
    add_event(c, "datadog.DeadlockedThread",
              FIELDS({"startTime", v_time(c, 2000)}, {"id", v_int(7)}, {"threadId", v_int(id)},
                     {"threadName", v_text(name)}, {"lockName", v_text("com.bank.Account@1f")},
                     {"waitingFrame", v_text(waiting)}));
}

Test(deadlocks, datadog_reports_one_in_events)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "datadog.Deadlock", "id:long threadCount:int");
    declare_event(c, "datadog.DeadlockedThread",
                  "id:long threadId:long threadName:java.lang.String lockName:java.lang.String "
                  "lockingFrame:java.lang.String waitingFrame:java.lang.String");
    add_event(c, "datadog.Deadlock",
              FIELDS({"startTime", v_time(c, 2000)}, {"id", v_int(7)}, {"threadCount", v_int(3)}));
    add_datadog_thread(c, 1, "a", "com.bank.Account.credit#28");
    add_datadog_thread(c, 1, "a", "com.bank.Account.credit#28");
    add_datadog_thread(c, 2, "b", "jdk.internal.misc.Unsafe.park#-2");
    expect_message("At least 3 threads are stuck in or behind a deadlock, which began some time "
                   "before the check at 2 s: \"a\" waits for "
                   "a lock on Account; \"b\" waits for a lock on Account. The locks are taken in "
                   "Account.credit:28.",
                   save_chunks("a.jfr", c));
}
