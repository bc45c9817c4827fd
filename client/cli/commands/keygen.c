/* keygen.c: `kiln keygen`. */
#include "cli.h"

#include <stdio.h>

static const cli_usage usage = {
    "NAME",
    "Makes the keys of a daemon or of a client, for tcp:// endpoints: NAME.key, which is secret, and "
    "NAME.pub.\n"
    "It replaces neither.\n",
    "  kiln keygen server && kiln keygen laptop\n"
    "  kilnd --listen tcp://0.0.0.0:5140 --set remote.key=server.key --set remote.clients=laptop.pub\n"
    "  KILN_KEY=laptop.key KILN_DAEMON_KEY=server.pub kiln --connect tcp://server:5140 status\n",
};

static kiln_status make_keys(cli_run *run, kiln_error *err)
{
    KILN_TRY(cli_parse(run, &usage, (const cli_flag[]){ { 0 } }, err));
    if (run->word_count != 1)
        return cli_refuse(err, "keygen takes one name, as in `kiln keygen laptop`");
    KILN_TRY(kiln_keygen(run->words[0], err));
    printf("%s.key\n%s.pub\n", run->words[0], run->words[0]);
    return KILN_OK;
}

int cli_keygen(cli_run *run)
{
    kiln_error err;
    return cli_report(make_keys(run, &err), &err);
}
