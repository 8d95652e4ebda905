/* Class files: the reader, the disassembly and the slot walk. */
#include "bytecode/instructions.h"
#include "fuzz/harness.h"
#include "support/classes.h"

#include <jfrframes/storage.h>

void make_seeds(void)
{
    struct bytes bytes = example_class();
    save_seed(&bytes);
    for (unsigned constant = 1; constant < FIXED_CONSTANTS; constant++) {
        const struct class_method methods[] = {
            {CODE(OP_LDC, (uint8_t)constant, OP_LSTORE, 0, OP_ALOAD_1, OP_IFEQ, U2(-5), OP_RETURN),
             .descriptor = "(J[La/B;F)D"},
            {.name = "outside", .flags = JFRF_METHOD_NATIVE},
        };
        bytes = (struct bytes){0};
        put_class(&bytes, "a/B", methods, COUNT_OF(methods));
        save_seed(&bytes);
    }
}

static void check_text(const jfrf_java_method *method, const struct jfrf_instruction *at)
{
    struct jfrf_context context;
    jfrf_context_fork(&context, jfrf_code_of(method)->owner->context);
    struct jfrf_buffer text = {.context = &context};
    jfrf_put_instruction(&text, method, at);
    for (size_t i = 0; i < text.count; i++)
        require((uint8_t)text.items[i] >= ' ', "raw control byte at index %u", at->bci);
    jfrf_buffer_release(&text);
}

static void check_slots(const jfrf_java_method *method, const jfrf_slot_map *map,
                        const struct jfrf_instruction *at)
{
    jfrf_slots slots;
    require(!jfrf_live_references(map, at->bci, &slots, NULL), "no slots at %u", at->bci);
    require(!at->reads_reference || jfrf_slots_has(&slots, at->slot), "a slot is read, yet dead");
    bool is_guarded = jfrf_code_of(method)->handlers.count;
    for (uint32_t i = 0; at->writes_slots && !is_guarded && i < at->slot_count; i++)
        require(!jfrf_slots_has(&slots, at->slot + i), "a slot is written, yet live");
    require(at->size == 1 || jfrf_live_references(map, at->bci + 1, &slots, NULL),
            "slots inside the instruction at %u", at->bci);
    const char *name = jfrf_slot_name(method, at->bci, at->slot);
    require(!name || strlen(name) <= 3 * (size_t)UINT16_MAX, "a name is longer than any constant");
}

static void check_method(const jfrf_java_method *method)
{
    jfrf_slots slots;
    jfrf_native_call call;
    require(jfrf_argument_references(method->descriptor, false, &slots, NULL) ==
                jfrf_native_call_arrange(method->descriptor, JFRF_ABI_SYSV, &call, NULL),
            "two readings of a descriptor differ");
    jfrf_slot_map *map;
    jfrf_status status = jfrf_slot_map_new(method, &map, NULL);
    require(!status || status == JFRF_LIMIT_EXCEEDED, "the slot map fails with %u", status);
    struct jfrf_instruction at = {0};
    while (jfrf_next_instruction(method, &at)) {
        check_text(method, &at);
        require(jfrf_line_of_index(method, at.bci) >= 0, "a negative line");
        if (map)
            check_slots(method, map, &at);
    }
    require(at.bci == method->code_size, "the instructions end at %u", at.bci);
    jfrf_slot_map_free(map);
}

static void check_class(const uint8_t *data, size_t size)
{
    jfrf_class *java_class;
    jfrf_error error;
    jfrf_status status = jfrf_class_read(data, size, NULL, &java_class, &error);
    require(!status || (status >= JFRF_UNSUPPORTED && status <= JFRF_CORRUPT),
            "the input is not to blame for this: %s", error.message);
    const jfrf_java_method *method;
    for (size_t i = 0; (method = jfrf_class_method(java_class, i)); i++)
        check_method(method);
    jfrf_class_free(java_class);
}

/* A mutation seldom keeps a class's lengths right, so what is no class becomes a method's code. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_class(data, size);
    if (size && !HAS_PREFIX(data, size, "\xCA\xFE\xBA\xBE")) {
        struct class_method method = {{(uint8_t *)data, size, 0}, .max_locals = UINT16_MAX};
        struct bytes bytes = {0};
        put_class(&bytes, "a/B", &method, 1);
        check_class(bytes.data, bytes.size);
        bytes_free(&bytes);
    }
    return 0;
}
