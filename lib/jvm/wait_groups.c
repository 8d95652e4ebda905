#include "jvm/wait_groups.h"

#include "events/event_rows.h"
#include "jvm/chunk_times.h"
#include "request/idle.h"

static const struct wait_event {
    const char *name;
    enum jfrf_wait_kind kind; /* unless the stack tells */
    enum jfrf_wait_kind (*kind_by_stack)(const struct jfrf_site_finder *finder);
    const char *target;
    enum jfrf_role role;
} events[] = {
    {"jdk.JavaMonitorEnter", JFRF_LOCK_WAIT, NULL, "monitorClass", JFRF_AS_CLASS},
    {"jdk.ThreadPark", JFRF_OTHER_WAIT, jfrf_kind_of_park, "parkedClass", JFRF_AS_CLASS},
    {"jdk.JavaMonitorWait", JFRF_WORK_WAIT, jfrf_kind_of_object_wait, "monitorClass",
     JFRF_AS_CLASS},
    {"jdk.ThreadSleep", JFRF_SLEEP, NULL, "", JFRF_AS_NAME},
    {"jdk.SocketRead", JFRF_SOCKET_READ, NULL, "host", JFRF_AS_NAME},
    {"jdk.SocketWrite", JFRF_SOCKET_WRITE, NULL, "host", JFRF_AS_NAME},
    {"jdk.FileRead", JFRF_FILE_ACCESS, NULL, "path", JFRF_AS_NAME},
    {"jdk.FileWrite", JFRF_FILE_ACCESS, NULL, "path", JFRF_AS_NAME},
    {"jdk.FileForce", JFRF_FILE_ACCESS, NULL, "path", JFRF_AS_NAME},
    {"jdk.VirtualThreadPinned", JFRF_PINNED_WAIT, NULL, "pinnedReason", JFRF_AS_NAME},
};

struct reader {
    struct jfrf_open_chunk *open;
    uint32_t event;
    struct jfrf_event_rows rows;
    const struct jfrf_field *start, *duration, *stack, *thread, *target, *address, *port, *timeout;
};

static const struct jfrf_field *need(struct reader *r, const char *name)
{
    return jfrf_event_rows_need(&r->rows, jfrf_field_named(r->rows.type, name));
}

/* False if there are no such events. Otherwise the caller releases the rows. */
static bool start(struct reader *r, struct jfrf_open_chunk *open, uint32_t event, bool with_keys)
{
    const struct jfrf_type *type = jfrf_type_named(&open->chunk.types, events[event].name);
    const jfrf_ids *offsets = &jfrf_contents_of(&open->chunk, type)->events;
    if (!offsets->count)
        return false;
    *r = (struct reader){open, event, .rows = {&open->chunk, .type = type}};
    r->start = need(r, "startTime");
    r->duration = need(r, "duration");
    r->stack = need(r, "stackTrace");
    r->thread = need(r, "eventThread");
    if (with_keys) {
        r->target = need(r, events[event].target);
        r->port = need(r, "port");
        r->address = need(r, "address");
        r->timeout = need(r, r->port ? "timeout" : NULL);
    }
    jfrf_event_rows_start(&r->rows, offsets);
    return true;
}

/* A wait can be far older than the chunks that a dump has, so it counts from its chunk's start. */
static struct jfrf_window time_of(struct reader *r, size_t row)
{
    struct jfrf_chunk *chunk = &r->open->chunk;
    const int64_t start_ns = jfrf_value_ns(chunk, jfrf_row_value(&r->rows, row, r->start)),
                  length_ns = jfrf_value_ns(chunk, jfrf_row_value(&r->rows, row, r->duration));
    int64_t end_ns;
    if (__builtin_add_overflow(start_ns, length_ns, &end_ns))
        end_ns = start_ns;
    return (struct jfrf_window){JFRF_MAX(start_ns, jfrf_time_of_chunk(r->open).from_ns),
                                JFRF_MIN(end_ns, r->open->window.to_ns)};
}

