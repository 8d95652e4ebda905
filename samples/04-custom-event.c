/* Reads any event by the names of its fields, such as an application's own:
 *
 *     @Name("shop.Order") class Order extends jdk.jfr.Event { String customer; }
 *
 * For each event of a type, it prints the duration, one text field and the method that sent it.
 *
 *     cc 04-custom-event.c $(pkg-config --cflags --libs jfrframes) -o event
 *     ./event shop.jfr shop.Order customer
 *     ./event orders.jfr jdk.JavaMonitorEnter monitorClass.name */
#include <jfrframes.h>

#include <stdio.h>

/* Text is as the recording has it: escape that of a file that you do not trust. */
static const char *text_at(const jfrf_record *event, const char *path)
{
    const char *text;
    return jfrf_record_text(event, path, &text, NULL) == JFRF_OK ? text : "-";
}

static bool print_events(void *field, jfrf_chunk_view *chunk)
{
    jfrf_record event;
    while (jfrf_chunk_next_event(chunk, &event) == JFRF_OK) {
        int64_t ns;
        jfrf_record_nanoseconds(&event, "duration", &ns); /* 0 if the event has none */
        printf("%.3f ms %s in %s\n", (double)ns / 1e6, text_at(&event, field),
               text_at(&event, "stackTrace.frames.0.method.name"));
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fprintf(stderr, "usage: %s RECORDING EVENT FIELD\n", argv[0]);
        return 2;
    }

    const jfrf_options options = {
        .size = sizeof options,
        .detail = JFRF_DETAIL_FACTS, /* count no samples */
        .event = argv[2],
        .on_chunk = print_events,
        .user = argv[3],
    };
    jfrf_profile *profile;
    jfrf_error error;
    if (jfrf_read_path(argv[1], &options, &profile, &error) != JFRF_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    const char *warning;
    for (size_t i = 0; (warning = jfrf_profile_warning(profile, i)); i++)
        fprintf(stderr, "warning: %s\n", warning);

    jfrf_profile_free(profile);
    return 0;
}
