/* daemon_fuzzer.c: plays a conversation to the daemon's own sessions, decoder and front end. It stands in for
 * the router itself, and paper_back.c for the device. */
#include "pacing.h"
#include "paper_back.h"
#include "pipeline.h"
#include "promise.h"
#include "scheduler.h"
#include "turn.h"
#include "vary.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* fontconfig would read its files again for every input. What it keeps looks leaked. */
void FcFini(void);
void FcFini(void)
{
}

/* NOLINTBEGIN(bugprone-reserved-identifier): LeakSanitizer looks for this name */
KILN_API const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig";
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const kiln_limits limits = { .message_mib = 4,
                                    .nesting = 16,
                                    .side = 300,
                                    .pixels = 1 << 18,
                                    .entities = 5000,
                                    .clients = PEERS - 1,
                                    .client_memory_mib = 32,
                                    .memory_mib = 64 };

static const line *arriving;
static struct {
    uint8_t flags; /* of its last line */
    uint32_t taken;
} peers[PEERS];

bool kiln_router_receive(kiln_router *router, kiln_peer *peer, kiln_message *out, kiln_error *fault)
{
    (void)router;
    const line *said = arriving;
    if (!said)
        return false;
    arriving = NULL;
    const bool raw = said->head.type == RAW_HEADER;
    *peer = (kiln_peer){ .size = 1,
                         .bytes = { (char)said->head.peer },
                         .remote = said->head.flags & LINE_REMOTE };
    peer->origin[0] = peer->remote;
    out->header =
        (kiln_header){ KILN_MAGIC, KILN_PROTOCOL_VERSION, said->head.type, 1, peers[said->head.peer].taken };
    out->part_count = out->bytes = out->blobs.count = 0;
    out->body = (kiln_blob){ 0 };
    if (raw)
        kiln_header_read((kiln_blob){ said->parts[0].data, said->parts[0].size }, &out->header, fault);
    /* Each part ends where its block does, and starts at an odd address, as libzmq's may. */
    for (size_t i = raw; i < said->head.part_count; i++) {
        kiln_blob *part = i == raw ? &out->body : &out->blobs.items[out->blobs.count++];
        char *block = malloc(1 + said->parts[i].size);
        memcpy(block + 1, said->parts[i].size ? said->parts[i].data : "", said->parts[i].size);
        *part = (kiln_blob){ block + 1, said->parts[i].size };
        out->bytes += part->size;
        out->part_count++;
    }
    return true;
}

void kiln_message_finish(kiln_message *message)
{
    for (; message->part_count; message->part_count--)
        free((char *)(message->part_count > 1 ? message->blobs.items[message->part_count - 2] : message->body)
                 .data -
             1);
}

kiln_delivery kiln_router_send(kiln_router *router, const kiln_peer *peer, kiln_message_type type,
                               uint32_t request, kiln_blob body, kiln_pixels_array *pixels)
{
    (void)router, (void)request;
    const size_t who = (uint8_t)peer->bytes[0];
    if (peers[who].flags & (LINE_DEAF | LINE_LAST))
        return peers[who].flags & LINE_LAST ? KILN_PEER_GONE : KILN_PEER_FULL;
    peers[who].taken += type < KILN_MSG_PING;
    json_t *json = NULL;
    kiln_record record;
    kiln_error err = { 0 };
    while (type == KILN_MSG_RESULT && body.size)
        require(!kiln_record_next(&body, &record, &err), "a result is records", err.message);
    require(!kiln_json_parse(body, &json, &err), "a reply is JSON", err.message);
    require(type != KILN_MSG_ERROR || json_string_length(json_object_get(json, "message")),
            "an error says why", "");
    json_decref(json);
    for (; pixels && pixels->count; pixels->count--)
        kiln_pixels_release(pixels->items[pixels->count - 1]);
    return KILN_SENT;
}

