#include "support/legacy_builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 16 };

static void put_utf(struct bytes *out, const char *text, size_t size)
{
    put_big_endian(out, size, 2);
    put_bytes(out, text, size);
}

static const char *put_quoted(struct bytes *out, const char *text, char closer)
{
    const char *end = strchr(text, closer);
    require(end, "no %c after %s", closer, text);
    if (closer == '\'') {
        put_utf(out, text, (size_t)(end - text));
    } else {
        put_big_endian(out, (uint64_t)(end - text), 4);
        for (; text < end; text++)
            put_big_endian(out, (uint8_t)*text, 2);
    }
    return end + 1;
}

static void put_values(struct bytes *out, const char *values)
{
    static const char widths[] = "BSIL";
    while (*values) {
        char kind = *values++, *end;
        const char *width = strchr(widths, kind);
        if (width) {
            put_big_endian(out, strtoull(values, &end, 0), 1U << (width - widths));
            values = end;
        } else if (kind != ' ') {
            require(kind == '\'' || kind == '<', "%c starts no value", kind);
            values = put_quoted(out, values, kind == '<' ? '>' : '\'');
        }
    }
}

static void move_bytes(struct bytes *out, struct bytes *in)
{
    if (in->size)
        put_bytes(out, in->data, in->size);
    bytes_free(in);
    *in = (struct bytes){0};
}

static void move_list(struct bytes *out, struct legacy_list *list)
{
    put_big_endian(out, list->count, 4);
    move_bytes(out, &list->items);
    list->count = 0;
}

static void move_record(struct bytes *out, unsigned id, struct bytes *payload)
{
    put_big_endian(out, payload->size + 8, 4);
    put_big_endian(out, id, 4);
    move_bytes(out, payload);
}

static void end_producer(struct legacy *l)
{
    if (!l->producers.count)
        return;
    move_list(&l->producers.items, &l->structs);
    move_list(&l->producers.items, &l->event_types);
    move_list(&l->producers.items, &l->pools);
}

void legacy_producer(struct legacy *l, const char *uri)
{
    end_producer(l);
    put_big_endian(&l->producers.items, ++l->producers.count, 4);
    put_values(&l->producers.items, "'Name' 'Description'");
    put_utf(&l->producers.items, uri, strlen(uri));
    put_values(&l->producers.items, "I1 'relation'");
}

unsigned legacy_struct(struct legacy *l, const char *fields)
{
    struct legacy_list list = {0};
    for (; *fields; list.count++) {
        size_t size = strcspn(fields, ":");
        require(fields[size], "%s has no data type", fields);
        put_utf(&list.items, fields, size);
        put_values(&list.items, "'Label' '' B0");
        char *end;
        put_big_endian(&list.items, strtoul(fields + size + 1, &end, 10), 1);
        put_big_endian(&list.items, *end == '/' ? strtoul(end + 1, &end, 10) : 0, 4);
        put_big_endian(&list.items, *end == '#' ? strtoul(end + 1, &end, 10) : 0, 4);
        put_big_endian(&list.items, 0, 4);
        fields = end + strspn(end, " ");
    }
    move_list(&l->structs.items, &list);
    return l->structs.count++;
}

void legacy_event_type(struct legacy *l, unsigned id, const char *path, unsigned flags,
                       const char *fields)
{
    struct bytes *out = &l->event_types.items;
    l->event_types.count++;
    put_big_endian(out, id, 4);
    put_values(out, "'Label' ''");
    put_utf(out, path, strlen(path));
    for (unsigned bit = 0; bit < 4; bit++)
        put_big_endian(out, flags >> bit & 1, 1);
    put_big_endian(out, legacy_struct(l, fields), 4);
    put_big_endian(out, 0, 4);
}

void legacy_pool(struct legacy *l, unsigned id, const char *name, unsigned key_type,
                 const char *fields)
{
    struct bytes *out = &l->pools.items;
    l->pools.count++;
    put_big_endian(out, id, 4);
    put_utf(out, name, strlen(name));
    put_values(out, "''");
    put_big_endian(out, key_type, 1);
    put_big_endian(out, legacy_struct(l, fields), 4);
}

void legacy_event(struct legacy *l, unsigned id, const char *values)
{
    struct bytes payload = {0};
    put_values(&payload, values);
    move_record(&l->events, id, &payload);
}

