/* The modern names and shapes of what format 0.9 declares. */
#include "format/legacy/chunk.h"

/* `fields` lists renames as old=new. A struct that becomes `*` gives way to its own fields. */
struct modern {
    const char *old, *name, *fields;
};

/* By path. HotSpot and JRockit agree on what a path means wherever both have it. */
static const struct modern modern_events[] = {
    {"recordings/recording", "jdk.ActiveRecording",
     "startTime=recordingStart duration=recordingDuration"},
    {"recordings/recording_setting", "jdk.ActiveSetting", "name=label stacktrace=recordsStack"},
    {"lost_buffer", "jdk.DataLoss", ""},
    {"java/exception_throw", "jdk.JavaExceptionThrow", "class=thrownClass"},
    {"java/error_throw", "jdk.JavaErrorThrow", ""},
    {"java/file_read", "jdk.FileRead", "bytes=bytesRead"},
    {"java/file_write", "jdk.FileWrite", "bytes=bytesWritten"},
    {"java/socket_read", "jdk.SocketRead", "bytes=bytesRead"},
    {"java/socket_write", "jdk.SocketWrite", "bytes=bytesWritten"},
    {"java/monitor_enter", "jdk.JavaMonitorEnter",
     "klass=monitorClass class=monitorClass owner=previousOwner"},
    {"java/monitor_wait", "jdk.JavaMonitorWait", "klass=monitorClass class=monitorClass"},
    {"java/thread_park", "jdk.ThreadPark", "klass=parkedClass class=parkedClass"},
    {"java/thread_sleep", "jdk.ThreadSleep", ""},
    {"java/thread_start", "jdk.ThreadStart", "javalangthread=thread javaThread=thread"},
    {"java/thread_end", "jdk.ThreadEnd", "javalangthread=thread javaThread=thread"},
    {"java/object_alloc_in_new_TLAB", "jdk.ObjectAllocationInNewTLAB", "class=objectClass"},
    {"java/object_alloc_outside_TLAB", "jdk.ObjectAllocationOutsideTLAB", "class=objectClass"},
    {"java/object_alloc_in_new_tla", "jdk.ObjectAllocationInNewTLAB",
     "object=* class=objectClass size=allocationSize tlaSize=tlabSize"},
    {"java/object_alloc_outside_tla", "jdk.ObjectAllocationOutsideTLAB",
     "object=* class=objectClass size=allocationSize"},
    {"java/old_object", "jdk.OldObjectSample", ""},
    {"java/statistics/class_loading", "jdk.ClassLoadingStatistics", ""},
    {"java/statistics/thread_allocation", "jdk.ThreadAllocationStatistics", ""},
    {"java/statistics/threads", "jdk.JavaThreadStatistics", ""},
    {"java/statistics/throwables", "jdk.ExceptionStatistics", ""},
    {"os/information", "jdk.OSInformation", ""},
    {"os/initial_environment_variable", "jdk.InitialEnvironmentVariable", ""},
    {"os/memory/physical_memory", "jdk.PhysicalMemory", ""},
    {"os/physical_memory", "jdk.PhysicalMemory", "total=totalSize used=usedSize"},
    {"os/processor/context_switch_rate", "jdk.ThreadContextSwitchRate", ""},
    {"os/context_switch_rate", "jdk.ThreadContextSwitchRate", "switchrate=switchRate"},
    {"os/processor/cpu_information", "jdk.CPUInformation", ""},
    {"vm/cpu_info", "jdk.CPUInformation", ""},
    {"os/processor/cpu_load", "jdk.CPULoad", ""},
    {"os/cpu_load", "jdk.CPULoad", "user=jvmUser system=jvmSystem total=machineTotal"},
    {"os/processor/cpu_tsc", "jdk.CPUTimeStampCounter", ""},
    {"os/system_process", "jdk.SystemProcess", ""},
    {"vm/class/load", "jdk.ClassLoad", ""},
    {"vm/class/unload", "jdk.ClassUnload", ""},
    {"vm/code_cache/config", "jdk.CodeCacheConfiguration", ""},
    {"vm/code_cache/full", "jdk.CodeCacheFull", ""},
    {"vm/code_cache/stats", "jdk.CodeCacheStatistics", ""},
    {"vm/code_sweeper/config", "jdk.CodeSweeperConfiguration", ""},
    {"vm/code_sweeper/stats", "jdk.CodeSweeperStatistics", ""},
    {"vm/code_sweeper/sweep", "jdk.SweepCodeCache", "sweepIndex=sweepId"},
    {"vm/compiler/compilation", "jdk.Compilation", "compileID=compileId"},
    {"vm/compiler/config", "jdk.CompilerConfiguration", ""},
    {"vm/compiler/failure", "jdk.CompilationFailure", "compileID=compileId failure=failureMessage"},
    {"vm/compiler/phase", "jdk.CompilerPhase", "compileID=compileId"},
    {"vm/compiler/stats", "jdk.CompilerStatistics", ""},
    {"vm/flag/boolean", "jdk.BooleanFlag", ""},
    {"vm/flag/boolean_changed", "jdk.BooleanFlagChanged", "old_value=oldValue new_value=newValue"},
    {"vm/flag/double", "jdk.DoubleFlag", ""},
    {"vm/flag/double_changed", "jdk.DoubleFlagChanged", "old_value=oldValue new_value=newValue"},
    {"vm/flag/long", "jdk.LongFlag", ""},
    {"vm/flag/long_changed", "jdk.LongFlagChanged", "old_value=oldValue new_value=newValue"},
    {"vm/flag/string", "jdk.StringFlag", ""},
    {"vm/flag/string_changed", "jdk.StringFlagChanged", "old_value=oldValue new_value=newValue"},
    {"vm/flag/ulong", "jdk.UnsignedLongFlag", ""},
    {"vm/flag/ulong_changed", "jdk.UnsignedLongFlagChanged",
     "old_value=oldValue new_value=newValue"},
    {"vm/gc/collector/g1_garbage_collection", "jdk.G1GarbageCollection", ""},
    {"vm/gc/collector/garbage_collection", "jdk.GarbageCollection", ""},
    {"vm/gc/garbage_collection", "jdk.GarbageCollection", "type=name"},
    {"vm/gc/collector/old_garbage_collection", "jdk.OldGarbageCollection", ""},
    {"vm/gc/collector/parold_garbage_collection", "jdk.ParallelOldGarbageCollection", ""},
    {"vm/gc/collector/young_garbage_collection", "jdk.YoungGarbageCollection", ""},
    {"vm/gc/configuration/gc", "jdk.GCConfiguration", ""},
    {"vm/gc/configuration/heap", "jdk.GCHeapConfiguration", ""},
    {"vm/gc/configuration/survivor", "jdk.GCSurvivorConfiguration", ""},
    {"vm/gc/configuration/tlab", "jdk.GCTLABConfiguration", ""},
    {"vm/gc/configuration/young_generation", "jdk.YoungGenerationConfiguration", ""},
    {"vm/gc/detailed/allocation_requiring_gc", "jdk.AllocationRequiringGC", ""},
    {"vm/gc/detailed/concurrent_mode_failure", "jdk.ConcurrentModeFailure", ""},
    {"vm/gc/detailed/evacuation_failed", "jdk.EvacuationFailed", "data=evacuationFailed"},
    {"vm/gc/detailed/evacuation_info", "jdk.EvacuationInformation", ""},
    {"vm/gc/detailed/object_count", "jdk.ObjectCount", "class=objectClass"},
    {"vm/gc/detailed/object_count_after_gc", "jdk.ObjectCountAfterGC", "class=objectClass"},
    {"vm/gc/detailed/promotion_failed", "jdk.PromotionFailed", "data=promotionFailed"},
    {"vm/gc/heap/metaspace_summary", "jdk.MetaspaceSummary", ""},
    {"vm/gc/heap/ps_summary", "jdk.PSHeapSummary", ""},
    {"vm/gc/heap/summary", "jdk.GCHeapSummary", ""},
    {"vm/gc/metaspace/allocation_failure", "jdk.MetaspaceAllocationFailure", ""},
    {"vm/gc/metaspace/chunk_free_list_summary", "jdk.MetaspaceChunkFreeListSummary", ""},
    {"vm/gc/metaspace/gc_threshold", "jdk.MetaspaceGCThreshold", ""},
    {"vm/gc/metaspace/out_of_memory", "jdk.MetaspaceOOM", ""},
    {"vm/gc/phases/pause", "jdk.GCPhasePause", ""},
    {"vm/gc/phases/pause_level_1", "jdk.GCPhasePauseLevel1", ""},
    {"vm/gc/phases/pause_level_2", "jdk.GCPhasePauseLevel2", ""},
    {"vm/gc/phases/pause_level_3", "jdk.GCPhasePauseLevel3", ""},
    {"vm/gc/reference/statistics", "jdk.GCReferenceStatistics", ""},
    {"vm/info", "jdk.JVMInformation", ""},
    {"vm/initial_system_property", "jdk.InitialSystemProperty", ""},
    {"vm/prof/execution_sample", "jdk.ExecutionSample",
     "thread=sampledThread stacktrace=stackTrace"},
    {"vm/runtime/execute_vm_operation", "jdk.ExecuteVMOperation", ""},
    {"vm/runtime/thread_dump", "jdk.ThreadDump", ""},
};