static uint32_t target_of(struct reader *r, size_t row)
{
    struct jfrf_open_chunk *open = r->open;
    const struct jfrf_value target = jfrf_row_value(&r->rows, row, r->target);
    if (!r->port)
        return r->target ? jfrf_resolve_as(&open->resolver, target, events[r->event].role) : 0;
    struct jfrf_buffer *peer = jfrf_buffer_reset(&open->text);
    jfrf_value_text(&open->chunk, target, peer);
    if (!peer->count)
        jfrf_value_text(&open->chunk, jfrf_row_value(&r->rows, row, r->address), peer);
    jfrf_putf(peer, ":%d",
              (int)jfrf_value_integer(&open->chunk, jfrf_row_value(&r->rows, row, r->port)));
    return jfrf_add_name(open->symbols, jfrf_buffer_bytes(peer));
}

static void classify(struct jfrf_site_finder *finder, struct jfrf_wait_stack *stack)
{
    const struct wait_event *event = &events[stack->key.event];
    jfrf_read_stack(finder, stack->key.handle);
    stack->kind = event->kind_by_stack ? event->kind_by_stack(finder) : event->kind;
    stack->reads_in_loop = stack->kind == JFRF_SOCKET_READ && jfrf_reads_in_loop(finder);
    if (event->kind_by_stack == jfrf_kind_of_park &&
        (stack->kind == JFRF_WORK_WAIT || stack->kind == JFRF_OTHER_WAIT)) {
        stack->fetches_task = jfrf_is_between_tasks(finder->open->symbols, finder->frames.items,
                                                    finder->frames.count);
        stack->take = stack->fetches_task ? JFRF_NO_TAKE : jfrf_take_of(finder);
    }
    if (jfrf_class_of(stack) != JFRF_IDLE_CLASS)
        stack->site = jfrf_site_of_wait(finder, stack->kind);
    if (stack->kind == JFRF_SOCKET_READ && jfrf_awaits_messages(finder, stack->site))
        stack->kind = JFRF_WORK_WAIT;
}

/* JFRF_NONE if memory has run out. */
static uint32_t stack_of(struct jfrf_wait_groups *waits, struct reader *r, size_t row)
{
    const size_t known = waits->stacks.count;
    const struct jfrf_wait_stack wanted = {
        .key = {r->event, jfrf_stack_handle(r->open, jfrf_row_value(&r->rows, row, r->stack))}};
    const uint32_t id = JFRF_FIND_OR_ADD(r->open->chunk.context, waits->stacks, &wanted.key);
    if (id == known)
        classify(waits->sites, &waits->stacks.items[id]);
    return id;
}

static uint32_t thread_of(struct reader *r, size_t row)
{
    return jfrf_resolve_as(&r->open->resolver, jfrf_row_value(&r->rows, row, r->thread),
                           JFRF_AS_THREAD);
}

static void add_to_group(struct jfrf_wait_groups *waits, struct jfrf_wait_group more)
{
    jfrf_amount_add(&waits->stacks.items[more.key.stack].amount, more.amount);
    const uint32_t at =
        JFRF_FIND_OR_ADD(waits->sites->open->chunk.context, waits->groups, &more.key);
    if (at == JFRF_NONE)
        return;
    struct jfrf_wait_group *group = &waits->groups.items[at];
    group->time = group->amount.count ? jfrf_window_around(group->time, more.time) : more.time;
    jfrf_amount_add(&group->amount, more.amount);
}

/* A collection moves the queue, so only one take and the next are compared. */
static void note_queue(struct jfrf_wait_stack *stack, uint64_t address, uint32_t thread)
{
    if (address && address == stack->queue.address) {
        stack->queue.repeats++;
        stack->queue.is_shared |= thread != stack->queue.thread;
    }
    stack->queue.address = address;
    stack->queue.thread = thread;
}

