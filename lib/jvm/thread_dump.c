/* After the stacks of all threads, a dump has a report like this for each cycle:
 *
 *     Found one Java-level deadlock:
 *     =============================
 *     "a":
 *       waiting to lock monitor 0x7f1bec02d940 (object 0xf24a6930, a com.shop.Account),
 *       which is held by "b"
 *     "b":
 *       waiting for ownable synchronizer 0xf24a6920, (a java.util.concurrent.locks.Reentrant...),
 *       which is held by "a"
 *
 *     Java stack information for the threads listed above:
 *     ===================================================
 *     "a":
 *             at com.shop.Account.credit(Account.java:28)
 *
 * It ends with "Found 1 deadlock." A report may start with threads that only lead to its cycle. */
#include "jvm/thread_dump.h"

#include "base/last_byte.h"
#include "base/unicode.h"

#define REPORT "\nFound one Java-level deadlock:"
#define STACKS "\nJava stack information for the threads listed above:"
#define THREAD "\n\""

enum { LAST_LINE_BYTES = 64, MOST_DIGITS = 12 };

static const char *find(struct jfrf_bytes text, const char *mark)
{
    return text.size ? memmem(text.bytes, text.size, mark, strlen(mark)) : NULL;
}

/* Returns what comes before the mark, and leaves what follows it. Without one, it takes all. */
static struct jfrf_bytes take_until(struct jfrf_bytes *text, const char *mark)
{
    const char *found = find(*text, mark);
    const struct jfrf_bytes taken = {text->bytes,
                                     found ? (size_t)(found - text->bytes) : text->size};
    const size_t used = taken.size + (found ? strlen(mark) : 0);
    *text = (struct jfrf_bytes){text->bytes + used, text->size - used};
    return taken;
}

static struct jfrf_bytes after(struct jfrf_bytes text, const char *mark)
{
    take_until(&text, mark);
    return text;
}

static struct jfrf_bytes before(struct jfrf_bytes text, const char *mark)
{
    return take_until(&text, mark);
}

static struct jfrf_bytes before_last(struct jfrf_bytes text, char mark)
{
    const char *found = jfrf_last_byte(text.bytes, mark, text.size);
    return (struct jfrf_bytes){text.bytes, found ? (size_t)(found - text.bytes) : 0};
}

static bool is_same(struct jfrf_bytes a, struct jfrf_bytes b)
{
    return a.size == b.size && (!a.size || !memcmp(a.bytes, b.bytes, a.size));
}

/* A name is not escaped, so it ends at the last quote of its line. */
static struct jfrf_bytes name_at(struct jfrf_bytes text)
{
    return before_last(before(text, "\n"), '"');
}

static struct jfrf_deadlocked_thread read_thread(struct jfrf_bytes entry, struct jfrf_bytes stack)
{
    const struct jfrf_bytes wait = before(after(entry, "\n"), "\n");
    struct jfrf_bytes lock = after(wait, "(object ");
    if (!lock.size)
        lock = after(wait, "synchronizer ");
    return (struct jfrf_deadlocked_thread){name_at(entry), before(after(lock, "a "), ")"),
                                           before(lock, ","), stack};
}

/* The holder of the last thread's lock is where the cycle starts. */
static struct jfrf_bytes last_holder(struct jfrf_bytes entries)
{
    struct jfrf_bytes entry = entries;
    while (entries.size)
        entry = take_until(&entries, THREAD);
    return name_at(after(entry, "which is held by \""));
}

/* The JVM also reports a cycle that a tryLock() is about to break by timing out. */
static bool will_time_out(struct jfrf_bytes stack)
{
    return find(stack, "java.util.concurrent.locks.LockSupport.parkNanos(");
}

/* Its length is 0 if it is no lasting cycle. */
static struct jfrf_lock_cycle read_cycle(struct jfrf_bytes report)
{
    struct jfrf_bytes entries = after(take_until(&report, STACKS), THREAD),
                      stacks = after(report, THREAD);
    const struct jfrf_bytes start = last_holder(entries);
    struct jfrf_lock_cycle cycle = {0};
    while (entries.size) {
        const struct jfrf_bytes entry = take_until(&entries, THREAD),
                                stack = take_until(&stacks, THREAD);
        if (!cycle.length && !is_same(name_at(entry), start))
            continue;
        if (will_time_out(stack))
            return (struct jfrf_lock_cycle){0};
        if (cycle.length < JFRF_KEPT_DEADLOCKED)
            cycle.threads[cycle.length] = read_thread(entry, stack);
        cycle.length++;
    }
    return cycle;
}

static bool is_lock_of(const struct jfrf_lock_cycle *cycle, struct jfrf_bytes address)
{
    for (size_t i = 0; i < JFRF_MIN(cycle->length, (size_t)JFRF_KEPT_DEADLOCKED); i++)
        if (address.size && is_same(cycle->threads[i].lock_address, address))
            return true;
    return false;
}

static size_t count_waiters(struct jfrf_bytes stacks, const struct jfrf_lock_cycle *cycle)
{
    static const char *const waits[] = {"\t- waiting to lock <", "\t- parking to wait for  <"};
    size_t count = 0;
    for (size_t i = 0; i < JFRF_COUNT(waits); i++)
        for (struct jfrf_bytes rest = after(stacks, waits[i]); rest.size;
             rest = after(rest, waits[i]))
            count += is_lock_of(cycle, take_until(&rest, ">"));
    return count;
}

