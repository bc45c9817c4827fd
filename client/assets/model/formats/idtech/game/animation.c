#include "animation.h"

#include "game.h"
#include "tokens.h"

#include <string.h>

/* A player's rows mean these, whatever their comments say. The last six are Team Arena's. */
static const char *const player_clips[] = {
    "BOTH_DEATH1",   "BOTH_DEAD1",      "BOTH_DEATH2",  "BOTH_DEAD2",     "BOTH_DEATH3",
    "BOTH_DEAD3",    "TORSO_GESTURE",   "TORSO_ATTACK", "TORSO_ATTACK2",  "TORSO_DROP",
    "TORSO_RAISE",   "TORSO_STAND",     "TORSO_STAND2", "LEGS_WALKCR",    "LEGS_WALK",
    "LEGS_RUN",      "LEGS_BACK",       "LEGS_SWIM",    "LEGS_JUMP",      "LEGS_LAND",
    "LEGS_JUMPB",    "LEGS_LANDB",      "LEGS_IDLE",    "LEGS_IDLECR",    "LEGS_TURN",
    "TORSO_GETFLAG", "TORSO_GUARDBASE", "TORSO_PATROL", "TORSO_FOLLOWME", "TORSO_AFFIRMATIVE",
    "TORSO_NEGATIVE"
};

enum { FIRST_TORSO_ROW = 6, FIRST_LEGS_ROW = 13, MAX_ROWS = 1024, ALL_FPS = 15 };
static const float max_number = 1e7F, least_fps = 1e-3F;

typedef struct {
    float first, count, looping, fps; /* a negative count plays backwards */
    kiln_token comment;               /* its first word */
} row;

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

static bool read_row(kiln_token first, const char **text, row *out)
{
    float *const fields[] = { &out->first, &out->count, &out->looping, &out->fps };
    for (size_t i = 0; i < KILN_LENGTH(fields); i++)
        if (!kiln_token_number(i ? kiln_token_on_line(text) : first, fields[i]) ||
            fabsf(*fields[i]) > max_number)
            return false;
    kiln_token_skip_line(text);
    if (starts_with(*text, "//"))
        out->comment = kiln_token_on_line(&(const char *){ *text + strspn(*text, "/") });
    return true;
}

/* A line that starts with a word, such as "sex m", is for the game. */
static uint32_t read_rows(kiln_builder *builder, const char *path, row *rows)
{
    const char *text = kiln_game_read_text(builder, path);
    uint32_t count = 0;
    for (kiln_token word; text && kiln_builder_ok(builder) && (word = kiln_token_next(&text)).text;
         kiln_token_skip_line(&text)) {
        if (!word.length || !strchr("-0123456789", word.text[0]))
            continue;
        if (count == MAX_ROWS)
            kiln_builder_fail(builder, KILN_ERR_LIMIT, "%s has more than %d rows", path, MAX_ROWS);
        else if (!read_row(word, &text, &rows[count++]))
            kiln_builder_fail(
                builder, KILN_ERR_FILE,
                "%s: the row \"%.*s\" needs four numbers: first frame, frames, looping frames and "
                "frames a second",
                path, (int)KILN_MIN(strcspn(word.text, "\r\n"), 80), word.text);
    }
    return kiln_builder_ok(builder) ? count : 0;
}

/* Gives false for a clip that has none of the model's frames. */
static bool make_run(kiln_builder *builder, row r, const char *name, uint32_t frame_count,
                     kiln_frame_run *out)
{
    const int64_t first = (int64_t)r.first, wanted = KILN_MAX((int64_t)fabsf(r.count), 1);
    const int64_t count = first < 0 ? 0 : KILN_MAX(KILN_MIN(wanted, frame_count - first), 0);
    if (count < wanted)
        kiln_builder_warn(builder,
                          "clip %s is %s: animation.cfg gives it frames %ld to %ld, and the last is %u", name,
                          count ? "cut short" : "left out", first, first + wanted - 1, frame_count - 1);
    *out = (kiln_frame_run){ .name = name,
                             .first = first,
                             .count = count,
                             .loop_count = (uint32_t)fmaxf(r.looping, 0),
                             .is_reversed = r.count < 0,
                             .fps = r.fps >= least_fps ? r.fps : 1 };
    return count;
}

/* The rows count the frames of one long animation, from which the legs' file leaves out the torso's. */
static uint32_t make_player_runs(kiln_builder *builder, const row *rows, uint32_t row_count,
                                 const char *other_half, uint32_t frame_count, kiln_frame_run *runs)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < row_count && i < KILN_LENGTH(player_clips); i++) {
        row r = rows[i];
        if (starts_with(player_clips[i], "LEGS"))
            r.first -= rows[FIRST_LEGS_ROW].first - rows[FIRST_TORSO_ROW].first;
        if (!starts_with(player_clips[i], other_half))
            count += make_run(builder, r, player_clips[i], frame_count, &runs[count]);
    }
    return count;
}

static uint32_t make_named_runs(kiln_builder *builder, const row *rows, uint32_t row_count,
                                uint32_t frame_count, kiln_frame_run *runs)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < row_count; i++) {
        const kiln_token comment = rows[i].comment;
        const char *name = comment.length ? kiln_builder_print(builder, "%.*s", comment.length, comment.text)
                                          : kiln_builder_print(builder, "clip%u", i + 1);
        count += make_run(builder, rows[i], name, frame_count, &runs[count]);
    }
    return count;
}

const kiln_frame_run *kiln_animation_runs(kiln_builder *builder, uint32_t frame_count, uint32_t *count)
{
    *count = 0;
    row *rows = frame_count > 1 ? kiln_builder_alloc(builder, MAX_ROWS, sizeof *rows) : NULL;
    if (!rows)
        return NULL;
    if (builder->rules.is_running) { /* the game picks the frames */
        const kiln_frame_run all = { .name = "frames", .count = frame_count, .fps = 1 };
        kiln_frame_run *run = kiln_builder_alloc(builder, 1, sizeof *run);
        *count = run != NULL;
        return run ? memcpy(run, &all, sizeof all) : NULL;
    }
    const char *stem = kiln_game_model_stem(builder);
    const uint32_t row_count =
        starts_with(stem, "head")
            ? 0
            : read_rows(builder, kiln_search_find_sibling(&builder->search, "animation.cfg"), rows);
    kiln_frame_run *runs = kiln_builder_alloc(builder, row_count + 1, sizeof *runs);
    if (!runs)
        return NULL;
    if (starts_with(stem, "upper") || starts_with(stem, "lower"))
        *count = make_player_runs(builder, rows, row_count, starts_with(stem, "upper") ? "LEGS" : "TORSO",
                                  frame_count, runs);
    else
        *count = make_named_runs(builder, rows, row_count, frame_count, runs);
    if (!*count)
        runs[(*count)++] = (kiln_frame_run){
            .name = "all", .count = frame_count, .loop_count = frame_count, .fps = ALL_FPS
        };
    return runs;
}
