/* Declarations of types, and the standard ones that tests need not declare. */
#include "support/builder_internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT ":java.lang.String "
#define SYMBOL ":jdk.types.Symbol* "
#define CLASS ":java.lang.Class* "
#define METHOD ":jdk.types.Method* "
#define BYTES ":long@DataAmount=BYTES "
#define TICKS ":long@Timespan=TICKS "
#define NANOS ":long@Timespan=NANOSECONDS "
#define SHARE ":float@Percentage "
#define STACK "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* "
#define TIMED_STACK "duration" TICKS STACK
#define SAMPLE                                                                                     \
    "sampledThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* "                            \
    "state:jdk.types.ThreadState* "
#define PEER "host" TEXT "address" TEXT "port:int "

static const char annotation[] = "java.lang.annotation.Annotation", event[] = "jdk.jfr.Event";

static const struct {
    const char *super_type, *name, *fields;
} standard_types[] = {
    {NULL, "boolean", ""},
    {NULL, "byte", ""},
    {NULL, "char", ""},
    {NULL, "short", ""},
    {NULL, "int", ""},
    {NULL, "long", ""},
    {NULL, "float", ""},
    {NULL, "double", ""},
    {NULL, "java.lang.String", ""},
    {NULL, "java.lang.Class",
     "classLoader:jdk.types.ClassLoader* name" SYMBOL
     "package:jdk.types.Package* modifiers:int hidden:boolean"},
    {NULL, "java.lang.Thread", "osName" TEXT "osThreadId:long javaName" TEXT "javaThreadId:long"},
    {NULL, "jdk.types.ClassLoader", "type" CLASS "name" SYMBOL},
    {NULL, "jdk.types.Package", "name" SYMBOL "exported:boolean"},
    {NULL, "jdk.types.Symbol", "string" TEXT},
    {NULL, "jdk.types.Method",
     "type" CLASS "name" SYMBOL "descriptor" SYMBOL "modifiers:int hidden:boolean"},
    {NULL, "jdk.types.StackFrame",
     "method" METHOD "lineNumber:int bytecodeIndex:int type:jdk.types.FrameType*"},
    {NULL, "jdk.types.StackTrace", "truncated:boolean frames:jdk.types.StackFrame[]"},
    {NULL, "jdk.types.FrameType", "description" TEXT},
    {NULL, "jdk.types.ThreadState", "name" TEXT},
    {NULL, "jdk.types.GCName", "name" TEXT},
    {NULL, "jdk.types.GCCause", "cause" TEXT},
    {NULL, "jdk.types.FlagValueOrigin", "origin" TEXT},
    {NULL, "jdk.types.CodeBlobType", "type" TEXT},

    {annotation, "jdk.jfr.Timestamp", "value" TEXT},
    {annotation, "jdk.jfr.Timespan", "value" TEXT},
    {annotation, "jdk.jfr.DataAmount", "value" TEXT},
    {annotation, "jdk.jfr.Label", "value" TEXT},
    {annotation, "jdk.jfr.Percentage", ""},
    {annotation, "jdk.jfr.Unsigned", ""},
    {annotation, "jdk.jfr.MemoryAddress", ""},

    {event, "jdk.ExecutionSample", SAMPLE},
    {event, "jdk.NativeMethodSample", SAMPLE},
    {event, "profiler.WallClockSample", SAMPLE "samples:int"},
    {event, "jdk.CPUTimeSample", STACK "failed:boolean samplingPeriod" TICKS "biased:boolean"},
    {event, "jdk.ObjectAllocationSample", STACK "objectClass" CLASS "weight" BYTES},
    {event, "jdk.ObjectAllocationInNewTLAB",
     STACK "objectClass" CLASS "allocationSize" BYTES "tlabSize" BYTES},
    {event, "jdk.ObjectAllocationOutsideTLAB", STACK "objectClass" CLASS "allocationSize" BYTES},
    {event, "jdk.JavaMonitorEnter", TIMED_STACK "monitorClass" CLASS},
    {event, "jdk.ThreadPark", TIMED_STACK "parkedClass" CLASS "timeout" NANOS "address:long"},
    {event, "jdk.JavaExceptionThrow", STACK "message" TEXT "thrownClass" CLASS},
    {event, "jdk.FileRead", TIMED_STACK "path" TEXT "bytesRead" BYTES},
    {event, "jdk.FileWrite", TIMED_STACK "path" TEXT "bytesWritten" BYTES},
    {event, "jdk.SocketRead",
     TIMED_STACK PEER "timeout:long@Timespan=MILLISECONDS "
                      "bytesRead" BYTES},
    {event, "jdk.SocketWrite", TIMED_STACK PEER "bytesWritten" BYTES},
    {event, "jdk.ActiveRecording", "id:long name" TEXT},
    {event, "jdk.ActiveSetting", "id:long name" TEXT "value" TEXT},
    {event, "jdk.JVMInformation",
     "jvmName" TEXT "jvmVersion" TEXT "jvmArguments" TEXT "javaArguments" TEXT
     "jvmStartTime:long@Timestamp=MILLISECONDS_SINCE_EPOCH pid:long"},
    {event, "jdk.BooleanFlag", "name" TEXT "value:boolean origin:jdk.types.FlagValueOrigin*"},
    {event, "jdk.IntFlag", "name" TEXT "value:int origin:jdk.types.FlagValueOrigin*"},
    {event, "jdk.LongFlag", "name" TEXT "value:long origin:jdk.types.FlagValueOrigin*"},
    {event, "jdk.CPULoad", "jvmUser" SHARE "jvmSystem" SHARE "machineTotal" SHARE},
    {event, "jdk.CPUInformation", "cores:int@Unsigned hwThreads:int@Unsigned"},
    {event, "jdk.GarbageCollection",
     "duration" TICKS "gcId:int name:jdk.types.GCName* cause:jdk.types.GCCause* "
     "sumOfPauses" TICKS "longestPause" TICKS},
    {event, "jdk.Compilation",
     "duration" TICKS "compileId:int method" METHOD
     "compileLevel:short succeded:boolean isOsr:boolean codeSize" BYTES},
    {event, "jdk.CompilationFailure", "failureMessage" TEXT "compileId:int"},
    {event, "jdk.CodeCacheFull",
     "codeBlobType:jdk.types.CodeBlobType* unallocatedCapacity" BYTES "fullCount:int"},
};

