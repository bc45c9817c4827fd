/* cli.h: what every command of `kiln` shares: its flags, its daemon, its errors and its progress bar.
 *
 * The program never calls setlocale, so numbers are read and written alike in every locale. */
#pragma once

#include "array.h"
#include "clock.h"
#include "fail.h"

#include <jansson.h>
#include <kiln/kiln.h>
#include <stdbool.h>

/* One run of the program. main owns it, and with it every string that parsing hands out. */
typedef struct {
    const char *command;      /* NULL until it is known */
    const char *const *words; /* what is left once flags are taken out; ends in NULL */
    size_t word_count;
    const char *endpoint; /* --connect */
    bool private_daemon;  /* --private */
    bool flags_first;     /* set before parsing: the first word ends the flags */
    const char **kept;    /* everything that cli_finish frees */
    size_t kept_count;
} cli_run;

void cli_finish(cli_run *run);

/* ---- Commands: each parses the run's words, does its work and returns the exit code. ---- */

enum { CLI_EXIT_OK = 0, CLI_EXIT_DIFFERENT = 1, CLI_EXIT_INPUT = 2, CLI_EXIT_DAEMON = 3 };

int cli_attach(cli_run *run);
int cli_bench(cli_run *run);
int cli_compare(cli_run *run);
int cli_demo(cli_run *run);
int cli_doctor(cli_run *run);
int cli_get(cli_run *run);
int cli_info(cli_run *run);
int cli_keygen(cli_run *run);
int cli_record(cli_run *run);
int cli_render(cli_run *run);
int cli_replay(cli_run *run);
int cli_set(cli_run *run);
int cli_status(cli_run *run);
int cli_test(cli_run *run);
int cli_tonemap(cli_run *run);
int cli_view(cli_run *run);

/* ---- Errors, and other text for a terminal ---- */