/* The front end gets as far ahead as it can, as it would of a slow device. */
static void work(kiln_server *server)
{
    for (bool busy = true; busy;) {
        kiln_pacing_release(server);
        kiln_scheduler_flush(server);
        busy = kiln_scheduler_serve(server) || paper_back_step(server->back);
        busy |= kiln_scheduler_collect(server);
        kiln_scheduler_flush(server);
    }
}

static void play(kiln_server *server, const line *said)
{
    arriving = said;
    peers[said->head.peer].flags = said->head.flags;
    peers[said->head.peer].taken *= said->head.type != KILN_MSG_HELLO;
    server->back->fails |= (said->head.flags & LINE_FAILS) != 0;
    server->settings.limits.client_memory_mib =
        said->head.flags & LINE_CRAMPED ? 1 : limits.client_memory_mib;
    kiln_scheduler_receive(server);
    if (!(said->head.flags & LINE_HURRIED))
        work(server);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    line_array lines = { 0 };
    conversation_read(&lines, data, size);
    const bool gpu = lines.count && lines.items[0].head.flags & LINE_GPU;
    kiln_server server = { .settings = kiln_settings_default(), .pixels = KILN_PIXEL_POOL_INIT };
    kiln_back back = { { .software = !gpu, .max_side = limits.side, .max_samples = 4 },
                       .pixels = &server.pixels };
    server.back = &back;
    server.settings.limits = limits;
    unsetenv("DISPLAY");
    memset(peers, 0, sizeof peers);
    kiln_timeline_init(&server.timeline, NULL);
    server.front = kiln_front_create(&back.device, &limits);
    kiln_pipelines_init(&server, NULL);

    kiln_array_for_each(const line, said, &lines)
        play(&server, said);
    for (size_t i = 0; i < PEERS; i++)
        peers[i].flags = LINE_LAST;
    kiln_scheduler_ping(&server);
    work(&server);
    work(&server);
    require(!server.sessions.count && !kiln_front_resource_bytes(server.front) && !back.object_count,
            "clients leave nothing behind", "");

    kiln_desktop_finish(&server.desktop);
    kiln_turns_finish(&server);
    kiln_pipelines_finish(&server);
    kiln_front_destroy(server.front);
    kiln_timeline_finish(&server.timeline);
    kiln_pixel_pool_trim(&server.pixels);
    kiln_requests_free(&server.spare);
    kiln_array_finish(&server.sessions);
    kiln_array_finish(&back.objects);
    conversation_finish(&lines);
    return 0;
}

static void mutate(variation *v)
{
    const size_t count = v->lines->count;
    v->place = random_below(&v->rng, count);
    line *said = &v->lines->items[v->place];
    kiln_buffer *part = &said->parts[random_below(&v->rng, said->head.part_count)];
    enum { GROWTH_BYTES = 64 };
    switch (random_below(&v->rng, 16)) {
    case 0: conversation_insert(v->lines, random_below(&v->rng, count + 1), said); break;
    case 1: conversation_remove(v->lines, v->place); break;
    case 2: said->head.flags ^= 1 << random_below(&v->rng, 7); break;
    case 3: said->head.peer = random_below(&v->rng, PEERS); break;
    case 4:
    case 5:
        kiln_buffer_reserve(part, GROWTH_BYTES);
        part->size = LLVMFuzzerMutate(part->data, part->size, part->size + GROWTH_BYTES);
        break;
    case 6:
    case 7: vary_invent(v); break;
    default: vary_line(v);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    line_array lines = { 0 };
    kiln_buffer bytes = { 0 };
    variation v = { { { seed, seed >> 16, 1 } }, .wild = true, .lines = &lines };
    if (random_below(&v.rng, 20))
        conversation_read(&lines, data, size);
    if (lines.count)
        mutate(&v);
    conversation_write(&lines, &bytes);
    if (bytes.size && bytes.size <= most)
        memcpy(data, bytes.data, size = bytes.size);
    else
        size = LLVMFuzzerMutate(data, size, most);
    conversation_finish(&lines);
    kiln_buffer_finish(&bytes);
    return size;
}
