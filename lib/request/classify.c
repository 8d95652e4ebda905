#include "request/classify.h"

#include "base/unicode.h"

/* The JDK, and the runtimes of other languages on the JVM. */
static const char *const runtime_classes[] = {"java.",
                                              "jdk.",
                                              "sun.",
                                              "javax.",
                                              "com.sun.",
                                              "org.w3c.dom.",
                                              "org.xml.sax.",
                                              "org.ietf.jgss.",
                                              "com.oracle.jrockit.",
                                              "oracle.jrockit.",
                                              "jrockit.",
                                              "com.oracle.svm.",
                                              "org.graalvm.",
                                              "kotlin.",
                                              "kotlinx.coroutines.",
                                              "scala.",
                                              "groovy.",
                                              "org.codehaus.groovy.",
                                              "org.apache.groovy.",
                                              "clojure.lang.",
                                              "clojure.core",
                                              "org.jruby.",
                                              "org.python.core.",
                                              NULL};

/* Functions near the root of the stacks of HotSpot's own threads. */
static const char *const compiler_functions[] = {
    "CompileBroker::", "C2Compiler::", "Compiler::compile", "Compile::", "Compilation::", NULL};
static const char *const collector_functions[] = {"WorkerThread::run",
                                                  "GangWorker::",
                                                  "GCTaskThread::",
                                                  "ConcurrentGCThread::",
                                                  "ConcurrentMarkSweepThread::",
                                                  "G1",
                                                  "VM_G1",
                                                  "VM_GC",
                                                  "VM_CollectFor",
                                                  "VM_Gen",
                                                  "VM_Parallel",
                                                  "VM_Serial",
                                                  "VM_CMS",
                                                  "VM_Z",
                                                  "VM_Shenandoah",
                                                  "PSScavenge::",
                                                  "PSParallelCompact::",
                                                  "ZDriver",
                                                  "Shenandoah",
                                                  NULL};
static const char *const jvm_functions[] = {"thread_native_entry", "java_start", "Thread::call_run",
                                            "VMThread::", NULL};

static const char *const compiler_threads[] = {"C1 Comp", "C2 Comp", "JVMCI", NULL};
static const char *const collector_threads[] = {
    "GC Thre", "GC task", "Gang worker", "G1 ",   "ZWorker", "ZDriver",         "ZDirect",
    "XWorker", "XDriver", "Shenandoah",  "ParGC", "CMS ",    "Concurrent Mark", NULL};
static const char *const jvm_threads[] = {"VM Thre",         "VM Peri",
                                          "VM JFR",          "JFR ",
                                          "Sweeper",         "Service Thr",
                                          "Monitor Defl",    "Signal Disp",
                                          "Attach Listener", "Notification Th",
                                          "Reference Handl", "StrDedup",
                                          "StringDedup",     NULL};

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (*text == **prefixes && jfrf_starts_with(text, *prefixes))
            return true;
    return false;
}

static bool is_application(const char *class_name, const struct jfrf_request *request)
{
    JFRF_EACH(prefix, request->app)
        if (jfrf_starts_with(class_name, *prefix))
            return true;
    return !request->app.count && !starts_with_any(class_name, runtime_classes);
}

unsigned jfrf_method_traits(const struct jfrf_symbols *symbols, uint32_t method,
                            const struct jfrf_request *request)
{
    const struct jfrf_method_key *key = jfrf_method_at(symbols, method);
    const char *class_name = jfrf_name_at(symbols, key->class_name),
               *name = jfrf_name_at(symbols, key->name);
    unsigned traits = 0;
    if (key->descriptor && key->class_name)
        traits = JFRF_IS_JAVA | (is_application(class_name, request) ? JFRF_IS_APP : 0);
    else if (starts_with_any(name, compiler_functions))
        traits = JFRF_IS_COMPILER;
    else if (starts_with_any(name, collector_functions))
        traits = JFRF_IS_COLLECTOR;
    else if (strstr(class_name, "libjvm.") || starts_with_any(name, jvm_functions) ||
             strstr(name, "libjvm."))
        traits = JFRF_IS_JVM;
    return traits;
}

enum jfrf_work jfrf_work_of_thread(const char *thread, enum jfrf_work by_stack)
{
    thread += *thread == '['; /* async-profiler's `[GC Thread#0 tid=12]` */
    if (starts_with_any(thread, compiler_threads))
        return JFRF_JIT_WORK;
    if (starts_with_any(thread, collector_threads))
        return JFRF_GC_WORK;
    return by_stack == JFRF_APPLICATION_WORK && starts_with_any(thread, jvm_threads) ? JFRF_JVM_WORK
                                                                                     : by_stack;
}

const char *jfrf_work_name(enum jfrf_work work)
{
    static const char *const names[] = {"application", "gc", "jit", "jvm"};
    return names[work];
}

void jfrf_put_pool_name(struct jfrf_buffer *out, const char *thread)
{
    /* C1, C2 and G1 are names, not numbers. */
    size_t kept =
        (*thread == 'C' || *thread == 'G') && jfrf_is_digit(thread[1]) && thread[2] == ' ' ? 2 : 0;
    jfrf_put(out, thread, kept);
    for (const char *c = thread + kept; *c; c++) {
        if (!jfrf_is_digit(*c))
            jfrf_put_char(out, *c);
        else if (c == thread || (!jfrf_is_digit(c[-1]) && c[-1] != '#'))
            jfrf_put_char(out, '#');
    }
}

const char *jfrf_bare_state(const char *state)
{
    return jfrf_starts_with(state, "STATE_") ? state + strlen("STATE_") : state;
}

bool jfrf_state_is_waiting(const char *state)
{
    static const char *const waiting[] = {"SLEEPING",  "PARKED",  "IN_OBJECT_WAIT",
                                          "BLOCKED",   "WAITING", "TIMED_WAITING",
                                          "CONTENDED", "SYSCALL", NULL};
    return starts_with_any(jfrf_bare_state(state), waiting);
}
