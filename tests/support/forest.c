#include "support/forest.h"

#include "support/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TAILS = 8, /* methods that are equal modulo this have keys that end in the same byte */
    SPELLINGS = 2,
    DEEP = 1100, /* frames, of four bytes at least */
    CHUNKS = 2,
};

const char *const tier_ids[TIERS] = {"INTERPRETED", "JIT_COMPILED", "INLINED", "C1 COMPILED"};
const int32_t forest_lines[FOREST_LINES] = {0, 1, 129, 70000};

/* The last byte of the last key has its top bit set, and yet ends a frame. */
static const uint64_t tier_keys[TIERS] = {0, 1, 2, UINT64_C(0x81) << 56};

/* Short keys are the tails of long ones, of up to nine bytes. */
static uint64_t method_key(unsigned method, unsigned spelling)
{
    static const unsigned shifts[] = {0, 7, 14, 49, 56};
    uint64_t tail = method % TAILS + 1;
    unsigned shift = shifts[method / TAILS];
    return spelling ? tail << 7 | (method / TAILS + 1) : tail << shift;
}

static struct forest_frame with_method(struct forest_frame frame, uint64_t method)
{
    frame.method = (unsigned)method;
    frame.line = method ? frame.line : 0;
    return frame;
}

static struct forest_frame random_frame(uint64_t *random)
{
    static const int32_t bcis[] = {0, 3, 131, 9000};
    static const unsigned widths[] = {1, 1, 1, 1, 1, 1, 2, 9};
    bool is_short = random_below(random, 2);
    struct forest_frame frame = {0};
    frame.line = (unsigned)random_below(random, is_short ? 2 : FOREST_LINES);
    frame.bci = bcis[random_below(random, is_short ? 2 : COUNT_OF(bcis))];
    frame.tier = (enum tier)random_below(random, is_short ? IN_C1 : TIERS);
    frame.spelling = !random_below(random, 8);
    frame.width = is_short ? 1 : widths[random_below(random, COUNT_OF(widths))];
    return with_method(frame, random_below(random, is_short ? 2 * TAILS : FOREST_METHODS));
}

static struct forest_stack vary(const struct forest_stack *parent, bool is_deep, uint64_t *random)
{
    enum { COPY, CUT, EMPTY, TWIN, RETYPE, RECURSE, BRANCH, WAYS = BRANCH + 3 };
    uint64_t way = is_deep ? BRANCH : random_below(random, WAYS);
    size_t kept = way == EMPTY ? 0 : parent->depth, fresh = 0;
    if (way == CUT || way >= BRANCH)
        kept -= random_below(random, (random_below(random, 2) && kept > 4 ? 4 : kept) + 1);
    if (way >= RECURSE)
        fresh = is_deep ? DEEP : 1 + random_below(random, random_below(random, 6) ? 4 : 80);