void legacy_checkpoint(struct legacy *l, int64_t ticks, const char *pools)
{
    struct bytes payload = {0};
    put_big_endian(&payload, (uint64_t)ticks, 8);
    put_big_endian(&payload, l->last_checkpoint, 8);
    put_values(&payload, pools);
    l->last_checkpoint = HEADER_SIZE + l->events.size;
    move_record(&l->events, 1, &payload);
}

void legacy_end(struct legacy *l, struct bytes *file)
{
    struct bytes metadata = {0};
    end_producer(l);
    move_list(&metadata, &l->producers);
    put_big_endian(&metadata, LEGACY_START_MS, 8);
    put_big_endian(&metadata, LEGACY_START_MS + 10000, 8);
    put_values(&metadata, "L0 L1000");
    put_big_endian(&metadata, l->last_checkpoint, 8);
    put_values(&metadata, "'en_US'");
    put_big_endian(&metadata, (uint32_t)l->zone_ms, 4);

    put_bytes(file, "FLR\0\0\0\0\x09", 8);
    put_big_endian(file, HEADER_SIZE + l->events.size, 8);
    move_bytes(file, &l->events);
    move_record(file, 0, &metadata);
    *l = (struct legacy){0};
}

void legacy_pose_as_hotspot(struct legacy *l)
{
    legacy_producer(l, "http://www.oracle.com/hotspot/jfr-info/");
    legacy_event_type(l, LEGACY_SETTING, "recordings/recording_setting", 0,
                      "period:7/3 name:12 id:5");

    legacy_producer(l, "http://www.oracle.com/hotspot/jvm/");
    legacy_struct(l, "method:8/32 line:5 bci:5 type:2/47");
    legacy_pool(l, 7, "Thread", 6, "name:11");
    legacy_pool(l, 8, "JavaThread", 8, "thread:6/7 allocInsideTla:8/1 group:6/31");
    legacy_pool(l, 9, "StackTrace", 8, "truncated:0 frames:15#0");
    legacy_pool(l, 10, "Class", 8, "loaderClass:8/10 name:8/33 modifiers:3");
    legacy_pool(l, 30, "VMThread", 8, "thread:6/7");
    legacy_pool(l, 31, "ThreadGroup", 6, "parent:6/31 name:11");
    legacy_pool(l, 32, "Method", 8, "class:8/10 name:8/33 signature:8/33 modifiers:3");
    legacy_pool(l, 33, "UTFConstant", 8, "utf8:11");
    legacy_pool(l, 34, "ThreadState", 4, "name:11");
    legacy_pool(l, 47, "FrameType", 2, "desc:11");
    legacy_event_type(l, LEGACY_SAMPLE, "vm/prof/execution_sample", 0,
                      "sampledThread:6/7 stackTrace:8/9 state:4/34");
    legacy_event_type(l, LEGACY_MONITOR_ENTER, "java/monitor_enter",
                      LEGACY_HAS_START | LEGACY_HAS_THREAD | LEGACY_HAS_STACK,
                      "klass:8/10 previousOwner:7/8");
}

void legacy_define_stack(struct legacy *l, int64_t ticks, const char *class_name)
{
    char pools[1024];
    (void)snprintf(pools, sizeof pools,
                   "I9 I1  L1 B0 I1 L1 I12 I3 B1 "
                   "I7 I1  I1 'main' "
                   "I8 I1  L9 I1 L0 I1 "
                   "I10 I1  L1 L0 L1 S1 "
                   "I31 I1  I1 I0 'workers' "
                   "I32 I1  L1 L1 L2 L3 S1 "
                   "I33 I3  L1 '%s' L2 'run' L3 '()V' "
                   "I34 I1  S2 'STATE_RUNNABLE' "
                   "I47 I2  B0 'Interpreted' B1 'JIT compiled'",
                   class_name);
    legacy_checkpoint(l, ticks, pools);
}

void legacy_example(struct bytes *file)
{
    struct legacy l = {0};
    legacy_pose_as_hotspot(&l);
    legacy_event(&l, LEGACY_SETTING, "L0 L10 <Method Profiling Sample> I101");
    legacy_event(&l, LEGACY_SAMPLE, "L100 I1 L1 S2");
    legacy_event(&l, LEGACY_SAMPLE, "L200 I1 L1 S2");
    legacy_define_stack(&l, 200, "a/First");
    legacy_event(&l, LEGACY_SAMPLE, "L201 I1 L1 S2");
    legacy_event(&l, LEGACY_MONITOR_ENTER, "L220 L190 I1 L1 L1 L9");
    legacy_define_stack(&l, 400, "a/Second");
    legacy_end(&l, file);
}
