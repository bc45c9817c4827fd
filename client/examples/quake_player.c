/* Draws a Quake 3 player running with a weapon: quake_player GAME PLAYER WEAPON OUT.png
 *
 *   quake_player /usr/share/games/openarena/baseoa sarge rocketl player.png
 *
 * A player is three models. The torso rides on a tag of the legs, and the head and the weapon on tags of the
 * torso. Legs and torso each play a clip of their own. */
#include <kiln/assets.h>
#include <stdio.h>

enum { LEGS, TORSO, HEAD, WEAPON, PIECES };

static kiln_status load(kiln_client *client, const char *game, const char *folder, const char *owner,
                        const char *name, kiln_model *out, kiln_error *err)
{
    char path[1024];
    snprintf(path, sizeof path, "models/%s/%s/%s.md3", folder, owner, name);
    kiln_asset *asset = NULL;
    kiln_status status = kiln_asset_read(
        KILN_DESC(kiln_asset_desc, .path = path, .mounts = &game, .mount_count = 1), &asset, err);
    if (status == KILN_OK)
        status = kiln_asset_upload(client, asset, out, err);
    kiln_asset_destroy(asset);
    return status;
}

static kiln_pose play(const kiln_client *client, kiln_model model, const char *clip, float time_s)
{
    return (kiln_pose){ .clip = kiln_model_find_clip(client, model, clip), .time_s = time_s };
}

static void add_player(kiln_client *client, const kiln_model models[PIECES], float time_s)
{
    const kiln_entity legs = { .model = models[LEGS],
                               .pose = play(client, models[LEGS], "LEGS_RUN", time_s) };
    const kiln_entity torso = { .model = models[TORSO],
                                .pose = play(client, models[TORSO], "TORSO_ATTACK", time_s),
                                .parent = kiln_frame_add_entities(client, &legs, 1, sizeof legs),
                                .joint = kiln_model_find_node(client, models[LEGS], "tag_torso") };
    const uint32_t parent = kiln_frame_add_entities(client, &torso, 1, sizeof torso);
    const kiln_entity riders[] = {
        { .model = models[HEAD],
          .parent = parent,
          .joint = kiln_model_find_node(client, models[TORSO], "tag_head") },
        { .model = models[WEAPON],
          .parent = parent,
          .joint = kiln_model_find_node(client, models[TORSO], "tag_weapon") },
    };
    kiln_frame_add_entities(client, riders, 2, sizeof *riders);
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("usage: quake_player GAME PLAYER WEAPON OUT.png\n", stderr);
        return 2;
    }
    const char *game = argv[1], *player = argv[2], *weapon = argv[3];
    kiln_client *client;
    kiln_model models[PIECES];
    kiln_view view = { .size = sizeof view,
                       .outputs = KILN_OUTPUT_COLOR,
                       .background_color = { 0.25F, 0.25F, 0.25F } };
    kiln_result *result = NULL;
    kiln_error err;

    int failed = kiln_connect(NULL, &client, &err) ||
                 load(client, game, "players", player, "lower", &models[LEGS], &err) ||
                 load(client, game, "players", player, "upper", &models[TORSO], &err) ||
                 load(client, game, "players", player, "head", &models[HEAD], &err) ||
                 load(client, game, "weapons2", weapon, weapon, &models[WEAPON], &err) ||
                 kiln_environment_create(client, NULL, &view.environment, &err) ||
                 kiln_target_create(client, KILN_DESC(kiln_target_desc, .width = 400, .height = 400),
                                    &view.target, &err);
    if (!failed) {
        /* The files' units are kept: a player is 56 tall, and its feet are 24 below its origin. */
        kiln_look_at(view.camera, (float[]){ -80, 8, 60 }, (float[]){ 0, 8, 0 }, NULL);
        kiln_frame_begin(client, KILN_NO_TIME);
        add_player(client, models, 0.15F);
        kiln_frame_add_view(client, &view);
        failed = kiln_frame_render(client, &result, &err) ||
                 kiln_image_write(argv[4], kiln_result_image(result, 0, KILN_OUTPUT_COLOR), &err);
    }
    if (failed)
        fprintf(stderr, "quake_player: %s\n", err.message);
    kiln_result_destroy(result);
    kiln_disconnect(client);
    return failed;
}
