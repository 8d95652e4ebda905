/* print-classes slots|code CLASSPATH: reads class names from standard input, and prints each
 * method's slot maps as AsmSlots.java does, or its disassembly. */
#include "bytecode/instructions.h"

#include <stdio.h>

static jfrf_error error;

static void check(jfrf_status status)
{
    if (!status)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static void print_slots(const jfrf_java_method *method, uint32_t bci, const jfrf_slots *slots)
{
    for (uint32_t slot = 0; slot < slots->count; slot++) {
        const char *name = jfrf_slot_name(method, bci, slot);
        if (jfrf_slots_has(slots, slot))
            printf("%u=%s,", slot, name ? name : "");
    }
}

static void print_slot_maps(const jfrf_java_method *method)
{
    jfrf_slots slots;
    check(jfrf_argument_references(method->descriptor, method->flags & JFRF_METHOD_STATIC, &slots,
                                   &error));
    printf("%s %s%s %u ", method->class_name, method->name, method->descriptor, method->code_size);
    print_slots(method, 0, &slots);
    jfrf_slot_map *map;
    check(jfrf_slot_map_new(method, &map, &error));
    for (struct jfrf_instruction at = {0}; jfrf_next_instruction(method, &at);) {
        check(jfrf_live_references(map, at.bci, &slots, &error));
        printf(" %u@%d:", at.bci, jfrf_line_of_index(method, at.bci));
        print_slots(method, at.bci, &slots);
    }
    putchar('\n');
    jfrf_slot_map_free(map);
}

static void print_code(const jfrf_java_method *method)
{
    struct jfrf_context context;
    jfrf_context_init(&context, NULL, 0);
    struct jfrf_buffer line = {.context = &context};
    for (struct jfrf_instruction at = {0}; jfrf_next_instruction(method, &at);) {
        jfrf_put_instruction(jfrf_buffer_reset(&line), method, &at);
        printf("%u: %s\n", at.bci, jfrf_buffer_text(&line));
    }
    jfrf_buffer_release(&line);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    jfrf_classpath *classpath;
    check(jfrf_classpath_open(argv[2], NULL, &classpath, &error));
    for (char name[1024]; scanf("%1023s", name) == 1;) {
        const jfrf_class *java_class;
        check(jfrf_classpath_find_class(classpath, name, &java_class, &error));
        const jfrf_java_method *method;
        for (size_t i = 0; (method = jfrf_class_method(java_class, i)); i++)
            (jfrf_equal(argv[1], "code") ? print_code : print_slot_maps)(method);
    }
    jfrf_classpath_free(classpath);
    return 0;
}
