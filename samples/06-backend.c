/* The front of a continuous profiler's backend: bytes in, and CPU, allocation and lock samples out,
 * in one pass. A name, stack or context is written once, and then goes by its id. Numbers are
 * in hexadecimal.
 *
 *     chunk                                  the ids start anew
 *     method ID NAME
 *     stack ID SHARED METHOD...              root first, after SHARED frames of the last stack
 *     thread ID NAME
 *     context ID<tab>NAME=VALUE<tab>...      such as spanId and endpoint
 *     sample PROFILE TIME WEIGHT STACK THREAD CONTEXT
 *
 *     cc -O2 06-backend.c $(pkg-config --cflags --libs jfrframes) -o backend
 *     ./backend < orders.jfr                 or name a file */
#include <jfrframes.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* By id, the last generation in which each was written. */
struct cache {
    uint64_t *written_in;
    size_t size;
};

struct backend {
    uint64_t generation;
    struct cache methods, threads, contexts;
};

/* True the first time in a generation. Without the memory to remember, it is true again. */
static bool is_new(struct cache *cache, uint32_t id, uint64_t generation)
{
    if (id >= cache->size) {
        const size_t size = 2 * (size_t)id + 1;
        uint64_t *larger = realloc(cache->written_in, size * sizeof *larger);
        if (!larger)
            return true;
        memset(larger + cache->size, 0, (size - cache->size) * sizeof *larger);
        *cache = (struct cache){larger, size};
    }
    const bool is_known = cache->written_in[id] == generation;
    cache->written_in[id] = generation;
    return !is_known;
}

/* Output is gathered here, since printf() would take longer than all the reading. */
static char gathered[1 << 16];
static size_t used;

static void flush(void)
{
    fwrite(gathered, 1, used, stdout);
    used = 0;
}

static char *reserve(size_t size)
{
    if (used + size > sizeof gathered)
        flush();
    used += size;
    return gathered + used - size;
}

static void put_char(char c)
{
    *reserve(1) = c;
}

static void put_word(const char *word)
{
    const size_t size = strlen(word);
    memcpy(reserve(size), word, size);
}

/* A space, and hexadecimal digits. */
static void put_number(uint64_t number)
{
    const size_t digits = (size_t)(67 - __builtin_clzll(number | 1)) / 4;
    char *space = reserve(1 + digits);
    *space = ' ';
    for (char *digit = space + digits; digit > space; number >>= 4)
        *digit-- = "0123456789abcdef"[number & 15];
}

/* A recording's text may have tabs and newlines. */
static void put_text(const char *text)
{
    for (; *text; text++)
        put_char((char)((unsigned char)*text < ' ' ? '?' : *text));
}

static void begin_line(const char *word, uint32_t id)
{
    put_word(word);
    put_number(id);
}

static void write_method(uint32_t id, const jfrf_frame *frame)
{
    begin_line("method", id);
    put_char(' ');
    put_text(frame->class_name);
    put_text(*frame->class_name ? "." : "");
    put_text(frame->name);
    put_char('\n');
}

static void write_stack(struct backend *backend, const jfrf_sample *sample)
{
    const size_t fresh = sample->frame_count - sample->shared_frames;
    for (size_t i = 0; i < fresh; i++)
        if (is_new(&backend->methods, sample->method_ids[i], sample->generation))
            write_method(sample->method_ids[i], jfrf_sample_frame(sample, i));
    begin_line("stack", sample->stack_id);
    put_number(sample->shared_frames);
    for (size_t i = fresh; i--;)
        put_number(sample->method_ids[i]);
    put_char('\n');
}

static void write_thread(const jfrf_sample *sample)
{
    begin_line("thread", sample->thread_id);
    put_char(' ');
    put_text(sample->thread);
    put_char('\n');
}

static void write_context(const jfrf_sample *sample)
{
    begin_line("context", sample->fields_id);
    for (size_t i = 0; i < sample->field_count; i++) {
        put_char('\t');
        put_text(sample->fields[i].name);
        put_char('=');
        put_text(sample->fields[i].value);
    }
    put_char('\n');
}

static bool write_sample(void *user, const jfrf_sample *sample)
{
    struct backend *backend = user;
    if (sample->generation != backend->generation)
        put_word("chunk\n");
    backend->generation = sample->generation;
    if (sample->frame_count) /* only the first sample of a stack has them */
        write_stack(backend, sample);
    if (is_new(&backend->threads, sample->thread_id, sample->generation))
        write_thread(sample);
    if (is_new(&backend->contexts, sample->fields_id, sample->generation))
        write_context(sample);

    put_word("sample ");
    put_word(jfrf_profile_kind_name(sample->profile));
    put_number((uint64_t)sample->time_ns);
    put_number(sample->weight);
    put_number(sample->stack_id);
    put_number(sample->thread_id);
    put_number(sample->fields_id);
    put_char('\n');
    return true;
}

int main(int argc, char **argv)
{
    struct backend backend = {0};
    const jfrf_options options = {
        .size = sizeof options,
        .detail = JFRF_DETAIL_FACTS, /* build no tables */
        .on_sample = write_sample,
        .user = &backend,
        .profiles = JFRF_PROFILE_BIT(JFRF_PROFILE_CPU) | JFRF_PROFILE_BIT(JFRF_PROFILE_ALLOC) |
                    JFRF_PROFILE_BIT(JFRF_PROFILE_LOCK),
        .omit_known_frames = true,
        .context_fields = true,
    };

    jfrf_reader *reader = NULL;
    jfrf_profile *profile = NULL;
    jfrf_error error;
    bool has_failed =
        jfrf_reader_new(&options, &reader, &error) ||
        (argc > 1 ? jfrf_reader_add_path(reader, argv[1], &error)
                  : jfrf_reader_add_fd(reader, "standard input", STDIN_FILENO, &error)) ||
        jfrf_reader_finish(reader, &profile, &error);
    if (has_failed)
        fprintf(stderr, "%s\n", error.message);

    const char *warning;
    for (size_t i = 0; (warning = jfrf_profile_warning(profile, i)); i++)
        fprintf(stderr, "warning: %s\n", warning);

    jfrf_profile_free(profile);
    jfrf_reader_free(reader);
    free(backend.methods.written_in);
    free(backend.threads.written_in);
    free(backend.contexts.written_in);
    flush();
    return has_failed || fflush(stdout) != 0 || ferror(stdout);
}
