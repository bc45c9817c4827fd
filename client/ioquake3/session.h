/* session.h: the connection to the daemon, and the game that is open on it. */
#pragma once

#include <kiln/game.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

typedef struct {
    kiln_client *client;
    kiln_target target;
    kiln_game *game;     /* NULL between levels, when nothing can be registered or drawn */
    kiln_material beam;  /* plain added red */
    bool has_new_things; /* since programs were last compiled ahead */
} renderer_session;

extern renderer_session session;

/* Connects if need be, and opens the game afresh. A failure ends the game. */
void session_start_level(void);
void session_end_level(void);
void session_disconnect(void);

/* Whether a call succeeded. If not, this prints the error at that PRINT_* level. */
bool session_check(kiln_status status, const kiln_error *err, int level);
/* Tells the player if the daemon has been replaced, and ends the game if it could not be. */
void session_poll(void);
/* Call it after loading something. It prints the game's new warnings. */
void session_note_load(void);
