#include "fuzz/harness.h"

#include <cJSON.h>
#include <jfrframes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *seed_folder;
static uint64_t seed_count;

int LLVMFuzzerInitialize(int *argc, char ***argv) // NOLINT(readability-non-const-parameter)
{
    (void)argc, (void)argv;
    seed_folder = getenv("SEED_FOLDER");
    if (seed_folder)
        make_seeds();
    return 0;
}

void save_seed(struct bytes *content)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%u", seed_folder, (unsigned)seed_count++);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(content->data, content->size, 1, file) && fclose(file) == 0,
            "cannot write %s", path);
    bytes_free(content);
}

void save_recording_seed(struct bytes *content)
{
    uint64_t random = seed_count;
    put_big_endian(content, seed_count % 2 ? random_below(&random, UINT32_MAX) : 0, CHOICE_BYTES);
    save_seed(content);
}

bool has_prefix(const uint8_t *data, size_t size, const char *prefix, size_t prefix_size)
{
    return size >= prefix_size && memcmp(data, prefix, prefix_size) == 0;
}

static unsigned choose(uint32_t *choices, unsigned bound)
{
    unsigned choice = *choices % bound;
    *choices /= bound;
    return choice;
}

/* Touches every string, for the sanitizer to check. */
static bool visit_sample(void *user, const jfrf_sample *sample)
{
    size_t *length = user;
    *length += strlen(sample->event) + strlen(sample->thread) + strlen(sample->state) +
               strlen(sample->class_name);
    for (size_t i = 0; i < sample->frame_count; i++) {
        const jfrf_frame *frame = jfrf_sample_frame(sample, i);
        *length += strlen(frame->class_name) + strlen(frame->name) + strlen(frame->descriptor) +
                   strlen(frame->type_id);
    }
    return true;
}

static jfrf_options choose_options(uint32_t *choices)
{
    static const char *const names[] = {"a", NULL}, *const states[] = {"running", NULL},
                             *const types[] = {"INLINED,JIT_COMPILED", NULL},
                             *const low_limits[] = {"stack-depth=3", "frame-types=1",
                                                    "string-length=40", "references=1", NULL};
    static const jfrf_options variants[] = {
        {0},
        {.thread = names, .state = states},
        {.include = names, .type = types},
        {.exclude = names, .app = names},
        {.from = "1s", .to = "-1s"},
        {.from = "22:13", .interval = "1ms"},
        {.interval = "4s"},
        {.limit = low_limits},
        {.event = "jdk.ThreadPark"},
        {.raw_names = true, .on_sample = visit_sample},
        {.on_sample = visit_sample,
         .profiles = JFRF_PROFILE_BIT(JFRF_PROFILE_AUTO) | JFRF_PROFILE_BIT(JFRF_PROFILE_ALLOC),
         .omit_known_frames = true,
         .context_fields = true},
    };
    jfrf_options options = variants[choose(choices, COUNT_OF(variants))];
    options.size = sizeof options;
    options.jobs = 1;
    if (!options.event && choose(choices, 2))
        options.profile = (jfrf_profile_kind)choose(choices, JFRF_PROFILE_EXCEPTIONS + 1);
    options.by = (jfrf_grouping)choose(choices, JFRF_BY_INPUT + 1);
    unsigned detail = choose(choices, JFRF_DETAIL_TICKS + 2);
    options.detail = detail > JFRF_DETAIL_TICKS ? JFRF_DETAIL_FACTS : (jfrf_detail)detail;
    options.others = (jfrf_others)choose(choices, JFRF_OTHERS_NONE + 1);
    return options;
}

static jfrf_status read_as_file(const uint8_t *data, size_t size, const jfrf_options *options,
                                jfrf_profile **profile, jfrf_error *error)
{
    int fd = memfd_create("recording", 0);
    require(fd >= 0 && pwrite(fd, data, size, 0) == (ssize_t)size, "cannot make a file");
    jfrf_reader *reader;
    jfrf_status status = jfrf_reader_new(options, &reader, error);
    if (!status)
        status = jfrf_reader_add_fd(reader, "file", fd, error);
    if (!status)
        status = jfrf_reader_finish(reader, profile, error);
    jfrf_reader_free(reader);
    close(fd);
    return status;
}

static bool collect(void *out, const void *bytes, size_t size)
{
    put_bytes(out, bytes, size);
    return true;
}

static void check_output(jfrf_format format, struct bytes out)
{
    if (format != JFRF_FORMAT_TEXT && format != JFRF_FORMAT_JSON)
        return;
    for (size_t i = 0; i < out.size; i++)
        require(out.data[i] >= ' ' || out.data[i] == '\n', "raw control byte %u", out.data[i]);
    if (format == JFRF_FORMAT_JSON) {
        cJSON *json = cJSON_ParseWithLength((const char *)out.data, out.size);
        require(json, "the JSON does not parse");
        cJSON_Delete(json);
    }
}

static void write_every_format(const jfrf_profile *profile, jfrf_detail detail, unsigned width)
{
    const jfrf_format_info *info;
    for (jfrf_format format = 0; (info = jfrf_format_describe(format)); format++) {
        if (info->detail > detail)
            continue;
        struct bytes out = {0};
        jfrf_output output = {sizeof output, collect, &out, format, .width = width};
        jfrf_error error;
        require(!jfrf_profile_write(profile, &output, &error), "%s: %s", info->name, error.message);
        check_output(format, out);
        bytes_free(&out);
    }
}

/* A copy, so that the sanitizer sees a read past the recording's end. */
static jfrf_status read_as_buffer(const uint8_t *data, size_t size, const jfrf_options *options,
                                  jfrf_profile **profile, jfrf_error *error)
{
    void *copy = malloc(size);
    require(copy, "out of memory");
    jfrf_status status = jfrf_read_buffer(memcpy(copy, data, size), size, options, profile, error);
    free(copy);
    return status;
}

void read_recording(const uint8_t *data, size_t size)
{
    if (size <= CHOICE_BYTES)
        return;
    size -= CHOICE_BYTES;
    uint32_t choices;
    memcpy(&choices, data + size, sizeof choices);
    size_t length = 0;
    jfrf_options options = choose_options(&choices);
    options.user = &length;

    jfrf_profile *profile = NULL;
    jfrf_error error;
    jfrf_status status = (choose(&choices, 2) ? read_as_file : read_as_buffer)(data, size, &options,
                                                                               &profile, &error);
    bool lacks_an_end = status == JFRF_INVALID_ARGUMENT && options.to; /* as packed input does */
    bool is_refused = status == JFRF_INVALID_ARGUMENT && strstr(error.message, "a saved profile");
    require(!status || lacks_an_end || is_refused ||
                (status >= JFRF_WRONG_FORMAT && status <= JFRF_LIMIT_EXCEEDED),
            "the input is not to blame for this: %s", error.message);
    if (!status)
        write_every_format(profile, options.detail, choose(&choices, 200));
    jfrf_profile_free(profile);
}
