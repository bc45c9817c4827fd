#include "workers.h"
#include "draw.h"
#include "test/report/escape.h"
#include "thread_pool.h"

#include <stdlib.h>
#include <string.h>

enum { PATIENCE_MS = 10000 }; /* for a named daemon to come back */

typedef struct {
    test_setup setup;
    cli_settings settings; /* of every target */
    const char *endpoint;
    const test_case *const *cases;
    size_t count;
    pthread_rwlock_t daemon; /* a case shares it, or has it to itself */

    pthread_mutex_t lock; /* guards the rest */
    test_results *results;
    size_t next, done;
    kiln_error error;
} batch;

/* ---- A worker ---- */

/* NULL if it met the daemon's loss, and was not alone. libkiln carries a model through a loss, but not
 * through several, which any of the running cases may have caused. A replay it does not carry at all. `fatal`
 * is set if there is no daemon any more. */
static json_t *try_case(batch *b, test_session *session, const test_case *subject, bool is_alone,
                        kiln_error *fatal)
{
    test_run run;
    kiln_error err;
    (is_alone ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&b->daemon);
    kiln_status status = test_run_start(&run, &b->setup, subject, &err);
    if (!status && subject->spec)
        status = test_case_is_recording(subject) ? test_draw_recording(session->client, &run, &err)
                                                 : test_draw_model(session, &run, &err);
    fatal->code = status ? test_session_clear(session, fatal) : KILN_OK;
    pthread_rwlock_unlock(&b->daemon);
    const bool is_lost = status == KILN_ERR_DEVICE || status == KILN_ERR_DISCONNECTED;
    json_t *result =
        is_lost && !is_alone && !fatal->code ? NULL : test_run_conclude(&run, status ? &err : NULL);
    kiln_baseline_close(run.baseline);
    return result;
}

static void take_cases(batch *b, test_session *session)
{
    while (b->next < b->count && !b->error.code) {
        const test_case *subject = b->cases[b->next++];
        pthread_mutex_unlock(&b->lock);
        kiln_error err;
        json_t *result = try_case(b, session, subject, false, &err);
        result = result ? result : try_case(b, session, subject, true, &err);
        pthread_mutex_lock(&b->lock);
        if (test_results_add(b->results, result, &err) || err.code)
            b->error = err;
        cli_progress(subject->name, ++b->done, b->count);
    }
}

static void work(void *context, uint32_t worker)
{
    (void)worker;
    batch *b = context;
    test_session session = { .settings = &b->settings };
    kiln_error err;
    const kiln_status status =
        kiln_connect(KILN_DESC(kiln_connect_desc, .flags = KILN_CONNECT_RECOVER, .endpoint = b->endpoint,
                               .timeout_ms = PATIENCE_MS, .name = "kiln test", .record = ""),
                     &session.client, &err);
    pthread_mutex_lock(&b->lock);
    if (status)
        b->error = err;
    take_cases(b, &session);
    pthread_mutex_unlock(&b->lock);
    kiln_disconnect(session.client);
}

/* ---- A daemon ---- */

static kiln_status connect_daemon(const test_options *options, kiln_client **out, kiln_error *err)
{
    const char *args[2 * CLI_MAX_SETTINGS + 1] = { 0 };
    const bool is_private = !cli_named_endpoint(options->run);
    for (size_t i = 0; i < options->settings.count; i++) {
        args[2 * i] = "--set";
        args[2 * i + 1] = options->settings.pairs[i];
    }
    return cli_connect(options->run, is_private ? KILN_CONNECT_PRIVATE | KILN_CONNECT_RECOVER : 0,
                       is_private ? args : NULL, out, err);
}

/* The targets keep to their own settings, so they are given those of --set too. A private daemon has the
 * rest. */
static kiln_status find_target_settings(batch *b, test_session *session, const kiln_scene *scene,
                                        kiln_error *err)
{
    const test_options *options = b->setup.options;
    char *text;
    json_t *known;
    KILN_TRY(kiln_scene_create_target(session->client, scene, 1, 1, &session->target, err));
    KILN_TRY(kiln_settings_json(session->client, session->target, &text, err));
    KILN_TRY(cli_json_take(text, &known, err));
    b->settings.count = 0;
    for (size_t i = 0; i < options->settings.count; i++) {
        const char *pair = options->settings.pairs[i];
        if (cli_named_endpoint(options->run) || json_object_getn(known, pair, strcspn(pair, "=")))
            b->settings.pairs[b->settings.count++] = pair;
    }
    json_decref(known);
    return cli_settings_apply(&b->settings, session->client, session->target, err);
}

/* Only the daemon knows the settings, and a typo in one should be found before anything is drawn. */
static kiln_status check_settings(batch *b, kiln_client *client, kiln_error *err)
{
    const test_suite *suite = b->setup.suite;
    test_session session = { client, &b->settings, .spec = NULL };
    kiln_scene *empty;
    KILN_TRY(kiln_scene_create(&empty, err));
    kiln_status status = find_target_settings(b, &session, empty, err);
    for (size_t i = 0; !status && i <= suite->spec_count; i++) {
        const test_spec *spec = i ? &suite->specs[i - 1] : &suite->defaults;
        status = test_suite_prefix_error(suite, spec,
                                         test_session_fit(&session, spec, empty, spec->size, err), err);
    }
    kiln_scene_destroy(empty);
    return status ? status : test_session_clear(&session, err);
}

static kiln_status run_workers(batch *b, kiln_client *client, kiln_error *err)
{
    json_t *status;
    KILN_TRY(cli_query_status(client, &status, err));
    const json_t *device = json_object_get(status, "device");
    json_t *driver =
        kiln_json_print("%s, OpenGL %s", cli_json_text(device, "renderer"), cli_json_text(device, "version"));
    json_decref(status);
    if (!driver)
        return kiln_fail_memory(err);
    b->setup.driver = json_string_value(driver);
    b->endpoint = kiln_client_endpoint(client);

    const uint32_t jobs = KILN_MIN(b->setup.options->jobs, b->count);
    kiln_thread_pool pool;
    kiln_thread_pool_init(&pool, "kiln-test", jobs - 1);
    kiln_thread_pool_run(&pool, work, b, pool.worker_count + 1);
    kiln_thread_pool_finish(&pool);
    json_decref(driver);
    *err = b->error;
    return err->code;
}

kiln_status test_run_cases(const test_options *options, const test_suite *suite,
                           const test_case *const *cases, size_t count, test_results *results,
                           kiln_error *err)
{
    batch b = { { options, suite, NULL },
                .cases = cases,
                .count = count,
                .daemon = PTHREAD_RWLOCK_INITIALIZER,
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .results = results };
    kiln_client *client = NULL;
    cli_progress("", 0, count);
    if (!count)
        return KILN_OK;
    KILN_TRY(connect_daemon(options, &client, err));
    kiln_status status = check_settings(&b, client, err);
    if (!status)
        status = run_workers(&b, client, err);
    kiln_disconnect(client);
    return status;
}
