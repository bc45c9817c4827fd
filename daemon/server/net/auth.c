#include "auth.h"

#include <inttypes.h>
#include <string.h>
#include <zmq.h>

/* The parts of a question. */
enum { VERSION, REQUEST, DOMAIN, ADDRESS, ROUTING_ID, MECHANISM, PUBLIC_KEY, PARTS };
enum { KEY_BYTES = 32, UNREACHABLE_MS = 60000 };

kiln_status kiln_auth_init(kiln_auth *auth, const kiln_remote_settings *settings, const char *endpoint,
                           kiln_error *err)
{
    auth->settings = settings;
    if (settings->insecure && (*settings->key || *settings->clients))
        return kiln_fail(err, KILN_ERR_INVALID,
                         "remote.insecure is set, and so are keys; use one or the other");
    if (settings->insecure)
        return KILN_OK;
    if (!*settings->key || !*settings->clients)
        return kiln_fail(err, KILN_ERR_INVALID,
                         "%s would be open to anyone. Make keys with `kiln keygen`, and set remote.key and "
                         "remote.clients; or set remote.insecure=true",
                         endpoint);
    KILN_TRY(kiln_key_file_read(settings->key, true, &auth->secret, err));
    kiln_curve_keys keys = { 0 };
    const kiln_status status = kiln_key_file_read_all(settings->clients, &keys, err);
    kiln_array_finish(&keys);
    return status;
}

bool kiln_auth_attach(kiln_auth *auth, void *context, void *router)
{
    auth->socket = zmq_socket(context, ZMQ_REP);
    return zmq_setsockopt(auth->socket, ZMQ_LINGER, &(int){ 0 }, sizeof(int)) == 0 &&
           zmq_bind(auth->socket, "inproc://zeromq.zap.01") == 0 &&
           zmq_setsockopt(router, ZMQ_ZAP_DOMAIN, "kiln", strlen("kiln")) == 0 &&
           zmq_setsockopt(router, ZMQ_TCP_MAXRT, &(int){ UNREACHABLE_MS }, sizeof(int)) == 0 &&
           (auth->settings->insecure ||
            zmq_setsockopt(router, ZMQ_CURVE_SECRETKEY, auth->secret.text, sizeof auth->secret.text) == 0) &&
           (auth->settings->insecure ||
            zmq_setsockopt(router, ZMQ_CURVE_SERVER, &(int){ 1 }, sizeof(int)) == 0);
}

/* The list is read each time, so that it can be edited while the daemon runs. */
static bool admits(const kiln_auth *auth, const uint8_t *public_key, const char *address)
{
    kiln_curve_key shown;
    kiln_curve_keys keys = { 0 };
    kiln_error err = { .message = "it is not in remote.clients" };
    bool listed = false;
    zmq_z85_encode(shown.text, public_key, KEY_BYTES);
    if (!kiln_key_file_read_all(auth->settings->clients, &keys, &err))
        kiln_array_for_each(const kiln_curve_key, key, &keys)
            listed |= strcmp(key->text, shown.text) == 0;
    kiln_array_finish(&keys);
    if (!listed)
        fprintf(stderr, "kilnd: refused the key %s from %s: %s\n", shown.text, address, err.message);
    return listed;
}

static bool answer_one(kiln_auth *auth)
{
    char parts[PARTS][256] = { 0 }, name[sizeof parts[0] + 32];
    int sizes[PARTS] = { 0 }, more = 1;
    for (size_t i = 0, size = sizeof more; more; i = KILN_MIN(i + 1, PUBLIC_KEY)) {
        if ((sizes[i] = zmq_recv(auth->socket, parts[i], sizeof parts[i] - 1, ZMQ_DONTWAIT)) < 0)
            return false;
        zmq_getsockopt(auth->socket, ZMQ_RCVMORE, &more, &size);
    }
    const bool welcome = auth->settings->insecure ||
                         (strcmp(parts[MECHANISM], "CURVE") == 0 && sizes[PUBLIC_KEY] == KEY_BYTES &&
                          admits(auth, (const uint8_t *)parts[PUBLIC_KEY], parts[ADDRESS]));
    snprintf(name, sizeof name, "%" PRIu64 " %s", auth->admitted += welcome, parts[ADDRESS]);
    const char *const answer[] = { "1.0", parts[REQUEST], welcome ? "200" : "400", "", name, "" };
    for (size_t i = 0; i < KILN_LENGTH(answer); i++)
        zmq_send(auth->socket, answer[i], strlen(answer[i]),
                 ZMQ_DONTWAIT | (i + 1 < KILN_LENGTH(answer) ? ZMQ_SNDMORE : 0));
    return true;
}

void kiln_auth_serve(kiln_auth *auth)
{
    while (answer_one(auth))
        continue;
}

void kiln_auth_finish(kiln_auth *auth)
{
    if (auth->socket)
        zmq_close(auth->socket);
}