/* The JVM's timers count whole milliseconds. */
static bool has_timed_out(struct reader *r, size_t row)
{
    struct jfrf_chunk *chunk = &r->open->chunk;
    const int64_t timeout_ns = jfrf_value_ns(chunk, jfrf_row_value(&r->rows, row, r->timeout));
    return timeout_ns > 0 && jfrf_value_ns(chunk, jfrf_row_value(&r->rows, row, r->duration)) >=
                                 timeout_ns - JFRF_MILLISECOND;
}

static void add_wait(struct jfrf_wait_groups *waits, struct reader *r, size_t row)
{
    const struct jfrf_window time = time_of(r, row);
    const jfrf_amount amount = {1, jfrf_length_of(time)};
    const uint32_t id = amount.weight ? stack_of(waits, r, row) : JFRF_NONE;
    if (id == JFRF_NONE || waits->stacks.items[id].kind == JFRF_NO_WAIT)
        return;
    struct jfrf_wait_stack *stack = &waits->stacks.items[id];
    stack->longest_ns = JFRF_MAX(stack->longest_ns, amount.weight);
    const uint32_t thread = thread_of(r, row),
                   target = stack->kind == JFRF_WORK_WAIT ? 0 : target_of(r, row);
    stack->timeouts += r->timeout && has_timed_out(r, row);
    if (stack->take)
        note_queue(stack, jfrf_row_value(&r->rows, row, r->address).bits, thread);
    add_to_group(waits, (struct jfrf_wait_group){{id, thread, target}, amount, time});
}

void jfrf_add_sampled_wait(struct jfrf_wait_groups *waits, struct jfrf_wait_stack stack,
                           uint32_t thread, int64_t time_ns, uint64_t ns)
{
    const size_t known = waits->stacks.count;
    stack.key.event = JFRF_COUNT(events);
    const uint32_t id =
        JFRF_FIND_OR_ADD(waits->sites->open->chunk.context, waits->stacks, &stack.key);
    if (id == known)
        waits->stacks.items[id] = stack;
    if (id != JFRF_NONE)
        add_to_group(waits, (struct jfrf_wait_group){{id, thread, 0}, {1, ns}, {time_ns, time_ns}});
}

/* A client waits for a reply, and a server or a subscriber for work. Only a server can be the peer
 * of several threads; and a server's own peers each have a port of their own, from the range that
 * systems hand out. */
struct peer {
    uint32_t key;
    uint32_t thread; /* the first that read from it */
    bool is_shared;
};

struct peers_of_stack {
    uint64_t shared_ns;
    uint32_t first;
    bool are_several, has_fixed_port, has_subscriber;
};

static bool has_fixed_port(const char *peer)
{
    enum { FIRST_EPHEMERAL_PORT = 32768 };
    const char *colon = strrchr(peer, ':');
    return colon && strtol(colon + 1, NULL, 10) < FIRST_EPHEMERAL_PORT;
}

static bool is_subscriber(const struct jfrf_symbols *symbols, uint32_t thread)
{
    enum { LONGEST_NAME = 256 }; /* this bounds the work on a group */
    const struct jfrf_bytes name =
        jfrf_interned_at(&symbols->names, jfrf_thread_name(symbols, thread));
    return name.size <= LONGEST_NAME && strcasestr(name.bytes, "subscri");
}

