/* The deadlocks in the text of a thread dump. */
#include "fuzz/harness.h"
#include "jvm/thread_dump.h"

void make_seeds(void)
{
    static const char dump[] =
        "\"c\" #3\n\tat a.B.run(B.java:1)\n\t- waiting to lock <0x1> (a a.Lock)\n"
        "\"d\" #4\n\t- parking to wait for  <0x2> (a a.Sync)\n"
        "\nFound one Java-level deadlock:\n=====\n"
        "\"a\":\n  waiting to lock monitor 0x9 (object 0x1, a a.Lock),\n  which is held by \"b\"\n"
        "\"b\":\n  waiting for ownable synchronizer 0x2, (a a.Sync),\n  which is held by \"a\"\n"
        "\nJava stack information for the threads listed above:\n=====\n"
        "\"a\":\n\tat a.B.left(B.java:12)\n\tat a.B.run#3\n"
        "\"b\":\n\tat jdk.internal.misc.Unsafe.park(java.base@21/Native Method)\n"
        "\nFound 1 deadlock.\n";
    struct bytes bytes = {0};
    put_bytes(&bytes, dump, sizeof dump - 1);
    save_seed(&bytes);
}

static void check_within(struct jfrf_bytes part, struct jfrf_bytes whole)
{
    require(part.bytes >= whole.bytes && part.size <= whole.size &&
                (size_t)(part.bytes - whole.bytes) <= whole.size - part.size,
            "a span lies outside its text");
}

static void check_frames(struct jfrf_bytes stack)
{
    struct jfrf_dumped_frame frame;
    for (struct jfrf_bytes rest = stack; jfrf_next_dumped_frame(&rest, &frame);) {
        check_within(frame.class_name, stack);
        check_within(frame.method, stack);
        require(frame.line >= 0, "a negative line");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct jfrf_bytes dump = {(const char *)data, size};
    const struct jfrf_deadlocks found = jfrf_find_deadlocks(dump);
    require(!found.cycles == !found.first.length, "a cycle has no threads");
    require(found.stuck_threads >= found.first.length, "a cycle's threads are not stuck");
    for (size_t i = 0; i < found.first.length && i < JFRF_KEPT_DEADLOCKED; i++) {
        const struct jfrf_deadlocked_thread *thread = &found.first.threads[i];
        check_within(thread->name, dump);
        check_within(thread->lock_class, dump);
        check_within(thread->lock_address, dump);
        check_within(thread->stack, dump);
        check_frames(thread->stack);
    }
    check_frames(dump);
    return 0;
}
