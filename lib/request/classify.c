#include "request/classify.h"

#include "base/last_byte.h"
#include "base/unicode.h"
#include "frames/class_names.h"
#include "request/frame_words.h"
#include "request/libraries.h"

// clang-format off
/* The JDK, and the runtimes and own libraries of other languages on the JVM. */
static const char *const runtime_classes[] = {
    "java.", "jdk.", "sun.", "javax.", "com.sun.", "org.w3c.dom.", "org.xml.sax.", "org.ietf.jgss.",
    "com.oracle.jrockit.", "oracle.jrockit.", "jrockit.",
    "com.oracle.svm.", "com.oracle.truffle.", "org.graalvm.",
    "kotlin.", "kotlinx.",
    "scala.", "dotty.",
    "groovy.", "groovyjarjar", "org.codehaus.groovy.", "org.apache.groovy.",
    "clojure.",
    "org.jruby.", "org.joni.", "org.jcodings.", "com.headius.", "jnr.", "com.kenai.jffi.",
    "org.python.",
    "org.mozilla.javascript.", "org.mozilla.classfile.", "org.openjdk.nashorn.",
    NULL};

/* Where, among those, Jython, Rhino and Nashorn put the user's compiled scripts. */
static const char *const script_classes[] = {
    "org.python.pycode.", "org.mozilla.javascript.gen.",
    "jdk.nashorn.internal.scripts.Script$", "org.openjdk.nashorn.internal.scripts.Script$",
    NULL};
// clang-format on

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

struct method_names {
    const char *class_name, *name, *descriptor;
};

/* Groovy makes a class for each method that it calls: `java_lang_String$replaceAll$0.call`. Classes
 * in source have a capital or a number there, and Groovy's closures an underscore. */
static bool is_groovy_call_site(struct method_names m)
{
    static const char *const calls[][2] = {{"call", "(Ljava/lang/Object;"},
                                           {"callCurrent", "(Lgroovy/lang/GroovyObject;"},
                                           {"callStatic", "(Ljava/lang/Class;"}};
    bool is_call = false;
    for (size_t i = 0; *m.name == 'c' && i < JFRF_COUNT(calls); i++)
        is_call |= jfrf_equal(m.name, calls[i][0]) && jfrf_starts_with(m.descriptor, calls[i][1]);
    if (!is_call || !strstr(m.descriptor, ")Ljava/lang/Object;"))
        return false;
    const char *part = strrchr(m.class_name, '$');
    if (part && jfrf_is_digit(part[1]))
        part = jfrf_last_byte(m.class_name, '$', (size_t)(part - m.class_name));
    return part && part > m.class_name && part[-1] != '$' && part[1] >= 'a' && part[1] <= 'z';
}

/* What Groovy and JRuby add to the user's own classes: `$getCallSiteArray`, `invokeOther2:gsub`. */
static bool is_generated_method(const char *name)
{
    static const char *const of_groovy[] = {"$getCallSiteArray", "$createCallSiteArray",
                                            "$getStaticMetaClass", NULL};
    return *name == '$' ? jfrf_starts_with_any(name, of_groovy)
                        : *name == 'i' && jfrf_starts_with(name, "invoke") && strchr(name, ':');
}

/* JRuby names a compiled file's class after its path. */
static bool is_ruby_library(struct method_names m)
{
    return *m.name == 'R' && jfrf_starts_with(m.name, "RUBY$") &&
           (strstr(m.class_name, ".lib.ruby.stdlib.") ||
            jfrf_starts_with(m.class_name, "uri_3a_classloader_3a_.jruby."));
}

static bool is_runtime(struct method_names m)
{
    return jfrf_starts_with_any(m.class_name, runtime_classes)
               ? !jfrf_starts_with_any(m.class_name, script_classes)
               : is_ruby_library(m);
}

/* Generated code has no line to show, so its time goes to the line that uses it. */
static unsigned java_traits(struct method_names m, const struct jfrf_request *request)
{
    bool is_chosen = false;
    JFRF_EACH(prefix, request->app)
        is_chosen |= jfrf_starts_with(m.class_name, *prefix);
    if ((!is_chosen && is_runtime(m)) || jfrf_class_is_generated(m.class_name) ||
        is_groovy_call_site(m) || is_generated_method(m.name))
        return 0;
    if (request->app.count)
        return is_chosen ? JFRF_IS_APP | JFRF_IS_OWN : JFRF_IS_LIBRARY;
    return JFRF_IS_APP | (jfrf_is_library_class(m.class_name) ? JFRF_IS_LIBRARY : JFRF_IS_OWN);
}