void cli_describe(kiln_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fills err and gives the code. */
#define cli_fail(err, status, ...) (cli_describe(err, __VA_ARGS__), (err)->code = (status))
#define cli_refuse(err, ...) cli_fail(err, KILN_ERR_INVALID, __VA_ARGS__)

/* Puts "where: " in front of a failure's message, unless the daemon is at fault. Passes the status on. */
kiln_status cli_prefix_error(kiln_status status, const char *where, kiln_error *err);
int cli_exit_code(kiln_status status);
/* Prints the message, if the status is a failure, and gives the exit code. */
int cli_report(kiln_status status, const kiln_error *err);
void cli_warn(const char *warning);
/* On stdout. It comes from a file or another program, so it must not be able to drive the terminal. */
void cli_print_name(const char *name);

/* ---- Flags ---- */

typedef struct cli_flag cli_flag;
typedef kiln_status cli_reader(const cli_flag *flag, const char *text, kiln_error *err);

struct cli_flag {
    const char *name;  /* without dashes; NULL ends a table */
    const char *value; /* its name in the help, such as "WxH"; NULL for a switch, whose `out` is a bool */
    const char *help;
    cli_reader *read;
    void *out;       /* untouched unless the flag is given */
    double min, max; /* for numbers, inclusive; both 0 allows any finite one */
    char letter;     /* the short form, if any */
};

enum { CLI_MAX_LIST = 1000 };

/* The values of a flag that may be repeated, in the order given. */
typedef struct {
    const char *items[CLI_MAX_LIST];
    uint32_t count;
} cli_list;

/* The reader, and what its `out` points at. */
cli_reader cli_read_text;    /* const char * */
cli_reader cli_read_list;    /* cli_list, which gains the text */
cli_reader cli_read_count;   /* uint32_t */
cli_reader cli_read_number;  /* double */
cli_reader cli_read_floats;  /* float[N], where `value` names N numbers with commas between */
cli_reader cli_read_point;   /* double[3] */
cli_reader cli_read_size;    /* uint32_t[2], from WxH */
cli_reader cli_read_setting; /* cli_settings, which gains a KEY=VALUE */
cli_reader cli_read_quality; /* cli_settings, which gains `quality` */

typedef struct {
    const char *synopsis; /* what follows "kiln COMMAND" */
    const char *about;    /* shown before the flags; whole lines */
    const char *examples; /* shown after them */
} cli_usage;

/* Takes the flags out of run->words. --connect, --private and --help are added to the table; --help prints
 * and exits. Until the run has a command, this stops at the first word that is no flag. */
kiln_status cli_parse(cli_run *run, const cli_usage *usage, const cli_flag *flags, kiln_error *err);
kiln_status cli_expect_no_words(const cli_run *run, kiln_error *err);

/* ---- Settings ---- */

enum { CLI_MAX_SETTINGS = 100 };

typedef struct {
    const char *pairs[CLI_MAX_SETTINGS]; /* KEY=VALUE: `quality`, then the rest in the order given */
    size_t count;
} cli_settings;

#define CLI_SET_FLAG(settings)                                                                               \
    {                                                                                                        \
        "set", "KEY=VALUE", "Change a setting; docs/settings.md lists them", cli_read_setting,               \
            .out = (settings)                                                                                \
    }

#define CLI_QUALITY_FLAG(settings, initial)                                                                  \
    {                                                                                                        \
        "quality", "fast|good|best", "A preset of settings, which --set adjusts (" initial ")",              \
            cli_read_quality, .out = (settings)                                                              \
    }

bool cli_setting_is_quality(const char *pair);
/* The value last given for the key, or NULL. */
const char *cli_settings_find(const cli_settings *settings, const char *key);
/* Adds a KEY=VALUE, which is not copied, unless the key is there already. */
kiln_status cli_settings_default(cli_settings *settings, const char *pair, kiln_error *err);

typedef kiln_status cli_setter(void *context, const char *key, const char *value, kiln_error *err);
/* Gives each to the setter, in order, and blames --set for a refusal. */
kiln_status cli_settings_give(const cli_settings *settings, cli_setter *set, void *context, kiln_error *err);
/* The same, to a target. */
kiln_status cli_settings_apply(const cli_settings *settings, kiln_client *client, kiln_target target,
                               kiln_error *err);

/* ---- The daemon ---- */

/* The endpoint of --connect or $KILN_ENDPOINT; NULL if there is none, or with --private. */
const char *cli_named_endpoint(const cli_run *run);
/* Connects as --connect and --private ask. flags are KILN_CONNECT_*; daemon_args may be NULL. */
kiln_status cli_connect(const cli_run *run, uint32_t flags, const char *const *daemon_args, kiln_client **out,
                        kiln_error *err);
/* A target of this width and height, with the settings applied. */
kiln_status cli_create_target(kiln_client *client, const uint32_t size[2], const cli_settings *settings,
                              kiln_target *out, kiln_error *err);
/* The daemon's status, which the caller releases with json_decref. */
kiln_status cli_query_status(kiln_client *client, json_t **out, kiln_error *err);
/* Connects, queries and disconnects. */
kiln_status cli_ask_status(const cli_run *run, uint32_t flags, const char *const *daemon_args, json_t **out,
                           kiln_error *err);

/* ---- JSON ---- */

/* Parses text that libkiln handed out, and frees it. */
kiln_status cli_json_take(char *text, json_t **out, kiln_error *err);
/* An object's string, or "?" if it has none. */
const char *cli_json_text(const json_t *object, const char *key);
/* An object's number, or 0 if it has none. */
double cli_json_number(const json_t *object, const char *key);
/* A new string. If the name is not UTF-8, its bytes past ASCII become question marks. */
json_t *cli_json_name(const char *name);
/* As one line on stdout. */
void cli_print_json(const json_t *json);

/* ---- Progress: a bar on stderr, drawn only if that is a terminal ---- */

void cli_progress(const char *label, size_t done, size_t total);
/* As kiln_frame_wait. If the frame is slow, a bar shows its passes meanwhile. */
kiln_status cli_wait_with_progress(kiln_client *client, kiln_result **out, kiln_error *err);
/* Call before printing anything else. */
void cli_progress_clear(void);