/* Ends `text` where `mark` begins, and yields what follows the mark, or NULL. */
static char *cut(char *text, const char *mark)
{
    char *found = strstr(text, mark);
    if (!found)
        return NULL;
    *found = '\0';
    return found + strlen(mark);
}

static struct declared_field parse_field(struct chunk *c, char *text)
{
    struct declared_field field = {.name = text};
    char *type = cut(text, ":");
    require(type, "field %s has no type", text);
    char *note = cut(type, "@");
    if (note) {
        char name[64];
        field.annotation_value = cut(note, "=");
        snprintf(name, sizeof name, "jdk.jfr.%s", note);
        field.annotation = type_named(c, name);
    }
    field.array = cut(type, "[]");
    field.pooled = cut(type, "*");
    field.pooled |= c->layout.pooled_frames && strcmp(type, "jdk.types.StackFrame") == 0;
    field.type = type_named(c, type);
    return field;
}

static void shuffle_fields(const struct layout *layout, struct declared_type *type)
{
    size_t fixed = 0;
    if (layout->field_order == FIELDS_SHUFFLED && type->super_type == event)
        fixed = field_named(type, "duration") ? 2 : 1;
    uint64_t random = layout->seed + type->id;
    for (size_t end = type->field_count; end > fixed + 1; end--) {
        size_t other = fixed + random_below(&random, end - fixed);
        struct declared_field last = type->fields[end - 1];
        type->fields[end - 1] = type->fields[other];
        type->fields[other] = last;
    }
}

static struct declared_type *find_or_add(struct chunk *c, const char *name)
{
    struct declared_type **link = &c->types;
    uint64_t id = c->layout.first_type_id;
    for (; *link; link = &(*link)->next, id += c->layout.type_id_step)
        if (strcmp((*link)->name, name) == 0)
            return *link;
    struct declared_type *type = *link = malloc(sizeof *type);
    require(type, "out of memory");
    *type = (struct declared_type){.name = strdup(name), .id = id};
    return type;
}

static void declare(struct chunk *c, const char *super_type, const char *name, const char *fields)
{
    struct declared_type *type = find_or_add(c, name);
    require(!type->declaration, "%s is declared already", name);
    type->super_type = super_type;
    const char *first = super_type == event ? "startTime:long@Timestamp=TICKS" : "";
    require(asprintf(&type->declaration, "%s %s", first, fields) > 0, "out of memory");

    char *rest = type->declaration;
    for (char *word; (word = strtok_r(rest, " ", &rest));) {
        require(type->field_count < MAX_FIELDS, "%s has too many fields", name);
        type->fields[type->field_count++] = parse_field(c, word);
    }
    if (c->layout.field_order != FIELDS_AS_DECLARED)
        shuffle_fields(&c->layout, type);
}

void declare_type(struct chunk *c, const char *name, const char *fields)
{
    declare(c, NULL, name, fields);
}

void declare_event(struct chunk *c, const char *name, const char *fields)
{
    declare(c, event, name, fields);
}

struct declared_type *type_named(struct chunk *c, const char *name)
{
    struct declared_type *type = find_or_add(c, name);
    for (size_t i = 0; !type->declaration && i < COUNT_OF(standard_types); i++)
        if (strcmp(standard_types[i].name, name) == 0)
            declare(c, standard_types[i].super_type, name, standard_types[i].fields);
    return type;
}

uint64_t type_id(struct chunk *c, const char *name)
{
    return type_named(c, name)->id;
}

const struct declared_field *field_named(const struct declared_type *type, const char *name)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (strcmp(type->fields[i].name, name) == 0)
            return &type->fields[i];
    return NULL;
}
