/* doctor.c: `kiln doctor`, which says what Kiln can draw with on this machine. */
#include "cli.h"

#include <stdio.h>

static const cli_usage usage = {
    "[FLAG]...",
    "Tries each OpenGL device with a daemon of its own, says which one Kiln uses, and looks for a shared\n"
    "daemon. If a GPU cannot be used, it says why. If no device can, the exit code is 3.\n",
    "  kiln doctor\n",
};

static const char install_advice[] =
    "\nKiln needs OpenGL 4.5 through EGL, but no GPU and no display. For Mesa, which can draw on the CPU:\n"
    "  Debian, Ubuntu   sudo apt install libegl1 libegl-mesa0 libgl1-mesa-dri\n"
    "  Fedora           sudo dnf install mesa-libEGL mesa-dri-drivers\n"
    "  Arch             sudo pacman -S mesa\n";

static int integer(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static void print_shared_daemon(const cli_run *run)
{
    const cli_run existing = { .command = run->command, .endpoint = run->endpoint };
    json_t *status;
    kiln_error err;
    if (cli_ask_status(&existing, KILN_CONNECT_EXISTING, NULL, &status, &err))
        printf("Shared daemon: none (%s)\n", err.message);
    else
        printf("Shared daemon: running, as process %d, on %s\n", integer(status, "pid"),
               cli_json_text(json_object_get(status, "device"), "renderer"));
    json_decref(status);
}

static void print_device(const json_t *device, bool used)
{
    printf("  %d: %s%s\n", integer(device, "index"), cli_json_text(device, "renderer"),
           used ? "  [used]" : "");
    printf("     %s, OpenGL %s\n", cli_json_text(device, "vendor"), cli_json_text(device, "version"));
    printf("     draws on the %s; up to %d pixels a side and %d samples; %s geometry path\n",
           json_is_true(json_object_get(device, "software")) ? "CPU" : "GPU", integer(device, "max_side"),
           integer(device, "max_samples"), cli_json_text(device, "geometry_path"));
}

static void try_device(const cli_run *own, int index)
{
    char number[16];
    snprintf(number, sizeof number, "%d", index);
    json_t *status;
    kiln_error err;
    if (cli_ask_status(own, 0, (const char *[]){ "--device", number, NULL }, &status, &err))
        printf("  %d: unusable: %s\n", index, err.message);
    else
        print_device(json_object_get(status, "device"), false);
    json_decref(status);
}

static kiln_status print_devices(const cli_run *run, kiln_error *err)
{
    const cli_run own = { .command = run->command, .private_daemon = true };
    json_t *status;
    if (cli_ask_status(&own, 0, NULL, &status, err)) {
        printf("Devices: none could be tried or used\n%s",
               err->code == KILN_ERR_DEVICE ? install_advice : "");
        return err->code;
    }
    const json_t *used = json_object_get(status, "device");
    puts("Devices:");
    for (int index = 0; index < integer(used, "count"); index++) {
        if (index == integer(used, "index"))
            print_device(used, true);
        else
            try_device(&own, index);
    }
    if (json_string_length(json_object_get(used, "gpu_fault")))
        printf("A GPU cannot be used: %s\n", cli_json_text(used, "gpu_fault"));
    if (integer(used, "count") > 1)
        puts("To use another, set KILN_DEVICE to its number, or to gpu or software.");
    puts("Kiln is ready. Try: kiln demo -o demo.png");
    json_decref(status);
    return KILN_OK;
}

static kiln_status examine(cli_run *run, kiln_error *err)
{
    KILN_TRY(cli_parse(run, &usage, (const cli_flag[]){ { 0 } }, err));
    KILN_TRY(cli_expect_no_words(run, err));
    printf("kiln %s\n", kiln_version());
    print_shared_daemon(run);
    return print_devices(run, err);
}

int cli_doctor(cli_run *run)
{
    kiln_error err;
    return cli_report(examine(run, &err), &err);
}
