/* Each allocation fails in turn, from opening a class path to a slot map. The result is
 * JFRF_OUT_OF_MEMORY or the true one, and nothing leaks. */
#include "support/archives.h"
#include "support/classes.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <sys/stat.h>

struct heap {
    size_t failing_call; /* counted from 1 */
    size_t calls, bytes;
};

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    struct heap *heap = user;
    if (new_size && ++heap->calls == heap->failing_call)
        return NULL;
    heap->bytes += new_size - old_size;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

static jfrf_status check_example(const jfrf_java_method *method, jfrf_error *error)
{
    jfrf_slot_map *map;
    jfrf_slots slots;
    jfrf_status status = jfrf_slot_map_new(method, &map, error);
    if (status)
        return status;
    cr_assert_eq(jfrf_live_references(map, 0, &slots, NULL), JFRF_OK);
    cr_assert(jfrf_slots_has(&slots, 1) && jfrf_slots_has(&slots, 300));
    cr_assert_str_eq(jfrf_slot_name(method, 0, 300), "far");
    jfrf_slot_map_free(map);
    return JFRF_OK;
}

static jfrf_status from_bytes(const jfrf_class_options *options, jfrf_error *error)
{
    struct bytes bytes = example_class();
    jfrf_class *java_class;
    jfrf_status status = jfrf_class_read(bytes.data, bytes.size, options, &java_class, error);
    if (!status)
        status = check_example(jfrf_class_method(java_class, 0), error);
    jfrf_class_free(java_class);
    bytes_free(&bytes);
    return status;
}

static jfrf_status from_scratch_folder(const jfrf_class_options *options, jfrf_error *error)
{
    jfrf_classpath *classpath;
    const jfrf_java_method *method;
    jfrf_status status = jfrf_classpath_open(scratch_path("."), options, &classpath, error);
    if (!status)
        status = jfrf_classpath_find_method(classpath, "a.Gone", "run", "()V", &method, error);
    if (status == JFRF_NOT_FOUND)
        status = jfrf_classpath_find_method(classpath, "a.B", "run", "()V", &method, error);
    if (!status)
        status = check_example(method, error);
    jfrf_classpath_free(classpath);
    return status;
}

static void sweep(jfrf_status (*attempt)(const jfrf_class_options *, jfrf_error *))
{
    for (size_t call = 1;; call++) {
        struct heap heap = {.failing_call = call};
        jfrf_class_options options = {sizeof options, .allocator = {resize, &heap}};
        jfrf_error error = {0};
        jfrf_status status = attempt(&options, &error);
        cr_assert_eq(heap.bytes, 0, "a leak after allocation %zu failed", call);
        if (heap.calls < call) {
            cr_assert(status == JFRF_OK && call > 10, "%s", error.message);
            return;
        }
        cr_assert(status == JFRF_OUT_OF_MEMORY && error.status == status, "allocation %zu: %s",
                  call, error.message);
    }
}

Test(class_memory, from_bytes)
{
    sweep(from_bytes);
}

Test(class_memory, from_a_folder)
{
    struct bytes bytes = example_class();
    cr_assert_eq(mkdir(scratch_path("a"), 0700), 0);
    scratch_file("a/B.class", bytes);
    sweep(from_scratch_folder);
    bytes_free(&bytes);
}

Test(class_memory, from_a_multi_release_jar_in_a_jar)
{
    struct bytes bytes = example_class(), manifest = {0}, inner = {0}, outer = {0};
    put_bytes(&manifest, "Multi-Release: true", 19);
    put_zip(&inner, MEMBERS({"META-INF/MANIFEST.MF", .content = manifest},
                            {"META-INF/versions/9/a/B.class", .content = bytes}));
    put_zip(&outer, MEMBERS({"WEB-INF/lib/x.jar", inner, .style.stored = true}));
    scratch_file("app.jar", outer);
    sweep(from_scratch_folder);
    bytes_free(&bytes);
    bytes_free(&manifest);
    bytes_free(&inner);
    bytes_free(&outer);
}

Test(class_memory, the_limit_holds)
{
    jfrf_error error;
    jfrf_class_options options = {sizeof options, .memory_limit = 2000};
    cr_expect_eq(from_bytes(&options, &error), JFRF_OUT_OF_MEMORY);
    cr_expect_str_eq(error.message, "out of memory (the limit is 2000 bytes)");
}