static void find_idle_reads(struct jfrf_wait_groups *waits)
{
    const struct jfrf_symbols *symbols = waits->sites->open->symbols;
    struct jfrf_context *context = symbols->context;
    JFRF_TABLE(struct peer) peers = {0};
    JFRF_ARRAY(struct peers_of_stack) of_stacks = {0};
    JFRF_EACH(group, waits->groups) {
        const size_t known = peers.count;
        const uint32_t id = waits->stacks.items[group->key.stack].kind == JFRF_SOCKET_READ
                                ? JFRF_FIND_OR_ADD(context, peers, &group->key.target)
                                : JFRF_NONE;
        if (id == known)
            peers.items[id].thread = group->key.thread;
        else if (id != JFRF_NONE)
            peers.items[id].is_shared |= peers.items[id].thread != group->key.thread;
    }
    if (peers.count && JFRF_EXTEND(context, of_stacks, waits->stacks.count) && of_stacks.items) {
        JFRF_EACH(group, waits->groups) {
            const uint32_t id = JFRF_FIND(context, peers, &group->key.target);
            struct peers_of_stack *of = &of_stacks.items[group->key.stack];
            if (id != JFRF_NONE && peers.items[id].is_shared)
                of->shared_ns = jfrf_add_weights(of->shared_ns, group->amount.weight);
            of->first = of->first ? of->first : group->key.target;
            of->are_several |= of->first != group->key.target;
            of->has_fixed_port |= has_fixed_port(jfrf_name_at(symbols, group->key.target));
            of->has_subscriber |= waits->stacks.items[group->key.stack].reads_in_loop &&
                                  is_subscriber(symbols, group->key.thread);
        }
    }
    for (size_t i = 0; i < of_stacks.count; i++) {
        struct jfrf_wait_stack *stack = &waits->stacks.items[i];
        const struct peers_of_stack *of = &of_stacks.items[i];
        stack->has_shared_peer = of->shared_ns > stack->amount.weight / 2;
        const bool polls = stack->reads_in_loop && stack->timeouts > stack->amount.count / 2;
        const bool has_own_peer =
            !stack->has_shared_peer &&
            (stack->reads_in_loop || (of->are_several && !of->has_fixed_port));
        if (stack->kind == JFRF_SOCKET_READ && (polls || has_own_peer || of->has_subscriber))
            stack->kind = JFRF_WORK_WAIT;
    }
    JFRF_TABLE_RELEASE(context, peers);
    JFRF_RELEASE(context, of_stacks);
}

void jfrf_read_waits(struct jfrf_wait_groups *waits)
{
    struct reader r;
    for (uint32_t event = 0; event < JFRF_COUNT(events); event++) {
        if (!start(&r, waits->sites->open, event, true))
            continue;
        while (jfrf_event_rows_next(&r.rows))
            for (size_t row = 0; row < r.rows.count; row++)
                add_wait(waits, &r, row);
        jfrf_event_rows_release(&r.rows);
    }
    find_idle_reads(waits);
}

void jfrf_visit_waits(struct jfrf_wait_groups *waits,
                      bool (*wanted)(const struct jfrf_wait_stack *stack),
                      void (*visit)(void *data, const struct jfrf_wait_stack *stack,
                                    uint32_t thread, struct jfrf_window time),
                      void *data)
{
    unsigned types = 0;
    JFRF_EACH(stack, waits->stacks)
        types |= (unsigned)wanted(stack) << stack->key.event;
    struct reader r;
    for (uint32_t event = 0; event < JFRF_COUNT(events); event++) {
        if (!(types >> event & 1) || !start(&r, waits->sites->open, event, false))
            continue;
        while (jfrf_event_rows_next(&r.rows)) {
            for (size_t row = 0; row < r.rows.count; row++) {
                /* As in the first pass, so no stack is new, and the table does not move. */
                const struct jfrf_window time = time_of(&r, row);
                const uint32_t id = jfrf_length_of(time) ? stack_of(waits, &r, row) : JFRF_NONE;
                if (id != JFRF_NONE && wanted(&waits->stacks.items[id]))
                    visit(data, &waits->stacks.items[id], thread_of(&r, row), time);
            }
        }
        jfrf_event_rows_release(&r.rows);
    }
}

const char *jfrf_event_of_wait(const struct jfrf_wait_stack *stack)
{
    return events[stack->key.event].name;
}

void jfrf_wait_groups_release(struct jfrf_wait_groups *waits)
{
    struct jfrf_context *context = waits->sites->open->chunk.context;
    JFRF_TABLE_RELEASE(context, waits->stacks);
    JFRF_TABLE_RELEASE(context, waits->groups);
}
