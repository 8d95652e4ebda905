/* The calls that give a reader its inputs. */
#include "run/reader.h"

/* While it is busy, a callback can't call into it. */
static bool is_between_inputs(const struct jfrf_reader *reader)
{
    return reader && reader->profile && reader->state == JFRF_BETWEEN_INPUTS;
}

static void begin(struct jfrf_reader *reader)
{
    reader->state = JFRF_BUSY;
    reader->found_before = reader->feed.chunks_and_problems;
    reader->feed.passed_over.status = JFRF_OK;
}

static jfrf_status end(struct jfrf_reader *reader, const char *name, jfrf_error *error)
{
    struct jfrf_feed *feed = &reader->feed;
    if (feed->chunks_and_problems == reader->found_before) {
        jfrf_error nothing = feed->passed_over;
        if (!nothing.status)
            jfrf_fail(&nothing, JFRF_WRONG_FORMAT, "there is no JFR recording in it");
        jfrf_feed_problem(feed, name, &nothing);
    }
    reader->state = JFRF_BETWEEN_INPUTS;
    return jfrf_reader_status(reader, error);
}

static void begin_file(struct jfrf_reader *reader, const char *name, enum jfrf_output_role output)
{
    begin(reader);
    jfrf_feed_begin_file(&reader->feed, name, JFRF_NAMED_FILE, output);
}

static jfrf_status end_file(struct jfrf_reader *reader, const char *name, jfrf_error *error)
{
    jfrf_feed_end_file(&reader->feed);
    jfrf_feed_end_input(&reader->feed, name);
    return end(reader, name, error);
}

jfrf_status jfrf_reader_add_path(jfrf_reader *reader, const char *path, jfrf_error *error)
{
    if (!is_between_inputs(reader) || !path)
        return JFRF_MISUSE(error, "it needs a path, and a reader between inputs");
    begin(reader);
    jfrf_feed_path(reader, path);
    return end(reader, path, error);
}

jfrf_status jfrf_reader_add_buffer(jfrf_reader *reader, const char *name, const void *bytes,
                                   size_t size, jfrf_error *error)
{
    if (!is_between_inputs(reader) || !name || (!bytes && size))
        return JFRF_MISUSE(error, "it needs a name, bytes, and a reader between inputs");
    begin_file(reader, name, JFRF_NO_OUTPUT);
    jfrf_feed_memory(reader, name, bytes ? bytes : "", size);
    return end_file(reader, name, error);
}

jfrf_status jfrf_reader_add_fd(jfrf_reader *reader, const char *name, int fd, jfrf_error *error)
{
    if (!is_between_inputs(reader) || !name || fd < 0)
        return JFRF_MISUSE(error, "it needs a name, a descriptor, and a reader between inputs");
    begin_file(reader, name, jfrf_output_role_of_fd(&reader->outputs, fd));
    jfrf_feed_descriptor(reader, name, fd);
    return end_file(reader, name, error);
}

jfrf_status jfrf_reader_add_stream(jfrf_reader *reader, const char *name, jfrf_read_callback *read,
                                   void *user, jfrf_error *error)
{
    if (!is_between_inputs(reader) || !name || !read)
        return JFRF_MISUSE(error, "it needs a name, a callback, and a reader between inputs");
    begin_file(reader, name, JFRF_NO_OUTPUT);
    jfrf_feed_stream(reader, name, read, user);
    return end_file(reader, name, error);
}

jfrf_status jfrf_reader_begin(jfrf_reader *reader, const char *name, jfrf_error *error)
{
    if (!is_between_inputs(reader) || !name)
        return JFRF_MISUSE(error, "it needs a name, and a reader between inputs");
    begin_file(reader, name, JFRF_NO_OUTPUT);
    reader->pushed_name = reader->feed.files.count ? reader->feed.files.items[0].name : "";
    reader->state = JFRF_TAKING_PUSHES;
    return jfrf_reader_status(reader, error);
}

jfrf_status jfrf_reader_push(jfrf_reader *reader, const void *bytes, size_t size, jfrf_error *error)
{
    if (!reader || reader->state != JFRF_TAKING_PUSHES || (!bytes && size))
        return JFRF_MISUSE(error, "it needs bytes, and a reader on which an input has begun");
    reader->state = JFRF_BUSY;
    jfrf_unpacker_push(&reader->feed.unpacker, bytes, size);
    jfrf_reader_advance(reader, size);
    reader->state = JFRF_TAKING_PUSHES;
    return jfrf_reader_status(reader, error);
}

jfrf_status jfrf_reader_end(jfrf_reader *reader, jfrf_error *error)
{
    if (!reader || reader->state != JFRF_TAKING_PUSHES)
        return JFRF_MISUSE(error, "it needs a reader on which an input has begun");
    reader->state = JFRF_BUSY;
    return end_file(reader, reader->pushed_name, error);
}

jfrf_status jfrf_reader_add_sample(jfrf_reader *reader, const jfrf_sample *sample,
                                   jfrf_error *error)
{
    if (!is_between_inputs(reader) || !sample)
        return JFRF_MISUSE(error, "it needs a sample, and a reader between inputs");
    jfrf_sample known;
    jfrf_status status = jfrf_copy_sized(&known, sizeof known, sample, error);
    if (status || (status = jfrf_reader_status(reader, error)))
        return status;
    return jfrf_own_samples_add(&reader->own_samples, &known, error);
}