struct jfrf_deadlocks jfrf_find_deadlocks(struct jfrf_bytes dump)
{
    struct jfrf_deadlocks found = {0};
    const size_t last = JFRF_MIN(dump.size, (size_t)LAST_LINE_BYTES);
    if (!last || !find((struct jfrf_bytes){dump.bytes + dump.size - last, last}, " deadlock"))
        return found;
    const struct jfrf_bytes stacks = take_until(&dump, REPORT);
    while (dump.size) {
        const struct jfrf_lock_cycle cycle = read_cycle(take_until(&dump, REPORT));
        if (!cycle.length)
            continue;
        size_t waiters = 0;
        if (!found.cycles++) {
            found.first = cycle;
            waiters = count_waiters(stacks, &cycle);
        }
        found.cycle_threads += cycle.length;
        found.stuck_threads += JFRF_MAX(waiters, cycle.length);
    }
    return found;
}

static int64_t number_at(struct jfrf_bytes text, size_t most_digits)
{
    int64_t number = 0;
    for (size_t i = 0; i < JFRF_MIN(text.size, most_digits) && jfrf_is_digit(text.bytes[i]); i++)
        number = number * 10 + (text.bytes[i] - '0');
    return number;
}

/* 1250 for "1.25ms", or -1. The JVM writes two decimals, after its locale's separator. */
static int64_t thousandths_at(struct jfrf_bytes text)
{
    size_t digits = 0;
    while (digits < text.size && jfrf_is_digit(text.bytes[digits]))
        digits++;
    if (!digits || digits > MOST_DIGITS || digits == text.size)
        return -1;
    const struct jfrf_bytes decimals = {text.bytes + digits + 1, text.size - digits - 1};
    return number_at(text, digits) * 1000 + number_at(decimals, 2) * 10;
}

/* As take_until() with a blank line and a quote, but several times as fast, for quotes are rare. */
static struct jfrf_bytes take_thread(struct jfrf_bytes *dump)
{
    const char *const start = dump->bytes, *const end = start + dump->size;
    const char *quote = memchr(start, '"', dump->size);
    while (quote && (quote - start < 2 || quote[-1] != '\n' || quote[-2] != '\n'))
        quote = memchr(quote + 1, '"', (size_t)(end - quote) - 1);
    const char *const next = quote ? quote + 1 : end;
    *dump = (struct jfrf_bytes){next, (size_t)(end - next)};
    return (struct jfrf_bytes){start, (size_t)((quote ? quote - 2 : end) - start)};
}

/* "name" #30 prio=5 cpu=0.26ms elapsed=8.05s tid=0x7f88 nid=10024 waiting on condition
 *    java.lang.Thread.State: WAITING (parking)
 *         at ... */
bool jfrf_next_dumped_thread(struct jfrf_bytes *dump, struct jfrf_dumped_thread *thread)
{
    while (dump->size) {
        struct jfrf_bytes entry = take_thread(dump);
        const struct jfrf_bytes header = take_until(&entry, "\n"), name = name_at(header),
                                rest = {header.bytes + name.size, header.size - name.size};
        const int64_t id = number_at(after(rest, "\" #"), MOST_DIGITS);
        if (!id || !find(entry, "\tat "))
            continue;
        *thread = (struct jfrf_dumped_thread){name, id, thousandths_at(after(rest, " cpu=")),
                                              thousandths_at(after(rest, " elapsed=")), entry};
        return true;
    }
    return false;
}

bool jfrf_dump_has(struct jfrf_bytes text, const char *words)
{
    return find(text, words);
}

struct jfrf_bytes jfrf_wanted_monitor(struct jfrf_bytes stack)
{
    return before(after(stack, "\t- waiting to lock <"), ">");
}

/* A thread in Object.wait() is listed as having locked the monitor that it has let go of. */
bool jfrf_holds_monitor(struct jfrf_bytes stack, struct jfrf_bytes address)
{
    if (is_same(before(after(stack, "\t- waiting on <"), ">"), address) ||
        is_same(before(after(stack, " in wait() <"), ">"), address))
        return false;
    while ((stack = after(stack, "\t- locked <")).size)
        if (is_same(take_until(&stack, ">"), address))
            return true;
    return false;
}

uint64_t jfrf_hash_dumped_stack(struct jfrf_bytes stack)
{
    uint64_t hash = 0;
    while (stack.size) {
        const struct jfrf_bytes line = take_until(&stack, "\n");
        if (line.size > 1 && line.bytes[1] == 'a')
            hash = XXH3_64bits_withSeed(line.bytes, line.size, hash);
    }
    return hash;
}

bool jfrf_parse_frame(struct jfrf_bytes text, struct jfrf_dumped_frame *frame)
{
    const bool has_source = find(text, "(");
    const struct jfrf_bytes name = take_until(&text, has_source ? "(" : "#"),
                            class_name = before_last(name, '.');
    if (!class_name.size)
        return false;
    *frame = (struct jfrf_dumped_frame){
        class_name,
        {name.bytes + class_name.size + 1, name.size - class_name.size - 1},
        (int32_t)number_at(has_source ? after(text, ":") : text, 9)};
    return true;
}

bool jfrf_next_dumped_frame(struct jfrf_bytes *stack, struct jfrf_dumped_frame *frame)
{
    while (stack->size)
        if (jfrf_parse_frame(after(take_until(stack, "\n"), "\tat "), frame))
            return true;
    return false;
}