static const struct modern modern_pools[] = {
    {"Class", "java.lang.Class", ""},
    {"Method", "jdk.types.Method", "class=type signature=descriptor"},
    {"UTFConstant", "jdk.types.Symbol", "utf8=string"},
    {"FrameType", "jdk.types.FrameType", "desc=description"},
    {"NARROW_OOP_MODE", "jdk.types.NarrowOopMode", ""},
};

static const struct modern *find(const struct modern *table, size_t count, const char *old)
{
    for (size_t i = 0; i < count; i++)
        if (jfrf_equal(table[i].old, old))
            return &table[i];
    return NULL;
}

static uint32_t renamed(struct jfrf_legacy_chunk *chunk, uint32_t name, const char *renames)
{
    struct jfrf_bytes old = jfrf_interned_at(&chunk->names, name);
    while (*renames) {
        size_t old_size = strcspn(renames, "="), size = strcspn(renames, " ");
        if (old_size == old.size && memcmp(renames, old.bytes, old_size) == 0)
            return jfrf_intern(chunk->context, &chunk->names, renames + old_size + 1,
                               size - old_size - 1);
        renames += size + (renames[size] == ' ');
    }
    return name;
}

static bool is(const struct jfrf_legacy_chunk *chunk, uint32_t name, const char *text)
{
    return jfrf_equal(jfrf_legacy_text(chunk, name), text);
}

