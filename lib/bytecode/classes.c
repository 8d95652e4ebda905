/* The public functions on one class. */
#include "bytecode/class_file.h"

struct standalone_class {
    struct jfrf_context context;
    jfrf_class java_class;
};

jfrf_status jfrf_class_context(struct jfrf_context *context, jfrf_class_options *known,
                               const jfrf_class_options *given, jfrf_error *error)
{
    jfrf_status status = jfrf_copy_sized(known, sizeof *known, given, error);
    jfrf_context_init(context, known->allocator.resize ? &known->allocator : NULL,
                      known->memory_limit);
    return status;
}

jfrf_status jfrf_class_read(const void *bytes, size_t size, const jfrf_class_options *options,
                            jfrf_class **result, jfrf_error *error)
{
    if (result)
        *result = NULL;
    if (!result || (!bytes && size))
        return JFRF_MISUSE(error, "`bytes` or `result` is NULL");
    struct jfrf_context context;
    jfrf_class_options known;
    jfrf_status status = jfrf_class_context(&context, &known, options, error);
    if (status)
        return status;
    struct standalone_class *made = jfrf_owner_new(&context, sizeof *made);
    if (!made)
        return jfrf_fail_memory(error);
    status = jfrf_class_parse(&made->java_class, &made->context, (struct jfrf_bytes){bytes, size},
                              error);
    if (status)
        jfrf_class_free(&made->java_class);
    else
        *result = &made->java_class;
    return status;
}

void jfrf_class_free(jfrf_class *java_class)
{
    if (!java_class)
        return;
    jfrf_class_release(java_class);
    jfrf_owner_free(java_class->context);
}

const jfrf_java_method *jfrf_class_method(const jfrf_class *java_class, size_t index)
{
    if (!java_class || index >= java_class->methods.count)
        return NULL;
    return &java_class->methods.items[index].method;
}

jfrf_status jfrf_class_find_method(const jfrf_class *java_class, const char *name,
                                   const char *descriptor, const jfrf_java_method **found,
                                   jfrf_error *error)
{
    if (found)
        *found = NULL;
    if (!java_class || !name || !descriptor || !found)
        return JFRF_MISUSE(error, "an argument is NULL");
    for (size_t i = 0; (*found = jfrf_class_method(java_class, i)); i++)
        if (jfrf_equal((*found)->name, name) && jfrf_equal((*found)->descriptor, descriptor))
            return JFRF_OK;
    return jfrf_fail(error, JFRF_NOT_FOUND, "%s has no method %s%s",
                     *java_class->origin ? java_class->origin : java_class->name, name, descriptor);
}
