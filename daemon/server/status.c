/* status.c: what the daemon says of itself. docs/protocol.md lists the fields. */
#include "clock.h"
#include "machine.h"
#include "pipeline.h"
#include "soft.h"
#include "targets.h"

#include <unistd.h>

json_t *kiln_server_greeting(const kiln_server *server, const kiln_session *session)
{
    json_t *limits = kiln_json_encode(&kiln_limits_layout, &server->settings.limits, NULL);
    json_object_update_new(limits,
                           json_pack("{s:i, s:i, s:i, s:i, s:i, s:i}", "blobs", KILN_MAX_BLOBS, "vertices",
                                     KILN_MAX_VERTICES, "indices", KILN_MAX_INDICES, "parts", KILN_MAX_PARTS,
                                     "views", KILN_MAX_VIEWS, "lights", KILN_MAX_LIGHTS));
    return json_pack("{s:s, s:i, s:I, s:[s*], s:{s:i, s:i, s:i}, s:o}", "version", KILN_VERSION, "protocol",
                     KILN_PROTOCOL_VERSION, "session", (json_int_t)session->id, "features",
                     session->peer.shared ? "shared_memory" : NULL, "credit", "requests",
                     KILN_CREDIT_REQUESTS, "frames", KILN_CREDIT_FRAMES, "bytes", KILN_CREDIT_BYTES, "limits",
                     limits);
}

static json_t *describe_device(const kiln_server *server)
{
    const kiln_device *device = kiln_back_device(server->back);
    const uint32_t path = server->settings.geometry_path;
    return json_pack("{s:i, s:i, s:o, s:o, s:o, s:b, s:i, s:i, s:i, s:s, s:s, s:o}", "index", device->index,
                     "count", device->count, "renderer", kiln_json_text(device->renderer), "vendor",
                     kiln_json_text(device->vendor), "version", kiln_json_text(device->version), "software",
                     device->software, "threads", device->threads, "max_side", device->max_side,
                     "max_samples", device->max_samples, "geometry_path",
                     kiln_takes_cpu_path(path, device) ? "cpu" : "gpu", "simd", kiln_soft_simd(), "gpu_fault",
                     kiln_json_text(device->gpu_fault.message));
}

static json_t *describe_targets(const kiln_session *session)
{
    json_t *targets = json_array();
    EACH_TARGET(each, session) {
        const target_resource *target = each->resource;
        if (*target->base.label || each->window)
            json_array_append_new(targets,
                                  json_pack("{s:o, s:i, s:i, s:b}", "label",
                                            kiln_json_text(target->base.label), "width", target->width,
                                            "height", target->height, "window", each->window != NULL));
    }
    return targets;
}

static json_t *describe_session(const kiln_session *session)
{
    return json_pack("{s:I, s:o, s:o, s:s, s:I, s:i, s:I, s:I, s:I, s:f, s:I, s:o}", "id",
                     (json_int_t)session->id, "name", kiln_json_text(session->name), "stage",
                     kiln_json_text(session->stage), "mode",
                     session->mode == KILN_MODE_LATEST ? "latest" : "queue", "frames",
                     (json_int_t)session->frames, "queued", session->waiting + session->pending, "resources",
                     (json_int_t)session->store.count, "resource_bytes", (json_int_t)session->store.bytes,
                     "shared_bytes", (json_int_t)kiln_shared_memory_bytes(session->peer.shared), "fps",
                     kiln_rate_fps(&session->rate, kiln_now_ms()), "dropped", (json_int_t)session->dropped,
                     "targets", describe_targets(session));
}

static json_t *describe_drawing(const kiln_job *job)
{
    return !job
               ? json_null()
               : json_pack("{s:I, s:I, s:I}", "session", (json_int_t)((const kiln_request *)job)->session->id,
                           "passes_run", (json_int_t)job->passes_run, "passes", (json_int_t)job->passes);
}

static json_t *list_names(const char *const *names)
{
    json_t *list = json_array();
    for (; *names; names++)
        json_array_append_new(list, json_string(*names));
    return list;
}

json_t *kiln_server_status(const kiln_server *server, const kiln_session *asker)
{
    json_t *sessions = json_array();
    kiln_array_for_each(kiln_session *const, session, &server->sessions)
        if (*session != asker && !(*session)->closed)
            json_array_append_new(sessions, describe_session(*session));

    const kiln_worker_state workers = kiln_pipelines_get_state(server);
    return json_pack(
        "{s:s, s:i, s:f, s:f, s:b, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:o, s:o, s:o, s:o, s:o}", "version",
        KILN_VERSION, "pid", getpid(), "uptime_s", (kiln_now_ms() - server->started_ms) / 1000, "cpu_s",
        kiln_clock_ms(CLOCK_PROCESS_CPUTIME_ID) / 1000, "smp", server->settings.smp, "frames",
        (json_int_t)server->frames, "dropped", (json_int_t)server->dropped, "resource_bytes",
        (json_int_t)kiln_front_resource_bytes(server->front), "gl_objects",
        (json_int_t)kiln_back_count_objects(server->back), "programs", (json_int_t)workers.programs,
        "rss_bytes", (json_int_t)kiln_process_bytes("VmRSS:"), "peak_rss_bytes",
        (json_int_t)kiln_process_bytes("VmHWM:"), "operators", list_names(kiln_operator_names), "debug_views",
        list_names(kiln_debug_view_names), "device", describe_device(server), "sessions", sessions, "drawing",
        describe_drawing(workers.running));
}