static uint32_t pool_of(const struct jfrf_legacy_chunk *chunk, struct jfrf_legacy_field field)
{
    if (field.content <= JFRF_LEGACY_ADDRESS || field.content == JFRF_LEGACY_PERCENTAGE ||
        !jfrf_legacy_is_integer(field.data))
        return JFRF_NONE;
    return JFRF_FIND(chunk->context, chunk->pools, &field.content);
}

/* A type's new list of fields grows at the end of the chunk's. */
static void add_field(struct jfrf_legacy_chunk *chunk, const char *name, enum jfrf_legacy_data data,
                      uint32_t content, enum jfrf_legacy_role role)
{
    struct jfrf_legacy_field field = {jfrf_legacy_name(chunk, name), data, role,
                                      .content = content};
    field.pool = pool_of(chunk, field);
    (void)JFRF_PUSH(chunk->context, chunk->fields, field);
}

static enum jfrf_legacy_role role_of(const struct jfrf_legacy_chunk *chunk, uint32_t owner,
                                     struct jfrf_legacy_field field)
{
    if (field.is_array || field.pool != JFRF_NONE || field.data < JFRF_LEGACY_I32 ||
        field.data > JFRF_LEGACY_U64 || !is(chunk, owner, "jdk.ActiveSetting"))
        return JFRF_LEGACY_COPIED;
    return is(chunk, field.name, "id")       ? JFRF_LEGACY_EVENT_ID
           : is(chunk, field.name, "period") ? JFRF_LEGACY_PERIOD
                                             : JFRF_LEGACY_COPIED;
}

static bool goes_on(struct jfrf_legacy_chunk *chunk)
{
    /* Many types can share one long struct, and each gets a copy. */
    if (chunk->fields.count <= chunk->size - chunk->metadata_offset)
        return !jfrf_stopped(chunk->context);
    jfrf_legacy_damaged(chunk, chunk->bytes + chunk->metadata_offset,
                        "the types have more fields than the metadata has bytes");
    return false;
}

