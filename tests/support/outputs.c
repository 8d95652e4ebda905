#include "support/outputs.h"

#include "support/inputs.h"

bool append_output(void *bytes, const void *data, size_t size)
{
    put_bytes(bytes, data, size);
    return true;
}

struct bytes output_of(const jfrf_profile *profile, jfrf_format format)
{
    struct bytes out = {0};
    put_bytes(&out, "", 0);
    jfrf_output output = {sizeof output, append_output, &out, format, .top = JFRF_ALL_ROWS};
    jfrf_error error;
    require(!jfrf_profile_write(profile, &output, &error), "%s", error.message);
    return kept(out);
}

const char *output_text(const jfrf_profile *profile, jfrf_format format)
{
    return (const char *)output_of(profile, format).data;
}

jfrf_reader *new_reader(jfrf_options options)
{
    jfrf_reader *reader;
    jfrf_error error;
    options.size = sizeof options;
    require(!jfrf_reader_new(&options, &reader, &error), "%s", error.message);
    return reader;
}

jfrf_profile *finish_reader(jfrf_reader *reader)
{
    jfrf_profile *profile;
    jfrf_error error;
    require(!jfrf_reader_finish(reader, &profile, &error), "%s", error.message);
    jfrf_reader_free(reader);
    return profile;
}
