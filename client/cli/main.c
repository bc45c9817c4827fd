/* main.c: `kiln`, which finds the command and runs it. */
#include "cli.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(cli_run *run);
    const char *summary;
} commands[] = {
    { "demo", cli_demo, "Draw a built-in scene" },
    { "render", cli_render, "Draw model files as a picture, or as depth, ids and normals" },
    { "view", cli_view, "Show model files in a window" },
    { "attach", cli_attach, "Look into a running game, and change its materials" },
    { "info", cli_info, "List a model file's meshes, joints, clips and tags" },
    { "tonemap", cli_tonemap, "Turn HDR images into ordinary ones" },
    { "compare", cli_compare, "Say whether two images look the same" },
    { "record", cli_record, "Run a program, and save all that it asks of Kiln" },
    { "replay", cli_replay, "Play a recording, to images or against the clock" },
    { "test", cli_test, "Draw models or recordings, and check them against their baselines" },
    { "status", cli_status, "Show what a running daemon is doing" },
    { "get", cli_get, "Print the settings of a running daemon, or of a client's target" },
    { "set", cli_set, "Change the settings of a running daemon, or of a client's target" },
    { "bench", cli_bench, "Measure frames on this machine, with one thread and with two" },
    { "keygen", cli_keygen, "Make keys, for a daemon and its clients to talk over TCP" },
    { "doctor", cli_doctor, "List the devices, and say what to install if there is none" },
};

static kiln_status parse(cli_run *run, bool *version, kiln_error *err)
{
    char about[2048] =
        "Draws 3D scenes in HDR, through the Kiln render server. With no daemon running or named,\n"
        "a command starts its own. `kiln COMMAND --help` says more.\n\nCommands:\n";
    for (size_t i = 0, used = strlen(about); i < KILN_LENGTH(commands); i++, used = strlen(about))
        snprintf(about + used, sizeof about - used, "  %-10s%s\n", commands[i].name, commands[i].summary);
    const cli_usage usage = {
        "[--connect ENDPOINT | --private] COMMAND ...",
        about,
        "  kiln demo -o demo.png\n"
        "  kiln render model.glb -o model.png\n"
        "  kiln tonemap photo.exr -o photo.jpg --set tone.operator=drago\n"
        "\nExit codes: 0 done, 1 images differ, 2 bad usage or input, 3 no daemon or no OpenGL.\n",
    };
    const cli_flag flags[] = { { "version", NULL, "Show the version", .out = version }, { 0 } };
    return cli_parse(run, &usage, flags, err);
}

static int refuse_command(const char *name)
{
    if (name)
        fprintf(stderr, "kiln: %s: no such command; use one of", name);
    else
        fputs("kiln: give a command:", stderr);
    for (size_t i = 0; i < KILN_LENGTH(commands); i++)
        fprintf(stderr, " %s,", commands[i].name);
    fputs(" or see `kiln --help`\n", stderr);
    return CLI_EXIT_INPUT;
}

static int dispatch(cli_run *run)
{
    bool version = false;
    kiln_error err;
    if (parse(run, &version, &err))
        return cli_report(err.code, &err);
    if (version) {
        printf("kiln %s\n", kiln_version());
        return CLI_EXIT_OK;
    }
    run->command = run->words[0];
    for (size_t i = 0; run->command && i < KILN_LENGTH(commands); i++)
        if (strcmp(run->command, commands[i].name) == 0)
            return commands[i].run(run);
    return refuse_command(run->command);
}

int main(int argc, const char **argv)
{
    /* Each texture is decoded into the memory that an earlier one freed, which saves faulting pages in. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    if (argc > 1 && strcmp(argv[1], "help") == 0) { /* as `kiln --help`, or `kiln COMMAND --help` */
        argc = argc > 2 ? 3 : 2;
        argv[1] = argv[argc - 1];
        argv[argc - 1] = "--help";
    }
    cli_run run = { .words = argv, .word_count = argc };
    int code = dispatch(&run);
    cli_finish(&run);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "kiln: cannot write to stdout: %s\n", strerror(errno));
        code = code ? code : CLI_EXIT_INPUT;
    }
    return code;
}
