#include "bytecode/descriptor.h"

#include <inttypes.h>
#include <jfrframes/storage.h>
#include <stdio.h>

enum { STACK_SLOT_SIZE = 8, IMPLICIT_ARGUMENTS = 2 };

/* The hardware's numbers. */
enum { RAX, RCX, RDX, RSI = 6, RDI, R8, R9 };

struct register_bank {
    const char *prefix;
    uint16_t segment_mask;
    size_t count; /* of those that take arguments */
    uint8_t numbers[8];
};

struct convention {
    const char *name;
    struct register_bank banks[JFRF_STORAGE_STACK];
    bool is_by_position; /* an argument uses up a register of both banks */
    bool keeps_sizes;    /* a value on the stack is not widened to its slot */
};

static const struct convention conventions[] = {
    [JFRF_ABI_SYSV] = {"sysv",
                       {{NULL, 15, 6, {RDI, RSI, RDX, RCX, R8, R9}},
                        {"xmm", 1, 8, {0, 1, 2, 3, 4, 5, 6, 7}}}},
    [JFRF_ABI_WIN64] = {"win64",
                        {{NULL, 15, 4, {RCX, RDX, R8, R9}}, {"xmm", 1, 4, {0, 1, 2, 3}}},
                        .is_by_position = true},
    [JFRF_ABI_AAPCS64] = {"aapcs64",
                          {{"r", 1, 8, {0, 1, 2, 3, 4, 5, 6, 7}},
                           {"v", 1, 8, {0, 1, 2, 3, 4, 5, 6, 7}}},
                          .keeps_sizes = true},
};

const char *jfrf_abi_name(jfrf_abi abi)
{
    return (size_t)abi < JFRF_COUNT(conventions) ? conventions[abi].name : NULL;
}

static bool is_named(const char *text, const char *name)
{
    return text && strcasecmp(text, name) == 0;
}

jfrf_abi jfrf_abi_of_machine(const char *os, const char *architecture)
{
    bool is_apple = is_named(os, "bsd") || is_named(os, "darwin") || is_named(os, "macos");
    if (is_named(architecture, "aarch64") || is_named(architecture, "arm64"))
        return is_apple ? JFRF_ABI_UNKNOWN : JFRF_ABI_AAPCS64;
    if (is_named(architecture, "amd64") || is_named(architecture, "x86_64"))
        return is_named(os, "windows") ? JFRF_ABI_WIN64 : JFRF_ABI_SYSV;
    return JFRF_ABI_UNKNOWN;
}

const char *jfrf_storage_type_name(jfrf_storage_type type)
{
    static const char *const names[] = {"integer", "vector", "stack"};
    return (size_t)type < JFRF_COUNT(names) ? names[type] : NULL;
}

/* A caller's name may fill its array, or have stray bytes after its NUL. */
static size_t name_size(const jfrf_storage *storage)
{
    return strnlen(storage->debug_name, sizeof storage->debug_name);
}

bool jfrf_storage_equal(jfrf_storage a, jfrf_storage b)
{
    return a.type == b.type && a.segment_mask_or_size == b.segment_mask_or_size &&
           a.index_or_offset == b.index_or_offset &&
           strncmp(a.debug_name, b.debug_name, sizeof a.debug_name) == 0;
}

uint64_t jfrf_storage_hash(jfrf_storage storage)
{
    uint64_t numbers = (uint64_t)storage.type << 48 | (uint64_t)storage.segment_mask_or_size << 32 |
                       (uint32_t)storage.index_or_offset;
    char name[sizeof storage.debug_name] = {0};
    memcpy(name, storage.debug_name, name_size(&storage));
    return XXH3_64bits_withSeed(name, sizeof name, numbers);
}

jfrf_storage_text jfrf_storage_to_text(jfrf_storage storage)
{
    const char *type = jfrf_storage_type_name(storage.type);
    jfrf_storage_text result;
    snprintf(result.text, sizeof result.text,
             "{type=%s, segment_mask_or_size=%u, index_or_offset=%" PRId32 ", debug_name=%.*s}",
             type ? type : "?", storage.segment_mask_or_size, storage.index_or_offset,
             (int)name_size(&storage), storage.debug_name);
    return result;
}

static jfrf_storage_type bank_of(char kind)
{
    return kind == 'F' || kind == 'D' ? JFRF_STORAGE_VECTOR : JFRF_STORAGE_INTEGER;
}

static jfrf_storage in_register(const struct convention *convention, jfrf_storage_type type,
                                uint8_t number)
{
    static const char *const x64_names[] = {"rax", "rcx", "rdx", "rbx", "rsp",
                                            "rbp", "rsi", "rdi", "r8",  "r9"};
    const struct register_bank *bank = &convention->banks[type];
    jfrf_storage storage = {type, bank->segment_mask, number, ""};
    if (bank->prefix)
        snprintf(storage.debug_name, sizeof storage.debug_name, "%s%u", bank->prefix, number);
    else
        snprintf(storage.debug_name, sizeof storage.debug_name, "%s", x64_names[number]);
    return storage;
}

static uint16_t size_of_kind(char kind)
{
    return strchr("BZ", kind) ? 1 : strchr("CS", kind) ? 2 : strchr("FI", kind) ? 4 : 8;
}

static jfrf_storage on_stack(const struct convention *convention, char kind, size_t slot)
{
    uint16_t size = convention->keeps_sizes ? size_of_kind(kind) : STACK_SLOT_SIZE;
    jfrf_storage storage = {JFRF_STORAGE_STACK, size, (int32_t)(slot * STACK_SLOT_SIZE), ""};
    snprintf(storage.debug_name, sizeof storage.debug_name, "Stack@%" PRId32,
             storage.index_or_offset);
    return storage;
}

static void arrange(const struct convention *convention, const struct jfrf_descriptor *descriptor,
                    jfrf_native_call *call)
{
    size_t used[JFRF_STORAGE_STACK + 1] = {0};
    call->count = IMPLICIT_ARGUMENTS + descriptor->argument_count;
    for (size_t i = 0; i < call->count; i++) {
        jfrf_native_value *value = &call->arguments[i];
        value->kind =
            (char)(i < IMPLICIT_ARGUMENTS ? 'L'
                                          : descriptor->arguments[i - IMPLICIT_ARGUMENTS].kind);
        jfrf_storage_type type = bank_of(value->kind);
        const struct register_bank *bank = &convention->banks[type];
        size_t next = convention->is_by_position ? i : used[type]++;
        value->storage = next < bank->count
                             ? in_register(convention, type, bank->numbers[next])
                             : on_stack(convention, value->kind, used[JFRF_STORAGE_STACK]++);
    }
    call->result.kind = descriptor->result.kind;
    if (call->result.kind != 'V') /* every ABI returns in register 0 of the value's bank */
        call->result.storage = in_register(convention, bank_of(call->result.kind), 0);
}

jfrf_status jfrf_native_call_arrange(const char *descriptor, jfrf_abi abi, jfrf_native_call *call,
                                     jfrf_error *error)
{
    if (!descriptor || !call)
        return JFRF_MISUSE(error, "`descriptor` or `call` is NULL");
    *call = (jfrf_native_call){0};
    if (!jfrf_abi_name(abi))
        return JFRF_MISUSE(error, "`abi` is none of the known ones");
    struct jfrf_descriptor parsed;
    jfrf_status status = jfrf_descriptor_parse(descriptor, &parsed, error);
    if (!status)
        arrange(&conventions[abi], &parsed, call);
    return status;
}
