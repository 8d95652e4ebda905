/* Stacks, samples and settings, as JVMs and profilers write them. */
#include "support/builder_internal.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

struct value v_method(struct chunk *c, const char *method)
{
    if (*method == '?')
        return v_missing();
    const char *descriptor = strrchr(method, '(');
    require(descriptor, "%s has no descriptor", method);
    const char *dot = memrchr(method, '.', (size_t)(descriptor - method));
    const char *name = dot ? dot + 1 : method;
    struct value owner = v_sized_text(method, dot ? (size_t)(dot - method) : 0);
    return intern_constant(
        c, "jdk.types.Method",
        v_struct({"type", v_struct({"name", owner})},
                 {"name", v_sized_text(name, (size_t)(descriptor - name))},
                 {"descriptor", v_sized_text(descriptor, strcspn(descriptor, ":@"))}));
}

static int64_t number_after(const char *text, char mark, int64_t otherwise)
{
    const char *found = strchr(text, mark);
    return found ? strtoll(found + 1, NULL, 10) : otherwise;
}

struct frame_fields {
    struct named_value list[5];
};

static struct frame_fields parse_frame(struct chunk *c, const char *frame)
{
    size_t length = strlen(frame);
    struct value type = v_text("JIT compiled");
    const char *bracket = strrchr(frame, '[');
    if (bracket && frame[length - 1] == ']') {
        type = bracket[1] == ']' ? v_missing() : v_sized_text(bracket + 1, strlen(bracket) - 2);
        length = (size_t)(bracket - frame);
    }
    char *method = strndup(frame, length);
    require(method, "out of memory");
    const char *descriptor = strrchr(method, '(');
    const char *position = descriptor ? descriptor : method;
    struct frame_fields fields = {{
        {"method", v_method(c, method)},
        {"lineNumber", v_int(number_after(position, ':', -1))},
        {"bytecodeIndex", v_int(number_after(position, '@', 0))},
        {"type", type},
    }};
    free(method);
    return fields;
}

struct value v_stack(struct chunk *c, const char *const *frames, bool truncated)
{
    if (!frames)
        return v_null();
    size_t depth = 0;
    while (frames[depth])
        depth++;
    struct frame_fields *fields = calloc(depth + 1, sizeof *fields);
    struct value *values = calloc(depth + 1, sizeof *values);
    require(fields && values, "out of memory");
    for (size_t i = 0; i < depth; i++) {
        fields[i] = parse_frame(c, frames[i]);
        values[i] = (struct value){.kind = IS_STRUCT, .data = fields[i].list};
    }
    struct value stack = intern_constant(
        c, "jdk.types.StackTrace",
        v_struct({"truncated", v_int(truncated)}, {"frames", v_array(values, depth)}));
    free(values);
    free(fields);
    return stack;
}

struct value v_thread(struct chunk *c, const char *name)
{
    struct value id = v_int(crc32_z(0, (const Bytef *)name, strlen(name)) >> 8);
    return intern_constant(c, "java.lang.Thread",
                           v_struct({"osName", v_text(name)}, {"osThreadId", id},
                                    {"javaName", v_text(name)}, {"javaThreadId", id}));
}

void add_sample(struct chunk *c, struct sample sample)
{
    const char *event = sample.event ? sample.event : "jdk.ExecutionSample";
    const struct declared_type *type = type_named(c, event);
    struct named_value fields[MAX_FIELDS + 1] = {
        {"startTime", v_time(c, sample.at_ms)},
        {field_named(type, "sampledThread") ? "sampledThread" : "eventThread",
         v_thread(c, sample.thread ? sample.thread : "main")},
        {"stackTrace", v_stack(c, sample.frames, sample.truncated)},
    };
    size_t count = 3;
    if (field_named(type, "state"))
        fields[count++] =
            (struct named_value){"state", v_text(sample.state ? sample.state : c->running_state)};
    for (const struct named_value *more = sample.with; more && more->name; more++) {
        require(count < MAX_FIELDS, "%s has too many fields", event);
        fields[count++] = *more;
    }
    for (unsigned i = 0; i < (sample.times ? sample.times : 1); i++)
        add_event(c, event, fields);
}

void add_setting(struct chunk *c, const char *event, const char *name, const char *value)
{
    add_event(
        c, "jdk.ActiveSetting",
        FIELDS({"id", v_int(type_id(c, event))}, {"name", v_text(name)}, {"value", v_text(value)}));
}

static void introduce(struct chunk *c, const char *recording_name, size_t frame_type_count)
{
    static const char *const frame_types[] = {"Interpreted", "JIT compiled", "Inlined",    "Native",
                                              "C++",         "Kernel",       "C1 compiled"};
    for (size_t key = 0; key < frame_type_count; key++)
        define_constant(c, "jdk.types.FrameType", key, v_text(frame_types[key]));
    add_event(c, "jdk.ActiveRecording", FIELDS({"id", v_int(1)}, {"name", v_text(recording_name)}));
    add_event(c, "jdk.JVMInformation",
              FIELDS({"jvmName", v_text("OpenJDK 64-Bit Server VM")},
                     {"jvmVersion",
                      v_text("OpenJDK 64-Bit Server VM (25+36) for linux-amd64 JRE (25+36)")},
                     {"jvmStartTime", v_int(DEFAULT_START_MS - 60000)}, {"pid", v_int(4242)}));
}

void pose_as_hotspot(struct chunk *c, const char *period)
{
    introduce(c, "1", 4);
    add_setting(c, "jdk.ExecutionSample", "enabled", "true");
    add_setting(c, "jdk.ExecutionSample", "period", period);
}

void pose_as_async_profiler(struct chunk *c, const char *event, const char *interval_ns)
{
    introduce(c, "async-profiler 4.5", 7);
    c->running_state = "STATE_DEFAULT";
    add_setting(c, "jdk.ActiveRecording", "cstack", "vm");
    add_setting(c, "jdk.ActiveRecording", "event", event);
    add_setting(c, "jdk.ExecutionSample", "enabled", "true");
    add_setting(c, "jdk.ExecutionSample", "interval", interval_ns);
}