static void add_renamed(struct jfrf_legacy_chunk *chunk, struct jfrf_legacy_struct old,
                        const char *renames, bool is_outermost)
{
    for (uint32_t i = 0; i < old.field_count && goes_on(chunk); i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `old` has fields, so the chunk does
        struct jfrf_legacy_field field = chunk->fields.items[old.first_field + i];
        uint32_t name = renamed(chunk, field.name, renames);
        if (!is(chunk, name, "*")) {
            field.name = name;
        } else if (is_outermost && field.data == JFRF_LEGACY_STRUCT && !field.is_array &&
                   chunk->structs.items[field.inner].field_count) { /* or goes_on() sees no cost */
            add_renamed(chunk, chunk->structs.items[field.inner], renames, false);
            continue;
        }
        field.role = role_of(chunk, old.name, field);
        (void)JFRF_PUSH(chunk->context, chunk->fields, field);
        if (field.role == JFRF_LEGACY_PERIOD) {
            add_field(chunk, "name", JFRF_LEGACY_UTF8, JFRF_LEGACY_PLAIN, JFRF_LEGACY_ADDED);
            add_field(chunk, "value", JFRF_LEGACY_UTF8, JFRF_LEGACY_PLAIN, JFRF_LEGACY_ADDED);
        }
    }
}

/* Completes the list of fields that began at `first`, and makes it the layout's. */
static void reshape(struct jfrf_legacy_chunk *chunk, struct jfrf_legacy_struct *layout,
                    size_t first, const char *renames)
{
    add_renamed(chunk, *layout, renames, true);
    layout->first_field = (uint32_t)first;
    layout->field_count = (uint32_t)(chunk->fields.count - first);
}

static uint32_t name_from(struct jfrf_legacy_chunk *chunk, struct jfrf_buffer *text)
{
    return jfrf_intern(chunk->context, &chunk->names, text->items, text->count);
}

/* `http://example.com/shop/` and `order/paid` make `example.com.shop.order.paid`. */
static uint32_t name_by_path(struct jfrf_legacy_chunk *chunk, const char *uri, const char *path,
                             struct jfrf_buffer *text)
{
    enum { LONGEST_URI = 200 }; /* it is repeated in each of its events' names */
    static const char *const prefixes[] = {"http://", "https://", "www.", "oracle.com/"};
    for (size_t i = 0; i < JFRF_COUNT(prefixes); i++)
        uri += jfrf_starts_with(uri, prefixes[i]) ? strlen(prefixes[i]) : 0;
    size_t size = strnlen(uri, LONGEST_URI);
    jfrf_put(jfrf_buffer_reset(text), uri, size);
    jfrf_putf(text, "%s%s", size && uri[size - 1] != '/' ? "/" : "", path);
    JFRF_EACH(letter, *text)
        if (*letter == '/')
            *letter = '.';
    return name_from(chunk, text);
}

static void modernise_event(struct jfrf_legacy_chunk *chunk, struct jfrf_legacy_event_type *type,
                            struct jfrf_buffer *text)
{
    const char *uri = jfrf_legacy_text(chunk, type->producer);
    const char *path = jfrf_legacy_text(chunk, type->layout.name);
    const struct modern *modern = NULL;
    if (jfrf_starts_with(uri, "http://www.oracle.com/hotspot/") ||
        jfrf_starts_with(uri, "http://www.oracle.com/jrockit/"))
        modern = find(modern_events, JFRF_COUNT(modern_events), path);
    type->layout.name =
        modern ? jfrf_legacy_name(chunk, modern->name) : name_by_path(chunk, uri, path, text);

    size_t first = chunk->fields.count;
    add_field(chunk, "startTime", JFRF_LEGACY_I64, JFRF_LEGACY_PLAIN, JFRF_LEGACY_START_TIME);
    if (type->has_start)
        add_field(chunk, "duration", JFRF_LEGACY_I64, JFRF_LEGACY_TICKS, JFRF_LEGACY_ADDED);
    if (type->has_thread)
        add_field(chunk, "eventThread", JFRF_LEGACY_U32, JFRF_LEGACY_THREAD, JFRF_LEGACY_COPIED);
    if (type->has_stack)
        add_field(chunk, "stackTrace", JFRF_LEGACY_U64, JFRF_LEGACY_STACK, JFRF_LEGACY_COPIED);
    reshape(chunk, &type->layout, first, modern ? modern->fields : "");
}