unsigned jfrf_method_traits(const struct jfrf_symbols *symbols, uint32_t method,
                            const struct jfrf_request *request)
{
    const struct jfrf_method_key *key = jfrf_method_at(symbols, method);
    const char *class_name = jfrf_name_at(symbols, key->class_name),
               *name = jfrf_name_at(symbols, key->name);
    struct method_names names = {class_name, name, jfrf_name_at(symbols, key->descriptor)};
    unsigned traits = 0;
    if (key->descriptor && key->class_name)
        traits = JFRF_IS_JAVA | java_traits(names, request);
    else if (jfrf_starts_with_any(name, compiler_functions))
        traits = JFRF_IS_COMPILER;
    else if (jfrf_starts_with_any(name, collector_functions))
        traits = JFRF_IS_COLLECTOR;
    else if (strstr(class_name, "libjvm.") || jfrf_starts_with_any(name, jvm_functions) ||
             strstr(name, "libjvm."))
        traits = JFRF_IS_JVM;
    return traits;
}

enum jfrf_work jfrf_work_of_thread(const char *thread, enum jfrf_work by_stack)
{
    thread += *thread == '['; /* async-profiler's `[GC Thread#0 tid=12]` */
    if (jfrf_starts_with_any(thread, compiler_threads))
        return JFRF_JIT_WORK;
    if (jfrf_starts_with_any(thread, collector_threads))
        return JFRF_GC_WORK;
    return by_stack == JFRF_APPLICATION_WORK && jfrf_starts_with_any(thread, jvm_threads)
               ? JFRF_JVM_WORK
               : by_stack;
}

const char *jfrf_work_name(enum jfrf_work work)
{
    static const char *const names[] = {"application", "gc", "jit", "jvm"};
    return names[work];
}

static bool is_letter_or_digit(char c)
{
    return jfrf_is_digit(c) || (jfrf_ascii_upper(c) >= 'A' && jfrf_ascii_upper(c) <= 'Z');
}

static bool is_hex_digit(char c)
{
    return jfrf_is_digit(c) || (jfrf_ascii_upper(c) >= 'A' && jfrf_ascii_upper(c) <= 'F');
}

/* These give the size of what starts at `text`, or 0 if it is something else. */

static size_t uuid_size(const char *text)
{
    static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    for (size_t i = 0; shape[i]; i++)
        if (shape[i] == 'x' ? !is_hex_digit(text[i]) : text[i] != '-' && text[i] != '_')
            return 0;
    return strlen(shape);
}

/* A whole word in hex. A short one may be English, as `facade` and `feed12` are. */
static size_t hash_size(const char *text, char before)
{
    enum { SHORTEST = 6, SURE = 8, SHORTEST_WORD = 3 };
    if (is_letter_or_digit(before))
        return 0;
    size_t prefix = jfrf_starts_with(text, "0x") ? 2 : 0, size = prefix;
    while (is_hex_digit(text[size]))
        size++;
    if (is_letter_or_digit(text[size]))
        return 0;
    size_t letters = strspn(text, "abcdefABCDEF");
    bool is_word =
        letters >= SHORTEST_WORD && letters + strspn(text + letters, "0123456789") == size;
    return prefix || size >= SURE || (!is_word && (size >= SHORTEST || before == '@')) ? size : 0;
}

void jfrf_put_pool_name(struct jfrf_buffer *out, const char *thread)
{
    /* C1, C2 and G1 are names, not numbers. */
    size_t kept =
        (*thread == 'C' || *thread == 'G') && jfrf_is_digit(thread[1]) && thread[2] == ' ' ? 2 : 0;
    jfrf_put(out, thread, kept);
    bool follows_mark = false;
    for (const char *c = thread + kept; *c;) {
        size_t size = uuid_size(c);
        size = size ? size : hash_size(c, (char)(c > thread ? c[-1] : ' '));
        size = size ? size : strspn(c, "0123456789");
        if (!size || !follows_mark)
            jfrf_put_char(out, (char)(size ? '#' : *c));
        follows_mark = size || *c == '#';
        c += size ? size : 1;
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
    return jfrf_starts_with_any(jfrf_bare_state(state), waiting);
}