    struct forest_stack stack = {calloc(kept + fresh + 1, sizeof *stack.frames), kept + fresh,
                                 !random_below(random, 5)};
    require(stack.frames, "out of memory");
    for (size_t i = 0; i < stack.depth; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `kept` is within the parent
        stack.frames[i] = i < kept                  ? parent->frames[i]
                          : way == RECURSE && i > 1 ? stack.frames[i - 2]
                                                    : random_frame(random);
    struct forest_frame *changed = &stack.frames[kept ? random_below(random, kept) : 0];
    if (way == TWIN) /* the bytes differ only before the last one of the method's key */
        *changed = with_method(*changed, changed->method % TAILS +
                                             TAILS * random_below(random, FOREST_METHODS / TAILS));
    if (way == RETYPE)
        changed->tier = (enum tier)random_below(random, TIERS);
    return stack;
}

static void define_stack(struct chunk *c, uint64_t key, const struct forest_stack *stack)
{
    struct bytes bytes = {0};
    put_big_endian(&bytes, stack->is_truncated, 1);
    put_varint(&bytes, stack->depth, 1);
    for (size_t i = stack->depth; i--;) {
        struct forest_frame frame = stack->frames[i];
        put_varint(&bytes, method_key(frame.method, frame.spelling), 1);
        put_varint(&bytes, (uint64_t)forest_lines[frame.line], frame.width);
        put_varint(&bytes, (uint64_t)frame.bci, 1);
        put_varint(&bytes, tier_keys[frame.tier], frame.width);
    }
    define_constant(c, "jdk.types.StackTrace", key, v_raw(bytes.data, bytes.size));
    bytes_free(&bytes);
}

static void define_methods(struct chunk *c, struct forest *f)
{
    strcpy(f->names[0], "[unknown]");
    for (unsigned method = 1; method < FOREST_METHODS; method++) {
        char owner[8], name[4];
        snprintf(owner, sizeof owner, "%s.C%u", method < 10 ? "java" : "p", method / 10);
        snprintf(name, sizeof name, "m%02u", method);
        snprintf(f->names[method], sizeof f->names[method], "%s.%s", owner, name);
        *strchr(owner, '.') = '/';
        for (unsigned spelling = 0; spelling < SPELLINGS; spelling++)
            define_constant(c, "jdk.types.Method", method_key(method, spelling),
                            v_struct({"type", v_class(owner)}, {"name", v_text(name)},
                                     {"descriptor", v_text("()V")}));
    }
}

/* Each chunk has every stack, but other keys for them, and uses only some. */
static void put_chunk(struct forest *f, size_t number, uint64_t *random)
{
    static const struct forest_stack none;
    struct chunk *c =
        chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000 * (int64_t)number,
                                    .metadata_first = random_below(random, 2),
                                    .checkpoints = 1 + (unsigned)random_below(random, 3)});
    pose_as_hotspot(c, "20 ms");
    define_constant(c, "jdk.types.FrameType", tier_keys[IN_C1], v_text("C1 compiled"));
    define_methods(c, f);
    const struct value threads[] = {v_thread(c, "main"), v_thread(c, "worker")},
                       state =
                           intern_constant(c, "jdk.types.ThreadState", v_text("STATE_RUNNABLE"));
    const uint64_t key_step = number ? 1000003 : 1;
    for (size_t i = 0; i < FOREST_STACKS; i++)
        define_stack(c, (i + 1) * key_step, &f->stacks[i]);

    for (size_t i = 0; i < FOREST_SAMPLES / CHUNKS; i++) {
        uint64_t stack = random_below(random, FOREST_STACKS + 10);
        struct forest_sample *sample = &f->samples[number * (FOREST_SAMPLES / CHUNKS) + i];
        sample->stack = stack < FOREST_STACKS ? &f->stacks[stack] : &none;
        sample->is_in_worker = !random_below(random, 3);
        add_event(c, "jdk.ExecutionSample",
                  FIELDS({"sampledThread", threads[sample->is_in_worker]}, {"state", state},
                         {"stackTrace", v_key((stack + 1) * key_step)}));
    }
    chunk_end(c, &f->recording);
}

struct forest *forest_grow(uint64_t seed)
{
    struct forest *f = calloc(1, sizeof *f);
    require(f && (f->stacks[0].frames = calloc(1, sizeof(struct forest_frame))), "out of memory");
    for (size_t i = 1; i < FOREST_STACKS; i++) {
        /* The last twelve are a deep stack and its kin. */
        const size_t deep = FOREST_STACKS - 12, first = i > deep ? deep : i > 20 ? i - 20 : 0;
        f->stacks[i] = vary(&f->stacks[first + random_below(&seed, i - first)], i == deep, &seed);
    }
    for (size_t number = 0; number < CHUNKS; number++)
        put_chunk(f, number, &seed);
    return f;
}

void forest_free(struct forest *forest)
{
    for (size_t i = 0; i < FOREST_STACKS; i++)
        free(forest->stacks[i].frames);
    bytes_free(&forest->recording);
    free(forest);
}
