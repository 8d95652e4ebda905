/* Folders of very many recordings. */
#include "support/files.h"
#include "support/inputs.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/stat.h>

enum { HOSTS = 10000, BAD_EVERY = 40, SERVICES = 50 };

/* A recording is the same for every host of a service, but for its start. */
static int64_t write_host(unsigned host)
{
    char name[64], method[64];
    snprintf(name, sizeof name, "fleet/host-%05u.jfr", host);
    snprintf(method, sizeof method, "a/Service%u.serve()V", host % SERVICES);
    struct bytes file = {0};
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + host * 1000L});
    pose_as_hotspot(c, "20 ms");
    unsigned samples = 1 + host % 7;
    add_sample(c, (struct sample){FRAMES(method, "a/Main.main()V"), .times = samples});
    chunk_end(c, &file);
    bool is_bad = host % BAD_EVERY == BAD_EVERY - 1;
    scratch_file(name, (struct bytes){file.data, is_bad ? 20 + host % 100 : file.size, 0});
    bytes_free(&file);
    return is_bad ? 0 : samples;
}

Test(fleets, ten_thousand_recordings_add_up_and_every_bad_one_is_named)
{
    const char *fleet = scratch_path("fleet"), *saved = scratch_path("fleet.jfrp");
    cr_assert_eq(mkdir(fleet, 0700), 0);
    int64_t samples = 0;
    for (unsigned host = 0; host < HOSTS; host++)
        samples += write_host(host);

    struct outcome outcome = run_command("--jobs=4", "-o", saved, fleet);
    cr_expect_eq(outcome.status, 3);
    for (unsigned host = 0; host < HOSTS; host++) {
        char name[32];
        snprintf(name, sizeof name, "host-%05u.jfr", host);
        cr_expect_eq(!!strstr(outcome.err, name), host % BAD_EVERY == BAD_EVERY - 1, "%s", name);
    }
    outcome_free(&outcome);

    for (const char *const *input = ARGS(fleet, saved); *input; input++) {
        cJSON *report = run_for_json(3, ARGS(*input));
        cr_expect_eq(json_int(report, "profile.samples"), samples);
        cr_expect_eq(json_int(report, "recording.chunks"), HOSTS - HOSTS / BAD_EVERY);
        cr_expect_eq(json_int(json_row(report, "methods", "name", "main"), "total"), samples);
        cJSON_Delete(report);
    }
}