static void modernise_pool(struct jfrf_legacy_chunk *chunk, struct jfrf_legacy_pool *pool,
                           struct jfrf_buffer *text)
{
    const char *old = jfrf_legacy_text(chunk, pool->layout.name);
    const struct modern *modern = find(modern_pools, JFRF_COUNT(modern_pools), old);
    pool->wraps_thread = chunk->thread_pool != JFRF_NONE &&
                         (pool->key == JFRF_LEGACY_JAVA_THREAD || jfrf_equal(old, "VMThread"));
    jfrf_putf(jfrf_buffer_reset(text), "jdk.types.%s", old);
    pool->layout.name = modern ? jfrf_legacy_name(chunk, modern->name) : name_from(chunk, text);
    reshape(chunk, &pool->layout, chunk->fields.count, modern ? modern->fields : "");
}

/* Format 0.9 keeps only the name here, and the rest in the key and in JavaThread. */
static void modernise_threads(struct jfrf_legacy_chunk *chunk, struct jfrf_legacy_struct *layout)
{
    size_t first = chunk->fields.count;
    layout->name = jfrf_legacy_name(chunk, "java.lang.Thread");
    const struct jfrf_legacy_field *name =
        layout->field_count ? &chunk->fields.items[layout->first_field] : NULL;
    if (name && !name->is_array &&
        (name->data == JFRF_LEGACY_UTF8 || name->data == JFRF_LEGACY_UTF16)) {
        uint32_t groups = JFRF_LEGACY_PLAIN;
        JFRF_EACH(pool, chunk->pools)
            if (is(chunk, pool->layout.name, "jdk.types.ThreadGroup"))
                groups = pool->key;
        add_field(chunk, "osName", name->data, JFRF_LEGACY_PLAIN, JFRF_LEGACY_THREAD_NAME);
        add_field(chunk, "osThreadId", JFRF_LEGACY_I64, JFRF_LEGACY_PLAIN, JFRF_LEGACY_ADDED);
        add_field(chunk, "javaName", JFRF_LEGACY_UTF8, JFRF_LEGACY_PLAIN, JFRF_LEGACY_ADDED);
        add_field(chunk, "javaThreadId", JFRF_LEGACY_I64, JFRF_LEGACY_PLAIN, JFRF_LEGACY_ADDED);
        add_field(chunk, "group", JFRF_LEGACY_I64, groups, JFRF_LEGACY_ADDED);
        layout->first_field++;
        layout->field_count--;
    }
    reshape(chunk, layout, first, "");
}

/* Structs are nameless in format 0.9, so each is called after the first field that holds it. */
static void name_struct(struct jfrf_legacy_chunk *chunk, struct jfrf_legacy_field holder,
                        struct jfrf_buffer *text)
{
    struct jfrf_legacy_struct *layout = &chunk->structs.items[holder.inner];
    if (layout->name)
        return;
    if (is(chunk, holder.name, "frames")) {
        layout->name = jfrf_legacy_name(chunk, "jdk.types.StackFrame");
        reshape(chunk, layout, chunk->fields.count, "line=lineNumber bci=bytecodeIndex");
    } else {
        jfrf_putf(jfrf_buffer_reset(text), "struct%u.%s", holder.inner,
                  jfrf_legacy_text(chunk, holder.name));
        layout->name = name_from(chunk, text);
    }
}

bool jfrf_legacy_modernise(struct jfrf_legacy_chunk *chunk)
{
    struct jfrf_buffer text = {.context = chunk->context};
    const size_t recorded = chunk->fields.count;
    JFRF_EACH(field, chunk->fields)
        field->pool = pool_of(chunk, *field);
    chunk->thread_pool = JFRF_FIND(chunk->context, chunk->pools, &(uint32_t){JFRF_LEGACY_THREAD});

    for (size_t i = 0; i < recorded; i++)
        if (chunk->fields.items[i].data == JFRF_LEGACY_STRUCT)
            name_struct(chunk, chunk->fields.items[i], &text);
    JFRF_EACH(type, chunk->event_types)
        modernise_event(chunk, type, &text);
    JFRF_EACH(pool, chunk->pools)
        if (pool->key != JFRF_LEGACY_THREAD)
            modernise_pool(chunk, pool, &text);
    if (chunk->thread_pool != JFRF_NONE)
        modernise_threads(chunk, &chunk->pools.items[chunk->thread_pool].layout);
    jfrf_buffer_release(&text);
    return goes_on(chunk);
}
